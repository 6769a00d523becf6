#pragma once

#include "solvers/preconditioners/multigrid/level.hpp"

namespace spgpu::solvers {

/// Of W·A, by a few steps of Lanczos's method. Nothing if they show that A is not Hermitian.
std::optional<double> estimateLargestEigenvalue(Context& context, const LevelMatrix& level);

}  // namespace spgpu::solvers
