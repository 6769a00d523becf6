// The first half of classical coarsening: strong couplings, and the split into coarse and fine
// points.
#pragma once

#include "formats/csr.hpp"

namespace spgpu::solvers {

/// A real matrix and its diagonal.
struct Couplings : TypedCsr<double> {
  const double* diagonal;

  /// Positive for an entry whose sign is opposite to that of the diagonal.
  [[nodiscard]] SPGPU_INLINE double pull(int row, int64_t entry) const {
    return diagonal[row] < 0 ? values[entry] : -values[entry];
  }
};

struct Splitting {
  static constexpr double mostRowSum = 0.9;  ///< Over the diagonal. Beyond it a point is isolated.

  static constexpr int fine = -1;
  /// It depends strongly on no other point, as in a Dirichlet row. Smoothing leaves no error there.
  static constexpr int isolated = -2;

  enum Link : uint8_t { weak, strong, toIsolated };

  Buffer<Link> links;  ///< For each entry.
  Pattern strongEntries;
  Buffer<int> roles;  ///< For each point: one of the above, or its number on the coarse level.
  int coarsePoints;
};

struct IsStrong {
  const Splitting::Link* links;

  SPGPU_INLINE bool operator()(int /*row*/, int64_t entry) const {
    return links[entry] == Splitting::strong;
  }
};

/// By the parallel modified independent set of De Sterck, Yang and Heys (2006).
Splitting splitPoints(const Queue& queue, const Couplings& a, const double* offDiagonal);

}  // namespace spgpu::solvers
