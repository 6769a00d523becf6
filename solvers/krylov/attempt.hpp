// One method with one preconditioner, and the vectors and graphs that last from solve to solve.
#pragma once

#include "solvers/core/replay.hpp"
#include "solvers/krylov/group.hpp"

namespace spgpu::solvers {

/// What a solver lends its attempts for one solve.
struct Task {
  const Space& space;
  const SolverOptions& options;
  Scratch& scratch;  ///< The space's, which outlives the graphs.
  const Monitor& monitor;
  IterateSource& iterate;
  Patience patience;
  bool doubtsResiduals;
  ExactInverse exact;
  bool& isInterrupted;
  std::vector<ColumnResult>& results;
};

class Attempt {
 public:
  /// Null stands for no preconditioner.
  Attempt(const Space& space, std::unique_ptr<Goal> goal, std::shared_ptr<Operator> preconditioner);

  /// Collective. It makes the vectors for so many columns at a time.
  void prepare(const Task& task, int width);
  /// Solves those of the solve's columns that begin at `first`, in groups of that width.
  void solve(const Task& task, int width, const Columns& b, const Columns& x, int64_t first);

  /// Whether the goal has added one of its own.
  [[nodiscard]] bool scalesColumns() const { return adapted_ && !preconditioner_; }

 private:
  Driver driverFor(const Task& task, int width);
  [[nodiscard]] bool hasCallbacks() const;

  std::unique_ptr<Goal> goal_;
  std::shared_ptr<Operator> preconditioner_;
  std::shared_ptr<Operator> adapted_;  ///< As the goal gives it to the method.
  Buffer<Progress> progress_;
  std::unique_ptr<Method> method_;
  Replay replay_;
};

}  // namespace spgpu::solvers
