// A few steps of Lanczos's method, which show how far a Hermitian operator's spectrum reaches.
#pragma once

#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

struct RitzValues {
  /// Ascending. Losing orthogonality only repeats some. None if the start is zero, or if a product
  /// is not finite.
  std::vector<double> values;
  double asymmetry = 0;  ///< The most by which the tridiagonal matrix has missed being symmetric.
};

/// Of sign·A. It may stand within `collectively`.
RitzValues runLanczos(const Space& space, Operator& matrix, double sign, const Columns& start,
                      int mostSteps);

}  // namespace spgpu::solvers
