// The columns that are solved together, in a series of rounds. Each round takes the true residual,
// judges it, lets the method find a correction, and adds that. Restarts, recovery from a breakdown
// and the final check are thus one loop, and only it touches the caller's arrays.
#pragma once

#include <optional>
#include <vector>

#include "solvers/krylov/goal.hpp"
#include "solvers/krylov/method.hpp"
#include "solvers/krylov/options.hpp"

namespace spgpu::solvers {

/// Of one attempt.
struct Effort {
  int64_t iterations = 0;
  double gain = 0;  ///< The logarithm of the factor by which the residual has fallen.
};

struct ColumnResult : Assessment {
  Outcome outcome = Outcome::running;
  int64_t iterations = 0;
  double rightSide = 0;       ///< ‖b‖
  double rate = 0;            ///< -log of the gain in an iteration, at the last review.
  double floor = 0;           ///< The error that rounding leaves, if that had to be found.
  bool hadGuess = false;      ///< Rather than zeros.
  bool isUnfinished = false;  ///< Whether it could not go on beside other columns.
  std::optional<double> errorEstimate{};  ///< Of x, relative to its norm.
  Effort effort{};

  [[nodiscard]] double relativeResidual() const { return residual == 0 ? 0 : residual / rightSide; }
};

/// Hears of each iteration's estimate of the residual, and returns whether to stop.
using Monitor =
    std::function<bool(int64_t column, int64_t iteration, double residual, double relative)>;

/// Queues a copy of the iterate that a monitor is hearing of. Empty at other times.
using IterateSource = std::function<void(const Columns& copy)>;

/// A preconditioner that is the inverse itself, up to rounding.
struct ExactInverse {
  Operator* inverse = nullptr;  ///< Null if there is none.
  double error = INFINITY;      ///< A bound on the relative error of one application.
  bool keepsGuess = false;      ///< Whether one that meets the tolerance needs no refinement.
};

/// What the groups of one solve share.
struct Driver {
  const Space& space;
  const SolverOptions& options;
  const Goal& goal;
  Method& method;
  Progress* progress;
  const Monitor& monitor;
  IterateSource& iterate;
  Patience patience;
  bool& isInterrupted;
  bool isWatched;    ///< By a monitor, on any rank.
  int interval = 1;  ///< The most iterations between two synchronisations,
  int perBatch = 1;  ///< and those that are queued together,
  /// through this unless it is empty.
  std::function<void(int key, const std::function<void()>& work)> replay{};
  bool doubtsResiduals = false;  ///< Whether A has shown signs of being nearly singular.
  ExactInverse exact{};
};

/// At most as many columns as the method has, which are the solve's from `first` on. One that has a
/// result already goes on counting its iterations from there.
void solveGroup(Driver& driver, const Columns& b, const Columns& x, int64_t first,
                std::vector<ColumnResult>& results);

}  // namespace spgpu::solvers
