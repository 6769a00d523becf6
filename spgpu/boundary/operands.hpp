// The checks of a sparse product's arguments, on one device or across ranks.
#pragma once

#include "engine/product_shape.hpp"
#include "spgpu/boundary/arguments.hpp"

namespace spgpu {

inline Operation operationOf(spgpuOperation_t op, const char* name = "op") {
  if (checkedOperation(name, op) == SPGPU_OP_N) return Operation::plain;
  return op == SPGPU_OP_T ? Operation::transposed : Operation::adjoint;
}

inline ProductShape checkedProduct(spgpuOperation_t op, spgpuLayout_t layout, int64_t count) {
  const Operation operation = operationOf(op);
  require(layout == SPGPU_COL_MAJOR || layout == SPGPU_ROW_MAJOR, "layout is ", layout,
          "; use SPGPU_COL_MAJOR or SPGPU_ROW_MAJOR");
  checkedSize("count", count, INT32_MAX);
  return {operation, layout == SPGPU_ROW_MAJOR ? Order::rowMajor : Order::columnMajor, count};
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
struct Operands {
  using T = Own<Public>;

  /// `wantsX` is false if no element of x will be read, whatever its size.
  Operands(const Checker& check, Type type, const Shape& size, const ProductShape& shape,
           bool wantsX, const Operand<Public>& givenX, const Operand<Public>& givenY) {
    requireType<T>("A holds", type);
    const bool isPlain = shape.operation == Operation::plain;
    x = givenX.checked(check, shape, isPlain ? size.cols : size.rows, wantsX);
    old = givenY.checked(check, shape, isPlain ? size.rows : size.cols, true);
    require(x.data == nullptr || x.data != old.data, givenX.name, " and ", givenY.name,
            " are the same array");
    y = {const_cast<T*>(old.data), old.rowStride, old.columnStride};
  }

  Block<const T> x;
  Block<const T> old;  ///< y, to be read.
  Block<T> y;
};

}  // namespace spgpu
