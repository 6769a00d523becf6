// Nested dissection (George, 1973): a separator comes after the two parts that it leaves, and so on
// within each. The graph is coarsened once, and every part inherits its share of the aggregates.
#pragma once

#include "graph/graph.hpp"

namespace spgpu::graph {

struct Ordering {
  Array<int> vertices;  ///< In the order of their elimination.
  /// Ranges of that order, as first and end, whose vertices have no neighbour before the range.
  std::vector<std::pair<int, int>> subtrees{};
  double separatorShare = 0;  ///< Of the first separator among the vertices.
};

/// Within `withHostThreads` it uses all of them, and their number does not change the result.
Ordering orderByDissection(const Graph& graph);

}  // namespace spgpu::graph
