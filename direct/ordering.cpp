#include "direct/ordering.hpp"

#include <algorithm>
#include <cmath>

#include "graph/minimum_degree.hpp"
#include "runtime/host_threads.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

using graph::Graph;
using graph::Ordering;

struct OrderingPolicy {
  /// A vertex with more neighbours would be met in nearly every step, and comes last anyway.
  static double mostNeighbours(const Graph& graph) {
    const double mean = static_cast<double>(graph.arcs()) / greater(graph.size(), 1);
    return greater(10 * std::sqrt(graph.size()), 10 * mean);
  }
  /// On a graph that is no mesh, minimum degree often does better. A 3-D mesh has a first separator
  /// of about n^(2/3) vertices, or twice that with higher orders, and its degrees are much alike.
  /// But minimum degree can take a step for the square of each degree, so the factorisation must
  /// cost far more than that.
  static bool isWorthAnother(const Graph& graph, const Ordering& dissection, double flops) {
    const double most = mostNeighbours(graph);
    double sum = 0;
    double squares = 0;
    for (const double degree : graph.degrees) {
      sum += degree > most ? 0 : degree;
      squares += degree > most ? 0 : degree * degree;
    }
    const bool isMesh = dissection.separatorShare * std::cbrt(graph.size()) <= 1.5 &&
                        squares * graph.size() <= 2.5 * sum * sum;
    return !isMesh && flops > 100 * squares;
  }
};

Ordering orderSparse(const Graph& graph, Order order) {
  if (order == Order::dissection) return graph::orderByDissection(graph);
  const std::vector<int> vertices =
      graph::orderByMinimumDegree(graph, graph::identity(graph.size()));
  return {{vertices.begin(), vertices.end()}};
}

Ordering orderWithDenseLast(const Graph& graph, Order order) {
  const Phase phase("ordering");
  if (order == Order::natural) return {graph::identity(graph.size())};
  const double most = OrderingPolicy::mostNeighbours(graph);
  const auto isDense = [&](int degree) { return degree > most; };
  if (std::none_of(graph.degrees.begin(), graph.degrees.end(), isDense))
    return orderSparse(graph, order);
  Array<int> sparse;
  Array<int> dense;
  for (int vertex = 0; vertex < graph.size(); ++vertex)
    (isDense(graph.degrees[vertex]) ? dense : sparse).push_back(vertex);
  Ordering ordering = orderSparse(graph::subgraph(graph, sparse), order);
  for (int& vertex : ordering.vertices) vertex = sparse[vertex];
  ordering.vertices.insert(ordering.vertices.end(), dense.begin(), dense.end());
  return ordering;
}

EliminationTree treeOf(const Graph& graph, const Ordering& ordering) {
  return inPhase("elimination-tree", [&] { return eliminationTreeOf(graph, ordering); });
}

/// Sets `order` to what it has taken.
EliminationTree chooseTree(const Graph& graph, Order& order) {
  const bool chooses = order == Order::automatic;
  if (chooses) order = Order::dissection;
  const Ordering first = orderWithDenseLast(graph, order);
  EliminationTree tree = treeOf(graph, first);
  if (!chooses || !OrderingPolicy::isWorthAnother(graph, first, tree.flops)) return tree;
  EliminationTree other = treeOf(graph, orderWithDenseLast(graph, Order::minimumDegree));
  if (other.flops >= tree.flops) return tree;
  order = Order::minimumDegree;
  return other;
}

}  // namespace

OrderedGraph orderRows(const Queue& queue, const PatternView& pattern, Order order) {
  return orderVertices(inPhase("compression", [&] { return graph::compress(queue, pattern); }),
                       order);
}

OrderedGraph orderVertices(graph::CompressedGraph compressed, Order order) {
  EliminationTree tree = withHostThreads([&] { return chooseTree(compressed.graph, order); });
  return {std::move(compressed), std::move(tree), order};
}

}  // namespace spgpu::direct
