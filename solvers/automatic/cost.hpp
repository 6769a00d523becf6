// What `auto` expects its candidates to cost, in seconds on a nominal machine. These are pure
// functions: no clock has a say, and a machine without a GPU can test the choices for one.
#pragma once

#include "direct/fill.hpp"
#include "solvers/krylov/solver.hpp"

namespace spgpu::solvers {

/// All that a choice rests on, beside the options.
struct SystemProfile {
  Traits traits;
  Type type;
  bool onHost;
  bool hasTranspose;
  Given given;
  bool hasExactPreconditioner = false;
  bool isDivided = false;
  double memory = INFINITY;  ///< All of the device's.
  /// Until it is known, it is taken for that of a flat mesh, which is about the least there is.
  std::optional<direct::Fill> fill{};
};

/// With the fill of a compact mesh in 3-D, unless it is known.
SystemProfile assumingSolidMesh(SystemProfile system);

/// The logarithm of the factor by which a solve lowers the residual, unless it is known better.
constexpr double usualGain = 18.4;

struct Forecast {
  double setUp = 0;
  double refresh = 0;  ///< For new values.
  double iteration = 0;
  double iterations = 0;  ///< For the usual gain.
  double plateau = 0;     ///< The share of them in which the residual may not fall yet.
  bool isExact = false;   ///< Then they do not depend on the gain.
  int products = 1;       ///< In an iteration.

  [[nodiscard]] double iterationsFor(double gain) const {
    return isExact ? iterations : iterations * gain / usualGain;
  }
  /// Of an iteration with so many columns, which share its passes.
  [[nodiscard]] double iterationWith(int64_t columns) const {
    return iteration * (1 + (isExact ? 0.15 : 0.45) * static_cast<double>(columns - 1));
  }
  [[nodiscard]] double solve(double gain, int64_t columns = 1) const {
    return iterationsFor(gain) * iterationWith(columns);
  }
};

/// The options name a method and a preconditioner.
Forecast forecastOf(const SolverOptions& options, const SystemProfile& system);

/// Jacobi's products over this preconditioner's, at the least.
double strengthOf(const PreconditionerOptions& options);

/// A time that nobody would trade for the accuracy of a direct solve.
double negligibleTime(const SystemProfile& system);
/// The measure of what is spent on a system that may be hopeless.
double timeOfSetUp(const SystemProfile& system);

/// As Fill counts them.
double flopsWithin(double seconds, const SystemProfile& system);
double bytesOfFactors(const SystemProfile& system);

}  // namespace spgpu::solvers
