// Entry points for the sparse products.
#include "engine/multiply.hpp"
#include "spgpu/arguments.hpp"

using namespace spgpu;

namespace {

ProductShape checkedShape(spgpuOperation_t op, spgpuLayout_t layout, int64_t count) {
  checkedOperation("op", op);
  require(layout == SPGPU_COL_MAJOR || layout == SPGPU_ROW_MAJOR, "layout is ", layout,
          "; use SPGPU_COL_MAJOR or SPGPU_ROW_MAJOR");
  checkedSize("count", count, INT32_MAX);
  return {op == SPGPU_OP_N   ? Operation::plain
          : op == SPGPU_OP_T ? Operation::transposed
                             : Operation::adjoint,
          layout == SPGPU_ROW_MAJOR ? Order::rowMajor : Order::columnMajor, count};
}

/// A vector or block as the caller described it. A vector has no leading dimension to name.
template <class Public>
struct Operand {
  const char* name;
  const Public* data;
  const char* leadingName = nullptr;
  int64_t leading = 0;

  /// `touched` is false for one that the call will not read.
  [[nodiscard]] Block<const Own<Public>> checked(const Checker& check, const ProductShape& shape,
                                                 int64_t rows, bool touched) const {
    const bool byRow = shape.order == Order::rowMajor;
    const int64_t line = byRow ? shape.count : rows;
    const int64_t step = leadingName != nullptr ? leading : line;
    if (leadingName != nullptr) {
      require(step >= line, leadingName, " is ", step, ", less than the ", line,
              byRow ? " columns of " : " rows of ", name);
      require(step <= mostElements / greater<int64_t>(byRow ? rows : shape.count, 1), leadingName,
              " is ", step, ", which no memory can hold");
    }
    return {check.input(name, data, touched && rows > 0 && shape.count > 0), byRow ? step : 1,
            byRow ? 1 : step};
  }
};

template <class Public>
spgpuStatus_t product(const char* call, spgpuHandle_t handle, spgpuOperation_t op,
                      spgpuLayout_t layout, int64_t count, Public alpha, spgpuMatrix_t A,
                      Operand<Public> x, Public beta, Operand<Public> y) {
  using T = Own<Public>;
  return guard(call, handle, [&](Context& context) {
    const ProductShape shape = checkedShape(op, layout, count);
    Matrix& matrix = matrixOf(context, A);
    require(matrix.type() == typeOf<T>, "A holds ", nameOf(matrix.type()),
            " values, but this call is for ", nameOf(typeOf<T>));
    const Shape& size = matrix.stored().shape;
    const int inputRows = op == SPGPU_OP_N ? size.cols : size.rows;
    const int outputRows = op == SPGPU_OP_N ? size.rows : size.cols;
    const bool readsX = !isZero(own(alpha)) && size.rows > 0 && size.cols > 0 && count > 0;
    const Checker check(context, Checks::full);
    const Block<const T> input = x.checked(check, shape, inputRows, readsX);
    const Block<const T> old = y.checked(check, shape, outputRows, true);
    require(!readsX || input.data != old.data, x.name, " and ", y.name, " are the same array");
    const Block<T> output{const_cast<T*>(old.data), old.rowStride, old.columnStride};
    multiply(context, matrix, shape, input, {own(alpha), own(beta), old, output});
  });
}

}  // namespace

spgpuStatus_t spgpuMatrixPrepare(spgpuHandle_t handle, spgpuMatrix_t A, spgpuOperation_t op,
                                 spgpuLayout_t layout, int64_t count) {
  return guard(__func__, handle, [&](Context& context) {
    prepare(context, matrixOf(context, A), checkedShape(op, layout, count));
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
