#include "solvers/automatic/upkeep.hpp"

namespace spgpu::solvers {
namespace {

struct UpkeepPolicy {
  /// A rebuild that costs fewer iterations, or a smaller share of a solve, is not worth the risk.
  static constexpr double leastPrice = 4;
  static constexpr double leastShareOfSolve = 0.5;
  static constexpr double mostShareOfLimit = 0.25;
  /// A solve that is no slower than this meets no review, since a plateau could fail one.
  static constexpr double usualScatter = 1.25;
  static constexpr double leastGain = 2;  ///< That shows a pace.
  static constexpr int longestPause = 64;
};

}  // namespace

bool Upkeep::canTry(const Account& account) const {
  return account.pace &&
         expectedOf(account) + account.price <= UpkeepPolicy::mostShareOfLimit * mostIterations_;
}

Renewal Upkeep::plan(std::optional<Age> age, const Forecast& forecast, int mostIterations,
                     bool mayKeep) {
  if (!age) *this = {};
  values_.price = forecast.refresh / forecast.iteration;
  structure_.price = forecast.setUp / forecast.iteration;
  mostIterations_ = mostIterations;
  if (!age || age == Age::fresh) return Renewal::ifStale;
  if (structure_.isDue()) return Renewal::whole;
  if (age == Age::updated) return Renewal::ifStale;
  const bool isWorthKeeping =
      values_.price >=
      greater(UpkeepPolicy::leastPrice, UpkeepPolicy::leastShareOfSolve * expectedOf(values_));
  if (!mayKeep || !isWorthKeeping || !canTry(values_) || values_.isDue()) return Renewal::ifStale;
  if (pauseLeft_ == 0) return Renewal::none;
  --pauseLeft_;
  return Renewal::ifStale;
}

std::optional<Patience> Upkeep::patience(Age age) const {
  const Account& account = age == Age::outdated ? values_ : structure_;
  if (age == Age::fresh || !canTry(account)) return {};
  const double expected = expectedOf(account);
  const double interval =
      greater((expected + account.price - account.debt) / Patience::horizon, 2.0);
  return {{static_cast<int>(interval), true,
           static_cast<int>(greater(interval, UpkeepPolicy::usualScatter * expected))}};
}

void Upkeep::backOff() {
  pauseLeft_ = pause_ = lesser(2 * pause_ + 1, UpkeepPolicy::longestPause);
}

void Upkeep::recordSuccess(Age age, const Effort& effort) {
  const auto iterations = static_cast<double>(effort.iterations);
  gain_ = greater(effort.gain, UpkeepPolicy::leastGain);
  if (age == Age::outdated) {
    values_.charge(iterations - expectedOf(values_));
    if (++keptSolves_ == 1 && values_.isDue()) backOff();
    if (!values_.isDue()) pause_ = 0;
  } else {
    keptSolves_ = 0;
    values_.debt = 0;
    if (effort.gain >= UpkeepPolicy::leastGain) values_.pace = iterations / effort.gain;
  }
  if (age == Age::fresh || !structure_.pace) structure_ = {structure_.price, values_.pace};
  structure_.charge(expectedOf(values_) - expectedOf(structure_));
}

bool Upkeep::recordFailure(Age age) {
  if (age == Age::fresh) return false;
  if (age == Age::outdated && keptSolves_ == 0) backOff();
  (age == Age::outdated ? values_ : structure_).debt = INFINITY;
  return true;
}

}  // namespace spgpu::solvers
