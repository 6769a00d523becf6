// The first half of aggregation: the graph of the nodes, and its division into small connected
// sets.
#pragma once

#include "solvers/preconditioners/multigrid/coarsening/interpolation.hpp"

namespace spgpu::solvers {

struct Aggregates {
  /// Nodes by aggregates, with at most one entry in a row. A node that is not coupled has none.
  Pattern membership;
  /// For each edge of the graph. With one unknown a node, those are the level's entries.
  Buffer<uint8_t> isStrong;
};

/// Around roots that are at least three strong edges apart, after Bell, Dalton and Olson (2012).
/// Each rank makes its own, of its own nodes.
Aggregates findAggregates(const Queue& queue, const LevelMatrix& level, const NearNullSpace& modes);

}  // namespace spgpu::solvers
