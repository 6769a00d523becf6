#include "solvers/automatic/rungs.hpp"

#include <algorithm>

namespace spgpu::solvers {
namespace {

struct RungPolicy {
  /// So that a review can still foresee the default limit of iterations.
  static constexpr double longestInterval = 1000;
  /// A trial that shows no gain counts as this share of what would be needed.
  static constexpr double shareShown = 1.0 / 30;
  /// The last digits are no easier than the first, so a solve is never taken to be all but done.
  static constexpr double leastGain = 3;
  /// Factors cannot turn out slow, so an iterative solver that is untried counts as this much
  /// dearer.
  static constexpr double risk = 1.3;
  /// One that has slowed down twice is expected to slow down by this factor again.
  static constexpr double distrust = 2;
  /// Convergence may speed up, but hardly by this factor.
  static constexpr double mostAcceleration = 4;
  /// Of new values. For the rest, an old preconditioner is hoped to serve.
  static constexpr double shareRebuilt = 1.0 / 3;
  /// Once the analysis is paid for, factors may take so many times as long as their best rival.
  static constexpr double overrun = 3;
  /// LOBPCG takes about so many iterations even with an exact inverse.
  static constexpr double iterationsOfEigensolver = 10;
  /// The factors of a singular matrix can give a far larger x than iterations do, so they come
  /// late.
  static constexpr double setUpsBeforeSingularFactors = 8;
};

bool coarsens(const Rung& rung) {
  MakePreconditioner* make = rung.candidate.preconditioner->make;
  return make == makeMultigrid || make == makeSchur;
}

}  // namespace

// The table

void Rungs::aimAt(Purpose purpose) {
  purpose_ = purpose;
  for (const Candidate& candidate : candidatesFor(purpose, *options_, *system_)) {
    const auto isAlike = [&](const Rung& old) { return old.candidate.isLike(candidate); };
    if (std::none_of(rungs_.begin(), rungs_.end(), isAlike)) rungs_.push_back({candidate});
  }
}

void Rungs::leaveDefinite(const Candidate& left) {
  const auto isOutOfPlace = [&](const Rung& rung) {
    return rung.state != Rung::closed &&
           (!chooses() || !rung.candidate.isDirect() || rung.candidate.method == left.method);
  };
  rungs_.erase(std::remove_if(rungs_.begin(), rungs_.end(), isOutOfPlace), rungs_.end());
  aimAt(indefinite);
}

void Rungs::begin(int64_t columns) {
  columns_ = columns;
  gain_ = gainTo(options_->relativeTolerance);
}

void Rungs::setBuilt(std::optional<Candidate> built, bool isProven) {
  built_ = built;
  isProven_ = isProven;
}

void Rungs::closeAll() {
  for (Rung& rung : rungs_) rung.state = Rung::closed;
}

void Rungs::closeAllWith(const Candidate& candidate) {
  for (Rung& rung : rungs_) {
    if (rung.candidate.sharesPreconditioner(candidate)) rung.state = Rung::closed;
  }
}

void Rungs::openForSingular() {
  for (Rung& rung : rungs_) {
    if (!rung.candidate.isDirect() || rung.candidate.method->make == makeRefinement) continue;
    rung.candidate.acceptsSingular = true;
    rung.state = Rung::open;
  }
}

// Prices

double Rungs::gainTo(double share) const {
  return greater(-std::log(greater(share, epsilonOfType(system_->type))), RungPolicy::leastGain);
}

Forecast Rungs::modelOf(const Candidate& candidate) const {
  Forecast forecast = forecastOf(candidate.applyTo(*options_).options, *system_);
  if (purpose_ == eigenvalues) forecast.iterations += RungPolicy::iterationsOfEigensolver;
  return forecast;
}

Forecast Rungs::forecastFor(const Rung& rung) const {
  Forecast forecast = modelOf(rung.candidate);
  forecast.iterations =
      greater(rung.iterations.value_or(forecast.iterations), rung.leastIterations);
  return forecast;
}

double Rungs::strengthOf(const Rung& rung) const {
  return solvers::strengthOf(rung.candidate.applyTo(*options_).options.preconditioner);
}

double Rungs::timeOf(const Rung& rung, const Forecast& forecast) const {
  const double time = forecast.setUp + forecast.solve(gain_, columns_);
  if (rung.candidate.acceptsSingular)
    return time + RungPolicy::setUpsBeforeSingularFactors * timeOfSetUp(*system_);
  return forecast.isExact || rung.iterations ? time : RungPolicy::risk * time;
}

double Rungs::priceOf(const Rung& rung) const {
  const Forecast forecast = forecastFor(rung);
  if (isBuilt(rung)) return forecast.solve(gain_, columns_);
  if (built_ && isProven_ && !rung.candidate.acceptsSingular) {
    // What has been proven goes only for savings that would also pay for its return.
    return greater(forecast.setUp, modelOf(*built_).setUp) - rung.savings +
           forecast.solve(gain_, columns_);
  }
  const bool isNegligible = forecast.isExact && !rung.candidate.acceptsSingular &&
                            forecast.setUp <= negligibleTime(*system_);
  return isNegligible ? 0 : timeOf(rung, forecast);
}

std::optional<size_t> Rungs::cheapest(Rung::State state) const {
  std::optional<size_t> found;
  double least = 0;
  for (size_t index = 0; index < rungs_.size(); ++index) {
    if (rungs_[index].state != state) continue;
    const double price = chooses() ? priceOf(rungs_[index]) : 0;
    if (found && price >= least) continue;
    found = index;
    least = price;
  }
  return found;
}

// Limits

/// On a matrix that is not definite, a strong preconditioner can fail where a weak one works. So
/// multigrid speaks for those only as long as it converges.
bool Rungs::speaksFor(const Rung& rung, const Rung& other) const {
  if (&rung == &other || rung.candidate.isDirect() || other.candidate.isDirect()) return false;
  if (rung.candidate.sharesPreconditioner(other.candidate)) return true;
  if (coarsens(other) || rung.candidate.method->solvesLeastSquares()) return false;
  if (purpose_ == definite) return true;
  return coarsens(rung) ? rung.iterations && rung.state == Rung::open
                        : strengthOf(rung) < strengthOf(other);
}

bool Rungs::outdoes(const Rung& rung, const Rung& other) const {
  return speaksFor(rung, other) && strengthOf(rung) > strengthOf(other);
}

Rungs::Rivals Rungs::rivalsOf(const Rung& rung) const {
  // A review must not cut this rung short for factors that only might be small.
  const SystemProfile cautious = assumingSolidMesh(*system_);
  Rivals rivals;
  for (const Rung& other : rungs_) {
    const Candidate& rival = other.candidate;
    if (other.state != Rung::open || rival.sharesPreconditioner(rung.candidate) ||
        outdoes(rung, other) || (rival.isDirect() && bytesOfFactors(cautious) > system_->memory))
      continue;
    const Forecast forecast = rival.isDirect()
                                  ? forecastOf(rival.applyTo(*options_).options, cautious)
                                  : forecastFor(other);
    rivals.time = lesser(rivals.time, timeOf(other, forecast));
    rivals.hasExact |= forecast.isExact;
  }
  return rivals;
}

/// A review asks for an end within so many intervals. So a rung spends that share of its best
/// rival's time before it is judged, and goes on only if it will take less than that.
Patience Rungs::patienceOf(const Rung& rung, const Rivals& rivals) const {
  constexpr double horizon = Patience::horizon;
  const Forecast own = forecastFor(rung);
  const double time =
      rivals.hasExact ? rivals.time : lesser(rivals.time, horizon * timeOfSetUp(*system_));
  double interval = time / horizon / own.iterationWith(columns_);
  double first = 0;
  if (rung.iterations) {
    const double expected = own.iterationsFor(gain_);
    first = (isProven_ ? 1 : 0.5) * expected;
    // Where nothing sure would follow, a rate must halve before it is questioned again.
    if (isProven_ || !rivals.hasExact) interval = greater(interval, 2 * expected / horizon);
  } else {
    first = lesser(own.plateau * modelOf(rung.candidate).iterationsFor(gain_),
                   interval * (rivals.hasExact ? horizon / 2 : 1));
  }
  const auto stepsOf = [&](double wanted) {
    return static_cast<int>(
        std::clamp<double>(wanted, rung.candidate.patience.interval, RungPolicy::longestInterval));
  };
  return {stepsOf(interval), true, stepsOf(greater(interval, first))};
}

Candidate Rungs::withLimits(size_t index) const {
  const Rung& rung = rungs_[index];
  Candidate candidate = rung.candidate;
  if (!chooses()) return candidate;
  const Rivals rivals = rivalsOf(rung);
  if (system_->isDivided) {
    candidate.mostFlops = FactorBudget::flops;
  } else if (!system_->fill || !system_->fill->isExact) {
    candidate.mostFlops =
        flopsWithin(RungPolicy::overrun * (rivals.time + negligibleTime(*system_)), *system_);
  }
  if (!modelOf(candidate).isExact) candidate.patience = patienceOf(rung, rivals);
  return candidate;
}

// Lessons

void Rungs::creditOthers(size_t index, const Effort& effort, Change change) {
  Rung& own = rungs_[index];
  const Forecast forecast = forecastFor(own);
  const auto iterations = static_cast<double>(effort.iterations);
  const double spent =
      iterations * forecast.iterationWith(columns_) + (change.wasRebuilt ? forecast.refresh : 0);
  for (Rung& other : rungs_) {
    const Forecast instead = forecastFor(other);
    const double saved = spent - instead.solve(lesser(effort.gain, gain_), columns_) -
                         (change.hasNewValues ? RungPolicy::shareRebuilt * instead.refresh : 0);
    // What it would have saved over an earlier rung counts only if it beats this one too.
    const bool isBeaten = &other == &own || (!isBuilt(own) && saved <= 0);
    other.savings = isBeaten ? 0 : greater(other.savings + saved, 0.0);
  }
  if (!forecast.isExact && effort.gain >= RungPolicy::leastGain)
    own.iterations = iterations * usualGain / effort.gain;
  own.leastIterations = 0;
}

void Rungs::measure(size_t index, const ColumnResult& result) {
  Rung& rung = rungs_[index];
  gain_ = gainTo(options_->targetFor(result.rightSide) / result.error);
  const double leastRate =
      RungPolicy::shareShown * usualGain / greater<double>(result.effort.iterations, 1);
  const double distrust = rung.iterations && !isProven_ ? RungPolicy::distrust : 1;
  const double iterations = distrust * usualGain / greater(result.rate, leastRate);
  rung.iterations = iterations;
  const double reach =
      result.rate * static_cast<double>(options_->mostIterations - result.iterations);
  if (gain_ > reach) rung.state = Rung::slow;
  if (gain_ > RungPolicy::mostAcceleration * reach || result.rate < leastRate / 4)
    rung.state = Rung::stalled;

  const double products = iterations * modelOf(rung.candidate).products * strengthOf(rung);
  for (Rung& other : rungs_) {
    // Of two that are left for later, only the better is worth resuming.
    if (rung.waits() && other.waits() && outdoes(rung, other)) other.state = Rung::closed;
    if (rung.waits() && other.waits() && outdoes(other, rung)) rung.state = Rung::closed;
    if (!speaksFor(rung, other)) continue;
    other.leastIterations = greater(
        other.leastIterations, products / strengthOf(other) / modelOf(other.candidate).products);
  }
}

}  // namespace spgpu::solvers
