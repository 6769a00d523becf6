// Column-major matrices for the tests of the dense products, whose numbers go row by row.
#pragma once

#include "tests/support/typed.hpp"

namespace spgpu::test {

inline constexpr std::array allOperations{SPGPU_OP_N, SPGPU_OP_T, SPGPU_OP_C};

struct Sizes {
  int m;
  int n;
  int k;
};

inline std::ostream& operator<<(std::ostream& stream, const Sizes& sizes) {
  return stream << sizes.m << " by " << sizes.n << " by " << sizes.k;
}

/// alpha·op(A)·op(B) + beta·C, by its definition.
inline Numbers plainGemm(spgpuOperation_t opA, spgpuOperation_t opB, Sizes sizes, Number alpha,
                         const Numbers& a, const Numbers& b, Number beta, const Numbers& c) {
  // op(given), row by row.
  const auto apply = [](spgpuOperation_t op, const Numbers& given, size_t rows, size_t columns) {
    if (op == SPGPU_OP_N) return given;
    return tabulate(given.size(), [&](size_t index) {
      const Number value = given[index % columns * rows + index / columns];
      return op == SPGPU_OP_C ? std::conj(value) : value;
    });
  };
  const Numbers left = apply(opA, a, sizes.m, sizes.k);
  const Numbers right = apply(opB, b, sizes.k, sizes.n);
  return tabulate(c.size(), [&](size_t index) {
    ComplexDouble sum{};
    const size_t row = index / sizes.n;
    const size_t column = index % sizes.n;
    for (size_t inner = 0; inner < static_cast<size_t>(sizes.k); ++inner) {
      const Number first = left[row * sizes.k + inner];
      const Number second = right[inner * sizes.n + column];
      sum = multiplyAdd<double>({first.real(), first.imag()}, {second.real(), second.imag()}, sum);
    }
    return alpha * Number(sum.real, sum.imaginary) + (beta != 0.0 ? beta * c[index] : 0);
  });
}

}  // namespace spgpu::test
