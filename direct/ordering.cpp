#include "direct/ordering.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "graph/minimum_degree.hpp"
#include "runtime/host_threads.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

using graph::Graph;
using graph::Ordering;

struct OrderingPolicy {
  /// Minimum degree can take a step for the square of each degree.
  static constexpr double flopsOfStep = 100;

  /// A CPU does these in about twice the time of a dissection, which seldom saves more than half.
  /// Minimum degree takes a tenth of that time. A GPU needs a dissection's shallow tree anyway.
  static double flopsNotWorthDissecting(const Graph& graph, bool isForHost) {
    const double flops = 1e4 * static_cast<double>(graph.arcs());
    return isForHost && flops > flopsOfStep * degreesOf(graph).squares ? flops : 0;
  }

  /// On a graph that is no mesh, minimum degree often does better. A 3-D mesh has a first separator
  /// of about n^(2/3) vertices, or twice that with higher orders, and its degrees are much alike.
  static bool isWorthAnother(const Graph& graph, const Ordering& dissection, double flops) {
    const auto [sum, squares] = degreesOf(graph);
    const bool isMesh = dissection.separatorShare * std::cbrt(graph.size()) <= 1.5 &&
                        squares * graph.size() <= 2.5 * sum * sum;
    return !isMesh && flops > flopsOfStep * squares;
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
  const double most = mostNeighbours(graph);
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
EliminationTree chooseTree(const Graph& graph, Order& order, bool isForHost) {
  if (order != Order::automatic) return treeOf(graph, orderWithDenseLast(graph, order));
  std::optional<EliminationTree> byDegree;
  const auto tryMinimumDegree = [&] {
    if (!byDegree) byDegree = treeOf(graph, orderWithDenseLast(graph, Order::minimumDegree));
    return byDegree->flops;
  };
  const double few = OrderingPolicy::flopsNotWorthDissecting(graph, isForHost);
  if (few == 0 || tryMinimumDegree() > few) {
    order = Order::dissection;
    const Ordering dissection = orderWithDenseLast(graph, order);
    EliminationTree tree = treeOf(graph, dissection);
    const bool hasRival = byDegree || OrderingPolicy::isWorthAnother(graph, dissection, tree.flops);
    if (!hasRival || tryMinimumDegree() >= tree.flops) return tree;
  }
  order = Order::minimumDegree;
  return std::move(*byDegree);
}

}  // namespace

double mostNeighbours(const Graph& graph) {
  const double mean = static_cast<double>(graph.arcs()) / greater(graph.size(), 1);
  return greater(10 * std::sqrt(graph.size()), 10 * mean);
}

Degrees degreesOf(const Graph& graph) {
  const double most = mostNeighbours(graph);
  Degrees degrees;
  for (const double degree : graph.degrees) {
    degrees.sum += degree > most ? 0 : degree;
    degrees.squares += degree > most ? 0 : degree * degree;
  }
  return degrees;
}

graph::CompressedGraph graphOf(const Queue& queue, const PatternView& pattern,
                               const Options& options) {
  const std::shared_ptr<const graph::CompressedGraph> known = options.graph.lock();
  return known ? *known : graph::compress(queue, pattern);
}

OrderedGraph orderRows(const Queue& queue, const PatternView& pattern, const Options& options) {
  return orderVertices(queue,
                       inPhase("compression", [&] { return graphOf(queue, pattern, options); }),
                       options.order);
}

OrderedGraph orderVertices(const Queue& queue, graph::CompressedGraph compressed, Order order) {
  EliminationTree tree =
      withHostThreads([&] { return chooseTree(compressed.graph, order, queue.onHost()); });
  return {std::move(compressed), std::move(tree), order};
}

}  // namespace spgpu::direct
