// The V-cycle. Each level's system is scaled by its smoother's weights, to W·A·x = W·b, and the
// level holds
//
//   S = I - W·A,   the prolongation P,   and the restriction R = W(coarse)·Pᴴ·W⁻¹.
//
// A Jacobi sweep is then x = S·x + W·b, which is one product, and one from zero is free. The
// entries of all three are of order 1 whatever the scale of A, so single precision can hold them.
#pragma once

#include <vector>

#include "solvers/core/operator.hpp"
#include "solvers/divided/division.hpp"

namespace spgpu::solvers {

struct Cycle {
  struct Level {
    std::shared_ptr<Operator> iteration;
    /// Both are null on a last level that is only smoothed.
    std::shared_ptr<Operator> prolongation;
    std::shared_ptr<Operator> restriction;
    /// If the eigenvalues of S are real and within this radius, Chebyshev's weights speed the
    /// sweeps up. 0 leaves them plain.
    double radius = 0;
    /// If there is one, a sweep is x += (this)·(W·b - W·A·x) in place of Jacobi's.
    std::shared_ptr<Operator> smoother{};
  };

  std::shared_ptr<Operator> weights;  ///< The finest W. Null if r comes scaled.
  std::vector<Level> levels;
  std::shared_ptr<Operator> coarsest;  ///< (W·A)⁻¹, below the last level. It may be null.
  int sweeps = 1;

  /// Queues z = op(M⁻¹)·r, which is Hermitian if A is.
  void apply(const Space& space, Operation operation, const Columns& r, const Columns& z) const;

  /// For levels from that depth on which every rank has whole, of a vector that they share so.
  /// They become the coarsest operator, which gathers its input.
  void gatherFrom(size_t depth, const Division& division);
};

}  // namespace spgpu::solvers
