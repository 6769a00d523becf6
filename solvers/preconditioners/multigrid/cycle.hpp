// The V-cycle. Each level's system is scaled by its smoother's weights, to W·A·x = W·b, and the
// level holds
//
//   S = I - W·A,   the prolongation P,   and the restriction R = W(coarse)·Pᴴ·W⁻¹.
//
// The entries of all three are of order 1 whatever the scale of A, so single precision can hold
// them.
#pragma once

#include <vector>

#include "solvers/preconditioners/multigrid/smoothers/smoother.hpp"

namespace spgpu::solvers {

struct Cycle {
  struct Level {
    std::shared_ptr<Operator> iteration;
    std::shared_ptr<const Smoother> smoother;
    /// Both are null on a last level that is only smoothed.
    std::shared_ptr<Operator> prolongation;
    std::shared_ptr<Operator> restriction;
  };

  std::shared_ptr<Operator> weights;  ///< The finest W. Null if r comes scaled.
  std::vector<Level> levels;
  std::shared_ptr<Operator> coarsest;  ///< (W·A)⁻¹, below the last level. It may be null.
  int sweeps = 1;

  /// Queues z = op(M⁻¹)·r, which is Hermitian if A is. The dots are as an Operator's.
  PartialDots apply(const Space& space, Operation operation, const Columns& r, const Columns& z,
                    const WantedDots* dots = nullptr) const;
};

}  // namespace spgpu::solvers
