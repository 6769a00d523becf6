// The vectors that the coarse levels of aggregation must reproduce.
#pragma once

#include "engine/hints.hpp"
#include "solvers/preconditioners/multigrid/coarsening/interpolation.hpp"

namespace spgpu::solvers {

/// The caller's vectors, or else a constant for each of a node's unknowns, and the rotations if
/// there are coordinates.
NearNullSpace nearNullSpaceOf(const Queue& queue, const LevelMatrix& level, const Hints& hints,
                              int unknownsPerNode);

}  // namespace spgpu::solvers
