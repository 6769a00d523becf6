// The levels of a breadth-first search from a graph's rim (George and Liu, 1978). They show its
// shape at the cost of a few passes: each level cuts those before it from those after.
#pragma once

#include <functional>

#include "graph/graph.hpp"

namespace spgpu::graph {

struct SearchLevel {
  int64_t weight = 0;
  int64_t cutWeight = 0;  ///< Of those vertices that have a neighbour on the next level.
};

/// Calls visit(levels) for each component, without the vertices that have more neighbours.
void forEachLevelStructure(const Graph& graph, double mostNeighbours,
                           const std::function<void(const std::vector<SearchLevel>&)>& visit);

}  // namespace spgpu::graph
