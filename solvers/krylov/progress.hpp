// How far each column has come since the method last started. This lies on the device, where the
// iterations themselves make the stopping test; the host only reads it.
#pragma once

#include <array>

#include "kernels/dense/gemm.hpp"

namespace spgpu::solvers {

constexpr int widestBlock = widestInPlace;

enum class Outcome : int {
  running,
  converged,
  outOfIterations,
  breakdown,
  indefiniteMatrix,
  indefinitePreconditioner,
  notFinite,
  diverged,
  singular,  ///< To working precision, and the residual lies along the null space.
  stalled,   ///< For a long time.
  tooSlow,   ///< For `auto`, which has something stronger.
  // Only the host decides on these.
  stagnated,  ///< From round to round.
  atFloor,    ///< Rounding keeps the residual above the target.
  rounding,   ///< The same, but x is known to be accurate, and the target was only the default.
  interrupted,
  inconsistent,
};

/// Whether the method itself has gone wrong, rather than run out of time or accuracy.
constexpr bool isFailure(Outcome outcome) {
  switch (outcome) {
    case Outcome::running:
    case Outcome::converged:
    case Outcome::outOfIterations:
    case Outcome::stalled:
    case Outcome::tooSlow:
    case Outcome::stagnated:
    case Outcome::atFloor:
    case Outcome::rounding:
    case Outcome::interrupted:
    case Outcome::inconsistent:
      return false;
    case Outcome::breakdown:
    case Outcome::indefiniteMatrix:
    case Outcome::indefinitePreconditioner:
    case Outcome::notFinite:
    case Outcome::diverged:
    case Outcome::singular:
      break;
  }
  return true;
}

constexpr bool isSuccess(Outcome outcome) {
  return outcome == Outcome::converged || outcome == Outcome::rounding;
}

/// The relative error of a result that is called right although rounding hides its residual.
inline double mostAcceptedError(Type type) {
  return singleOf(type) == type ? 1e-2 : 1e-4;
}

/// With a greater relative error, a direct solve has failed however small its residual is.
constexpr double mostErrorWithDigit = 0.1;

/// Every so many iterations, a column's gain since the last review is judged.
struct Patience {
  static constexpr int horizon = 8;

  int interval = INT32_MAX;
  /// Whether that rate must reach the target within so many more intervals. If not, 1% will do.
  bool isDemanding = false;
  int firstInterval = interval;
};

struct Review {
  double least;  ///< At the last one.
  double ratio;  ///< Of that to the one before.
  int stepsLeft;
};

/// A step after which the residual gained little.
struct Plateau {
  int step = 0;  ///< 0 for none.
  double residual = 0;
};

struct ColumnProgress {
  double residual;  ///< As the method's recurrence has it.
  double least;     ///< Of those so far.
  /// The first step that came within a factor of 2 of that, which has had the least time to drift.
  Plateau best;
  double target;
  int steps;
  int mostSteps;
  Review review;
  Outcome outcome;

  /// Ends an iteration, and says how the column stands then.
  SPGPU_INLINE Outcome advance(double latest, double mostGrowth, Patience patience) {
    ++steps;
    residual = latest;
    if (!std::isfinite(latest)) return Outcome::notFinite;
    least = lesser(least, latest);
    if (latest < best.residual / 2) best = {steps, latest};
    if (latest <= target) return Outcome::converged;
    if (latest > mostGrowth * least) return Outcome::diverged;
    if (--review.stepsLeft == 0) {
      review = {least, least / review.least, patience.interval};
      const double squared = review.ratio * review.ratio;
      if (patience.isDemanding && least * squared * squared * squared * squared > target)
        return Outcome::tooSlow;
      if (review.ratio > 0.99) return Outcome::stalled;
    }
    return steps == mostSteps ? Outcome::outOfIterations : Outcome::running;
  }
};

/// When a residual r is that of a least-squares solution. A's columns are scaled to the norm 1.
struct NormalTest {
  double cosine = 0;       ///< ‖Aᴴr‖ / ‖r‖ must be no more than this,
  double leastCosine = 0;  ///< and at this one rounding hides all else.
  /// Where A is ill-conditioned, a small cosine does not show that r is small within A's range.
  /// That part may be this share of ‖A·x‖.
  double share = 0;
  double image = 0;  ///< ‖A·x‖, before the round.
  double floor = 0;  ///< The rounding errors in r.
  /// Of the rows that r lies in, over the heaviest, if they are so light that the floor hides them.
  double lightScale = 1;

  [[nodiscard]] SPGPU_INLINE bool isOrthogonal(double normal, double residual) const {
    return normal <= greater(cosine * residual, floor);
  }
  /// By a method's estimates, which are free of the errors in computing r afresh.
  [[nodiscard]] SPGPU_INLINE bool accepts(double normal, double residual, double withinRange,
                                          double latestImage) const {
    if (normal <= leastCosine * residual) return true;
    const double noise = lightScale < 1 ? 0 : floor;
    return normal <= greater(cosine * residual, noise) &&
           withinRange <= greater(share * greater(image, lightScale * latestImage), noise);
  }
};

struct Progress {
  static constexpr int historyLength = 256;

  int width;
  int running;        ///< Once this is 0, iterations that are already queued change nothing.
  double mostGrowth;  ///< Of a residual over its least.
  Patience patience;
  NormalTest normalTest;
  Plateau plateau;  ///< Of a single column.
  std::array<ColumnProgress, widestBlock> columns;
  std::array<double, size_t{historyLength} * widestBlock> history;

  [[nodiscard]] SPGPU_INLINE int placeInHistory(int step, int column) const {
    return step % historyLength * width + column;
  }
  [[nodiscard]] SPGPU_INLINE bool isRunning(int column) const {
    return columns[column].outcome == Outcome::running;
  }

  /// Ends an iteration of one column.
  SPGPU_INLINE void record(int column, double residual) {
    ColumnProgress progress = columns[column];
    if (progress.outcome != Outcome::running) return;
    history[placeInHistory(progress.steps, column)] = residual;
    progress.outcome = progress.advance(residual, mostGrowth, patience);
    columns[column] = progress;
    if (progress.outcome != Outcome::running) --running;
  }
};

/// The columns that one recurrence works on: all of a block method's, and else one.
struct ProgressOf {
  Progress* all;
  int first;
  int count = 1;

  [[nodiscard]] SPGPU_INLINE bool isRunning() const {
    return count > 1 ? all->running > 0 : all->isRunning(first);
  }
  [[nodiscard]] SPGPU_INLINE const ColumnProgress& own() const { return all->columns[first]; }
  SPGPU_INLINE void record(double residual, int column = 0) const {
    all->record(first + column, residual);
  }
  /// For those that are still running.
  SPGPU_INLINE void stop(Outcome outcome) const {
    for (int column = first; column < first + count; ++column) {
      if (!all->isRunning(column)) continue;
      all->columns[column].outcome = outcome;
      --all->running;
    }
  }
};

}  // namespace spgpu::solvers
