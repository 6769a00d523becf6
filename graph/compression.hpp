// The graph of a matrix, in which rows with one pattern are one vertex (Ashcraft, 1995). A solid's
// graph then has a ninth of the edges.
#pragma once

#include "formats/pattern.hpp"
#include "graph/graph.hpp"

namespace spgpu::graph {

struct CompressedGraph {
  Graph graph;  ///< Its vertices are in the order of their first rows.
  Groups rows;  ///< Of each vertex.
};

/// Of A + Aᵀ, for a square pattern on the queue's device, where the work is done.
CompressedGraph compress(const Queue& queue, const PatternView& pattern);

}  // namespace spgpu::graph
