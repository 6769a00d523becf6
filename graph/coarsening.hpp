// Ever smaller graphs with the shape of a large one, in which separators are found cheaply.
#pragma once

#include "graph/graph.hpp"

namespace spgpu::graph {

/// Coarsening ends at this many vertices.
constexpr int coarsestSize = 40;

struct CoarseLevel {
  Array<int> parents;  ///< This level's vertex for each of the level before.
  Graph graph;
};

/// From fine to coarse. The number of threads does not change the result.
std::vector<CoarseLevel> coarsen(const Graph& finest);

/// The same aggregates, among those vertices of the finest graph alone. Two of them stay joined
/// even if only other vertices joined them, which refinement later sees through.
std::vector<CoarseLevel> restrictTo(const Graph& finest, const std::vector<CoarseLevel>& levels,
                                    const Array<int>& members);

}  // namespace spgpu::graph
