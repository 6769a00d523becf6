// Seeded square systems that need pivoting, and what dense LAPACK makes of them.
#pragma once

#include "kernels/dense/pivoting.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {

struct RandomSystem {
  int rows;
  Form form;
  unsigned seed = 1;
  int entriesInRow = 3;
  double zeroShare = 0.5;  ///< Of the diagonal.
  int octaves = 0;  ///< The rows and columns are scaled by up to 2 to this power, either way.
  bool isShuffled = false;  ///< The rows of a general one.

  /// It is regular by its pattern. Its real part is of the same kind.
  [[nodiscard]] Triplets make() const;
};

/// By LU with partial pivoting. Empty if that meets a zero.
Numbers solveDensely(const Triplets& a, const Numbers& b);
/// Of a Hermitian matrix, in ascending order.
std::vector<double> eigenvaluesOf(const Triplets& a);

/// op(M)·R
Numbers applied(const client::Handle& handle, const OwnedPreconditioner& factor, Type type,
                const Numbers& r, int count = 1, spgpuOperation_t op = SPGPU_OP_N);

}  // namespace spgpu::test
