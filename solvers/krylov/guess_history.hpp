// A better guess from the last few solutions: their combination with the least residual (after
// Fischer, 1998). They are kept as an orthonormal basis, since they may differ in their last digits
// alone, and that is multiplied by A afresh, since its values may have changed.
#pragma once

#include "solvers/krylov/analysis.hpp"
#include "solvers/krylov/options.hpp"

namespace spgpu::solvers {

/// All of it is collective. The space has the system's rows.
class GuessHistory {
 public:
  virtual ~GuessHistory() = default;

  /// A column of X stays as it is unless the combination is better.
  virtual void improve(const Space& space, const Side& system, const Columns& b,
                       const Columns& x) = 0;
  /// One solution, which may push out the oldest.
  virtual void add(const Space& space, const Columns& x) = 0;
};

std::unique_ptr<GuessHistory> makeGuessHistory(const Space& space, const Operator& system,
                                               const SolverOptions& options);

}  // namespace spgpu::solvers
