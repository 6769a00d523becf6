#include "graph/regrouping.hpp"

#include <algorithm>

#include "runtime/host_threads.hpp"

namespace spgpu::graph {
namespace {

constexpr int64_t arcsForThread = 10000;

/// A vertex is joined to those that have a row of an old vertex at or beside one of its own.
Graph quotient(const CompressedGraph& old, const Array<int>& oldOfRow, const Array<int>& newOfRow,
               const Groups& rows, int size) {
  const auto forEachNearRow = [&](int vertex, const auto& visit) {
    int last = noVertex;
    for (const int row : rows[vertex]) {
      if (std::exchange(last, oldOfRow[row]) == oldOfRow[row]) continue;
      visit(old.rows[last]);
      for (const int neighbour : old.graph.neighbours(last)) visit(old.rows[neighbour]);
    }
  };
  const auto forEachNeighbour = [&](int vertex, const auto& visit) {
    forEachNearRow(vertex, [&](Span<int> near) {
      int last = vertex;
      for (const int row : near) {
        if (std::exchange(last, newOfRow[row]) != newOfRow[row] && last != vertex) visit(last);
      }
    });
  };
  Graph graph{Array<int64_t>(size), Array<int>(size, 0), {}, Array<int>(size)};
  const int64_t stretch = old.graph.stretchFor(arcsForThread);
  forEachInStretches(size, stretch, [&](int vertex) {
    forEachNeighbour(vertex, [&](int /*neighbour*/) { ++graph.degrees[vertex]; });
  });
  int64_t arcs = 0;
  for (int vertex = 0; vertex < size; ++vertex)
    graph.starts[vertex] = std::exchange(arcs, arcs + graph.degrees[vertex]);
  graph.adjacency.resize(arcs);
  forEachInStretches(size, stretch, [&](int vertex) {
    int* first = graph.adjacency.data() + graph.starts[vertex];
    int* last = first;
    forEachNeighbour(vertex, [&](int neighbour) { *last++ = neighbour; });
    std::sort(first, last);
    graph.degrees[vertex] = static_cast<int>(std::unique(first, last) - first);
    graph.weights[vertex] = rows[vertex].size();
  });
  return graph;
}

}  // namespace

CompressedGraph regroup(const CompressedGraph& old, const std::vector<int>& order,
                        const std::vector<int>& mates) {
  Array<int> oldOfRow(order.size());
  for (int vertex = 0; vertex < old.graph.size(); ++vertex) {
    for (const int row : old.rows[vertex]) oldOfRow[row] = vertex;
  }
  Array<int> newOfRow(order.size(), noVertex);
  std::vector<bool> arePairs;
  int open = noVertex;  // The old vertex whose rows may join the last new one.
  for (const int row : order) {
    if (newOfRow[row] != noVertex) continue;
    const int mate = mates[row];
    if (mate != noVertex || open != oldOfRow[row])
      arePairs.push_back(mate != noVertex && mate != row);
    open = mate == noVertex ? oldOfRow[row] : noVertex;
    newOfRow[row] = newOfRow[mate == noVertex ? row : mate] = static_cast<int>(arePairs.size()) - 1;
  }
  const auto size = static_cast<int>(arePairs.size());
  Groups rows(newOfRow, size);
  Graph graph = withHostThreads([&] { return quotient(old, oldOfRow, newOfRow, rows, size); });
  return {std::move(graph), std::move(rows), std::move(arePairs)};
}

}  // namespace spgpu::graph
