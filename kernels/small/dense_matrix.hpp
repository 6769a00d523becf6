// A small column-major matrix on the host, of double or ComplexDouble.
#pragma once

#include <vector>

#include "runtime/scalar.hpp"

namespace spgpu {

template <class D>
class DenseMatrix {
 public:
  /// Of zeros.
  DenseMatrix(int rows, int cols) : rows_(rows), cols_(cols), values_(int64_t{rows} * cols) {}

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int cols() const { return cols_; }
  [[nodiscard]] D* column(int index) { return values_.data() + int64_t{index} * rows_; }
  [[nodiscard]] const D* column(int index) const { return values_.data() + int64_t{index} * rows_; }
  D& operator()(int row, int col) { return column(col)[row]; }
  D operator()(int row, int col) const { return column(col)[row]; }

  /// Keeps the first columns, or adds some of zeros.
  void setCols(int count) {
    values_.resize(int64_t{rows_} * count);
    cols_ = count;
  }

  /// Makes it Hermitian, from its lower triangle.
  void mirrorLower() {
    for (int col = 0; col < cols_; ++col) {
      (*this)(col, col) = fromParts<D>(realPart((*this)(col, col)), 0.0);
      for (int row = col + 1; row < rows_; ++row)
        (*this)(col, row) = conjugateIf(true, (*this)(row, col));
    }
  }

  [[nodiscard]] DenseMatrix adjoint() const {
    DenseMatrix turned(cols_, rows_);
    for (int col = 0; col < cols_; ++col) {
      for (int row = 0; row < rows_; ++row) turned(col, row) = conjugateIf(true, (*this)(row, col));
    }
    return turned;
  }

 private:
  int rows_;
  int cols_;
  std::vector<D> values_;
};

/// y += factor·x
template <class D>
void addMultiple(int count, D factor, const D* x, D* y) {
  for (int index = 0; index < count; ++index) y[index] = multiplyAdd(factor, x[index], y[index]);
}

template <class D>
void scaleBy(int count, double factor, D* x) {
  for (int index = 0; index < count; ++index) x[index] = scaled(x[index], factor);
}

/// xᴴy
template <class D>
D dotOf(int count, const D* x, const D* y) {
  D sum{};
  for (int index = 0; index < count; ++index) sum = addDot(x[index], y[index], sum);
  return sum;
}

template <class D>
double lengthOf(int count, const D* x) {
  return std::sqrt(realPart(dotOf(count, x, x)));
}

}  // namespace spgpu
