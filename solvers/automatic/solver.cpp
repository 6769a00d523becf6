#include "solvers/automatic/solver.hpp"

#include <algorithm>

#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

/// A greater relative residual may well come from a singular system's huge iterate.
double mostBlamedOnRounding(Type type) {
  return 10 * std::sqrt(epsilonOfType(type));
}

/// A residual that is not finite was so from the start, and no other solver would help.
bool hasFailed(const ColumnResult& result) {
  return !isSuccess(result.outcome) && std::isfinite(result.residual);
}

bool tookFewer(const ColumnResult& one, const ColumnResult& other) {
  return one.effort.iterations < other.effort.iterations;
}

}  // namespace

AutomaticSolver::AutomaticSolver(const Space& space, const std::shared_ptr<Operator>& matrix,
                                 const SolverOptions& options)
    : Solver(space, matrix, options), system_(matrix) {
  setUpEarly(space, [&] { return nextChoice(space); });
  if (!namesAugmented()) return;
  makeAugmented(INFINITY);
  if (!matrix->localMatrix()->isUpdatable()) refresh(space.context);
}

void AutomaticSolver::startOver() {
  if (ladder_) fill_ = ladder_->fill();
  ladder_.reset();
  upkeep_ = {};
  if (options().choosesPreconditioner()) augmented_.reset();
}

void AutomaticSolver::refresh(Context& context) {
  if (std::exchange(mayBlameOldValues_, false)) startOver();
  if (!usesAugmented()) return Solver::refresh(context);
  augmented_->refresh({context, type(), matrix().rows(), nullptr});
}

Ladder& AutomaticSolver::ladder(const Space& space) {
  if (ladder_) return *ladder_;
  SystemProfile profile = profileOf(space, matrix(), traits());
  profile.given = given();
  profile.hasExactPreconditioner = hasExactPreconditioner();
  if (fill_) profile.fill = fill_;
  return ladder_.emplace(options(), profile);
}

Choice AutomaticSolver::nextChoice(const Space& space) {
  informOfFill(ladder(space), space, matrix(), graph_);
  Choice choice = ladder(space).candidate().applyTo(options());
  choice.options.preconditioner.direct.graph = graph_;
  return choice;
}

std::string AutomaticSolver::describe() const {
  if (usesAugmented()) {
    SolverOptions shown = options();
    shown.method = &methodNamed("refinement");
    return describeMethod(shown) + fact("system", "augmented") + augmented_->describe() +
           describeLastSolve();
  }
  const bool chooses = options().choosesMethod() || options().choosesPreconditioner();
  return Solver::describe() + (chooses && ladder_ ? fact("reason", ladder_->reason()) +
                                                        traits().facts() + ladder_->predictions()
                                                  : "");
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
  if (ladder_->lacksRoomForFactors()) {
    return "use a device with room for the factors; or, for a solid or a plate, give A its "
           "coordinates or near-null vectors";
  }
  return ladder_->hasLeftDirect() ? "give A its null space if it is singular"
                                  : "try preconditioner=direct";
}

void AutomaticSolver::search(Job& job, const Columns& b, const Columns& x) {
  Ladder& ladder = this->ladder(job.space);
  const int width = ladder.isFixed() && !usesAugmented() ? b.count : job.width;
  for (int64_t first = 0; first < b.count; first += width) {
    const auto count = static_cast<int>(lesser<int64_t>(width, b.count - first));
    const Group group{job, job.space.columnOf(b, first, count), job.space.columnOf(x, first, count),
                      first};
    if (usesAugmented()) {
      solveAugmented(job, group.b, group.x, first);
    } else {
      ladder.begin(options(), count);
      climb(group);
      if (!ladder.isFixed()) tryAugmented(job, group.b, group.x, first);
    }
  }
  graph_.reset();
}

/// With what is to be done about a preconditioner of older values.
Choice AutomaticSolver::plannedChoice(const Group& group, Change& change) {
  const Space& space = group.job.space;
  Choice choice = nextChoice(space);
  const Ladder& ladder = this->ladder(space);
  if (ladder.candidate().isFallback) {
    int64_t done = 0;
    for (const ColumnResult& result : group) done = greater(done, result.iterations);
    choice.options.mostIterations = static_cast<int>(
        lesser<int64_t>(options().mostIterations, done + ladder.lastChanceOf(ladder.candidate())));
  }
  const std::optional<Age> age = ageFor(space, choice);
  // Whoever names `direct` relies on the inertia and the determinant of the present values.
  choice.renewal = upkeep_.plan(age, ladder.forecast(), options().mostIterations,
                                options().preconditioner.kind->make != makeDirect);
  if (age == Age::outdated) change = {true, choice.renewal != Renewal::none};
  if (choice.renewal == Renewal::none && options().choosesMethod() && ladder.candidate().isDirect())
    choice.options.method = &methodNamed(traits().mayBeDefinite() ? "cg" : "gmres");
  return choice;
}

/// False if no candidate is left that can be built.
bool AutomaticSolver::prepareOrSkip(const Group& group, Change& change) {
  const Choice lastRun = choice();
  for (;;) {
    const Choice next = plannedChoice(group, change);
    try {
      prepare(group.job, next);
      return true;
    } catch (const Error& error) {
      if (!isObstacle(error) || !options().choosesPreconditioner() || given() != Given::nothing)
        throw;
      abandon(lastRun);
      if (getsAround(ladder(group.job.space), error)) continue;
      if (group.begin()->outcome == Outcome::running) throw;
      return false;
    }
  }
}

