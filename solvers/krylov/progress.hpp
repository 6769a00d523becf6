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
  // Only the host decides on these.
  stagnated,
  interrupted,
};

/// Whether the method itself has gone wrong, rather than run out of time or accuracy.
constexpr bool isFailure(Outcome outcome) {
  switch (outcome) {
    case Outcome::running:
    case Outcome::converged:
    case Outcome::outOfIterations:
    case Outcome::stagnated:
    case Outcome::interrupted:
      return false;
    case Outcome::breakdown:
    case Outcome::indefiniteMatrix:
    case Outcome::indefinitePreconditioner:
    case Outcome::notFinite:
    case Outcome::diverged:
      break;
  }
  return true;
}

struct ColumnProgress {
  double residual;  ///< As the method's recurrence has it.
  double least;     ///< Of those so far.
  double target;
  int steps;
  int mostSteps;
  Outcome outcome;
};

struct Progress {
  static constexpr int historyLength = 256;

  int width;
  int running;        ///< Once this is 0, iterations that are already queued change nothing.
  double mostGrowth;  ///< Of a residual over its least.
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
    history[placeInHistory(progress.steps++, column)] = progress.residual = residual;
    if (!std::isfinite(residual)) {
      progress.outcome = Outcome::notFinite;
    } else if (residual <= progress.target) {
      progress.outcome = Outcome::converged;
    } else if (residual > mostGrowth * progress.least) {
      progress.outcome = Outcome::diverged;
    } else if (progress.steps == progress.mostSteps) {
      progress.outcome = Outcome::outOfIterations;
    }
    progress.least = lesser(progress.least, residual);
    columns[column] = progress;
    if (progress.outcome != Outcome::running) --running;
  }

  /// For all columns that are still running.
  SPGPU_INLINE void stop(Outcome outcome) {
    for (int column = 0; column < width; ++column) {
      if (isRunning(column)) columns[column].outcome = outcome;
    }
    running = 0;
  }
};

}  // namespace spgpu::solvers
