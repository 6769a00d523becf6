#include "graph/bandwidth.hpp"

#include <algorithm>

namespace spgpu::graph {

std::vector<int> orderByCuthillMcKee(const Graph& graph) {
  std::vector<int> order;
  std::vector<int> visits(graph.size(), 0);
  const auto search = [&](int start) {
    const int visit = ++visits[start];
    order.push_back(start);
    for (size_t done = order.size() - 1; done < order.size(); ++done) {
      const auto first = static_cast<int64_t>(order.size());
      for (const int neighbour : graph.neighbours(order[done])) {
        if (std::exchange(visits[neighbour], visit) != visit) order.push_back(neighbour);
      }
      std::stable_sort(order.begin() + first, order.end(), [&](int one, int other) {
        return graph.degrees[one] < graph.degrees[other];
      });
    }
  };
  for (int vertex = 0; vertex < graph.size(); ++vertex) {
    if (visits[vertex] > 0) continue;
    const size_t first = order.size();
    search(vertex);
    // The last that a search reaches lies at the rim, and more surely so after a second search.
    for (int turn = 0; turn < 2; ++turn) {
      const int farthest = order.back();
      order.resize(first);
      search(farthest);
    }
  }
  return order;
}

}  // namespace spgpu::graph
