#include "solvers/krylov/solver.hpp"

#include <algorithm>

#include "runtime/error.hpp"
#include "solvers/core/collectives.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

struct FallbackPolicy {
  static constexpr int64_t iterations = 3000;
  /// A greater relative residual may well come from a singular system's huge iterate.
  static double mostBlamedOnRounding(Type type) { return 10 * std::sqrt(epsilonOfType(type)); }
};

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

/// For least squares, jacobi and auto mean a scaling of the columns, which is part of the goal.
bool needsBuilding(const SolverOptions& options, const Operator& matrix) {
  return options.hasPreconditioner() && !options.meansLeastSquares(matrix.isSquare());
}

bool shareAPreconditioner(const SolverOptions& one, const SolverOptions& other) {
  return one.preconditioner == other.preconditioner && one.fill == other.fill &&
         (one.preconditioner->make != makeSchur ||
          one.isSchurTriangular() == other.isSchurTriangular());
}

void requireSuitable(const Operator& matrix, const SolverOptions& options) {
  const bool isSquare = matrix.isSquare();
  const bool isLeastSquares = options.meansLeastSquares(isSquare);
  require(isSquare || isLeastSquares, "A has ", matrix.rows(), " rows and ", matrix.cols(),
          " columns, but must be square, unless the method is lsqr or auto");
  if (!isLeastSquares) return;
  require(matrix.hasTranspose(),
          "options: least squares needs the transpose of A, which a callback does not have");
  require(!options.hasPreconditioner() || options.choosesPreconditioner() ||
              options.preconditioner->make == makeJacobi,
          "options: for least squares the preconditioner must be jacobi, which scales the columns, "
          "none or auto; or give the solver an object that is built from the normal equations");
}

}  // namespace

Solver::Solver(const Space& space, std::shared_ptr<Operator> matrix, const SolverOptions& options)
    : device_(space.queue().device),
      type_(space.type),
      ranks_(space.ranks),
      options_(options),
      matrix_(std::move(matrix)),
      chosen_(options) {
  collectively(ranks_, [&] { requireSuitable(*matrix_, options); });
  const Context::Redirection redirection(space.context, space.queue(), scratch_);
  // The first values of an updatable matrix may be mere placeholders, and a callback not ready.
  const Matrix* stored = matrix_->localMatrix();
  const bool isReady = stored != nullptr && !stored->isUpdatable();
  if (isReady) {
    analyse(space);
    chosen_ = ladder_->rung().applyTo(options_);
  }
  if (!options.choosesPreconditioner()) {
    createPreconditioner(space);
    if (isReady) refreshPreconditioner(space, &Preconditioner::refresh);
  }
  space.queue().wait();
}

void Solver::setPreconditioner(std::shared_ptr<Operator> callback) {
  if (callback && ranks_ != nullptr)
    callback = std::make_shared<DeferringFailure>(std::move(callback), deferredFailure_);
  attempt_.reset();
  ladder_.reset();
  given_ = std::move(callback);
  object_.reset();
}

void Solver::usePreconditioner(const std::shared_ptr<Preconditioner>& object) {
  setPreconditioner(object);
  object_ = object;
}

void Solver::copyIterate(const Columns& x) const {
  require(iterate_ != nullptr, "this call is for the monitor of S");
  iterate_(x);
}

void Solver::setTolerances(double relative, double absolute, int mostIterations) {
  options_.relativeTolerance = relative;
  options_.absoluteTolerance = absolute;
  options_.isToleranceGiven = true;
  options_.mostIterations = mostIterations;
}

std::string Solver::terms() const {
  if (ranks_ == nullptr) return {};
  return termsOf(options_) + (object_  ? ", and a preconditioner object"
                              : given_ ? ", and a preconditioner callback"
                                       : "");
}

