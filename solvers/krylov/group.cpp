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
  /// Where the error is not the method's own norm, a round aims lower by so much.
  static constexpr double margin = 0.25;
  /// A failed round is run again, up to its best step, if that gains this factor.
  static constexpr double gainWorthRewinding = 5;
  /// At the limit, so many iterations without a gain are a stall if they are half of all.
  static constexpr int64_t shortestStall = 500;
  /// While the true residual is within this factor of the estimate, rounding plays no part.
  static constexpr double leastDrift = 1.25;
  /// In multiples of the floor: the least target that luck can meet, what long rows leave of the
  /// residual, and what a long round's drift does.
  static constexpr double leastTarget = 1.0 / 32;
  static constexpr double mostAtFloor = 16;
  static constexpr double mostDrifted = 1000;
};

/// Its assessment is that of X.
struct ColumnState : ColumnResult {
  double target = 0;
  double firstNorm = 0;
  double leastNorm = 0;
  double scale = 1;  ///< What brings the norm near 1, so that no dot overflows or underflows.
  Assessment best{};
  bool isBestAside = false;  ///< Rather than in X.
  Review review{};           ///< Without the scale, as is the next.
  double leastEstimate = INFINITY;
  int64_t leastIteration = 0;
  int idleRounds = 0;
  int reportedSteps = 0;
  bool wasDropped = false;

  Assessment& assessment() { return *this; }
};

