// The solver that callers get. It tries its ladder's candidates in turn; if the options name all,
// there is only one.
#pragma once

#include "solvers/automatic/profile.hpp"
#include "solvers/automatic/upkeep.hpp"
#include "solvers/preconditioners/augmented.hpp"

namespace spgpu::solvers {

class AutomaticSolver final : public Solver {
 public:
  AutomaticSolver(const Space& space, const std::shared_ptr<Operator>& matrix,
                  const SolverOptions& options);

  [[nodiscard]] std::string describe() const override;
  void refresh(Context& context) override;
  /// After a failure: what `auto` has tried, and what is left to try. Either may be empty.
  [[nodiscard]] std::string story() const;
  [[nodiscard]] std::string advice() const;

 private:
  /// Columns that climb together. As a range, their results.
  struct Group {
    Job& job;
    Columns b;
    Columns x;
    int64_t first;

    [[nodiscard]] ColumnResult* begin() const { return job.results.data() + first; }
    [[nodiscard]] ColumnResult* end() const { return begin() + b.count; }
  };

  void search(Job& job, const Columns& b, const Columns& x) override;
  void startOver() override;

  Ladder& ladder(const Space& space);
  Choice nextChoice(const Space& space);
  Choice plannedChoice(const Group& group, Change& change);
  bool prepareOrSkip(const Group& group, Change& change);
  void attempt(const Group& group, Age age);
  void climb(const Group& group);
  void searchBeyondFloor(const Group& group, const ColumnResult& failed);
  void tryLeastSquares(const Group& group);
  void startAfresh(const Group& group, const std::function<void(const Group& fresh)>& solve);

  // In least_squares.cpp.
  [[nodiscard]] bool namesAugmented() const;
  [[nodiscard]] bool usesAugmented() const { return augmented_ && given() == Given::nothing; }
  void makeAugmented(double mostFlops);
  void solveAugmented(Job& job, const Columns& b, const Columns& x, int64_t first);
  void tryAugmented(Job& job, const Columns& b, const Columns& x, int64_t first);

  std::shared_ptr<Operator> system_;
  std::optional<Ladder> ladder_;
  std::optional<direct::Fill> fill_;  ///< That an earlier ladder has learnt.
  SharedGraph graph_;                 ///< Until the end of the next solve.
  Upkeep upkeep_;
  /// Whether a candidate may have been left only because the user had not refreshed it.
  bool mayBlameOldValues_ = false;
  std::unique_ptr<AugmentedInverse> augmented_;  ///< Once least squares goes that way.
};

}  // namespace spgpu::solvers
