#include "graph/level_structure.hpp"

namespace spgpu::graph {
namespace {

constexpr int unseen = INT32_MAX;

class Search {
 public:
  Search(const Graph& graph, double mostNeighbours) : graph_(graph), depths_(graph.size()) {
    for (int vertex = 0; vertex < graph.size(); ++vertex)
      depths_[vertex] = graph.degrees[vertex] > mostNeighbours ? -1 : unseen;
    order_.reserve(graph.size());
  }

  [[nodiscard]] bool isUnseen(int vertex) const { return depths_[vertex] == unseen; }

  /// The last vertex that a search reaches lies at the rim.
  const std::vector<SearchLevel>& fromRimOf(int vertex) {
    run(vertex);
    for (const int seen : order_) depths_[seen] = unseen;
    run(order_.back());
    return levels_;
  }

 private:
  void run(int start) {
    levels_.clear();
    order_.assign(1, start);
    depths_[start] = 0;
    for (size_t done = 0; done < order_.size(); ++done) {
      const int vertex = order_[done];
      const int next = depths_[vertex] + 1;
      bool cuts = false;
      for (const int neighbour : graph_.neighbours(vertex)) {
        if (isUnseen(neighbour)) {
          depths_[neighbour] = next;
          order_.push_back(neighbour);
        }
        cuts |= depths_[neighbour] == next;
      }
      levels_.resize(next);
      levels_.back().weight += graph_.weights[vertex];
      levels_.back().cutWeight += cuts ? graph_.weights[vertex] : 0;
    }
  }

  const Graph& graph_;
  Array<int> depths_;
  std::vector<int> order_;
  std::vector<SearchLevel> levels_;
};

}  // namespace

void forEachLevelStructure(const Graph& graph, double mostNeighbours,
                           const std::function<void(const std::vector<SearchLevel>&)>& visit) {
  Search search(graph, mostNeighbours);
  for (int vertex = 0; vertex < graph.size(); ++vertex) {
    if (search.isUnseen(vertex)) visit(search.fromRimOf(vertex));
  }
}

}  // namespace spgpu::graph
