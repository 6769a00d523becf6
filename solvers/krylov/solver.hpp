// A system with its options, preconditioner, vectors and graphs, which last from solve to solve.
#pragma once

#include <vector>

#include "solvers/core/preconditioner.hpp"
#include "solvers/core/replay.hpp"
#include "solvers/krylov/group.hpp"

namespace spgpu::solvers {

class Solver {
 public:
  /// The space's ranks must outlive the solver; its context need not.
  Solver(const Space& space, std::shared_ptr<Operator> matrix, const SolverOptions& options);

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] int64_t rows() const { return rows_; }
  [[nodiscard]] Ranks* ranks() const { return ranks_; }
  /// Words for what must be the same on all ranks.
  [[nodiscard]] std::string terms() const;
  /// Of the last solve. Empty if that threw.
  [[nodiscard]] const std::vector<ColumnResult>& results() const { return results_; }

  [[nodiscard]] std::string describe() const;

  /// Either takes the place of the one in the options, and null brings that back. Both act on this
  /// rank's rows alone.
  void setPreconditioner(std::shared_ptr<Operator> callback);
  void usePreconditioner(const std::shared_ptr<Preconditioner>& object);
  void setTolerances(double relative, double absolute, int mostIterations);
  void setMonitor(Monitor monitor) { monitor_ = std::move(monitor); }

  /// Rebuilds the preconditioner in use, unless that is a callback.
  void refresh(Context& context);

  /// Has finished on return. Not converging is no failure here: see the results.
  void solve(Context& context, const Columns& b, const Columns& x);

 private:
  void refreshPreconditioner(const Space& space, void (Preconditioner::*how)(const Space&));
  void prepareMethod(const Space& space, int width);
  Driver driverFor(const Space& space, int width, bool& isInterrupted);
  [[nodiscard]] Operator* preconditioner() const { return given_ ? given_.get() : builtIn_.get(); }
  [[nodiscard]] bool hasCallbacks() const;

  int device_;
  Type type_;
  int64_t rows_;
  Ranks* ranks_;
  SolverOptions options_;
  std::shared_ptr<Operator> matrix_;
  std::shared_ptr<Preconditioner> builtIn_;  ///< Null for none.
  std::shared_ptr<Operator> given_;          ///< What is applied in its place,
  std::shared_ptr<Preconditioner>
      object_;                          ///< and the object behind that, unless it is a callback.
  std::exception_ptr deferredFailure_;  ///< Its failure, until all ranks can be told.
  int64_t placement_ = 0;               ///< Of the preconditioner's arrays, as the graphs have it.
  Monitor monitor_;
  Buffer<Progress> progress_;
  std::unique_ptr<Method> method_;
  Scratch scratch_;  ///< Its own, since graphs point into it and outlive any handle.
  Replay replay_;
  std::vector<ColumnResult> results_;
};

}  // namespace spgpu::solvers
