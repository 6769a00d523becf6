// Entry points for the sparse products.
#include "engine/multiply.hpp"
#include "spgpu/boundary/objects.hpp"
#include "spgpu/boundary/operands.hpp"

using namespace spgpu;

namespace {

template <class Public>
spgpuStatus_t product(const char* call, spgpuHandle_t handle, spgpuOperation_t op,
                      spgpuLayout_t layout, int64_t count, Public alpha, spgpuMatrix_t A,
                      Operand<Public> x, Public beta, Operand<Public> y) {
  return guard(call, handle, [&](Context& context) {
    const ProductShape shape = checkedProduct(op, layout, count);
    Matrix& matrix = matrixOf(context, A);
    const Shape& size = matrix.shape();
    const Operands<Public> operands({context, Checks::full}, matrix.type(), size, shape,
                                    !isZero(own(alpha)) && size.rows > 0 && size.cols > 0, x, y);
    multiply(context, matrix, shape, operands.x, {own(alpha), own(beta), operands.old, operands.y});
  });
}

}  // namespace

spgpuStatus_t spgpuMatrixPrepare(spgpuHandle_t handle, spgpuMatrix_t A, spgpuOperation_t op,
                                 spgpuLayout_t layout, int64_t count) {
  return guard(__func__, handle, [&](Context& context) {
    prepare(context, matrixOf(context, A), checkedProduct(op, layout, count));
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, R)                                                                  \
  spgpuStatus_t spgpu##Letter##spmv(spgpuHandle_t handle, spgpuOperation_t op, T alpha,            \
                                    spgpuMatrix_t A, const T* x, T beta, T* y) {                   \
    return product<T>(__func__, handle, op, SPGPU_COL_MAJOR, 1, alpha, A, {"x", x}, beta,          \
                      {"y", y});                                                                   \
  }                                                                                                \
  spgpuStatus_t spgpu##Letter##spmm(spgpuHandle_t handle, spgpuOperation_t op,                     \
                                    spgpuLayout_t layout, int64_t count, T alpha, spgpuMatrix_t A, \
                                    const T* X, int64_t ldx, T beta, T* Y, int64_t ldy) {          \
    return product<T>(__func__, handle, op, layout, count, alpha, A, {"X", X, "ldx", ldx}, beta,   \
                      {"Y", Y, "ldy", ldy});                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