std::string Solver::describe() const {
  SolverOptions shown = chosen_;
  shown.relativeTolerance = options_.relativeTolerance;
  shown.absoluteTolerance = options_.absoluteTolerance;
  shown.mostIterations = options_.mostIterations;
  std::string facts = describeMethod(shown);
  if (inUse() != nullptr) {
    facts += inUse()->describe();
  } else if (shown.method->solvesLeastSquares() && attempt_ && !given_) {
    facts += fact("preconditioner", attempt_->scalesColumns() ? "jacobi" : "none");
  } else {
    facts += fact("preconditioner", given_ ? "callback" : shown.preconditioner->name);
  }
  if (isAutomatic() && ladder_) facts += fact("reason", ladder_->reason()) + traits_.facts();
  const auto worst = [&](auto measure) {
    double found = 0;
    for (const ColumnResult& result : results_) found = greater(found, measure(result));
    return found;
  };
  if (nullSpace_) facts += fact("null-vectors", nullSpace_->dimension());
  if (nullSpace_ && nullSpace_->isAlsoLeft() && !results_.empty()) {
    facts += fact("inconsistency", worst([](const ColumnResult& result) {
                    return result.unreachable > 0 ? result.unreachable / result.rightSide : 0;
                  }));
  }
  if (shown.method->solvesLeastSquares() && !results_.empty()) {
    facts += fact("normal-residual",
                  worst([](const ColumnResult& result) { return result.normalResidual; }));
  }
  if (std::any_of(results_.begin(), results_.end(),
                  [](const ColumnResult& result) { return result.errorEstimate.has_value(); })) {
    facts +=
        fact("error-estimate",
             worst([](const ColumnResult& result) { return result.errorEstimate.value_or(0); }));
  }
  const Matrix* stored = matrix_->localMatrix();
  if (stored != nullptr && stored->storedType() != type_) facts += fact("residual-of", "rounded");
  return facts;
}

std::string Solver::story() const {
  return ladder_ && !ladder_->isFixed() ? ladder_->reason() : "";
}

std::string Solver::advice() const {
  if (matrix_->localMatrix() == nullptr)
    return text("try a stronger preconditioner",
                options_.choosesMethod() ? "" : ", or method=auto");
  if (options_.meansLeastSquares(matrix_->isSquare())) {
    const bool isScaled = given_ || (attempt_ && attempt_->scalesColumns());
    return text(isScaled ? "try a stronger preconditioner object" : "try preconditioner=jacobi",
                options_.damping > 0 ? ", or more lsqr-damping" : ", or some lsqr-damping");
  }
  if (!options_.choosesMethod() || !options_.choosesPreconditioner() || given_)
    return given_ && options_.choosesMethod() && options_.choosesPreconditioner()
               ? "try a stronger preconditioner, or none of your own"
               : "try method=auto preconditioner=auto";
  if (options_.factoriser == nullptr)
    return "allow a direct factorisation with spgpuEnableKlu, which needs SuiteSparse";
  if (!ladder_->hasRun("klu"))
    return "try preconditioner=klu, which auto takes only for modest fill";
  return ladder_->hasRun("lsqr") ? "" : "use method=lsqr if A is singular";
}

/// Whether the system's values differ from those that were analysed. A callback has to be tried.
bool Solver::hasChanged(const Space& space) {
  if (const Matrix* stored = matrix_->localMatrix()) {
    const std::optional<int64_t> revision = stored->revision(space.queue());
    return onAnyRank(ranks_, std::exchange(revision_, revision) != revision);
  }
  const double before =
      std::exchange(fingerprint_, fingerprintOf(space, *matrix_, rowWeights_.get()));
  return !(std::fabs(fingerprint_ - before) <= 16 * epsilonOfType(type_) * before);
}

/// Brings the weights, the traits, the null space and the ladder up to date with the system's
/// values.
void Solver::analyse(const Space& space) {
  if (hasChanged(space) || !isAnalysed_) {
    const Matrix* stored = matrix_->localMatrix();
    const Hint given = stored != nullptr ? stored->hints().nullSpace : nullptr;
    const Traits old = traits_;
    const bool wasWeighted = rowWeights_ != nullptr;
    // Only the plain goal does not depend on the values.
    if (nullSpace_ || rowWeights_ || chosen_.method->solvesLeastSquares()) attempt_.reset();
    isAnalysed_ = false;
    nullSpace_.reset();
    const RowScales scales(space, *matrix_);
    rowWeights_ = scales.weights(space);
    if (stored == nullptr && (rowWeights_ || wasWeighted)) static_cast<void>(hasChanged(space));
    if (isAutomatic()) {
      traits_ = findTraits(space, *matrix_, scales);
    } else {
      traits_.rows = joinOver(space.ranks, space.rows);
    }
    isNullSpaceGiven_ = given != nullptr;
    if (matrix_->isSquare() && (given || traits_.hasConstantNullVector))
      nullSpace_ = std::make_shared<NullSpace>(space, *matrix_, given);
    if (nullSpace_ || rowWeights_) attempt_.reset();
    if (traits_.words() != old.words() || traits_.isSaddlePoint() != old.isSaddlePoint())
      ladder_.reset();
    isAnalysed_ = true;
  }
  if (ladder_) return;
  using Given = SystemProfile::Given;
  ladder_.emplace(options_,
                  SystemProfile{traits_, type_, space.queue().onHost(), matrix_->hasTranspose(),
                                object_  ? Given::object
                                : given_ ? Given::callback
                                         : Given::nothing});
}

