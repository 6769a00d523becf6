#include "solvers/automatic/solver.hpp"

#include <algorithm>

#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

struct FallbackPolicy {
  static constexpr int64_t iterations = 3000;
  /// A greater relative residual may well come from a singular system's huge iterate.
  static double mostBlamedOnRounding(Type type) { return 10 * std::sqrt(epsilonOfType(type)); }
};

/// Whether it only rules out one candidate.
bool isObstacle(const Error& error) {
  return error.status() == Status::invalidArgument || error.status() == Status::outOfMemory;
}

}  // namespace

AutomaticSolver::AutomaticSolver(const Space& space, const std::shared_ptr<Operator>& matrix,
                                 const SolverOptions& options)
    : Solver(space, matrix, options), system_(matrix) {
  setUpEarly(space, [this] { return nextChoice(); });
  if (!namesAugmented()) return;
  makeAugmented(INFINITY);
  if (!matrix->localMatrix()->isUpdatable()) refresh(space.context);
}

void AutomaticSolver::startOver() {
  ladder_.reset();
  if (options().choosesPreconditioner()) augmented_.reset();
}

void AutomaticSolver::refresh(Context& context) {
  if (!usesAugmented()) return Solver::refresh(context);
  augmented_->refresh({context, type(), matrix().rows(), nullptr});
}

Ladder& AutomaticSolver::ladder() {
  if (ladder_) return *ladder_;
  return ladder_.emplace(
      options(), SystemProfile{traits(), type(), device() == hostDevice, matrix().hasTranspose(),
                               given(), hasExactPreconditioner()});
}

std::string AutomaticSolver::describe() const {
  if (usesAugmented()) {
    SolverOptions shown = options();
    shown.method = &methodNamed("refinement");
    return describeMethod(shown) + fact("system", "augmented") + augmented_->describe() +
           describeLastSolve();
  }
  const bool chooses = options().choosesMethod() || options().choosesPreconditioner();
  return Solver::describe() +
         (chooses && ladder_ ? fact("reason", ladder_->reason()) + traits().facts() : "");
}

std::string AutomaticSolver::story() const {
  return ladder_ && !ladder_->isFixed() ? ladder_->reason() : "";
}

std::string AutomaticSolver::advice() const {
  const bool choosesMethod = options().choosesMethod();
  const bool isGiven = given() != Given::nothing;
  if (matrix().localMatrix() == nullptr)
    return text("try a stronger preconditioner", choosesMethod ? "" : ", or method=auto");
  if (options().meansLeastSquares(isSquare())) {
    return text(isGiven || scalesColumns() ? "try a stronger preconditioner object"
                                           : "try preconditioner=jacobi",
                options().damping > 0 ? ", or more lsqr-damping" : ", or some lsqr-damping");
  }
  if (!choosesMethod || !options().choosesPreconditioner())
    return "try method=auto preconditioner=auto";
  if (isGiven || !ladder_) return "try a stronger preconditioner, or none of your own";
  if (!ladder_->hasRun("klu")) return "try preconditioner=direct";
  return ladder_->hasRun("lsqr") ? "" : "use method=lsqr if A is singular";
}

void AutomaticSolver::search(Job& job, const Columns& b, const Columns& x) {
  if (ladder().isFixed() && !usesAugmented()) {
    prepare(job, nextChoice());
    return iterate(job, b, x, 0);
  }
  for (int64_t first = 0; first < b.count; first += job.width) {
    const auto count = static_cast<int>(lesser<int64_t>(job.width, b.count - first));
    const Columns groupB = job.space.columnOf(b, first, count);
    const Columns groupX = job.space.columnOf(x, first, count);
    if (usesAugmented()) {
      solveAugmented(job, groupB, groupX, first);
    } else {
      climb(job, groupB, groupX, first);
      tryAugmented(job, groupB, groupX, first);
    }
  }
}

/// False if no candidate is left that can be built.
bool AutomaticSolver::prepareOrSkip(Job& job, int64_t first) {
  const Choice lastRun = choice();
  for (;;) {
    Choice next = nextChoice();
    if (ladder().candidate().isFallback) {
      next.options.mostIterations = static_cast<int>(lesser<int64_t>(
          options().mostIterations, job.results.at(first).iterations + FallbackPolicy::iterations));
    }
    try {
      prepare(job, next);
      return true;
    } catch (const Error& error) {
      if (!isObstacle(error) || !options().choosesPreconditioner() || given() != Given::nothing)
        throw;
      abandon(lastRun);
      if (ladder().skip(error.what())) continue;
      if (job.results.at(first).outcome == Outcome::running) throw;
      return false;
    }
  }
}

