// The last step of classical interpolation: each fine point keeps its largest few weights, scaled
// to the sum that all of them should have. A coarse point has only its own value.
#pragma once

#include "formats/csr.hpp"

namespace spgpu::solvers {

struct Truncation {
  static constexpr int widest = 4;

  int mostWeights;
  double leastShare;  ///< Of the row's largest.

  /// Where couplings run one way, as with anisotropy or convection, many points stay coarse. The
  /// levels then shrink slowly, and fewer weights save a quarter of them at little cost.
  static Truncation suiting(const Shape& p) {
    return p.cols > 0.4 * p.rows ? Truncation{3, 0.3} : Truncation{widest, 0.1};
  }
};

/// For each point.
struct RowTargets {
  const int* roles;  ///< As in a Splitting.
  const double* sums;
};

/// P, in that type.
Csr truncate(const Queue& queue, const TypedCsr<double>& weights, Truncation truncation,
             RowTargets targets, Type type);

/// Queues the finding of P's values, from new weights in its pattern.
Bytes scaleRows(const Queue& queue, const TypedCsr<double>& weights, RowTargets targets, Type type);

}  // namespace spgpu::solvers