/// One attempt with the choice that is prepared, whose preconditioner has that age.
void AutomaticSolver::attempt(const Group& group, Age age) {
  iterate(group.job, group.b, group.x, group.first, upkeep_.patience(age));
  if (!choice().options.method->solvesLeastSquares() || options().meansLeastSquares(isSquare()))
    return;
  // As one candidate among others, least squares does not prove A singular.
  for (ColumnResult& result : group) {
    if (result.isMinimal) result.outcome = Outcome::stagnated;
  }
}

void AutomaticSolver::climb(const Group& group) {
  Job& job = group.job;
  Ladder& ladder = this->ladder(job.space);
  Change change;
  while (prepareOrSkip(group, change)) {
    if (ladder.candidate().isFallback) return tryLeastSquares(group);
    const Age age = ageFor(job.space, choice()).value_or(Age::fresh);
    attempt(group, age);
    const auto succeeded = [](const ColumnResult& result) { return isSuccess(result.outcome); };
    if (std::all_of(group.begin(), group.end(), succeeded)) {
      const Effort effort = std::max_element(group.begin(), group.end(), tookFewer)->effort;
      upkeep_.recordSuccess(age, effort);
      return ladder.remember(effort, change);
    }
    if (job.isInterrupted) return;
    const auto failed = std::find_if(group.begin(), group.end(), hasFailed);
    if (failed == group.end()) {
      // Only a rebuild names a value of A that is not finite.
      if (age == Age::outdated && upkeep_.recordFailure(age)) continue;
      return;
    }
    // At the floor, another solver helps only if this one could not find a correction.
    const bool isAtFloor = failed->outcome == Outcome::atFloor && failed->errorEstimate;
    const bool hasIterationsLeft = failed->iterations < options().mostIterations;
    if (isAtFloor && age != Age::outdated) return searchBeyondFloor(group, *failed);
    mayBlameOldValues_ |= ladder.isProven() && options().preconditioner.refresh == Refresh::manual;
    const bool isRenewed = upkeep_.recordFailure(age);
    if (!hasIterationsLeft || !(isRenewed || ladder.climbAfter(*failed))) return;
  }
}

/// A may be singular. Then factors give a huge x, where iterations find a modest one if b allows.
void AutomaticSolver::searchBeyondFloor(const Group& group, const ColumnResult& failed) {
  Ladder& ladder = this->ladder(group.job.space);
  if (failed.errorEstimate < mostAcceptedError(type()) ||
      failed.iterations >= options().mostIterations)
    return;
  const bool isUnasked = ladder.candidate().isDirect() && options().choosesPreconditioner();
  const bool goesOn = isUnasked && failed.errorEstimate > mostErrorWithDigit
                          ? ladder.climbAfter(failed)
                          : failed.relativeResidual() > mostBlamedOnRounding(type()) &&
                                ladder.climbToLeastSquares(failed);
  if (goesOn) startAfresh(group, [&](const Group& fresh) { climb(fresh); });
}

void AutomaticSolver::tryLeastSquares(const Group& group) {
  startAfresh(group, [&](const Group& fresh) {
    iterate(fresh.job, fresh.b, fresh.x, fresh.first);
    const auto failed = std::find_if(fresh.begin(), fresh.end(), hasFailed);
    if (failed != fresh.end()) ladder(fresh.job.space).climbAfter(*failed);
  });
}

/// From zero, since the iterates of a singular system may have grown along its null space. Each
/// column keeps the better of its two results.
void AutomaticSolver::startAfresh(const Group& group,
                                  const std::function<void(const Group& fresh)>& solve) {
  const Space& space = group.job.space;
  const std::vector<ColumnResult> earlier(group.begin(), group.end());
  OwnColumns fresh;
  collectively(space.ranks, [&] { fresh = {space, group.x.count}; });
  for (int column = 0; column < group.x.count; ++column) {
    if (isSuccess(earlier[column].outcome))
      combine(space, 1, space.columnOf(group.x, column), 0, space.columnOf(fresh.all(), column));
  }
  solve({group.job, group.b, fresh.all(), group.first});
  for (int column = 0; column < group.x.count; ++column) {
    const ColumnResult& before = earlier[column];
    ColumnResult& result = group.begin()[column];
    // A residual is not the least there is if another solver has clearly beaten it.
    const bool isBeaten = result.isMinimal && before.residual < result.residual / 2;
    if (!isSuccess(before.outcome) &&
        (isSuccess(result.outcome) ? !isBeaten : result.residual < before.residual)) {
      combine(space, 1, space.columnOf(fresh.all(), column), 0, space.columnOf(group.x, column));
    } else {
      const int64_t iterations = result.iterations;
      result = before;
      result.iterations = iterations;
    }
    if (isSuccess(result.outcome)) continue;
    if (group.job.isInterrupted) {
      result.outcome = Outcome::interrupted;
    } else if (result.outcome != Outcome::atFloor) {
      result.outcome = before.outcome == Outcome::atFloor ? Outcome::stagnated : before.outcome;
    }
  }
}

}  // namespace spgpu::solvers
