// When a Ritz pair counts as an eigenpair.
#pragma once

#include "solvers/eigen/options.hpp"
#include "solvers/krylov/progress.hpp"

namespace spgpu::solvers {

struct PairResult {
  double value = 0;
  double residual = 0;  ///< ‖A·x - λ·B·x‖ / ‖B·x‖
  double scale = 0;     ///< The same of the terms that make it up.
  double blur = 0;      ///< What rounding may have done to the value. Only found at the noise.
  double relativeResidual = 0;
  double noise = 0;  ///< The residual that rounding may leave.
  Outcome outcome = Outcome::running;
};

/// Of a residual whose terms have that size.
double noiseOf(double scale, Type type);

double toleranceFor(const PairResult& pair, const EigenOptions& options);

/// Gives each pair of a block its outcome, which is `converged` or `running`. A residual that is
/// only below the noise will do if the value is right all the same.
void judgePairs(std::vector<PairResult>& pairs, const EigenOptions& options, Type type);

/// Whether all values are 0 within the rounding of the matrix's entries. A null space looks so, but
/// also a matrix that is too ill-conditioned for its precision.
bool areAllZeros(const std::vector<PairResult>& pairs, Type type);

}  // namespace spgpu::solvers
