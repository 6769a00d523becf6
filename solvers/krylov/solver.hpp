// A system with its options, and what lasts from solve to solve: the choice of a method, the
// preconditioner, and the attempt that holds the vectors and graphs.
#pragma once

#include <vector>

#include "solvers/automatic/ladder.hpp"
#include "solvers/core/preconditioner.hpp"
#include "solvers/krylov/attempt.hpp"

namespace spgpu::solvers {

class Solver {
 public:
  /// The space's ranks must outlive the solver; its context need not.
  Solver(const Space& space, std::shared_ptr<Operator> matrix, const SolverOptions& options);

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] int64_t rows() const { return matrix_->rows(); }
  [[nodiscard]] int64_t cols() const { return matrix_->cols(); }
  [[nodiscard]] Ranks* ranks() const { return ranks_; }
  /// Words for what must be the same on all ranks.
  [[nodiscard]] std::string terms() const;
  /// Of the last solve. Empty if that threw.
  [[nodiscard]] const std::vector<ColumnResult>& results() const { return results_; }

  [[nodiscard]] std::string describe() const;
  /// After a failure: what `auto` has tried, and what is left to try. Either may be empty.
  [[nodiscard]] std::string story() const;
  [[nodiscard]] std::string advice() const;
  [[nodiscard]] bool choosesMethod() const { return options_.choosesMethod(); }

  /// Either takes the place of the one in the options, and null brings that back. Both act on this
  /// rank's rows alone.
  void setPreconditioner(std::shared_ptr<Operator> callback);
  void usePreconditioner(const std::shared_ptr<Preconditioner>& object);
  void setTolerances(double relative, double absolute, int mostIterations);
  void setMonitor(Monitor monitor) { monitor_ = std::move(monitor); }
  /// For that monitor.
  void copyIterate(const Columns& x) const;

  /// Rebuilds the preconditioner in use, unless that is a callback.
  void refresh(Context& context);

  /// Has finished on return. Not converging is no failure here: see the results.
  void solve(Context& context, const Columns& b, const Columns& x);

 private:
  /// For one solve.
  struct Job {
    Space space;
    int width;
    int64_t first;  ///< Of the columns under way.
    bool isInterrupted;
    std::vector<ColumnResult> results;
  };

  [[nodiscard]] bool isAutomatic() const {
    return options_.choosesMethod() || options_.choosesPreconditioner();
  }
  [[nodiscard]] Preconditioner* inUse() const { return given_ ? object_.get() : builtIn_.get(); }
  [[nodiscard]] Task taskOf(Job& job);

  [[nodiscard]] bool hasChanged(const Space& space);
  void analyse(const Space& space);
  void createPreconditioner(const Space& space);
  [[nodiscard]] std::unique_ptr<Goal> makeGoal(const Space& space) const;
  void refreshPreconditioner(const Space& space, void (Preconditioner::*how)(const Space&));
  void prepare(Job& job);
  bool prepareOrSkip(Job& job);

  void climb(Job& job, const Columns& b, const Columns& x);
  void tryLeastSquares(Job& job, const Columns& b, const Columns& x);

  int device_;
  Type type_;
  Ranks* ranks_;
  SolverOptions options_;
  std::shared_ptr<Operator> matrix_;
  std::shared_ptr<Operator> given_;  ///< What is applied in place of the options' preconditioner,
  std::shared_ptr<Preconditioner>
      object_;                          ///< and the object behind that, unless it is a callback.
  std::exception_ptr deferredFailure_;  ///< Its failure, until all ranks can be told.
  Monitor monitor_;
  IterateSource iterate_;
  Scratch scratch_;  ///< Its own, since graphs point into it and outlive any handle.

  bool isAnalysed_ = false;
  std::optional<int64_t> revision_;               ///< Of the values that the next four are from,
  double fingerprint_ = 0;                        ///< or of the callback.
  std::shared_ptr<const RowWeights> rowWeights_;  ///< Null for even rows.
  Traits traits_;
  std::shared_ptr<const NullSpace> nullSpace_;
  bool isNullSpaceGiven_ = false;
  std::optional<Ladder> ladder_;

  SolverOptions chosen_;                     ///< With the choices of the rung in use.
  std::shared_ptr<Preconditioner> builtIn_;  ///< Null for none.
  std::optional<Attempt> attempt_;
  int64_t placement_ = 0;  ///< Of the preconditioner's arrays, as the graphs have it.
  std::vector<ColumnResult> results_;
};

}  // namespace spgpu::solvers
