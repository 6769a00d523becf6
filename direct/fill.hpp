// The size of a Cholesky factor, foreseen in a small share of the time that an ordering takes.
#pragma once

#include "graph/graph.hpp"

namespace spgpu::direct {

/// As Analysis::Sizes counts them.
struct Fill {
  double entries = 0;
  double flops = 0;
  bool isExact = false;
};

/// Of nested dissection on a compact mesh of so many rows, whose first separator has that many.
Fill fillOfMesh(double rows, double separator);

/// For a mesh the flops are mostly right within a factor of 5, and for a network of 20.
Fill estimateFill(const graph::Graph& graph);

}  // namespace spgpu::direct
