// Y = alpha·op(A)·X + beta·Y for a prepared matrix.
#pragma once

#include "engine/matrix.hpp"
#include "engine/plan.hpp"
#include "kernels/product/product.hpp"

namespace spgpu {

/// Queues the product. The first of its shape prepares it, which allocates and waits.
template <class T>
void multiply(Context& context, Matrix& matrix, const ProductShape& shape, Block<const T> x,
              const Epilogue<T>& epilogue);

/// The parts in which a GPU leaves the dots of a plain product: see DotParts.
int64_t dotPartCount(const Matrix& matrix);

/// Builds the transpose, sizes the current stream's scratch and loads the kernels.
void prepare(Context& context, Matrix& matrix, const ProductShape& shape);

}  // namespace spgpu