class Group {
 public:
  Group(Driver& driver, const Columns& b, const Columns& x, int64_t firstColumn)
      : driver_(driver),
        space_(driver.space),
        unknowns_(space_.withRows(driver.goal.matrix().cols())),
        residuals_(space_.withRows(driver.goal.methodMatrix().rows())),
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
      runRound();
      if (hasLeftPlateauFalsely()) {
        rewind(hostProgress_.plateau, Outcome::singular);
      } else if (r_.count == 1 && isWorthRewinding(0)) {
        const ColumnProgress& round = hostProgress_.columns[0];
        rewind(round.best, round.outcome);
      }
      for (int index = 0; index < b_.count; ++index) {
        if (states_[index].outcome != Outcome::running) continue;
        if (r_.count > 1 && isSideBySide() && leavesToSolveAlone(index)) continue;
        acceptOrDrop(index);
        findFloor(index);
      }
    }
    for (int index = 0; index < b_.count; ++index) restoreBest(index);
    std::copy(states_.begin(), states_.end(), results);
  }

 private:
  [[nodiscard]] Columns column(const Columns& columns, int index) const {
    return space_.columnOf(columns, index);
  }

  [[nodiscard]] bool isSideBySide() const {
    return driver_.options.method->takes == MethodKind::Takes::sideBySide;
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

  /// Leaves the true residuals of `x` in R, as the method is to get them.
  std::vector<Assessment> assess(const Columns& x, bool isTrial = false) {
    Operator& matrix = driver_.goal.matrix();
    matrix.apply(space_, space_.columnOf(x, 0, b_.count), space_.columnOf(r_, 0, b_.count));
    const Columns& witness = matrix.rows() == matrix.cols() ? x : b_;
    for (int index = 0; index < b_.count; ++index)
      subtractFrom(space_, column(b_, index), column(witness, index), column(r_, index));
    const std::vector<double> residuals = measure();
    std::vector<Assessment> assessments(b_.count);
    for (int index = 0; index < b_.count; ++index) {
      const Round round{hostProgress_.columns[index].outcome == Outcome::converged,
                        hostProgress_.normalTest, column(x_, index)};
      assessments[index] = assess(index, column(x, index), column(r_, index), residuals[index],
                                  isTrial ? &round : nullptr);
    }
    return assessments;
  }

  [[nodiscard]] Assessment assess(int index, const Columns& x, const Columns& r, double residual,
                                  const Round* round) const {
    return driver_.goal.assess(
        space_, {column(b_, index), x, r, states_[index].rightSide, residual, states_[index].target,
                 driver_.options.relativeTolerance, round});
  }

  /// The floor is the error of a residual that comes only from rounding the elements of x.
  void findFloor(int index) {
    ColumnState& state = states_[index];
    const double estimate = hostProgress_.columns[index].residual / state.scale;
    const bool isHealthy = !state.wasDropped && state.idleRounds == 0 &&
                           state.norm <= RoundPolicy::leastDrift * estimate;
    state.floor = 0;
    if (isHealthy || isMet(state) || !driver_.goal.isLinear()) return;
    const WorkColumns errors(unknowns_, 1);
    const WorkColumns r(residuals_, 1);
    signRandomly(unknowns_, epsilonOfType(space_.type), column(x_, index), errors.all());
    driver_.goal.matrix().apply(space_, errors.all(), r.all());
    state.floor = assess(index, column(x_, index), r.all(), normOf(space_, r.all()), nullptr).error;
  }

  void begin(const ColumnResult* earlier) {
    for (int index = 0; index < b_.count; ++index)
      combine(space_, 1, column(b_, index), 0, column(r_, index));
    const std::vector<double> rightSides = measure();
    for (int index = 0; index < b_.count; ++index) {
      ColumnState& state = states_[index];
      state.iterations = state.leastIteration = earlier[index].iterations;
      state.rightSide = rightSides[index];
      state.target = driver_.options.targetFor(state.rightSide);
      if (state.rightSide == 0) combine(unknowns_, 0, {}, 0, column(x_, index));
    }
    const std::vector<Assessment> guesses = assess(x_);
    for (int index = 0; index < b_.count; ++index) {
      ColumnState& state = states_[index];
      state.assessment() = state.best = guesses[index];
      state.hadGuess = state.residual != state.rightSide;
      state.firstNorm = state.leastNorm = state.leastEstimate = state.norm;
      state.review = {state.norm, 0, driver_.patience.firstInterval};
      if (earlier[index].outcome == Outcome::running)
        report(index, state.iterations, state.residual);
    }
    shareInterruption();
  }

  void shareInterruption() {
    if (driver_.isWatched) driver_.isInterrupted = onAnyRank(space_.ranks, driver_.isInterrupted);
  }

  void report(int index, int64_t iteration, double residual) {
    if (!driver_.monitor || driver_.isInterrupted) return;
    driver_.iterate = [this, index](const Columns& copy) { copyIterate(index, copy); };
    driver_.isInterrupted =
        driver_.monitor(firstColumn_ + index, iteration, residual,
                        residual == 0 ? 0 : residual / states_[index].rightSide);
    driver_.iterate = nullptr;
  }

  void copyIterate(int index, const Columns& copy) {
    if (driver_.method.cycle() > 0 && driver_.options.method->make != makeRefinement)
      fail(Status::unsupported, "GMRES forms its iterate only at the end of a cycle");
    const WorkColumns correction(unknowns_, 1);
    combine(unknowns_, 1, column(x_, index), 0, copy);
    if (states_[index].reportedSteps == 0) return;
    combine(unknowns_, 1, column(driver_.method.finish(space_, hostProgress_), index), 0,
            correction.all());
    driver_.goal.tidy(unknowns_, correction.all());
    combine(unknowns_, 1 / states_[index].scale, correction.all(), 1, copy);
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

  [[nodiscard]] static bool isMet(const ColumnState& state) {
    return state.error <= state.target || state.isMinimal;
  }

  /// A target that luck can meet gets the usual rounds first.
  [[nodiscard]] static bool isAtFloor(const ColumnState& state, bool isAtEnd) {
    // An iterate that has run away has a floor of its own.
    if (state.error >= lesser(state.rightSide, RoundPolicy::mostAtFloor * state.best.error))
      return false;
    if (state.target < RoundPolicy::leastTarget * state.floor)
      return state.error <= RoundPolicy::mostDrifted * state.floor;
    return isAtEnd && state.error <= RoundPolicy::mostAtFloor * state.floor;
  }

  [[nodiscard]] Outcome verdict(const ColumnState& state, const ColumnProgress& round) const {
    if (!std::isfinite(state.residual) || !std::isfinite(state.rightSide))
      return Outcome::notFinite;
    if (isMet(state)) return Outcome::converged;
    const Outcome outcome = verdictAboveTarget(state, round);
    const bool isCutShort =
        driver_.isInterrupted || state.iterations >= driver_.options.mostIterations;
    return !isCutShort && isAtFloor(state, outcome != Outcome::running) ? Outcome::atFloor
                                                                        : outcome;
  }

  [[nodiscard]] Outcome verdictAboveTarget(const ColumnState& state,
                                           const ColumnProgress& round) const {
    // After a dropped correction, the next round would be the same again.
    const bool isIdle =
        state.idleRounds >= RoundPolicy::mostIdleRounds || state.wasDropped || state.norm == 0;
    // A fresh start mostly gets past a breakdown.
    if (round.outcome == Outcome::breakdown ? isIdle : isFailure(round.outcome))
      return round.outcome;
    if (driver_.isInterrupted) return Outcome::interrupted;
    if (state.iterations >= driver_.options.mostIterations) {
      const int64_t stall = state.iterations - state.leastIteration;
      return stall >= greater(RoundPolicy::shortestStall, state.leastIteration)
                 ? Outcome::stalled
                 : Outcome::outOfIterations;
    }
    if (round.outcome == Outcome::stalled || round.outcome == Outcome::tooSlow)
      return round.outcome;
    return isIdle ? Outcome::stagnated : Outcome::running;
  }

  /// Lets the method find corrections, and tries X + D in its vectors, so that X never gets what
  /// has gone wrong.
  void runRound(int mostSteps = INT32_MAX) {
    startRound(lesser(mostSteps, driver_.method.cycle() > 0 ? driver_.method.cycle() : INT32_MAX));
    iterate();
    trial_ = driver_.method.finish(space_, hostProgress_);
    driver_.goal.tidy(unknowns_, space_.columnOf(trial_, 0, b_.count));
    for (int index = 0; index < b_.count; ++index)
      combine(unknowns_, 1, column(x_, index), 1 / states_[index].scale, column(trial_, index));
    tried_ = assess(trial_, true);
  }

  void startRound(int mostSteps) {
    const double reach = epsilonOfType(space_.type);  // No recurrence is true for further.
    hostProgress_.running = 0;
    hostProgress_.mostGrowth =
        r_.count > 1 && !isSideBySide() ? RoundPolicy::mostGrowthInBlock : 1 / reach;
    hostProgress_.patience = driver_.patience;
    hostProgress_.plateau = {};
    for (int index = 0; index < r_.count; ++index) {
      if (index >= b_.count || states_[index].outcome != Outcome::running) {
        combine(residuals_, 0, {}, 0, column(r_, index));
        hostProgress_.columns[index] = {0, 0, {}, 0, 0, 0, {}, Outcome::converged};
        continue;
      }
      ColumnState& state = states_[index];
      state.scale = scaleNearOne(space_.type, state.norm);
      combine(residuals_, 0, {}, state.scale, column(r_, index));
      const double norm = state.norm * state.scale;
      const double toNorm =
          state.error == state.norm ? 1 : RoundPolicy::margin * state.norm / state.error;
      const auto left = static_cast<int>(driver_.options.mostIterations - state.iterations);
      hostProgress_.columns[index] = {
          norm,
          norm,
          {0, norm},
          greater(state.target * state.scale * toNorm, reach * norm),
          0,
          lesser(left, mostSteps),
          {state.review.least * state.scale, state.review.ratio, state.review.stepsLeft},
          Outcome::running};
      hostProgress_.normalTest = state.normalTest;
      hostProgress_.normalTest.image *= state.scale;
      hostProgress_.normalTest.floor *= state.scale;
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
      const int wanted = batchesBeforeSynchronising(
          driver_.perBatch, state.iterations + progress.steps, state.firstNorm,
          progress.residual / state.scale, progress.target / state.scale);
      const int untilEnd = lesser(progress.mostSteps - progress.steps, progress.review.stepsLeft);
      batches =
          greater(batches, lesser(wanted, static_cast<int>(divideUp(untilEnd, driver_.perBatch))));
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
        report(index, state.iterations + state.reportedSteps, residual / state.scale * state.unit);
        isBehind = true;
      }
    }
  }

  /// Whether the column failed after it had passed a far better iterate.
  [[nodiscard]] bool isWorthRewinding(int index) const {
    const ColumnProgress& round = hostProgress_.columns[index];
    if (round.outcome == Outcome::converged || driver_.isInterrupted) return false;
    const double best = round.best.residual / states_[index].scale;
    return round.best.step < round.steps &&
           RoundPolicy::gainWorthRewinding * best < states_[index].norm &&
           !(tried_[index].norm <= RoundPolicy::gainWorthRewinding * best);
  }

  /// Only a single column can be rewound. So this round does not count, and the column fails for
  /// now.
  bool leavesToSolveAlone(int index) {
    if (hostProgress_.columns[index].outcome != Outcome::singular && !isWorthRewinding(index))
      return false;
    states_[index].outcome = Outcome::breakdown;
    states_[index].isUnfinished = true;
    return true;
  }

  [[nodiscard]] bool hasLeftPlateauFalsely() const {
    const Plateau& plateau = hostProgress_.plateau;
    return plateau.step > 0 && !driver_.isInterrupted &&
           !(tried_[0].norm < plateau.residual / 2 / states_[0].scale);
  }

  /// The same steps give the same bits. So solves that succeed need not keep their best iterate.
  void rewind(Plateau best, Outcome outcome) {
    ColumnProgress round = hostProgress_.columns[0];
    const double scale = states_[0].scale;
    const auto residualAfter = [&](int steps) {
      static_cast<void>(assess(x_));
      runRound(steps);
      return tried_[0].norm * scale;
    };
    const double claimed = std::exchange(best.residual, residualAfter(best.step));
    if (!(best.residual <= RoundPolicy::gainWorthRewinding * claimed)) {
      // The estimate was false by then already, so only true residuals can find the best step.
      for (int steps = best.step / 2; steps > 0; steps /= 2) {
        const double residual = residualAfter(steps);
        if (!(residual >= best.residual) && !std::isnan(residual)) best = {steps, residual};
      }
      residualAfter(best.step);
    }
    round.residual = round.least = claimed;
    round.outcome = outcome;
    hostProgress_.columns[0] = round;
  }

  void acceptOrDrop(int index) {
    ColumnState& state = states_[index];
    const ColumnProgress& round = hostProgress_.columns[index];
    const Assessment& trial = tried_[index];
    account(state, round);
    const bool isTrusted =
        round.outcome != Outcome::notFinite && round.outcome != Outcome::diverged;
    const double claimed =
        isTrusted ? RoundPolicy::mostOverEstimate * round.residual / state.scale : 0;
    state.wasDropped = round.steps == 0 || !(trial.norm <= greater(state.norm, claimed));
    if (state.wasDropped) return;
    const bool isBest = trial.error < state.best.error;
    if (!isBest && !state.isBestAside) setAside(index);
    combine(unknowns_, 1, column(trial_, index), 0, column(x_, index));
    state.assessment() = trial;
    // With weighted rows, the method's own norm can fall for a while before the error does.
    const bool hasGained = isBest || trial.norm < state.leastNorm;
    state.leastNorm = lesser(state.leastNorm, trial.norm);
    state.effort.gain =
        -std::log(greater(state.leastNorm / state.firstNorm, epsilonOfType(space_.type)));
    state.idleRounds = hasGained ? 0 : state.idleRounds + 1;
    state.isBestAside = !isBest;
    if (isBest) state.best = trial;
    // The estimates of a round that is done say nothing about the next.
    if (round.outcome == Outcome::converged)
      state.review = {trial.norm, 0, driver_.patience.interval};
  }

  void account(ColumnState& state, const ColumnProgress& round) const {
    if (round.least / state.scale < state.leastEstimate) {
      state.leastEstimate = round.least / state.scale;
      state.leastIteration = state.iterations + round.best.step;
    }
    state.iterations += round.steps;
    state.effort.iterations += round.steps;
    state.reportedSteps = 0;
    state.review = {round.review.least / state.scale, round.review.ratio, round.review.stepsLeft};
    if (round.review.ratio == 0) return;
    const Patience& patience = driver_.patience;
    const bool isFirst = state.effort.iterations - patience.firstInterval < patience.interval;
    state.rate =
        -std::log(round.review.ratio) / (isFirst ? patience.firstInterval : patience.interval);
  }

  /// A worse iterate can still lead on to the solution.
  void setAside(int index) {
    if (aside_.all().count == 0)
      collectively(space_.ranks, [&] { aside_ = {unknowns_, b_.count}; });
    combine(unknowns_, 1, column(x_, index), 0, column(aside_.all(), index));
  }

  void restoreBest(int index) {
    ColumnState& state = states_[index];
    if (state.outcome == Outcome::converged || !state.isBestAside) return;
    combine(unknowns_, 1, column(aside_.all(), index), 0, column(x_, index));
    state.assessment() = state.best;
  }

  Driver& driver_;
  const Space& space_;  ///< Of B,
  Space unknowns_;      ///< of X,
  Space residuals_;     ///< and of R.
  Columns b_;
  Columns x_;
  Columns r_;
  int64_t firstColumn_;
  std::vector<ColumnState> states_;
  Progress hostProgress_{};
  Columns trial_{};
  std::vector<Assessment> tried_;
  OwnColumns aside_;
};

}  // namespace

void solveGroup(Driver& driver, const Columns& b, const Columns& x, int64_t first,
                std::vector<ColumnResult>& results) {
  Group(driver, b, x, first).solve(&results[first]);
}

}  // namespace spgpu::solvers
