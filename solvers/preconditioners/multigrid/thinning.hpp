// Many entries of a coarse level are tiny. A cycle smooths as well without them, if they are added
// to the diagonal, and then reads less. The next level is still made from all entries, so the
// smooth errors, which depend on the weak couplings, are corrected as before.
#pragma once

#include "solvers/preconditioners/multigrid/level.hpp"

namespace spgpu::solvers {

/// The entries of a level that its smoother uses.
struct Thinning {
  Buffer<bool> isKept{};  ///< Empty for all.
  Buffer<int64_t> offsets{};
  int64_t entries = 0;

  /// For an undivided level whose near-null vector is constant. A symmetric one stays so. It waits.
  static Thinning of(const Queue& queue, const LevelMatrix& level);

  [[nodiscard]] bool keepsAll() const { return isKept.size() == 0; }
  [[nodiscard]] Pattern patternOf(const Queue& queue, const PatternView& whole) const;
  [[nodiscard]] int64_t bytes() const { return isKept.bytes() + offsets.bytes(); }
};

}  // namespace spgpu::solvers