/// For one group of columns.
void AutomaticSolver::climb(Job& job, const Columns& b, const Columns& x, int64_t first) {
  ladder().begin();
  const auto results = job.results.begin() + first;
  while (prepareOrSkip(job, first)) {
    if (ladder().candidate().isFallback) return tryLeastSquares(job, b, x, first);
    iterate(job, b, x, first);
    // A residual that is not finite was so from the start.
    const auto failed = std::find_if(results, results + b.count, [](const ColumnResult& result) {
      return !isSuccess(result.outcome) && std::isfinite(result.residual);
    });
    if (failed == results + b.count) return ladder().remember();
    if (job.isInterrupted || failed->iterations >= options().mostIterations) return;
    // At the floor, another solver helps only if this one could not find a correction.
    if (failed->outcome != Outcome::atFloor || !failed->errorEstimate) {
      if (!ladder().climbAfter(*failed)) return;
    } else if (failed->errorEstimate < mostAcceptedError(type()) ||
               failed->relativeResidual() <= FallbackPolicy::mostBlamedOnRounding(type()) ||
               !ladder().climbToLeastSquares(*failed)) {
      return;
    }
  }
}

/// From zero, since the iterates of a singular system may have grown along its null space.
void AutomaticSolver::tryLeastSquares(Job& job, const Columns& b, const Columns& x, int64_t first) {
  ColumnResult& result = job.results.at(first);
  const ColumnResult before = result;
  const OwnColumns fresh(job.space, 1);
  iterate(job, b, fresh.all(), first);
  const ColumnResult found = result;
  if (!isSuccess(found.outcome)) ladder().climbAfter(found);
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

bool AutomaticSolver::namesAugmented() const {
  return options().meansLeastSquares(isSquare()) &&
         options().preconditioner.kind->make == makeDirect && matrix().rows() > 0 &&
         matrix().cols() > 0;
}

void AutomaticSolver::makeAugmented(double mostFlops) {
  PreconditionerOptions own = options().preconditioner;
  own.kind = &preconditionerNamed("direct");
  own.refresh = Refresh::automatic;  // Its residuals are those of its own copy of A.
  if (own.direct.kind == direct::Kind::automatic) own.direct.kind = direct::Kind::ldl;
  own.direct.mostFlops = mostFlops;
  augmented_ = std::make_unique<AugmentedInverse>(system_, own, options().damping);
}

/// For one column.
void AutomaticSolver::solveAugmented(Job& job, const Columns& b, const Columns& x, int64_t first) {
  augmented_->refreshIfStale(job.space.withRows(matrix().rows()));
  const AugmentedInverse::Solution found = augmented_->solve(job.space, isAdjoint(), b, x);
  // Without iterations, LSQR only measures the residuals.
  Choice measuring{options()};
  measuring.options.method = &methodNamed("lsqr");
  measuring.options.preconditioner.kind = &preconditionerNamed("none");
  measuring.options.mostIterations = 0;
  prepare(job, measuring);
  iterate(job, b, x, first);
  ColumnResult& result = job.results.at(first);
  if (result.outcome == Outcome::notFinite) return;
  result.iterations += found.steps;
  result.errorEstimate = greater(found.errorEstimate, epsilonOfType(type()));
  result.isMinimal = result.residual > options().targetFor(result.rightSide);
  result.outcome =
      found.errorEstimate < mostAcceptedError(type()) ? Outcome::converged : Outcome::atFloor;
}

/// Where `auto` has failed at least squares, and not for a limit of the user's.
void AutomaticSolver::tryAugmented(Job& job, const Columns& b, const Columns& x, int64_t first) {
  const SolverOptions& own = options();
  ColumnResult& result = job.results.at(first);
  if (!own.meansLeastSquares(isSquare()) || !own.choosesMethod() || !own.choosesPreconditioner() ||
      given() != Given::nothing || ranks() != nullptr || job.isInterrupted ||
      isSuccess(result.outcome) || !std::isfinite(result.residual) ||
      result.errorEstimate.value_or(INFINITY) < mostAcceptedError(type()) ||
      own.mostIterations < SolverOptions{}.mostIterations)
    return;
  const ColumnResult before = result;
  const OwnColumns fresh(job.space.withRows(unknowns()), 1);
  makeAugmented(FactorBudget::directOperations);
  try {
    solveAugmented(job, b, fresh.all(), first);
  } catch (const Error& error) {
    augmented_.reset();
    if (!isObstacle(error)) throw;
  }
  if (isSuccess(result.outcome))
    return combine(job.space.withRows(unknowns()), 1, fresh.all(), 0, x);
  result = before;
  augmented_.reset();
}

}  // namespace spgpu::solvers
