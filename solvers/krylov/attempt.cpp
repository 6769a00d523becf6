#include "solvers/krylov/attempt.hpp"

#include <algorithm>

#include "solvers/krylov/pace.hpp"
#include "solvers/krylov/rounding.hpp"

namespace spgpu::solvers {
namespace {

/// What failed in a block may be another column's fault, or the block's.
bool isWorthSolvingAlone(const ColumnResult& result, MethodKind::Takes takes) {
  if (result.isUnfinished || (result.outcome == Outcome::atFloor && !result.errorEstimate))
    return true;
  return takes == MethodKind::Takes::blocks &&
         (isFailure(result.outcome) || result.outcome == Outcome::stagnated ||
          result.outcome == Outcome::stalled);
}

}  // namespace

Attempt::Attempt(const Space& space, std::unique_ptr<Goal> goal,
                 std::shared_ptr<Operator> preconditioner)
    : goal_(std::move(goal)), preconditioner_(std::move(preconditioner)) {
  collectively(space.ranks, [&] {
    adapted_ = goal_->adapt(preconditioner_);
    progress_ = Buffer<Progress>::filled(space.queue(), 1, 0);
  });
}

bool Attempt::hasCallbacks() const {
  return goal_->matrix().hasCallbacks() || (preconditioner_ && preconditioner_->hasCallbacks());
}

void Attempt::prepare(const Task& task, int width) {
  collectively(task.space.ranks, [&] {
    const bool fits = method_ && method_->residual().count == width;
    if (!fits || hasCallbacks()) replay_.forget();  // A callback may do something else this time.
    if (fits) return;
    method_.reset();
    // A callback may hand the vectors to other processes or GPUs, which cannot reach a pool.
    std::optional<Pool::Scope> scope;
    if (!hasCallbacks())
      scope.emplace(task.space.context.poolFor(task.space.rows), task.space.queue());
    const System system{goal_->methodMatrix(), adapted_.get(), progress_.data(),
                        goal_->columnWeights()};
    method_ = task.options.method->make(task.space, system, task.options, width);
  });
}

Driver Attempt::driverFor(const Task& task, int width) {
  const Space& space = task.space;
  const SolverOptions& options = task.options;
  Driver driver{space,
                options,
                *goal_,
                *method_,
                progress_.data(),
                task.monitor,
                task.iterate,
                task.patience,
                task.isInterrupted,
                onAnyRank(space.ranks, task.monitor != nullptr)};
  driver.doubtsResiduals = task.doubtsResiduals;
  driver.exact = task.exact;
  if (task.exact.inverse != nullptr) driver.exact.inverse = preconditioner_.get();  // Of this side.
  // Where work is not queued, or ranks must meet anyway, synchronising costs next to nothing.
  if (space.queue().onHost() || space.ranks != nullptr) return driver;
  driver.interval = lesser(options.interval, Progress::historyLength);
  if (options.graph == GraphUse::no || (options.graph == GraphUse::automatic && hasCallbacks()))
    return driver;
  const Operator& matrix = goal_->matrix();
  const Matrix* stored = (matrix.original() != nullptr ? *matrix.original() : matrix).localMatrix();
  const int64_t bytes = (stored != nullptr ? stored->facts().bytes : 0) +
                        (preconditioner_ ? preconditioner_->cost() : 0);
  driver.perBatch =
      lesser(iterationsPerBatch(bytesPerIteration(bytes, space.rows * width, space.type)),
             driver.interval);
  driver.replay = [this, &task](int key, const std::function<void()>& work) {
    replay_.run(task.space.context, task.scratch, key, work, hasCallbacks());
  };
  return driver;
}

void Attempt::solve(const Task& task, int width, const Columns& b, const Columns& x,
                    int64_t first) {
  const Space& space = task.space;
  const auto results = task.results.begin() + first;
  const auto solveThose = [&](int atOnce, const auto& isWanted) {
    Driver driver = driverFor(task, atOnce);
    for (int64_t column = 0; column < b.count; column += atOnce) {
      if (!isWanted(results[column])) continue;
      const auto count = static_cast<int>(lesser<int64_t>(atOnce, b.count - column));
      const Columns groupB = space.columnOf(b, column, count);
      const Columns groupX = space.columnOf(x, column, count);
      solveGroup(driver, groupB, groupX, first + column, task.results);
      refineAtFloor(driver, groupB, groupX, first + column, task.results);
    }
  };
  solveThose(width, [](const ColumnResult& /*result*/) { return true; });
  const auto hasFailed = [&](const ColumnResult& result) {
    return isWorthSolvingAlone(result, task.options.method->takes);
  };
  if (width == 1 || std::none_of(results, results + b.count, hasFailed)) return;
  prepare(task, 1);
  solveThose(1, hasFailed);
}

}  // namespace spgpu::solvers