/// Makes the preconditioner that is chosen, unless it is there. It is not built yet.
void Solver::createPreconditioner(const Space& space) {
  if (builtIn_ || !needsBuilding(chosen_, *matrix_) || (given_ && options_.choosesPreconditioner()))
    return;
  collectively(ranks_, [&] { builtIn_ = makePreconditioner(space, matrix_, chosen_); });
}

std::unique_ptr<Goal> Solver::makeGoal(const Space& space) const {
  if (chosen_.method->solvesLeastSquares()) {
    const ColumnScaling scaling = chosen_.choosesPreconditioner() ? ColumnScaling::ifUneven
                                  : chosen_.hasPreconditioner()   ? ColumnScaling::always
                                                                  : ColumnScaling::never;
    std::unique_ptr<Goal> goal;
    collectively(ranks_, [&] {
      goal = leastSquares(space, matrix_,
                          {chosen_.damping, scaling, rowWeights_, ladder_->rung().isFallback});
    });
    return goal;
  }
  std::unique_ptr<Goal> goal =
      nullSpace_ ? withNullSpace(matrix_, nullSpace_) : std::make_unique<Goal>(matrix_);
  if (!rowWeights_) return goal;
  // A pair that the user has named keeps the residual that it was chosen for.
  const bool isNamedPair = !options_.choosesMethod() && (given_ || builtIn_);
  return withRowWeights(space, std::move(goal), rowWeights_,
                        !isNamedPair && !chosen_.method->needsHermitian());
}

void Solver::refresh(Context& context) {
  const Context::Redirection redirection(context, context.queue(), scratch_);
  refreshPreconditioner({context, type_, rows(), ranks_}, &Preconditioner::refresh);
}

void Solver::refreshPreconditioner(const Space& space, void (Preconditioner::*how)(const Space&)) {
  Preconditioner* preconditioner = inUse();
  if (preconditioner == nullptr) return;
  if (given_) {
    collectively(ranks_, [&] { (preconditioner->*how)(space.local().withRows(cols())); });
  } else {
    (preconditioner->*how)(space);
  }
  // Another solver that shares it may have been the one to refresh it.
  const int64_t placement = preconditioner->placement();
  if (std::exchange(placement_, placement) != placement && attempt_) attempt_->forgetGraphs();
}

Task Solver::taskOf(Job& job) {
  // Uneven rows that no cheap solver could cope with often hide a tiny singular value.
  const bool doubtsResiduals = rowWeights_ && !options_.isToleranceGiven &&
                               options_.choosesPreconditioner() &&
                               chosen_.preconditioner->make == makeIlu;
  return {job.space,       chosen_,           scratch_,
          monitor_,        iterate_,          ladder_->rung().patience,
          doubtsResiduals, job.isInterrupted, job.results};
}

/// Gets all ready for the ladder's rung, and keeps what the last one shares with it.
void Solver::prepare(Job& job) {
  const SolverOptions next = ladder_->rung().applyTo(options_);
  const bool isSame = shareAPreconditioner(next, chosen_);
  if (!isSame || next.method != chosen_.method || next.restart != chosen_.restart) attempt_.reset();
  if (!isSame || !needsBuilding(next, *matrix_)) builtIn_.reset();
  chosen_ = next;
  createPreconditioner(job.space);
  refreshPreconditioner(job.space, &Preconditioner::refreshIfStale);
  if (!attempt_) attempt_.emplace(job.space, makeGoal(job.space), given_ ? given_ : builtIn_);
  attempt_->prepare(taskOf(job), job.width);
}

/// False if no rung is left that can be built.
bool Solver::prepareOrSkip(Job& job) {
  const SolverOptions lastRun = chosen_;
  for (;;) {
    try {
      prepare(job);
      return true;
    } catch (const Error& error) {
      const bool isObstacle =
          error.status() == Status::invalidArgument || error.status() == Status::outOfMemory;
      if (!isObstacle || !options_.choosesPreconditioner() || given_) throw;
      attempt_.reset();
      builtIn_.reset();
      if (ladder_->skip(error.what())) continue;
      if (job.results.at(job.first).outcome == Outcome::running) throw;
      chosen_ = lastRun;
      return false;
    }
  }
}

