#include "solvers/krylov/rounding.hpp"

#include <algorithm>

#include "solvers/core/collectives.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

struct RefinementPolicy {
  /// Earlier rounds have fitted x to the very errors of computing A·x, which a smooth x makes alike
  /// in all rows. So each step computes its residual from a multiple of x, which rounds otherwise.
  static constexpr std::array factors{0.7, 0.9};
  /// The first correction may be mostly the drift of a long round, which it also removes. That is
  /// taken to be so beyond this multiple of the floor.
  static constexpr double mostUndrifted = 2;
  /// Where one mode dominates, an estimate is one random number. So with less margin than this, the
  /// greater of two counts.
  static constexpr double marginForOne = 10;
  /// Rounding errors are noise, of which the mode that A shrinks most has a share of 1/√n. That
  /// mode is most of the correction, so the residual must fall well below its share.
  static double toleranceFor(int64_t rows) { return 0.02 / std::sqrt(static_cast<double>(rows)); }
  /// A correction that meets its own floor first is still about right with this relative residual.
  static constexpr double mostAtOwnFloor = 0.1;
  /// A direct solve is left as it is, if its error is known to be this share of what is accepted.
  static constexpr double trustedShare = 1e-4;
  /// If not, its correction aims at the floor, but asks for no more than this.
  static constexpr double leastTolerance = 1e-8;
};

class Refinement {
 public:
  Refinement(const Driver& driver, const Columns& b, const Columns& x, int64_t first,
             std::vector<ColumnResult>& results)
      : driver_(driver),
        space_(driver.space),
        unknowns_(space_.withRows(driver.goal.matrix().cols())),
        b_(b),
        x_(x),
        first_(first),
        results_(results),
        earlier_(b.count) {
    for (int index = 0; index < b.count; ++index) {
      ColumnResult& result = results[first + index];
      const bool hasConverged = result.outcome == Outcome::converged && !result.isMinimal;
      if (hasConverged && result.iterations == 0 && result.rightSide > 0 && driver.exact.keepsGuess)
        continue;
      if (hasConverged && isTrusted(result)) {
        result.errorEstimate =
            result.rightSide == 0 ? 0 : greater(driver.exact.error, epsilonOfType(space_.type));
      } else if (result.outcome == Outcome::atFloor ||
                 (hasConverged &&
                  (isDirect() || (driver.doubtsResiduals && result.residual > 0)))) {
        open_.push_back(index);
      }
    }
  }

  void run() {
    if (open_.empty()) return;
    collectively(space_.ranks, [&] {
      r_ = {space_, b_.count};
      d_ = {unknowns_, b_.count};
    });
    const std::vector<int> refined = open_;
    for (step_ = 0; step_ < RefinementPolicy::factors.size() && !open_.empty(); ++step_) {
      const std::vector<ColumnResult> corrections = solveForResiduals();
      keepOpenIf([&](int index) { return estimateError(index, corrections[first_ + index]); });
      const std::vector<ColumnResult> trials = assessCorrected();
      keepOpenIf([&](int index) { return judge(index, trials[first_ + index]); });
    }
    if (isDirect()) allowForRounding(refined);
  }

 private:
  [[nodiscard]] bool isDirect() const { return driver_.exact.inverse != nullptr; }

  [[nodiscard]] bool isTrusted(const ColumnResult& result) const {
    if (!isDirect()) return false;
    const double most = RefinementPolicy::trustedShare * mostAcceptedError(space_.type);
    return result.rightSide == 0 ||
           (driver_.exact.error <= most && result.iterations == 1 && !result.hadGuess);
  }

  /// A residual's rounding errors can vanish by luck, and the correction with them. So the estimate
  /// is raised to the effect on x of random errors of their size.
  void allowForRounding(const std::vector<int>& indices) {
    const double epsilon = epsilonOfType(space_.type);
    const WorkColumns weights(unknowns_, 1);
    fillRandomly(unknowns_, weights.all(), 0);
    weigh(unknowns_, weights.all().data, x_, d_.all());
    driver_.goal.matrix().apply(space_, d_.all(), r_.all());
    for (const int index : indices)
      signRandomly(space_, epsilon / 2, column(r_.all(), index), column(r_.all(), index));
    driver_.exact.inverse->apply(space_, r_.all(), d_.all());
    driver_.goal.tidy(unknowns_, d_.all());
    for (const int index : indices) {
      ColumnResult& result = results_[first_ + index];
      const bool hasConverged = result.outcome == Outcome::converged;
      if (!result.errorEstimate && !hasConverged) continue;
      result.errorEstimate = std::max({epsilon, changeOf(index), result.errorEstimate.value_or(0)});
      if (hasConverged && result.errorEstimate > mostErrorWithDigit &&
          !driver_.options.isToleranceGiven)
        result.outcome = Outcome::atFloor;
    }
  }

  [[nodiscard]] double changeOf(int index) const {
    return normOf(unknowns_, column(d_.all(), index)) / normOf(unknowns_, column(x_, index));
  }

  template <class Predicate>
  void keepOpenIf(const Predicate& goesOn) {
    open_.erase(std::remove_if(open_.begin(), open_.end(), std::not_fn(goesOn)), open_.end());
  }
  [[nodiscard]] Columns column(const Columns& columns, int index) const {
    return space_.columnOf(columns, index);
  }

  /// The driver with other options, and with the monitor that is given.
  [[nodiscard]] std::vector<ColumnResult> solve(const SolverOptions& options,
                                                const Monitor& monitor, IterateSource& iterate,
                                                const Columns& b) const {
    Driver inner{space_,
                 options,
                 driver_.goal,
                 driver_.method,
                 driver_.progress,
                 monitor,
                 iterate,
                 driver_.patience,
                 driver_.isInterrupted,
                 driver_.isWatched,
                 driver_.interval,
                 driver_.perBatch,
                 driver_.replay};
    std::vector<ColumnResult> results = results_;
    solveGroup(inner, b, d_.all(), first_, results);
    return results;
  }

