// Which unknowns belong to one node, and which vectors the coarse levels must reproduce.
#pragma once

#include "engine/hints.hpp"
#include "solvers/preconditioners/multigrid/interpolation.hpp"

namespace spgpu::solvers {

/// From a sample of the rows. 1 unless they look like those of a system of equations.
int detectUnknownsPerNode(const Queue& queue, const LevelMatrix& level);

/// For a real matrix, from a sample: whether few rows both outweigh their diagonal and are far from
/// a sum of zero. Many such rows come from unknowns of several kinds, as in shells and frames,
/// which classical coarsening would mix up. Aggregation takes a half to a third of its iterations
/// there.
bool looksLikeDiffusion(const Queue& queue, const LevelMatrix& level);

/// The caller's vectors, or else a constant for each of a node's unknowns, and the rotations if
/// there are coordinates.
NearNullSpace nearNullSpaceOf(const Queue& queue, const LevelMatrix& level, const Hints& hints,
                              int unknownsPerNode);

}  // namespace spgpu::solvers
