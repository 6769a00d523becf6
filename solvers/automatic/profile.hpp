// What the pure choices of `auto` need from a real system and its device.
#pragma once

#include "solvers/automatic/ladder.hpp"

namespace spgpu::solvers {

SystemProfile profileOf(const Space& space, const Operator& system, const Traits& traits);

using SharedGraph = std::shared_ptr<const graph::CompressedGraph>;

/// Gives the ladder the estimate of the fill, if it wants one. Then it also sets the graph, which
/// saves a factorisation from finding it again.
void informOfFill(Ladder& ladder, const Space& space, const Operator& system, SharedGraph& graph);

/// Whether an error only rules out one candidate.
bool isObstacle(const Error& error);

/// Tells the ladder of one. False if it has no other candidate.
bool getsAround(Ladder& ladder, const Error& obstacle);

}  // namespace spgpu::solvers
