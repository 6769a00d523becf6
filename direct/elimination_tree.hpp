// The elimination tree of a symmetric pattern, and the size of each column of its Cholesky factor.
#pragma once

#include "formats/fronts.hpp"
#include "graph/dissection.hpp"

namespace spgpu::direct {

using graph::Array;

/// Its nodes are the vertices of a graph, numbered in postorder.
struct EliminationTree {
  Array<int> vertices;   ///< The vertex of each node,
  Array<int> positions;  ///< and the node of each vertex.
  Array<int> parents;    ///< noVertex for a root.
  Array<int> sizes;      ///< Of each subtree.
  Array<int> weights;
  Array<int> counts;  ///< The rows of a node's first column, with the diagonal.
  int64_t rows = 0;
  int64_t entries = 0;
  double flops = 0;  ///< Roughly.

  [[nodiscard]] int size() const { return static_cast<int>(vertices.size()); }
};

/// It takes time in proportion to the edges, however large the factor is.
EliminationTree eliminationTreeOf(const graph::Graph& graph, const graph::Ordering& ordering);

}  // namespace spgpu::direct
