// The choice of an order of elimination.
#pragma once

#include "direct/elimination_tree.hpp"
#include "direct/options.hpp"
#include "graph/compression.hpp"

namespace spgpu::direct {

struct OrderedGraph {
  graph::CompressedGraph compressed;
  EliminationTree tree;
  Order order;  ///< What `auto` took.
};

/// A vertex with more neighbours is dense: it would be met in nearly every step, so it comes last.
double mostNeighbours(const graph::Graph& graph);

/// Of the other vertices.
struct Degrees {
  double sum = 0;
  double squares = 0;
};
Degrees degreesOf(const graph::Graph& graph);

/// These two are for A + Aᵀ, from a square pattern on the queue's device.
graph::CompressedGraph graphOf(const Queue& queue, const PatternView& pattern,
                               const Options& options);
OrderedGraph orderRows(const Queue& queue, const PatternView& pattern, const Options& options);
OrderedGraph orderVertices(const Queue& queue, graph::CompressedGraph compressed, Order order);

}  // namespace spgpu::direct
