#include "solvers/automatic/ladder.hpp"

#include <algorithm>

namespace spgpu::solvers {
namespace {

const char* wordsFor(Outcome outcome) {
  switch (outcome) {
    case Outcome::tooSlow:
      return "was too slow";
    case Outcome::stalled:
    case Outcome::stagnated:
      return "stagnated";
    case Outcome::atFloor:
      return "met the floor of rounding errors";
    case Outcome::singular:
      return "found A singular";
    case Outcome::breakdown:
      return "broke down";
    case Outcome::indefiniteMatrix:
      return "found A indefinite";
    case Outcome::indefinitePreconditioner:
      return "found its preconditioner indefinite";
    case Outcome::notFinite:
    case Outcome::diverged:
      return "diverged";
    case Outcome::running:
    case Outcome::converged:
    case Outcome::rounding:
    case Outcome::outOfIterations:
    case Outcome::interrupted:
    case Outcome::inconsistent:
      break;
  }
  return "did not finish";
}

}  // namespace

Ladder::Ladder(const SolverOptions& options, const SystemProfile& system)
    : options_(options), system_(system) {
  const Traits& traits = system.traits;
  if (options.meansLeastSquares(traits.isSquare)) {
    position_.candidate = {&methodNamed("lsqr"), options.preconditioner.kind};
    position_.next = none;
  } else if (!options.choosesMethod() && !choosesPreconditioner(options, system)) {
    position_.candidate = restricted({}, options, system);
    position_.next = none;
  } else {
    aimAt(traits.mayBeDefinite() ? definite : traits.isHermitian ? indefinite : general);
    climb();
  }
  remember();
}

bool Ladder::isFixed() const {
  return !options_.choosesMethod() &&
         (system_.given != Given::nothing || !options_.choosesPreconditioner());
}

void Ladder::aimAt(Purpose purpose) {
  const std::vector<Candidate> candidates = candidatesFor(purpose, options_, system_);
  position_.purpose = purpose;
  position_.ahead.assign(candidates.rbegin(), candidates.rend());
}

std::optional<Candidate> Ladder::lastResort(LastResort which) const {
  // These must leave least squares some iterations.
  constexpr int64_t shortestStall = 100;
  constexpr int64_t longestStall = 2000;
  std::optional<Candidate> found;
  if (which == resume) {
    found = position_.fastest;
  } else if (which == withoutPreconditioner && position_.run.empty()) {
    found = restricted({&methodNamed("gmres"), &preconditionerNamed("none")}, options_, system_);
  } else if (which == leastSquares && options_.choosesMethod() &&
             choosesPreconditioner(options_, system_) && system_.hasTranspose) {
    return {{&methodNamed("lsqr"), options_.preconditioner.kind, 0, 0, {}, true}};
  }
  if (found) {
    found->patience = {static_cast<int>(
        std::clamp(stallPerRow * system_.traits.rows, shortestStall, longestStall))};
  }
  return found;
}

bool Ladder::climb() {
  std::optional<Candidate> found;
  for (; !found && !position_.ahead.empty(); position_.ahead.pop_back()) {
    const auto isAlike = [&](const Candidate& old) { return old.isLike(position_.ahead.back()); };
    if (std::none_of(position_.tried.begin(), position_.tried.end(), isAlike))
      found = position_.ahead.back();
  }
  for (LastResort& next = position_.next; !found && next != none;
       next = static_cast<LastResort>(next + 1))
    found = lastResort(next);
  if (found) position_.candidate = position_.tried.emplace_back(*found);
  return found.has_value();
}

void Ladder::tell(const std::string& what) {
  const Candidate& left = candidate();
  position_.story += text("; ", left.method->name);
  if (choosesPreconditioner(options_, system_) && !left.isFallback) {
    position_.story +=
        text(" with ", left.preconditioner->name, left.fill > 0 ? text('(', left.fill, ')') : "");
  }
  position_.story += ' ' + what;
}

bool Ladder::climbAfter(const ColumnResult& result) {
  tell(text(wordsFor(result.outcome), " by iteration ", result.iterations));
  position_.run.push_back(candidate());
  if (result.outcome == Outcome::indefiniteMatrix) {
    if (position_.purpose == definite && position_.next == resume) aimAt(indefinite);
    position_.fastest.reset();
  }
  if (result.outcome == Outcome::tooSlow &&
      (!position_.fastest || result.rate >= position_.fastestRate)) {
    position_.fastest = candidate();
    position_.fastestRate = result.rate;
  }
  return climb();
}

bool Ladder::skip(const std::string& obstacle) {
  tell(text("could not be built (", obstacle, ')'));
  return climb();
}

bool Ladder::climbToLeastSquares(const ColumnResult& result) {
  position_.ahead.clear();
  position_.next = greater(position_.next, leastSquares);
  return climbAfter(result);
}

bool Ladder::hasRun(std::string_view name) const {
  const auto hasIt = [&](const Candidate& one) {
    return one.method->name == name || one.preconditioner->name == name;
  };
  return hasIt(candidate()) || std::any_of(position_.run.begin(), position_.run.end(), hasIt);
}

std::string Ladder::reason() const {
  return system_.traits.words() + position_.story;
}

}  // namespace spgpu::solvers
