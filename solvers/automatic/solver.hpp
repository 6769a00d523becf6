// The solver that callers get. It tries its ladder's candidates in turn; if the options name all,
// there is only one.
#pragma once

#include "solvers/automatic/ladder.hpp"

namespace spgpu::solvers {

class AutomaticSolver final : public Solver {
 public:
  AutomaticSolver(const Space& space, const std::shared_ptr<Operator>& matrix,
                  const SolverOptions& options);

  [[nodiscard]] std::string describe() const override;
  /// After a failure: what `auto` has tried, and what is left to try. Either may be empty.
  [[nodiscard]] std::string story() const;
  [[nodiscard]] std::string advice() const;

 private:
  void search(Job& job, const Columns& b, const Columns& x) override;
  void startOver() override { ladder_.reset(); }

  Ladder& ladder();
  [[nodiscard]] Choice nextChoice() { return ladder().candidate().applyTo(options()); }
  bool prepareOrSkip(Job& job, int64_t first);
  void climb(Job& job, const Columns& b, const Columns& x, int64_t first);
  void tryLeastSquares(Job& job, const Columns& b, const Columns& x, int64_t first);

  std::optional<Ladder> ladder_;
};

}  // namespace spgpu::solvers
