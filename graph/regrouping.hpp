// Other vertices for the rows of a compressed graph.
#pragma once

#include "graph/compression.hpp"

namespace spgpu::graph {

/// The vertices follow the rows in `order`. A row with a mate makes a pair with it, where the first
/// of the two stands. One that is its own mate is a vertex by itself. Those with noVertex stay
/// together as far as the order lets them.
CompressedGraph regroup(const CompressedGraph& old, const std::vector<int>& order,
                        const std::vector<int>& mates);

}  // namespace spgpu::graph
