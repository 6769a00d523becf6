// The solver's way to least squares through the augmented system.
#include "solvers/automatic/solver.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {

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
  makeAugmented(FactorBudget::flops);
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