  /// A·D = B - A·X. The columns that are not open get zeros.
  [[nodiscard]] std::vector<ColumnResult> solveForResiduals() const {
    combine(space_, 0, {}, 0, r_.all());
    combine(unknowns_, 0, {}, 0, d_.all());
    const WorkColumns scaled(unknowns_, 1);
    double reachable = 1;  // The share of the residual that is not in a null space.
    double tolerance = RefinementPolicy::toleranceFor(joinOver(space_.ranks, space_.rows));
    for (const int index : open_) {
      const double factor = RefinementPolicy::factors.at(step_);
      combine(unknowns_, factor, column(x_, index), 0, scaled.all());
      driver_.goal.matrix().apply(space_, scaled.all(), column(r_.all(), index));
      combine(space_, 1, column(b_, index), -1 / factor, column(r_.all(), index));
      const ColumnResult& result = results_[first_ + index];
      reachable = lesser(reachable, result.error / result.residual);
      if (!isDirect()) continue;
      tolerance = lesser(tolerance, greater(epsilonOfType(space_.type) / result.relativeResidual(),
                                            RefinementPolicy::leastTolerance));
    }
    SolverOptions options = driver_.options;
    options.relativeTolerance = reachable * tolerance;
    options.absoluteTolerance = 0;
    IterateSource correction;
    const auto tell = [&](int64_t index, int64_t iteration, double residual, double /*relative*/) {
      driver_.iterate = [&](const Columns& copy) {
        correction(copy);
        combine(unknowns_, 1, space_.columnOf(x_, index - first_), 1, copy);
      };
      const bool stops =
          driver_.monitor(index, iteration, residual, residual / results_[index].rightSide);
      driver_.iterate = nullptr;
      return stops;
    };
    return solve(options, driver_.monitor ? Monitor(tell) : nullptr, correction, r_.all());
  }

  /// Says whether the correction was found.
  bool estimateError(int index, const ColumnResult& correction) {
    ColumnResult& result = results_[first_ + index];
    result.iterations = correction.iterations;
    result.rate = correction.rate;
    const bool isFound =
        correction.outcome == Outcome::converged ||
        (correction.outcome == Outcome::atFloor &&
         correction.error <= RefinementPolicy::mostAtOwnFloor * correction.rightSide);
    if (isFound) {
      // Noise that least squares cannot reach may lie in a mode that is merely weak, and most of x.
      const bool leavesNoise =
          correction.isMinimal &&
          correction.residual <= RefinementPolicy::mostUndrifted * result.floor;
      result.errorEstimate = std::max({changeOf(index), earlier_[index],
                                       leavesNoise ? correction.residual / result.rightSide : 0});
      if (result.error <= RefinementPolicy::mostUndrifted * result.floor)
        earlier_[index] = *result.errorEstimate;
    } else if (result.outcome == Outcome::converged) {
      return false;
    } else if (correction.outcome == Outcome::interrupted ||
               correction.outcome == Outcome::tooSlow ||
               correction.outcome == Outcome::outOfIterations) {
      result.outcome = correction.outcome;
    }
    if (!isFound) result.errorEstimate.reset();
    return isFound;
  }

  /// Leaves X + D in D.
  [[nodiscard]] std::vector<ColumnResult> assessCorrected() const {
    combine(unknowns_, 1, x_, 1, d_.all());
    SolverOptions options = driver_.options;
    options.mostIterations = 0;
    IterateSource none;
    return solve(options, {}, none, b_);
  }

  /// Says whether another step may help.
  bool judge(int index, const ColumnResult& trial) {
    ColumnResult& result = results_[first_ + index];
    const SolverOptions& options = driver_.options;
    const double limit = mostAcceptedError(space_.type);
    const bool isAccurate =
        result.errorEstimate < (step_ == 0 ? limit / RefinementPolicy::marginForOne : limit);
    const bool goesOn = !isAccurate && earlier_[index] < limit;
    // Then only the residual with equal rows has missed, which the user was not promised.
    const bool meetsTolerance = trial.residual <= options.targetFor(trial.rightSide);
    const bool hadConverged = result.outcome == Outcome::converged;
    if (trial.outcome == Outcome::converged || (isAccurate && meetsTolerance)) {
      result.outcome = Outcome::converged;
    } else if (!hadConverged && isAccurate && !options.isToleranceGiven) {
      result.outcome = Outcome::rounding;
    } else if (hadConverged || !(trial.error < result.error || (step_ == 0 && goesOn))) {
      return false;
    }
    combine(unknowns_, 1, column(d_.all(), index), 0, column(x_, index));
    static_cast<Assessment&>(result) = trial;
    if (result.outcome == Outcome::rounding)
      result.isMinimal =
          trial.unreachable > greater(result.floor, options.targetFor(trial.rightSide));
    return goesOn && (result.outcome == Outcome::atFloor || driver_.doubtsResiduals);
  }

  const Driver& driver_;
  const Space& space_;
  Space unknowns_;
  Columns b_;
  Columns x_;
  int64_t first_;
  std::vector<ColumnResult>& results_;
  std::vector<int> open_;        ///< The group's columns that are still being refined.
  std::vector<double> earlier_;  ///< The estimates that were not of drift.
  size_t step_ = 0;
  OwnColumns r_;
  OwnColumns d_;
};

}  // namespace

void refineAtFloor(const Driver& driver, const Columns& b, const Columns& x, int64_t first,
                   std::vector<ColumnResult>& results) {
  Refinement(driver, b, x, first, results).run();
}

}  // namespace spgpu::solvers
