// A Krylov method solves A·D = R from a guess of zero, in vectors of its own. The solver gives it
// columns of R whose norms are about 1 or exactly 0, and adds D to the solution.
#pragma once

#include "solvers/core/operator.hpp"
#include "solvers/krylov/options.hpp"
#include "solvers/krylov/progress.hpp"

namespace spgpu::solvers {

/// All of it outlives the method.
struct System {
  Operator& matrix;
  Operator* preconditioner;  ///< Null for none.
  Progress* progress;
  const void* columnWeights;  ///< For least squares: 1 / ‖column‖², in the solver's type.

  /// Whether the preconditioner needs a pass of its own.
  [[nodiscard]] bool preconditionsApart() const {
    return preconditioner != nullptr && preconditioner->diagonal() == nullptr;
  }
  template <class T>
  [[nodiscard]] const T* inverseDiagonal() const {
    return preconditioner != nullptr ? static_cast<const T*>(preconditioner->diagonal()) : nullptr;
  }
};

class Method {
 public:
  virtual ~Method() = default;

  /// Where R must be at the start.
  [[nodiscard]] virtual Columns residual() const = 0;
  /// The most steps after a start. 0 if there is no limit, and all steps queue the same work.
  [[nodiscard]] virtual int cycle() const { return 0; }

  virtual void start(const Space& space) = 0;
  /// Neither waits nor, after its first call for a step, allocates.
  virtual void iterate(const Space& space, int step) = 0;
  /// Returns D, in other vectors than R. `progress` is a copy on the host. Without a cycle, it may
  /// be called after any step.
  virtual Columns finish(const Space& space, const Progress& progress) = 0;
};

}  // namespace spgpu::solvers
