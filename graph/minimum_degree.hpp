// The minimum degree ordering.
#pragma once

#include "graph/graph.hpp"

namespace spgpu::graph {

/// Puts some vertices of a graph into an order of elimination. Their other neighbours are a halo:
/// those come later, but count in the degrees (Pellegrini, Roman and Amestoy, 2000).
std::vector<int> orderByMinimumDegree(const Graph& graph, const Array<int>& vertices);

}  // namespace spgpu::graph
