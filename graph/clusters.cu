// The clusters are Voronoi cells around random seeds, at several scales. Each cell belongs to the
// larger one that its seed lies in, and the vertices are sorted by their cells from large to small.
#include "graph/clusters.hpp"

#include "algebra/rows.cuh"

namespace spgpu::graph {
namespace {

struct ClusterPolicy {
  static constexpr int smallestBits = 4;  ///< A cell has about 2 to this power vertices,
  static constexpr int growthBits = 3;    ///< and 2 to this power times as many at the next scale.
  static constexpr int scales = 5;
  static constexpr int rounds = 10;   ///< What they do not reach is a cell of its own.
  static constexpr int keyBits = 12;  ///< Enough to tell apart the cells within a larger one.
};

/// A breadth-first search from all seeds at once, whose steps go from unit to unit. Units and cells
/// go by one of their vertices.
struct Search {
  PatternView graph;
  const int* units;  ///< Of each vertex.
  /// The rounds that were left when a unit was reached, and its seed. The greatest wins, so the
  /// order of the threads does not matter.
  int64_t* claims;
  int roundsLeft;

  SPGPU_INLINE static int64_t claimOf(int roundsLeft, int64_t seed) {
    return int64_t{roundsLeft} << 32 | seed;
  }
  [[nodiscard]] SPGPU_INLINE int64_t earlierClaim(int64_t vertex) const {
    const int64_t claim = relaxedLoad(claims + units[vertex]);
    return claim >= claimOf(roundsLeft + 1, 0) ? claim : 0;
  }

  SPGPU_HOST_DEVICE void operator()(int64_t vertex) const {
    if (earlierClaim(vertex) != 0) return;
    int64_t best = 0;
    for (int64_t arc = graph.offsets[vertex]; arc < graph.offsets[vertex + 1]; ++arc)
      best = greater(best, earlierClaim(graph.columns[arc]));
    if (best != 0) atomicRaise(claims + units[vertex], claimOf(roundsLeft, best & INT32_MAX));
  }
};

}  // namespace

Buffer<int64_t> orderByClusters(const Queue& queue, const PatternView& graph) {
  using Policy = ClusterPolicy;
  const Buffer<int64_t> claims(queue, graph.rows);
  auto keys = Buffer<uint64_t>::filled(queue, graph.rows, 0);
  // The cells of the last two scales. Steps over the smaller ones give rounder cells.
  const Buffer<int> cells(queue, int64_t{2} * graph.rows);
  int* units = cells.data();
  int* parts = units + graph.rows;
  forEach(queue, graph.rows, [=] SPGPU_HOST_DEVICE(int64_t vertex) {
    units[vertex] = parts[vertex] = static_cast<int>(vertex);
  });
  for (int scale = 0; scale < Policy::scales; ++scale) {
    Search search{graph, units, claims.data(), Policy::rounds + 1};
    const uint64_t mask = (uint64_t{1} << (Policy::smallestBits + scale * Policy::growthBits)) - 1;
    forEach(queue, graph.rows, [=] SPGPU_HOST_DEVICE(int64_t vertex) {
      const bool isSeed = (scramble(vertex) & mask) == 0;
      search.claims[vertex] = isSeed ? Search::claimOf(search.roundsLeft, vertex) : 0;
    });
    while (--search.roundsLeft > 0) forEach(queue, graph.rows, search);

    const Buffer<int> larger(queue, graph.rows);
    int* cellOf = larger.data();
    uint64_t* keyOf = keys.data();
    forEach(queue, graph.rows, [=] SPGPU_HOST_DEVICE(int64_t vertex) {
      const int64_t claim = search.claims[units[parts[vertex]]];
      cellOf[vertex] = claim != 0 ? static_cast<int>(claim & INT32_MAX) : parts[vertex];
      keyOf[vertex] |= scramble(cellOf[vertex]) >> (64 - Policy::keyBits)
                                                       << scale * Policy::keyBits;
    });
    std::swap(units, parts);
    queueCopy(queue, parts, cellOf, larger.bytes());
  }
  return sortKeys(queue, keys, Policy::scales * Policy::keyBits);
}

double shareWithinWindows(const Queue& queue, const PatternView& graph,
                          const Buffer<int64_t>& order, int window) {
  constexpr int64_t sampled = 4096;
  const Buffer<int> windows(queue, graph.rows);
  int* windowOf = windows.data();
  const int64_t* vertices = order.data();
  forEach(queue, graph.rows, [=] SPGPU_HOST_DEVICE(int64_t position) {
    windowOf[vertices[position]] = static_cast<int>(position / window);
  });
  const auto count = [=] SPGPU_HOST_DEVICE(int64_t sample, int64_t & within) {
    const auto arc = static_cast<int64_t>(scramble(sample) % graph.entries);
    if (windowOf[rowOfEntry(graph, arc)] == windowOf[graph.columns[arc]])
      atomicIncrease(&within, 1);
  };
  return static_cast<double>(tally<int64_t>(queue, graph.entries > 0 ? sampled : 0, count)) /
         sampled;
}

}  // namespace spgpu::graph
