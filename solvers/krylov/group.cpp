#include "solvers/krylov/group.hpp"

#include <algorithm>
#include <cstddef>

#include "solvers/core/columns.hpp"
#include "solvers/krylov/pace.hpp"

namespace spgpu::solvers {
namespace {

struct RoundPolicy {
  /// Rounds in a row that may fail to lower the true residual.
  static constexpr int mostIdleRounds = 3;
  /// A correction is dropped if it raises the true residual, to so many times the method's
  /// estimate.
  static constexpr double mostOverEstimate = 2;
  /// A block's columns can still be solved alone, so it is given up at much less growth than that
  /// which leaves no digit.
  static constexpr double mostGrowthInBlock = 1e4;
};

struct ColumnState : ColumnResult {
  double target = 0;
  double first = 0;  ///< Of the true residuals,
  double best = 0;
  double scale = 1;  ///< and what brings the latest near 1, so that no dot overflows or underflows.
  int idleRounds = 0;
  int reportedSteps = 0;
  bool wasDropped = false;
};

class Group {
 public:
  Group(Driver& driver, const Columns& b, const Columns& x, int64_t firstColumn)
      : driver_(driver),
        space_(driver.space),
        b_(b),
        x_(x),
        r_(driver.method.residual()),
        firstColumn_(firstColumn),
        states_(b.count) {
    hostProgress_.width = r_.count;
  }

  void solve(ColumnResult* results) {
    begin(results);
    while (goesOn()) {
      startRound();
      iterate();
      correct();
    }
    std::copy(states_.begin(), states_.end(), results);
  }

 private:
  [[nodiscard]] Columns column(const Columns& columns, int index) const {
    return space_.columnOf(columns, index);
  }

  /// Copies the progress to the host, with so many numbers of its history.
  void fetchProgress(int history = 0) {
    copyBytes(space_.queue(), &hostProgress_, driver_.progress,
              static_cast<int64_t>(offsetof(Progress, history) + history * sizeof(double)));
  }

  /// The norms of the columns of R.
  std::vector<double> measure() {
    for (int index = 0; index < b_.count; ++index)
      findNorm(space_, column(r_, index), driver_.progress->history.data() + index);
    std::vector<double> norms(b_.count);
    copyBytes(space_.queue(), norms.data(), driver_.progress->history.data(),
              b_.count * int64_t{sizeof(double)});
    return norms;
  }

  /// Leaves the true residuals of `x` in R, and returns their norms.
  std::vector<double> measureResiduals(const Columns& x) {
    driver_.matrix.apply(space_, space_.columnOf(x, 0, b_.count), space_.columnOf(r_, 0, b_.count));
    for (int index = 0; index < b_.count; ++index)
      subtractFrom(space_, column(b_, index), column(x, index), column(r_, index));
    return measure();
  }

  void begin(const ColumnResult* earlier) {
    const SolverOptions& options = driver_.options;
    for (int index = 0; index < b_.count; ++index)
      combine(space_, 1, column(b_, index), 0, column(r_, index));
    const std::vector<double> rightSides = measure();
    for (int index = 0; index < b_.count; ++index) {
      if (rightSides[index] == 0) combine(space_, 0, {}, 0, column(x_, index));
    }
    const std::vector<double> residuals = measureResiduals(x_);
    for (int index = 0; index < b_.count; ++index) {
      ColumnState& state = states_[index];
      state.iterations = earlier[index].iterations;
      state.rightSide = rightSides[index];
      state.target =
          greater(options.relativeTolerance * state.rightSide, options.absoluteTolerance);
      state.first = state.best = state.residual = residuals[index];
      if (earlier[index].outcome == Outcome::running) report(index, state);
    }
    shareInterruption();
  }

  void shareInterruption() {
    if (driver_.isWatched) driver_.isInterrupted = onAnyRank(space_.ranks, driver_.isInterrupted);
  }

  void report(int index, const ColumnResult& soFar) {
    if (driver_.monitor && !driver_.isInterrupted)
      driver_.isInterrupted = driver_.monitor(firstColumn_ + index, soFar);
  }

  bool goesOn() {
    bool goesOn = false;
    for (int index = 0; index < b_.count; ++index) {
      ColumnState& state = states_[index];
      if (state.outcome == Outcome::running)
        state.outcome = verdict(state, hostProgress_.columns[index]);
      goesOn = goesOn || state.outcome == Outcome::running;
    }
    return goesOn;
  }

  [[nodiscard]] Outcome verdict(const ColumnState& state, const ColumnProgress& round) const {
    if (!std::isfinite(state.residual) || !std::isfinite(state.rightSide))
      return Outcome::notFinite;
    if (state.residual <= state.target) return Outcome::converged;
    // After a dropped correction, the next round would be the same again.
    const bool isIdle = state.idleRounds >= RoundPolicy::mostIdleRounds || state.wasDropped;
    // A fresh start mostly gets past a breakdown.
    if (round.outcome == Outcome::breakdown ? isIdle : isFailure(round.outcome))
      return round.outcome;
    if (driver_.isInterrupted) return Outcome::interrupted;
    if (state.iterations >= driver_.options.mostIterations) return Outcome::outOfIterations;
    return isIdle ? Outcome::stagnated : Outcome::running;
  }

