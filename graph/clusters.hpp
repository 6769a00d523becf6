// An order of a graph's vertices in which any stretch of them lies close together, as along a
// space-filling curve, but without coordinates.
#pragma once

#include "formats/pattern.hpp"

namespace spgpu::graph {

/// For a square pattern on the queue's device, where the work is done. Returns the vertex at each
/// position.
Buffer<int64_t> orderByClusters(const Queue& queue, const PatternView& graph);

/// The share of the arcs that stay within a window of so many positions. It waits.
double shareWithinWindows(const Queue& queue, const PatternView& graph,
                          const Buffer<int64_t>& order, int window);

}  // namespace spgpu::graph
