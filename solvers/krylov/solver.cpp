#include "solvers/krylov/solver.hpp"

#include <algorithm>

#include "runtime/error.hpp"
#include "solvers/krylov/pace.hpp"

namespace spgpu::solvers {
namespace {

/// A rank cannot leave an iteration alone. So a failure is kept for later, and NaN in its place
/// ends the solve on all ranks at the next sum.
class DeferringFailure : public Operator {
 public:
  DeferringFailure(std::shared_ptr<Operator> inner, std::exception_ptr& failure)
      : Operator(inner->rows(), inner->cols()), inner_(std::move(inner)), failure_(failure) {}

  [[nodiscard]] const void* diagonal() const override { return inner_->diagonal(); }
  [[nodiscard]] bool hasCallbacks() const override { return inner_->hasCallbacks(); }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    try {
      inner_->apply(space.local(), x, y, {operation});
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
      for (int column = 0; column < y.count; ++column)
        fillBytes(space.queue(), space.columnOf(y, column).data, 0xff,
                  space.rows * sizeOf(space.type));
    }
  }

  std::shared_ptr<Operator> inner_;
  std::exception_ptr& failure_;
};

bool hasFailed(const ColumnResult& result) {
  return isFailure(result.outcome) || result.outcome == Outcome::stagnated;
}

}  // namespace

Solver::Solver(const Space& space, std::shared_ptr<Operator> matrix, const SolverOptions& options)
    : device_(space.queue().device),
      type_(space.type),
      rows_(space.rows),
      ranks_(space.ranks),
      options_(options),
      matrix_(std::move(matrix)) {
  collectively(ranks_, [&] {
    if (options.hasPreconditioner()) builtIn_ = makePreconditioner(space, matrix_, options);
    progress_ = Buffer<Progress>::filled(space.queue(), 1, 0);
  });
  // The first values of an updatable matrix may be mere placeholders.
  const Matrix* stored = matrix_->localMatrix();
  if (stored != nullptr && !stored->isUpdatable()) refresh(space.context);
  space.queue().wait();
}

void Solver::setPreconditioner(std::shared_ptr<Operator> callback) {
  if (callback && ranks_ != nullptr)
    callback = std::make_shared<DeferringFailure>(std::move(callback), deferredFailure_);
  method_.reset();
  replay_.forget();
  given_ = std::move(callback);
  object_.reset();
}

void Solver::usePreconditioner(const std::shared_ptr<Preconditioner>& object) {
  setPreconditioner(object);
  object_ = object;
}

void Solver::setTolerances(double relative, double absolute, int mostIterations) {
  options_.relativeTolerance = relative;
  options_.absoluteTolerance = absolute;
  options_.mostIterations = mostIterations;
}

std::string Solver::terms() const {
  if (ranks_ == nullptr) return {};
  return solverOptionTable().terms(options_) + (object_  ? ", and a preconditioner object"
                                                : given_ ? ", and a preconditioner callback"
                                                         : "");
}

std::string Solver::describe() const {
  const Preconditioner* inUse = given_ ? object_.get() : builtIn_.get();
  return describeMethod(options_) + (inUse != nullptr
                                         ? inUse->describe()
                                         : fact("preconditioner", given_ ? "callback" : "none"));
}

void Solver::refresh(Context& context) {
  const Context::Redirection redirection(context, context.queue(), scratch_);
  refreshPreconditioner({context, type_, rows_, ranks_}, &Preconditioner::refresh);
}

void Solver::refreshPreconditioner(const Space& space, void (Preconditioner::*how)(const Space&)) {
  Preconditioner* inUse = given_ ? object_.get() : builtIn_.get();
  if (inUse == nullptr) return;
  if (given_) {
    collectively(ranks_, [&] { (inUse->*how)(space.local()); });
  } else {
    (inUse->*how)(space);
  }
  // Another solver that shares it may have been the one to refresh it.
  if (std::exchange(placement_, inUse->placement()) != inUse->placement()) replay_.forget();
}

bool Solver::hasCallbacks() const {
  return matrix_->hasCallbacks() || (given_ && given_->hasCallbacks());
}

void Solver::prepareMethod(const Space& space, int width) {
  const bool fits = method_ && method_->residual().count == width;
  if (!fits || hasCallbacks()) replay_.forget();  // A callback may do something else this time.
  if (fits) return;
  method_.reset();
  method_ =
      options_.method->make(space, {*matrix_, preconditioner(), progress_.data()}, options_, width);
}

Driver Solver::driverFor(const Space& space, int width, bool& isInterrupted) {
  Driver driver{space,
                options_,
                *matrix_,
                *method_,
                progress_.data(),
                monitor_,
                isInterrupted,
                onAnyRank(ranks_, monitor_ != nullptr)};
  // Where work is not queued, or ranks must meet anyway, synchronising costs next to nothing.
  if (space.queue().onHost() || ranks_ != nullptr) return driver;
  driver.interval = lesser(options_.interval, Progress::historyLength);
  if (options_.graph == GraphUse::no || (options_.graph == GraphUse::automatic && hasCallbacks()))
    return driver;
  constexpr int64_t vectorsMoved = 12;
  const Matrix* stored = matrix_->localMatrix();
  const int64_t bytes = (stored != nullptr ? stored->facts().bytes : 0) +
                        (preconditioner() != nullptr ? preconditioner()->cost() : 0) +
                        vectorsMoved * rows_ * width * sizeOf(type_);
  driver.perBatch = lesser(iterationsPerBatch(bytes), driver.interval);
  driver.replay = [this, &space](int key, const std::function<void()>& work) {
    replay_.run(space.context, scratch_, key, work, hasCallbacks());
  };
  return driver;
}

void Solver::solve(Context& context, const Columns& b, const Columns& x) {
  results_.clear();
  deferredFailure_ = nullptr;
  if (b.count == 0) return;
  const Context::Redirection redirection(context, context.queue(), scratch_);
  const Space space{context, type_, rows_, ranks_};
  // Groups of equal size, so that one set of vectors and graphs serves all.
  const auto width = static_cast<int>(options_.method->takes == MethodKind::Takes::blocks
                                          ? divideUp(b.count, divideUp(b.count, widestBlock))
                                          : 1);
  refreshPreconditioner(space, &Preconditioner::refreshIfStale);
  std::vector<ColumnResult> results(b.count);
  bool isInterrupted = false;
  const auto solveThose = [&](int atOnce, const auto& isWanted) {
    collectively(ranks_, [&] { prepareMethod(space, atOnce); });
    Driver driver = driverFor(space, atOnce, isInterrupted);
    for (int64_t first = 0; first < b.count; first += atOnce) {
      if (!isWanted(results[first])) continue;
      const auto count = static_cast<int>(lesser<int64_t>(atOnce, b.count - first));
      solveGroup(driver, space.columnOf(b, first, count), space.columnOf(x, first, count), first,
                 results);
    }
  };
  solveThose(width, [](const ColumnResult& /*result*/) { return true; });
  // What failed in a block may be another column's fault, or the block's.
  if (width > 1 && std::any_of(results.begin(), results.end(), hasFailed)) solveThose(1, hasFailed);
  collectively(ranks_, [&] {
    if (deferredFailure_) std::rethrow_exception(deferredFailure_);
  });
  results_ = std::move(results);
}

}  // namespace spgpu::solvers
