#include "solvers/core/columns.hpp"
#include "solvers/krylov/goal.hpp"

namespace spgpu::solvers {
namespace {

class Projected : public Operator {
 public:
  Projected(std::shared_ptr<Operator> inner, const NullSpace& nullSpace)
      : Operator(inner->rows(), inner->cols()), inner_(std::move(inner)), nullSpace_(nullSpace) {}

 private:
  void multiply(const Space& space, Operation /*operation*/, const Columns& x,
                const Columns& y) override {
    inner_->apply(space, x, y);
    nullSpace_.project(space, y);
  }

  std::shared_ptr<Operator> inner_;
  const NullSpace& nullSpace_;
};

class SingularGoal : public Goal {
 public:
  SingularGoal(std::shared_ptr<Operator> matrix, std::shared_ptr<const NullSpace> nullSpace)
      : Goal(std::move(matrix)), nullSpace_(std::move(nullSpace)), iterated_(matrix_) {
    // The residual would otherwise drift into the null space, by as much as that is inexact.
    if (nullSpace_->isAlsoLeft() && !nullSpace_->isExact())
      iterated_ = std::make_shared<Projected>(matrix_, *nullSpace_);
  }

  [[nodiscard]] Operator& methodMatrix() const override { return *iterated_; }

  /// A strong preconditioner magnifies the null space, but a diagonal one is harmless.
  [[nodiscard]] std::shared_ptr<Operator> adapt(
      std::shared_ptr<Operator> preconditioner) const override {
    if (!preconditioner || (preconditioner->diagonal() != nullptr && nullSpace_->isExact()))
      return preconditioner;
    return std::make_shared<Projected>(std::move(preconditioner), *nullSpace_);
  }

  void tidy(const Space& space, const Columns& corrections) const override {
    nullSpace_->project(space, corrections);
  }

  [[nodiscard]] Assessment assess(const Space& space, const Iterate& iterate) const override {
    if (!nullSpace_->isAlsoLeft()) return Goal::assess(space, iterate);
    const WorkColumns removed(space, 1);
    combine(space, 1, iterate.r, 0, removed.all());
    // The second pass takes the rounding errors of the first, which may outweigh all the rest.
    nullSpace_->project(space, iterate.r);
    nullSpace_->project(space, iterate.r);
    combine(space, -1, iterate.r, 1, removed.all());
    const double norm = normOf(space, iterate.r);
    const double unreachable = normOf(space, removed.all());
    // If the whole residual can meet the target, it must.
    const double share = unreachable / iterate.target;
    const double error = share < 0.99 ? norm / std::sqrt(1 - share * share) : norm;
    return {
        iterate.residual, error, norm, 1, unreachable, share >= 0.99 && error <= iterate.target};
  }

 private:
  std::shared_ptr<const NullSpace> nullSpace_;
  std::shared_ptr<Operator> iterated_;
};

}  // namespace

std::unique_ptr<Goal> withNullSpace(std::shared_ptr<Operator> matrix,
                                    std::shared_ptr<const NullSpace> nullSpace) {
  return std::make_unique<SingularGoal>(std::move(matrix), std::move(nullSpace));
}

}  // namespace spgpu::solvers
