// A system with its options, and what lasts from solve to solve: its analysis, the preconditioner,
// and the attempts that hold the vectors and graphs. What to try is left to a derived class.
#pragma once

#include <vector>

#include "solvers/core/preconditioner.hpp"
#include "solvers/krylov/analysis.hpp"
#include "solvers/krylov/attempt.hpp"
#include "solvers/krylov/guess_history.hpp"

namespace spgpu::solvers {

/// What is done to a solver's own preconditioner before it is used.
enum class Renewal { none, ifStale, whole };

/// What a solver iterates with.
struct Choice {
  SolverOptions options;  ///< With a method, and with a preconditioner unless that is lsqr.
  Patience patience{};
  /// Whether uneven rows cast doubt on a small residual, so that the error must be estimated.
  bool doubtsUnevenRows = false;
  /// Whether a residual that is minimal but not small is taken to show that A is singular.
  bool provesSingular = false;
  Renewal renewal = Renewal::ifStale;
};

/// What the caller has put in place of the options' preconditioner.
enum class Given { nothing, object, callback };

/// As an operator it is A⁻¹: it solves from zero, and leaves its best iterate if that fails. It is
/// linear only to its tolerance, and cannot be part of a graph.
class Solver : public Operator {
 public:
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] Ranks* ranks() const { return ranks_; }
  [[nodiscard]] const Operator& matrix() const { return *analysis_.side(false).matrix; }
  [[nodiscard]] const SolverOptions& options() const { return options_; }
  [[nodiscard]] Given given() const {
    return object_ ? Given::object : given_ ? Given::callback : Given::nothing;
  }
  /// Words for what must be the same on all ranks.
  [[nodiscard]] std::string terms() const;
  /// Of the last solve. Empty if that threw.
  [[nodiscard]] const std::vector<ColumnResult>& results() const { return results_; }
  [[nodiscard]] virtual std::string describe() const;
  /// Whether the last solve of least squares scaled A's columns.
  [[nodiscard]] bool scalesColumns() const;

  /// Either takes the place of the one in the options, and null brings that back. Both act on this
  /// rank's rows alone.
  void setPreconditioner(std::shared_ptr<Operator> callback);
  void usePreconditioner(const std::shared_ptr<Preconditioner>& object);
  void setTolerances(double relative, double absolute, int mostIterations);
  void setMonitor(Monitor monitor) { monitor_ = std::move(monitor); }
  /// For that monitor.
  void copyIterate(Context& context, const Columns& x) const;
  /// The rows of X in the solve that is under way, or else in the last.
  [[nodiscard]] int64_t unknowns() const { return side().matrix->cols(); }

  /// Rebuilds the preconditioner in use, unless that is a callback.
  virtual void refresh(Context& context);

  /// Throws unless it can solve with op(A).
  void requireSolvable(Operation operation) const;
  /// op(A)·X = B. Has finished on return. Not converging is no failure here: see the results.
  void solve(Context& context, Operation operation, const Columns& b, const Columns& x);

  [[nodiscard]] bool isSquare() const override { return matrix().isSquare(); }
  [[nodiscard]] bool hasTranspose() const override { return matrix().hasTranspose(); }
  [[nodiscard]] bool hasCallbacks() const override { return true; }

 protected:
  /// One solve.
  struct Job {
    Space space;  ///< With the rows of B.
    int width;    ///< The most columns that are solved together.
    bool isInterrupted;
    std::vector<ColumnResult> results;
  };

  /// The space's ranks must outlive the solver; its context need not.
  Solver(const Space& space, const std::shared_ptr<Operator>& matrix, const SolverOptions& options);

  /// Solves all columns by calls of `prepare` and `iterate`. The analysis is up to date.
  virtual void search(Job& job, const Columns& b, const Columns& x) = 0;
  /// What has been learnt no longer holds.
  virtual void startOver() = 0;

