// Entry points for the sparse products.
#include <cstring>

#include "engine/multiply.hpp"
#include "spgpu/boundary.hpp"

using namespace spgpu;

namespace {

constexpr int64_t mostElements = int64_t{1} << 56;  // Their bytes can still be counted.

ProductShape checkedShape(spgpuOperation_t op, spgpuLayout_t layout, int64_t count) {
  require(op == SPGPU_OP_N || op == SPGPU_OP_T || op == SPGPU_OP_C, "op is ", op,
          "; use SPGPU_OP_N, SPGPU_OP_T or SPGPU_OP_C");
  require(layout == SPGPU_COL_MAJOR || layout == SPGPU_ROW_MAJOR, "layout is ", layout,
          "; use SPGPU_COL_MAJOR or SPGPU_ROW_MAJOR");
  require(count >= 0 && count <= INT32_MAX, "count is ", count, ", outside 0 to ", INT32_MAX);
  return {op == SPGPU_OP_N   ? Operation::plain
          : op == SPGPU_OP_T ? Operation::transposed
                             : Operation::adjoint,
          layout == SPGPU_ROW_MAJOR ? Order::rowMajor : Order::columnMajor, count};
}

/// A vector or block as the caller described it. A vector has no leading dimension to name.
template <class T>
struct Operand {
  const char* name;
  T* data;
  const char* leadingName = nullptr;
  int64_t leading = 0;

  /// `touched` is false for one that the call will not read.
  Block<T> checked(const Context& context, const ProductShape& shape, int64_t rows,
                   bool touched) const {
    const bool byRow = shape.order == Order::rowMajor;
    const int64_t line = byRow ? shape.count : rows;
    const int64_t step = leadingName != nullptr ? leading : line;
    if (leadingName != nullptr) {
      require(step >= line, leadingName, " is ", step, ", less than the ", line,
              byRow ? " columns of " : " rows of ", name);
      require(step <= mostElements / greater<int64_t>(byRow ? rows : shape.count, 1), leadingName,
              " is ", step, ", which no memory can hold");
    }
    if (touched && rows > 0 && shape.count > 0) {
      requireArray(name, data, 1, context.queue().onHost() ? alignof(T) : sizeof(T));
      if (!context.reaches(data)) {
        fail(Status::invalidArgument, name, " is memory that ",
             describeDevice(context.queue().device), " cannot reach; allocate it with spgpuMalloc");
      }
    }
    return {data, byRow ? step : 1, byRow ? 1 : step};
  }
};

template <class T, class Public>
T fromPublic(Public value) {
  static_assert(sizeof(T) == sizeof(Public));
  T result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

template <class T>
spgpuStatus_t product(const char* call, spgpuHandle_t handle, spgpuOperation_t op,
                      spgpuLayout_t layout, int64_t count, T alpha, spgpuMatrix_t A,
                      Operand<const T> x, T beta, Operand<T> y) {
  return guard(call, handle, [&](Context& context) {
    const ProductShape shape = checkedShape(op, layout, count);
    Matrix& matrix = matrixOf(context, A);
    require(matrix.type() == typeOf<T>, "A holds ", nameOf(matrix.type()),
            " values, but this call is for ", nameOf(typeOf<T>));
    const Shape& size = matrix.stored().shape;
    const int inputRows = op == SPGPU_OP_N ? size.cols : size.rows;
    const int outputRows = op == SPGPU_OP_N ? size.rows : size.cols;
    const bool readsX = !isZero(alpha) && size.rows > 0 && size.cols > 0 && count > 0;
    const Block<const T> input = x.checked(context, shape, inputRows, readsX);
    const Block<T> output = y.checked(context, shape, outputRows, true);
    require(!readsX || input.data != output.data, x.name, " and ", y.name, " are the same array");
    multiply(context, matrix, shape, input, {alpha, beta, output});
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
#define SPGPU_STAMP(Letter, Public, T)                                                          \
  spgpuStatus_t spgpu##Letter##spmv(spgpuHandle_t handle, spgpuOperation_t op, Public alpha,    \
                                    spgpuMatrix_t A, const Public* x, Public beta, Public* y) { \
    return product<T>(__func__, handle, op, SPGPU_COL_MAJOR, 1, fromPublic<T>(alpha), A,        \
                      {"x", reinterpret_cast<const T*>(x)}, fromPublic<T>(beta),                \
                      {"y", reinterpret_cast<T*>(y)});                                          \
  }                                                                                             \
  spgpuStatus_t spgpu##Letter##spmm(spgpuHandle_t handle, spgpuOperation_t op,                  \
                                    spgpuLayout_t layout, int64_t count, Public alpha,          \
                                    spgpuMatrix_t A, const Public* X, int64_t ldx, Public beta, \
                                    Public* Y, int64_t ldy) {                                   \
    return product<T>(__func__, handle, op, layout, count, fromPublic<T>(alpha), A,             \
                      {"X", reinterpret_cast<const T*>(X), "ldx", ldx}, fromPublic<T>(beta),    \
                      {"Y", reinterpret_cast<T*>(Y), "ldy", ldy});                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_STAMP(S, float, float)
SPGPU_STAMP(D, double, double)
SPGPU_STAMP(C, cuFloatComplex, ComplexFloat)
SPGPU_STAMP(Z, cuDoubleComplex, ComplexDouble)