  void startRound() {
    const bool isSingle = singleOf(space_.type) == space_.type;
    const int mostExponent = isSingle ? 126 : 1022;
    // No recurrence is true for further than this.
    const double reach = isSingle ? epsilonOf<float> : epsilonOf<double>;
    const int cycle = driver_.method.cycle() > 0 ? driver_.method.cycle() : INT32_MAX;
    hostProgress_.running = 0;
    hostProgress_.mostGrowth = r_.count > 1 ? RoundPolicy::mostGrowthInBlock : 1 / reach;
    for (int index = 0; index < r_.count; ++index) {
      if (index >= b_.count || states_[index].outcome != Outcome::running) {
        combine(space_, 0, {}, 0, column(r_, index));
        hostProgress_.columns[index] = {0, 0, 0, 0, 0, Outcome::converged};
        continue;
      }
      ColumnState& state = states_[index];
      state.scale =
          std::ldexp(1.0, -std::clamp(std::ilogb(state.residual), -mostExponent, mostExponent));
      state.reportedSteps = 0;
      combine(space_, 0, {}, state.scale, column(r_, index));
      const double residual = state.residual * state.scale;
      const auto left = static_cast<int>(driver_.options.mostIterations - state.iterations);
      hostProgress_.columns[index] = {residual,
                                      residual,
                                      greater(state.target * state.scale, reach * residual),
                                      0,
                                      lesser(left, cycle),
                                      Outcome::running};
      ++hostProgress_.running;
    }
    copyBytes(space_.queue(), driver_.progress, &hostProgress_, offsetof(Progress, history));
    driver_.method.start(space_);
  }

  /// As many as the slowest column asks for.
  [[nodiscard]] int batchesWanted() const {
    int batches = 1;
    for (int index = 0; index < b_.count; ++index) {
      if (!hostProgress_.isRunning(index)) continue;
      const ColumnState& state = states_[index];
      const ColumnProgress& progress = hostProgress_.columns[index];
      const int wanted =
          batchesBeforeSynchronising(driver_.perBatch, state.iterations + progress.steps,
                                     state.first, progress.residual / state.scale, state.target);
      batches = greater(
          batches, lesser(wanted, static_cast<int>(divideUp(progress.mostSteps - progress.steps,
                                                            driver_.perBatch))));
    }
    return lesser(batches, driver_.interval / driver_.perBatch);
  }

  void iterate() {
    const int cycle = driver_.method.cycle();
    int step = 0;  // Stays 0 where all steps are alike.
    while (hostProgress_.running > 0 && !driver_.isInterrupted) {
      for (int batch = batchesWanted(); batch > 0; --batch) {
        const int end = cycle > 0 ? lesser(step + driver_.perBatch, cycle) : driver_.perBatch;
        const auto work = [&] {
          for (int next = step; next < end; ++next) driver_.method.iterate(space_, next);
        };
        driver_.replay ? driver_.replay(step, work) : work();
        if (cycle > 0) step = end;
      }
      fetchProgress(driver_.monitor ? Progress::historyLength * r_.count : 0);
      if (driver_.monitor) reportHistory();
      shareInterruption();
    }
  }

  /// Iteration by iteration, and within each column by column.
  void reportHistory() {
    for (bool isBehind = true; isBehind;) {
      isBehind = false;
      for (int index = 0; index < b_.count; ++index) {
        ColumnState& state = states_[index];
        if (state.reportedSteps >= hostProgress_.columns[index].steps) continue;
        const double residual =
            hostProgress_.history[hostProgress_.placeInHistory(state.reportedSteps++, index)];
        report(index, {Outcome::running, state.iterations + state.reportedSteps,
                       residual / state.scale, state.rightSide});
        isBehind = true;
      }
    }
  }

  /// X + D is tried in the method's vectors, so that X never gets what has gone wrong.
  void correct() {
    const Columns trial = driver_.method.finish(space_, hostProgress_);
    for (int index = 0; index < b_.count; ++index) {
      combine(space_, 1, column(x_, index), 1 / states_[index].scale, column(trial, index));
    }
    const std::vector<double> residuals = measureResiduals(trial);
    for (int index = 0; index < b_.count; ++index) {
      ColumnState& state = states_[index];
      const ColumnProgress& progress = hostProgress_.columns[index];
      if (state.outcome != Outcome::running) continue;
      const bool isTrusted =
          progress.outcome != Outcome::notFinite && progress.outcome != Outcome::diverged;
      const double claimed =
          isTrusted ? RoundPolicy::mostOverEstimate * progress.residual / state.scale : 0;
      state.iterations += progress.steps;
      state.wasDropped =
          progress.steps == 0 || !(residuals[index] <= greater(state.residual, claimed));
      if (state.wasDropped) continue;
      combine(space_, 1, column(trial, index), 0, column(x_, index));
      state.residual = residuals[index];
      state.idleRounds = state.residual < state.best ? 0 : state.idleRounds + 1;
      state.best = lesser(state.best, state.residual);
    }
  }

  Driver& driver_;
  const Space& space_;
  Columns b_;
  Columns x_;
  Columns r_;
  int64_t firstColumn_;
  std::vector<ColumnState> states_;
  Progress hostProgress_{};
};

}  // namespace

void solveGroup(Driver& driver, const Columns& b, const Columns& x, int64_t first,
                std::vector<ColumnResult>& results) {
  Group(driver, b, x, first).solve(&results[first]);
}

}  // namespace spgpu::solvers