  /// For the constructor. Does what need not wait for a solve, with the choice that will come
  /// first.
  void setUpEarly(const Space& space, const std::function<Choice()>& firstChoice);
  [[nodiscard]] const Traits& traits() const { return analysis_.traits(); }
  /// Whether the user has asked for a preconditioner that is the inverse of the whole system.
  [[nodiscard]] bool hasExactPreconditioner() const;
  /// Of the solver's own preconditioner, if that choice would use it. Collective.
  [[nodiscard]] std::optional<Age> ageFor(const Space& space, const Choice& choice) const;
  /// Gets all ready for that choice, and keeps what the last one shares with it.
  void prepare(Job& job, const Choice& choice);
  /// With that, for those of the job's columns that begin at `first`.
  void iterate(Job& job, const Columns& b, const Columns& x, int64_t first,
               std::optional<Patience> patience = {});
  /// Frees all that a choice has left which could not be built.
  void abandon(const Choice& lastRun);
  [[nodiscard]] const Choice& choice() const { return choice_; }
  /// Whether the solve that is under way, or else the last, is with Aᴴ.
  [[nodiscard]] bool isAdjoint() const { return operation_ != Operation::plain; }
  [[nodiscard]] std::string describeLastSolve() const;

 private:
  /// For A or for Aᴴ.
  struct Kept {
    std::optional<Attempt> attempt;
    int64_t version = 0;  ///< Of the analysis that its goal is from, unless any will do.
    bool hasPlainGoal = false;
    std::unique_ptr<GuessHistory> history;
  };

  void multiply(const Space& space, Operation operation, const Columns& b,
                const Columns& x) override;
  [[nodiscard]] int mostColumnsAtOnce(const Space& space, const SolverOptions& chosen) const;
  void solveSide(const Space& space, const Columns& b, const Columns& x);

  [[nodiscard]] bool conjugates() const {
    return operation_ == Operation::transposed && isComplexType(type_);
  }
  [[nodiscard]] const Side& side() const { return analysis_.side(isAdjoint()); }
  [[nodiscard]] Preconditioner* inUse() const { return given_ ? object_.get() : builtIn_.get(); }
  [[nodiscard]] Kept& kept() { return kept_.at(isAdjoint() ? 1 : 0); }
  [[nodiscard]] int widthOf(const Job& job) const;
  /// Whether the preconditioner in use is the inverse of the whole system, when it is fresh.
  [[nodiscard]] bool usesExact() const;
  [[nodiscard]] ExactInverse exactInverse() const;
  [[nodiscard]] Task taskOf(Job& job);
  [[nodiscard]] std::unique_ptr<Goal> makeGoal(const Space& space) const;
  [[nodiscard]] std::shared_ptr<Operator> preconditionerOfSide() const;

  void analyse(const Space& space);
  void createPreconditioner(const Space& space);
  void refreshPreconditioner(const Space& space, void (Preconditioner::*how)(const Space&));
  void dropAttempts();

  int device_;
  Type type_;
  Ranks* ranks_;
  SolverOptions options_;
  std::shared_ptr<Operator> given_;         ///< In place of the options' preconditioner,
  std::shared_ptr<Preconditioner> object_;  ///< and the object behind it, unless it is a callback.
  std::exception_ptr deferredFailure_;      ///< Its failure, until all ranks can be told.
  Monitor monitor_;
  IterateSource iterate_;
  Scratch scratch_;  ///< Its own, since graphs point into it and outlive any handle.

  Analysis analysis_;
  Choice choice_;
  std::shared_ptr<Preconditioner> builtIn_;  ///< Null for none.
  int64_t placement_ = 0;                    ///< Of its arrays, as the graphs have it.
  std::array<Kept, 2> kept_;
  Operation operation_ = Operation::plain;  ///< Of the solve that is under way, or of the last.
  std::vector<ColumnResult> results_;
};

}  // namespace spgpu::solvers
