// The graph of a matrix, in which rows with one pattern are one vertex (Ashcraft, 1995). A solid's
// graph then has a ninth of the edges.
#pragma once

#include "formats/pattern.hpp"
#include "graph/graph.hpp"

namespace spgpu::graph {

struct CompressedGraph {
  Graph graph;
  Groups rows;  ///< Of each vertex.
  /// Whether a vertex is two rows that may only do as a 2 × 2 pivot. Empty if none is.
  std::vector<bool> arePairs{};
  bool hasAddedArcs = false;  ///< From `compress`: whether some entry of A has no mirror image.
};

/// Of A + Aᵀ, for a square pattern on the queue's device, where the work is done. The vertices are
/// in the order of their first rows.
CompressedGraph compress(const Queue& queue, const PatternView& pattern);

}  // namespace spgpu::graph
