// The solver that callers get. It tries its ladder's candidates in turn; if the options name all,
// there is only one.
#pragma once

#include "solvers/automatic/ladder.hpp"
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
  void search(Job& job, const Columns& b, const Columns& x) override;
  void startOver() override;

  Ladder& ladder();
  [[nodiscard]] Choice nextChoice() { return ladder().candidate().applyTo(options()); }
  bool prepareOrSkip(Job& job, int64_t first);
  void climb(Job& job, const Columns& b, const Columns& x, int64_t first);
  void tryLeastSquares(Job& job, const Columns& b, const Columns& x, int64_t first);

  [[nodiscard]] bool namesAugmented() const;
  [[nodiscard]] bool usesAugmented() const { return augmented_ && given() == Given::nothing; }
  void makeAugmented(double mostFlops);
  void solveAugmented(Job& job, const Columns& b, const Columns& x, int64_t first);
  void tryAugmented(Job& job, const Columns& b, const Columns& x, int64_t first);

  std::shared_ptr<Operator> system_;
  std::optional<Ladder> ladder_;
  std::unique_ptr<AugmentedInverse> augmented_;  ///< Once least squares goes that way.
};

}  // namespace spgpu::solvers
