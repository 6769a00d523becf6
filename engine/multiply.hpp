// Y = alpha·op(A)·X + beta·Y for a prepared matrix.
#pragma once

#include "engine/plan.hpp"
#include "kernels/product/product.hpp"

namespace spgpu {

enum class Operation { plain, transposed, adjoint };

struct ProductShape {
  Operation operation;
  Order order;
  int64_t count;
};

/// Queues the product. The first of its shape prepares it, which allocates and waits.
template <class T>
void multiply(Context& context, Matrix& matrix, const ProductShape& shape, Block<const T> x,
              const Epilogue<T>& epilogue);

/// Builds the transpose, sizes the current stream's scratch and loads the kernels.
void prepare(Context& context, Matrix& matrix, const ProductShape& shape);

}  // namespace spgpu
