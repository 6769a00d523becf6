#include "spgpu/boundary/endings.hpp"

#include <algorithm>
#include <array>

using namespace spgpu;
using namespace spgpu::solvers;

namespace {

struct Ending {
  spgpuSolverStop_t stop;
  Status status;
  const char* cause;
  const char* remedy = "";        ///< Beside a stronger solver,
  bool suitsOtherSolvers = true;  ///< if that could help.
  const char* otherMethod = "";   ///< For a user who has named one.
};

Ending endingOf(Outcome outcome) {
  switch (outcome) {
    case Outcome::outOfIterations:
      return {SPGPU_STOP_ITERATIONS, Status::notConverged, "the limit of iterations was reached",
              "raise max-iterations"};
    case Outcome::stagnated:
      return {SPGPU_STOP_STAGNATION, Status::notConverged,
              "the residual has stopped falling; the tolerance may be beyond this precision, A "
              "singular, or the method too weak for it",
              "loosen rtol"};
    case Outcome::atFloor:
      return {SPGPU_STOP_STAGNATION, Status::notConverged,
              "the residual has stopped falling at the level of rounding errors", "", false};
    case Outcome::singular:
      return {SPGPU_STOP_STAGNATION, Status::notConverged,
              "the residual has stopped falling, since A is singular in this precision and b has a "
              "part that no x can match",
              "correct b, or give A its null space"};
    case Outcome::stalled:
    case Outcome::tooSlow:
      return {SPGPU_STOP_STAGNATION, Status::notConverged,
              "the residual has stopped falling for many iterations; A may be singular, or need a "
              "stronger preconditioner"};
    case Outcome::interrupted:
      return {SPGPU_STOP_MONITOR, Status::notConverged, "the monitor ended the solve", "", false};
    case Outcome::inconsistent:
      return {SPGPU_STOP_INCONSISTENT, Status::notConverged,
              "A is singular, and b is inconsistent: it has a part that no x can match. X is the "
              "least-squares solution",
              "correct b; or accept that solution by giving A its null space, or with method=lsqr",
              false};
    case Outcome::breakdown:
      return {
          SPGPU_STOP_BREAKDOWN, Status::breakdown,
          "the method met a breakdown that restarting did not cure; it may not suit A, or A may "
          "be singular"};
    case Outcome::diverged:
      return {SPGPU_STOP_DIVERGENCE, Status::breakdown,
              "the residual grew until no digit was left; the method may not suit A, or A may be "
              "singular"};
    case Outcome::indefiniteMatrix:
      return {SPGPU_STOP_INDEFINITE,
              Status::breakdown,
              "A is indefinite, singular or not Hermitian, but CG needs it to be definite",
              "",
              true,
              "use method=minres or method=gmres"};
    case Outcome::indefinitePreconditioner:
      return {
          SPGPU_STOP_INDEFINITE,
          Status::breakdown,
          "the preconditioner is indefinite or singular, and so perhaps is A; this method needs "
          "a definite one",
          "",
          true,
          "use method=gmres"};
    case Outcome::notFinite:
      return {SPGPU_STOP_NOT_FINITE, Status::breakdown,
              "NaN or infinity is in A, B or the first guess, or arose in the iterations",
              "check those values"};
    case Outcome::converged:
      return {SPGPU_STOP_CONVERGED, Status::success, ""};
    case Outcome::rounding:
      return {SPGPU_STOP_ROUNDING, Status::success, ""};
    case Outcome::running:
      break;
  }
  fail(Status::unspecified, "the solve ended without an outcome");
}

Ending endingInBatch(Outcome outcome) {
  if (outcome == Outcome::singular)
    return {SPGPU_STOP_SINGULAR, Status::breakdown, "the matrix is singular within rounding"};
  if (outcome == Outcome::notFinite)
    return {SPGPU_STOP_NOT_FINITE, Status::breakdown, "NaN or infinity is in the values, b or x"};
  return endingOf(outcome);
}

/// The first of the worst kind, or null if all have succeeded.
const ColumnResult* worstOf(const std::vector<ColumnResult>& results, Ending (*ending)(Outcome)) {
  const auto severity = [&](const ColumnResult& result) { return ending(result.outcome).status; };
  const auto worst = std::max_element(
      results.begin(), results.end(),
      [&](const auto& left, const auto& right) { return severity(left) < severity(right); });
  return worst == results.end() || severity(*worst) == Status::success ? nullptr : &*worst;
}

/// What helps depends on how good x is.
std::string remedyAtFloor(const ColumnResult& result, Type type) {
  if (result.errorEstimate.value_or(INFINITY) < mostAcceptedError(type))
    return "loosen rtol, or leave the tolerance at its default, which accepts such an x";
  return text(singleOf(type) == type ? "use double precision, or " : "",
              "look for what makes A singular or nearly so, and give it any null space");
}

}  // namespace

spgpuSolverStop_t spgpu::stopOf(Outcome outcome) {
  return endingOf(outcome).stop;
}

void spgpu::requireConvergence(const AutomaticSolver& solver) {
  const std::vector<ColumnResult>& results = solver.results();
  const ColumnResult* worst = worstOf(results, endingOf);
  if (worst == nullptr) return;
  const Ending ending = endingOf(worst->outcome);
  std::string advice = ending.remedy;
  const auto advise = [&](const std::string& more) {
    advice += (advice.empty() || more.empty() ? "" : ", or ") + more;
  };
  if (worst->outcome == Outcome::atFloor) advise(remedyAtFloor(*worst, solver.type()));
  if (!solver.options().choosesMethod()) advise(ending.otherMethod);
  if (ending.suitsOtherSolvers && std::isfinite(worst->residual)) advise(solver.advice());
  const std::string story = ending.suitsOtherSolvers ? solver.story() : "";
  fail(ending.status,
       results.size() > 1 ? text("in column ", worst - results.data(), " (counted from 0), ") : "",
       ending.cause, " (the relative residual is ", worst->relativeResidual(), " after ",
       worst->iterations, " iterations",
       worst->errorEstimate ? text(", and the error of x about ", *worst->errorEstimate) : "", ')',
       story.empty() ? "" : ". ", story, advice.empty() ? "" : ". Next, ", advice);
}

spgpuSolverStop_t spgpu::stopInBatch(Outcome outcome) {
  return endingInBatch(outcome).stop;
}

void spgpu::requireAllSolved(const std::vector<ColumnResult>& results, Type type) {
  const ColumnResult* worst = worstOf(results, endingInBatch);
  if (worst == nullptr) return;
  const Ending ending = endingInBatch(worst->outcome);
  const auto failed = std::count_if(results.begin(), results.end(), [](const ColumnResult& one) {
    return !isSuccess(one.outcome);
  });
  fail(ending.status, failed, " of ", results.size(), " systems failed. In system ",
       worst - results.data(), " (counted from 0), ", ending.cause,
       worst->outcome == Outcome::atFloor ? ". Next, " + remedyAtFloor(*worst, type) : "");
}

const char* spgpuSolverStopString(spgpuSolverStop_t stop) {
  constexpr std::array names{"converged",    "iterations", "stagnation", "monitor",
                             "breakdown",    "indefinite", "not-finite", "divergence",
                             "inconsistent", "rounding",   "singular"};
  return stop >= 0 && static_cast<size_t>(stop) < names.size() ? names[stop] : "unknown";
}
