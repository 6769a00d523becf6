#include "solvers/automatic/ladder.hpp"

#include <algorithm>

namespace spgpu::solvers {
namespace {

struct LadderPolicy {
  /// So that a review can still foresee the default limit of iterations.
  static constexpr double longestInterval = 1000;
  /// A trial that shows no gain counts as this share of what would be needed.
  static constexpr double shareShown = 1.0 / 30;
  /// The last digits are no easier than the first, so a solve is never taken to be all but done.
  static constexpr double leastGain = 3;
  /// Factors cannot turn out slow, so an iterative solver that is untried counts as this much
  /// dearer.
  static constexpr double risk = 1.3;
  /// Convergence may speed up, but hardly by this factor.
  static constexpr double mostAcceleration = 4;
  /// Of new values. For the rest, an old preconditioner is hoped to serve.
  static constexpr double shareRebuilt = 1.0 / 3;
  /// Once the analysis is paid for, factors may take so many times as long as their best rival.
  static constexpr double overrun = 3;
  /// An estimate may be too high by this factor.
  static constexpr double errorOfFill = 3;
  /// LOBPCG takes about so many iterations even with an exact inverse.
  static constexpr double iterationsOfEigensolver = 10;
  static constexpr double setUpsBeforeSingularFactors = 8;
  /// Least squares is the answer to an inconsistent system, so it gets so many negligible times.
  static constexpr double leastTimeOfLeastSquares = 100;
  /// Each of the last resorts gets so many times a set-up, within these iterations.
  static constexpr double setUpsOfLastChance = 2;
  static constexpr double shortestLastChance = 100;
  static constexpr double longestLastChance = 3000;
  /// But CG always converges on a definite matrix, if only after a plateau of up to so many.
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
    aimAt(purpose.value_or(traits.mayBeDefinite() ? definite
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
  return std::any_of(position_.rungs.begin(), position_.rungs.end(), [](const Rung& rung) {
    return rung.candidate.isDirect() && rung.state == Rung::closed;
  });
}

// Prices

double Ladder::gainTo(double share) const {
  return greater(-std::log(greater(share, epsilonOfType(system_.type))), LadderPolicy::leastGain);
}

Forecast Ladder::modelOf(const Candidate& candidate) const {
  Forecast forecast = forecastOf(candidate.applyTo(options_).options, system_);
  if (position_.purpose == eigenvalues)
    forecast.iterations += LadderPolicy::iterationsOfEigensolver;
  return forecast;
}

Forecast Ladder::forecastFor(const Rung& rung) const {
  Forecast forecast = modelOf(rung.candidate);
  forecast.iterations =
      greater(rung.iterations.value_or(forecast.iterations), rung.leastIterations);
  return forecast;
}

double Ladder::strengthOf(const Rung& rung) const {
  return solvers::strengthOf(rung.candidate.applyTo(options_).options.preconditioner);
}

/// The factors of a singular matrix can give a far larger x than iterations do, so they come late.
double Ladder::surchargeOf(const Rung& rung) const {
  const bool isBuilt = position_.built && position_.built->sharesPreconditioner(rung.candidate);
  return rung.candidate.acceptsSingular && !isBuilt
             ? LadderPolicy::setUpsBeforeSingularFactors * timeOfSetUp(system_)
             : 0;
}

double Ladder::priceOf(const Rung& rung) const {
  const Forecast forecast = forecastFor(rung);
  const double solve = forecast.solve(position_.gain, position_.columns) + surchargeOf(rung);
  if (position_.built && position_.built->sharesPreconditioner(rung.candidate)) return solve;
  // What has been proven goes only for savings that would also pay for its return.
  if (position_.built && position_.isProven)
    return greater(forecast.setUp, modelOf(*position_.built).setUp) - rung.savings + solve;
  if (forecast.isExact)
    return forecast.setUp <= negligibleTime(system_) ? surchargeOf(rung) : forecast.setUp + solve;
  return (rung.iterations ? 1 : LadderPolicy::risk) * (forecast.setUp + solve);
}

/// On a matrix that is not definite, a strong preconditioner can fail where a weak one works. So
/// multigrid speaks for those only as long as it converges.
bool Ladder::speaksFor(const Rung& rung, const Rung& other) const {
  const auto coarsens = [](const Rung& one) {
    MakePreconditioner* make = one.candidate.preconditioner->make;
    return make == makeMultigrid || make == makeSchur;
  };
  if (&rung == &other || rung.candidate.isDirect() || other.candidate.isDirect()) return false;
  if (rung.candidate.sharesPreconditioner(other.candidate)) return true;
  if (coarsens(other) || rung.candidate.method->solvesLeastSquares()) return false;
  if (position_.purpose == definite) return true;
  return coarsens(rung) ? rung.iterations && rung.state == Rung::open
                        : strengthOf(rung) < strengthOf(other);
}

bool Ladder::outdoes(const Rung& rung, const Rung& other) const {
  return speaksFor(rung, other) && strengthOf(rung) > strengthOf(other);
}

// Choices

void Ladder::aimAt(Purpose purpose) {
  position_.purpose = purpose;
  std::vector<Rung>& rungs = position_.rungs;
  for (const Candidate& candidate : candidatesFor(purpose, options_, system_)) {
    const auto isAlike = [&](const Rung& old) { return old.candidate.isLike(candidate); };
    if (std::none_of(rungs.begin(), rungs.end(), isAlike)) rungs.push_back({candidate});
  }
}

/// The first, if there is no preconditioner to choose.
std::optional<size_t> Ladder::cheapest(Rung::State state) const {
  std::optional<size_t> found;
  double least = 0;
  for (size_t index = 0; index < position_.rungs.size(); ++index) {
    const Rung& rung = position_.rungs[index];
    if (rung.state != state) continue;
    const double price = chooses() ? priceOf(rung) : 0;
    if (found && price >= least) continue;
    found = index;
    least = price;
  }
  return found;
}

/// A review asks for an end within so many intervals. So a rung spends that share of its best
/// rival's price before it is judged, and goes on only if it will cost less than that.
Candidate Ladder::withLimits(const Rung& rung) const {
  Candidate candidate = rung.candidate;
  if (!chooses()) return candidate;
  // A review must not cut this rung short for factors that only might be small.
  const SystemProfile cautious = assumingSolidMesh(system_);
  double rival = INFINITY;
  bool hasSureRival = false;
  for (const Rung& other : position_.rungs) {
    if (other.state != Rung::open || other.candidate.sharesPreconditioner(candidate)) continue;
    if (other.candidate.isDirect() && bytesOfFactors(cautious) > system_.memory) continue;
    const Forecast forecast = other.candidate.isDirect()
                                  ? forecastOf(other.candidate.applyTo(options_).options, cautious)
                                  : forecastFor(other);
    hasSureRival = hasSureRival || forecast.isExact;
    if (!outdoes(rung, other))
      rival = lesser(rival, forecast.setUp + forecast.solve(position_.gain, position_.columns) +
                                surchargeOf(other));
  }
  const Forecast own = forecastFor(rung);
  if (system_.isDivided) {
    candidate.mostFlops = FactorBudget::flops;
  } else if (!system_.fill || !system_.fill->isExact) {
    candidate.mostFlops =
        flopsWithin(LadderPolicy::overrun * (rival + negligibleTime(system_)), system_);
  }
  if (own.isExact) return candidate;

  if (!hasSureRival) rival = lesser(rival, Patience::horizon * timeOfSetUp(system_));
  const double expected = own.iterationsFor(position_.gain);
  const auto stepsOf = [&](double wanted) {
    return static_cast<int>(std::clamp<double>(wanted, rung.candidate.patience.interval,
                                               LadderPolicy::longestInterval));
  };
  double interval = rival / Patience::horizon / own.iterationWith(position_.columns);
  // A rate that has been accepted must about halve before it is questioned again.
  if (rung.iterations) interval = greater(interval, 2 * expected / Patience::horizon);
  const double plateau =
      rung.iterations ? (position_.isProven ? 1 : 0.5) * expected
                      : lesser(own.plateau * modelOf(candidate).iterationsFor(position_.gain),
                               interval * (hasSureRival ? Patience::horizon / 2.0 : 1));
  candidate.patience = {stepsOf(interval), true, stepsOf(greater(interval, plateau))};
  return candidate;
}

int Ladder::lastChanceOf(const Candidate& candidate) const {
  const double time = greater(
      LadderPolicy::setUpsOfLastChance * timeOfSetUp(system_),
      candidate.isFallback ? LadderPolicy::leastTimeOfLeastSquares * negligibleTime(system_) : 0);
  return static_cast<int>(std::clamp(time / modelOf(candidate).iteration,
                                     LadderPolicy::shortestLastChance,
                                     LadderPolicy::longestLastChance));
}

/// A hopeful one runs on for as long as its residual falls, and any other must soon converge.
Candidate Ladder::asLastResort(Candidate candidate, bool isHopeful) const {
  const auto plateau = static_cast<int>(std::clamp<int64_t>(stallPerRow * system_.traits.rows,
                                                            LadderPolicy::shortestLastChance,
                                                            LadderPolicy::longestPlateau));
  candidate.patience = position_.purpose == definite
                           ? Patience{plateau}
                           : Patience{lesser(lastChanceOf(candidate), plateau), !isHopeful};
  return candidate;
}

std::optional<Candidate> Ladder::lastResort(LastResort which) const {
  if (which == resume) {
    const bool mayBeRegular = position_.lacksRoom || system_.isDivided || !hasLeftDirect();
    for (const Rung::State state : {Rung::slow, Rung::stalled}) {
      if (const std::optional<size_t> best = cheapest(state))
        return asLastResort(position_.rungs[*best].candidate, state == Rung::slow && mayBeRegular);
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
  while ((position_.rung = cheapest(Rung::open))) {
    position_.candidate = withLimits(position_.rungs[*position_.rung]);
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
  if (fill.isExact) position_.built.reset();  // It has made way for the analysis.
  climb();
}

void Ladder::begin(const SolverOptions& options, int64_t columns) {
  options_ = options;
  position_ = home_;
  position_.columns = columns;
  position_.gain = gainTo(options.relativeTolerance);
  if (!position_.rung) return;
  const Candidate before = candidate();
  climb();
  if (!position_.isProven || before.sharesPreconditioner(candidate())) return;
  position_.story += text("; earlier solves with ", before.preconditioner->name,
                          " would have been faster with ", candidate().preconditioner->name);
}

// Lessons

void Ladder::remember(const Effort& effort, Change change) {
  if (position_.rung && chooses()) {
    Rung& own = position_.rungs[*position_.rung];
    const Forecast forecast = forecastFor(own);
    const auto iterations = static_cast<double>(effort.iterations);
    const double spent = iterations * forecast.iterationWith(position_.columns) +
                         (change.wasRebuilt ? forecast.refresh : 0);
    const bool isNew = !position_.built || !position_.built->sharesPreconditioner(own.candidate);
    for (Rung& other : position_.rungs) {
      const Forecast instead = forecastFor(other);
      const double saved = spent -
                           instead.solve(lesser(effort.gain, position_.gain), position_.columns) -
                           (change.hasNewValues ? LadderPolicy::shareRebuilt * instead.refresh : 0);
      other.savings = &other == &own || other.candidate.acceptsSingular || (isNew && saved <= 0)
                          ? 0
                          : greater(other.savings + saved, 0.0);
    }
    if (!forecast.isExact && effort.gain >= LadderPolicy::leastGain)
      own.iterations = iterations * usualGain / effort.gain;
    own.leastIterations = 0;
  }
  position_.built = candidate();
  position_.hasRun = position_.isProven = true;
  home_ = position_;
}

void Ladder::measure(Rung& rung, const ColumnResult& result) {
  position_.gain = gainTo(options_.targetFor(result.rightSide) / result.error);
  const double leastRate =
      LadderPolicy::shareShown * usualGain / greater<double>(result.effort.iterations, 1);
  rung.iterations = usualGain / greater(result.rate, leastRate);
  const auto left = static_cast<double>(options_.mostIterations - result.iterations);
  if (position_.gain > result.rate * left) rung.state = Rung::slow;
  if (result.rate < leastRate / 4 ||
      position_.gain > LadderPolicy::mostAcceleration * result.rate * left)
    rung.state = Rung::stalled;
  for (Rung& other : position_.rungs) {
    // Of two that are left for later, only the better is worth resuming.
    if (rung.waits() && other.waits() && outdoes(rung, other)) other.state = Rung::closed;
    if (rung.waits() && other.waits() && outdoes(other, rung)) rung.state = Rung::closed;
    if (!speaksFor(rung, other)) continue;
    const double products = *rung.iterations * modelOf(rung.candidate).products * strengthOf(rung);
    other.leastIterations = greater(
        other.leastIterations, products / strengthOf(other) / modelOf(other.candidate).products);
  }
}

void Ladder::closeAllWith(const Candidate& candidate) {
  for (Rung& rung : position_.rungs) {
    if (rung.candidate.sharesPreconditioner(candidate)) rung.state = Rung::closed;
  }
}

bool Ladder::climbAfter(const ColumnResult& result) {
  const Candidate left = candidate();
  const std::string story = position_.story;
  tell(text(wordsFor(result.outcome), " by iteration ", result.iterations));
  position_.built = left;
  position_.hasRun = true;
  position_.isProven = false;
  if (position_.rung) {
    Rung& rung = position_.rungs[*position_.rung];
    if (result.outcome == Outcome::tooSlow && chooses() && !left.isDirect()) {
      measure(rung, result);
    } else {
      rung.state = Rung::closed;
    }
  }
  if (result.outcome == Outcome::atFloor && result.errorEstimate && chooses()) closeAllWith(left);
  if (result.outcome == Outcome::indefiniteMatrix && position_.purpose == definite &&
      position_.next == resume) {
    const auto isOutOfPlace = [&](const Rung& rung) {
      return rung.state != Rung::closed &&
             (!chooses() || !rung.candidate.isDirect() || rung.candidate.method == left.method);
    };
    std::vector<Rung>& rungs = position_.rungs;
    rungs.erase(std::remove_if(rungs.begin(), rungs.end(), isOutOfPlace), rungs.end());
    aimAt(indefinite);
  }
  if (!climb()) return false;
  if (position_.rung && candidate().isLike(left)) position_.story = story;
  return true;
}

void Ladder::ruleOut(const Error& obstacle) {
  tell(text("could not be built (", obstacle.what(), ')'));
  position_.lacksRoom |= candidate().isDirect() && obstacle.status() == Status::outOfMemory;
  closeAllWith(candidate());
}

bool Ladder::skip(const Error& obstacle, bool isSingular) {
  const bool mayRetry = isSingular && !candidate().acceptsSingular;
  ruleOut(obstacle);
  for (Rung& rung : position_.rungs) {
    // Factors without the zero pivots still let a Krylov method solve for a consistent b.
    if (!mayRetry || !rung.candidate.isDirect() || rung.candidate.method->make == makeRefinement)
      continue;
    rung.candidate.acceptsSingular = true;
    rung.state = Rung::open;
  }
  position_.built.reset();
  position_.isProven = false;
  return climb();
}

bool Ladder::climbToLeastSquares(const ColumnResult& result) {
  for (Rung& rung : position_.rungs) rung.state = Rung::closed;
  position_.next = greater(position_.next, leastSquares);
  return climbAfter(result);
}

// Words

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
  for (const Rung& rung : position_.rungs) {
    const std::string key =
        text("predicted-", rung.candidate.preconditioner->name, "-microseconds");
    if (facts.find(key) != std::string::npos) continue;
    const Forecast forecast = modelOf(rung.candidate);
    facts += fact(key.c_str(), std::llround(1e6 * (forecast.setUp + forecast.solve(usualGain))));
  }
  return facts + (system_.fill
                      ? fact("predicted-factor-bytes", std::llround(bytesOfFactors(system_)))
                      : "");
}

}  // namespace spgpu::solvers
