// Products with a caller's own arrays and column-major blocks. They need no preparation.
#pragma once

#include "kernels/product/product.hpp"

namespace spgpu {

/// Queues Z = alpha·A·X + beta·Y. A zero alpha is a number like any other.
template <class View, class T>
void multiplyRaw(Context& context, const View& matrix, const T* values, int64_t count,
                 Block<const T> x, const Epilogue<T>& epilogue);

/// Queues Z = beta·Y, which is what remains of a product that must not read A and X.
template <class T>
void scaleOnly(const Context& context, int64_t rows, int64_t count, Epilogue<T> epilogue,
               Mode mode = Mode::run) {
  epilogue.alpha = {};
  if (context.queue().onHost()) {
    host::scale(rows, count, epilogue);
  } else {
    cuda::scale(cuda::Launcher(context, mode), rows, count, epilogue);
  }
}

}  // namespace spgpu