/// For one group of columns.
void Solver::climb(Job& job, const Columns& b, const Columns& x) {
  ladder_->begin();
  const auto results = job.results.begin() + job.first;
  while (prepareOrSkip(job)) {
    if (ladder_->rung().isFallback) return tryLeastSquares(job, b, x);
    attempt_->solve(taskOf(job), job.width, b, x, job.first);
    // A residual that is not finite was so from the start.
    const auto failed = std::find_if(results, results + b.count, [](const ColumnResult& result) {
      return !isSuccess(result.outcome) && std::isfinite(result.residual);
    });
    if (failed == results + b.count) return ladder_->remember();
    if (job.isInterrupted || failed->iterations >= options_.mostIterations) return;
    // At the floor, another solver helps only if this one could not find a correction.
    if (failed->outcome != Outcome::atFloor || !failed->errorEstimate) {
      if (!ladder_->climbAfter(*failed)) return;
    } else if (failed->errorEstimate < mostAcceptedError(type_) ||
               failed->relativeResidual() <= FallbackPolicy::mostBlamedOnRounding(type_) ||
               !ladder_->climbToLeastSquares(*failed)) {
      return;
    }
  }
}

/// From zero, since the iterates of a singular system may have grown along its null space.
void Solver::tryLeastSquares(Job& job, const Columns& b, const Columns& x) {
  ColumnResult& result = job.results.at(job.first);
  const ColumnResult before = result;
  const OwnColumns fresh(job.space, 1);
  chosen_.mostIterations = static_cast<int>(
      lesser<int64_t>(options_.mostIterations, before.iterations + FallbackPolicy::iterations));
  attempt_->solve(taskOf(job), 1, b, fresh.all(), job.first);
  const ColumnResult found = result;
  if (!isSuccess(found.outcome)) ladder_->climbAfter(found);
  // A residual is not the least there is if another solver has clearly beaten it.
  const bool isBeaten = found.isMinimal && before.residual < found.residual / 2;
  if (isSuccess(found.outcome) ? !isBeaten : found.residual < before.residual) {
    combine(job.space, 1, fresh.all(), 0, x);
  } else {
    result = before;
    result.iterations = found.iterations;
  }
  if (isSuccess(result.outcome)) return;
  if (job.isInterrupted) {
    result.outcome = Outcome::interrupted;
  } else if (result.outcome != Outcome::atFloor) {
    result.outcome = before.outcome == Outcome::atFloor ? Outcome::stagnated : before.outcome;
  }
}

void Solver::solve(Context& context, const Columns& b, const Columns& x) {
  results_.clear();
  deferredFailure_ = nullptr;
  if (b.count == 0) return;
  const Context::Redirection redirection(context, context.queue(), scratch_);
  // Groups of equal size, so that one set of vectors and graphs serves all.
  const auto width = static_cast<int>(options_.method->takes == MethodKind::Takes::blocks
                                          ? divideUp(b.count, divideUp(b.count, widestBlock))
                                          : 1);
  Job job{{context, type_, rows(), ranks_}, width, 0, false, std::vector<ColumnResult>(b.count)};
  analyse(job.space);
  if (ladder_->isFixed()) {
    prepare(job);
    attempt_->solve(taskOf(job), width, b, x, 0);
  } else {
    for (; job.first < b.count; job.first += width) {
      const auto count = static_cast<int>(lesser<int64_t>(width, b.count - job.first));
      climb(job, job.space.columnOf(b, job.first, count), job.space.columnOf(x, job.first, count));
    }
  }
  collectively(ranks_, [&] {
    if (deferredFailure_) std::rethrow_exception(deferredFailure_);
  });
  // The least residual is an answer only to those who know that it may not be zero.
  const bool isExpected = isNullSpaceGiven_ || options_.meansLeastSquares(matrix_->isSquare());
  for (ColumnResult& result : job.results) {
    if (isSuccess(result.outcome) && result.isMinimal && !isExpected)
      result.outcome = Outcome::inconsistent;
  }
  results_ = std::move(job.results);
}

}  // namespace spgpu::solvers
