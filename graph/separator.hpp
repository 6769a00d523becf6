// Vertex separators, by the multilevel method of Hendrickson and Rothberg (1998).
#pragma once

#include <array>

#include "graph/coarsening.hpp"

namespace spgpu::graph {

enum Side : uint8_t { left, right, middle };

/// No edge joins the left to the right.
struct Bisection {
  Array<Side> sides;
  std::vector<int> separator;  ///< The vertices in the middle.
  std::array<int64_t, 3> weights{};

  /// Small for a light separator between sides of like weight.
  [[nodiscard]] double cost() const;
};

/// Of a graph with at least one vertex.
Bisection bisect(const Graph& graph, const std::vector<CoarseLevel>& levels);

}  // namespace spgpu::graph
