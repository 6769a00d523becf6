// An order that keeps a graph's edges near the diagonal (Cuthill and McKee, 1969).
#pragma once

#include "graph/graph.hpp"

namespace spgpu::graph {

/// Breadth first through each component, from a vertex at its rim.
std::vector<int> orderByCuthillMcKee(const Graph& graph);

}  // namespace spgpu::graph
