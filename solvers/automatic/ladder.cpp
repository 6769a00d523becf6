#include "solvers/automatic/ladder.hpp"

#include <algorithm>

namespace spgpu::solvers {
namespace {

struct LadderPolicy {
  /// An estimate may be too high by this factor.
  static constexpr double errorOfFill = 3;
  /// Each of the last resorts gets so many times a set-up, within these iterations.
  static constexpr double setUpsOfLastChance = 2;
  static constexpr double shortestLastChance = 100;
  static constexpr double longestLastChance = 3000;
  /// Least squares is the answer to an inconsistent system, so it gets so many negligible times.
  static constexpr double leastTimeOfLeastSquares = 100;
  /// CG always converges on a definite matrix, if only after a plateau of up to so many iterations.
  static constexpr int64_t longestPlateau = 2000;
};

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

Ladder::Ladder(const SolverOptions& options, const SystemProfile& system,
               std::optional<Purpose> purpose)
    : options_(options), system_(system) {
  const Traits& traits = system.traits;
  if (options.meansLeastSquares(traits.isSquare)) {
    position_.candidate = {&methodNamed("lsqr"), options.preconditioner.kind};
    position_.next = none;
  } else if (!options.choosesMethod() && !chooses()) {
    position_.candidate = restricted({}, options, system);
    position_.next = none;
  } else {
    if (purpose) position_.next = none;
    position_.rungs.aimAt(purpose.value_or(traits.mayBeDefinite() ? definite
                                           : traits.isHermitian   ? indefinite
                                                                  : general));
    climb();
  }
  home_ = position_;
}

bool Ladder::isFixed() const {
  return !options_.choosesMethod() &&
         (system_.given != Given::nothing || !options_.choosesPreconditioner());
}

bool Ladder::hasLeftDirect() const {
  const std::vector<Rung>& rungs = position_.rungs.all();
  return std::any_of(rungs.begin(), rungs.end(), [](const Rung& rung) {
    return rung.candidate.isDirect() && rung.state == Rung::closed;
  });
}

int Ladder::lastChanceOf(const Candidate& candidate) const {
  const double time = greater(
      LadderPolicy::setUpsOfLastChance * timeOfSetUp(system_),
      candidate.isFallback ? LadderPolicy::leastTimeOfLeastSquares * negligibleTime(system_) : 0);
  return static_cast<int>(std::clamp(time / position_.rungs.modelOf(candidate).iteration,
                                     LadderPolicy::shortestLastChance,
                                     LadderPolicy::longestLastChance));
}

/// A hopeful one runs on for as long as its residual falls, and any other must soon converge.
Candidate Ladder::asLastResort(Candidate candidate, bool isHopeful) const {
  const auto plateau = static_cast<int>(std::clamp<int64_t>(stallPerRow * system_.traits.rows,
                                                            LadderPolicy::shortestLastChance,
                                                            LadderPolicy::longestPlateau));
  candidate.patience = position_.rungs.purpose() == definite
                           ? Patience{plateau}
                           : Patience{lesser(lastChanceOf(candidate), plateau), !isHopeful};
  return candidate;
}

std::optional<Candidate> Ladder::lastResort(LastResort which) const {
  if (which == resume) {
    const bool mayBeRegular = position_.lacksRoom || system_.isDivided || !hasLeftDirect();
    for (const Rung::State state : {Rung::slow, Rung::stalled}) {
      if (const std::optional<size_t> best = position_.rungs.cheapest(state))
        return asLastResort(position_.rungs.all()[*best].candidate,
                            state == Rung::slow && mayBeRegular);
    }
  } else if (which == withoutPreconditioner && !position_.hasRun) {
    return asLastResort(
        restricted({&methodNamed("gmres"), &preconditionerNamed("none")}, options_, system_), true);
  } else if (which == leastSquares && options_.choosesMethod() && chooses() &&
             system_.hasTranspose) {
    return {{&methodNamed("lsqr"), options_.preconditioner.kind, 0, 0, {}, INFINITY, true}};
  }
  return {};
}

bool Ladder::climb() {
  while ((position_.rung = position_.rungs.cheapest(Rung::open))) {
    position_.candidate = position_.rungs.withLimits(*position_.rung);
    if (!chooses() || !candidate().isDirect() || !system_.fill) return true;
    const double bytes = bytesOfFactors(system_);
    if (bytes <= LadderPolicy::errorOfFill * system_.memory) return true;
    ruleOut(Error(Status::outOfMemory, "its factors would take about " + describeBytes(bytes)));
  }
  while (position_.next != none) {
    const LastResort which =
        std::exchange(position_.next, static_cast<LastResort>(position_.next + 1));
    const std::optional<Candidate> found = lastResort(which);
    if (!found) continue;
    position_.candidate = *found;
    return true;
  }
  return false;
}

bool Ladder::wantsFill() const {
  const Traits& traits = system_.traits;
  // Without most of its diagonal, the pattern that is factored is one that a matching makes.
  return chooses() && candidate().isDirect() && !system_.fill && 2 * traits.zero <= traits.rows &&
         forecast().setUp > negligibleTime(system_) / 2;
}

void Ladder::learn(const direct::Fill& fill) {
  system_.fill = fill;
  if (fill.isExact) position_.rungs.setBuilt({});  // It has made way for the analysis.
  climb();
}

void Ladder::begin(const SolverOptions& options, int64_t columns) {
  options_ = options;
  position_ = home_;
  position_.rungs.begin(columns);
  if (!position_.rung) return;
  const Candidate before = candidate();
  climb();
  if (!isProven() || before.sharesPreconditioner(candidate())) return;
  position_.story += text("; earlier solves with ", before.preconditioner->name,
                          " would have been faster with ", candidate().preconditioner->name);
}

void Ladder::remember(const Effort& effort, Change change) {
  if (position_.rung && chooses()) position_.rungs.creditOthers(*position_.rung, effort, change);
  position_.rungs.setBuilt(candidate(), true);
  position_.hasRun = true;
  home_ = position_;
}

bool Ladder::climbAfter(const ColumnResult& result) {
  Rungs& rungs = position_.rungs;
  const Candidate left = candidate();
  const std::string story = position_.story;
  tell(text(wordsFor(result.outcome), " by iteration ", result.iterations));
  if (position_.rung && result.outcome == Outcome::tooSlow && chooses() && !left.isDirect()) {
    rungs.measure(*position_.rung, result);
  } else if (position_.rung) {
    rungs.close(*position_.rung);
  }
  rungs.setBuilt(left);
  position_.hasRun = true;
  if (result.outcome == Outcome::atFloor && result.errorEstimate && chooses())
    rungs.closeAllWith(left);
  if (result.outcome == Outcome::indefiniteMatrix && rungs.purpose() == definite &&
      position_.next == resume)
    rungs.leaveDefinite(left);
  if (!climb()) return false;
  if (position_.rung && candidate().isLike(left)) position_.story = story;
  return true;
}

void Ladder::ruleOut(const Error& obstacle) {
  tell(text("could not be built (", obstacle.what(), ')'));
  position_.lacksRoom |= candidate().isDirect() && obstacle.status() == Status::outOfMemory;
  position_.rungs.closeAllWith(candidate());
}

bool Ladder::skip(const Error& obstacle, bool isSingular) {
  ruleOut(obstacle);
  if (isSingular && !candidate().acceptsSingular) position_.rungs.openForSingular();
  position_.rungs.setBuilt({});
  return climb();
}

bool Ladder::climbToLeastSquares(const ColumnResult& result) {
  position_.rungs.closeAll();
  position_.next = greater(position_.next, leastSquares);
  return climbAfter(result);
}

void Ladder::tell(const std::string& what) {
  const Candidate& left = candidate();
  position_.story += text("; ", left.method->name);
  if (chooses() && !left.isFallback) {
    position_.story +=
        text(" with ", left.preconditioner->name, left.fill > 0 ? text('(', left.fill, ')') : "");
  }
  position_.story += ' ' + what;
}

std::string Ladder::reason() const {
  return system_.traits.words() + position_.story;
}

std::string Ladder::predictions() const {
  if (!chooses()) return {};
  std::string facts;
  for (const Rung& rung : position_.rungs.all()) {
    const std::string key =
        text("predicted-", rung.candidate.preconditioner->name, "-microseconds");
    if (facts.find(key) != std::string::npos) continue;
    const Forecast forecast = position_.rungs.modelOf(rung.candidate);
    facts += fact(key.c_str(), std::llround(1e6 * (forecast.setUp + forecast.solve(usualGain))));
  }
  return facts + (system_.fill
                      ? fact("predicted-factor-bytes", std::llround(bytesOfFactors(system_)))
                      : "");
}

}  // namespace spgpu::solvers
