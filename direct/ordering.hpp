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

/// For A + Aᵀ, from a square pattern on the queue's device.
OrderedGraph orderRows(const Queue& queue, const PatternView& pattern, Order order);
OrderedGraph orderVertices(const Queue& queue, graph::CompressedGraph compressed, Order order);

}  // namespace spgpu::direct
