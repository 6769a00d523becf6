#include "solvers/preconditioners/multigrid/coarsening/aggregates.hpp"

#include "algebra/product.hpp"
#include "algebra/rows.cuh"
#include "runtime/hash.hpp"

namespace spgpu::solvers {
namespace {

struct EdgePolicy {
  /// Of the strongest edge at either end. An aggregate must be large beside its coarse unknowns.
  static double thresholdFor(const NearNullSpace& modes) {
    if (modes.unknownsPerNode > 1) return 0.1;
    return modes.count > 1 ? 0.02 : 0.25;
  }
};

// A node that is not decided has a rank between these two.
constexpr uint64_t memberRank = 0;
constexpr uint64_t rootRank = UINT64_MAX;
constexpr int noAggregate = -1;

/// An edge has the squared Frobenius norm of its block, in the matrix scaled to a unit diagonal.
template <class T>
struct WeighEdges {
  TypedCsr<T> a;
  Nodes nodes;
  const double* scales;
  const int* neighbours;
  double* squares;

  SPGPU_INLINE void operator()(const Row& node) const {
    node.each([&](int64_t edge) {
      const int other = neighbours[edge];
      const bool isGhost = other >= nodes.count();
      const int left = isGhost ? a.rows + (other - nodes.count()) : nodes.top(other);
      const int right = isGhost ? left + 1 : nodes.top(other + 1);
      double sum = 0;
      for (int row = nodes.top(node.index); row < nodes.top(node.index + 1); ++row) {
        const int64_t end = a.offsets[row + 1];
        for (int64_t entry = lowerBound(a.columns, a.offsets[row], end, left);
             entry < end && a.columns[entry] < right; ++entry)
          sum = addSquare(scaled(scaled(a.values[entry], scales[row]), scales[a.columns[entry]]),
                          sum);
      }
      squares[edge] = sum;
    });
  }
};

/// A node's rows are read as one, and a product joins their columns by node. Each ghost counts as a
/// node, which has no row.
Pattern patternOfNodes(const Queue& queue, const PatternView& a, const Nodes& nodes) {
  const Buffer<int64_t> nodeOffsets(queue, int64_t{nodes.count()} + 1);
  const Pattern owners{
      a.cols, nodes.count() + (a.cols - a.rows), {queue, int64_t{a.cols} + 1}, {queue, a.cols}};
  int64_t* nodeOffset = nodeOffsets.data();
  int64_t* offsets = owners.offsets.data();
  int* columns = owners.columns.data();
  forEach(queue, int64_t{a.cols} + 1, [=] SPGPU_HOST_DEVICE(int64_t index) {
    if (index <= nodes.count()) nodeOffset[index] = a.offsets[nodes.top(index)];
    offsets[index] = index;
    if (index == a.cols) return;
    columns[index] =
        index < a.rows ? nodes.of(index) : nodes.count() + static_cast<int>(index - a.rows);
  });
  const PatternView joined{{nodes.count(), a.cols, a.entries}, nodeOffset, a.columns};
  return multiplyPatterns(queue, joined, owners.view(), Type::realDouble).value();
}

Csr graphOfNodes(const Queue& queue, const LevelMatrix& level, int size) {
  const Nodes nodes(level, size);
  Csr graph{size > 1 ? patternOfNodes(queue, level.pattern, nodes)
                     : Pattern::queuedCopyOf(queue, level.pattern),
            Type::realDouble,
            {}};
  const PatternView edges = graph.pattern.view();
  graph.values = {queue, edges.entries * sizeOf(graph.type)};
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    const WeighEdges<T> weigh{level.as<T>(), nodes, level.scales.data(), edges.columns,
                              elementsOf<double>(graph.values)};
    forEachTeam(queue, edges.rows, {lanesFor(edges.entries / greater(edges.rows, 1))},
                WithRow<WeighEdges<T>>{edges.offsets, nullptr, weigh});
  });
  return graph;
}

struct Graph : TypedCsr<double> {
  uint8_t* isStrong;

  /// The greatest bid(entry) of the row's strong edges within this rank, and of `least`.
  template <class Bid>
  SPGPU_INLINE uint64_t highest(const Row& row, uint64_t least, const Bid& bid) const {
    row.each([&](int64_t entry) {
      if (isStrong[entry] != 0 && columns[entry] < rows) least = greater(least, bid(entry));
    });
    return row.greatest(least);
  }
};

/// Returns a random rank for each node, or `memberRank` if it has no edge.
Buffer<uint64_t> markStrong(const Queue& queue, const Graph& graph, double threshold) {
  const Buffer<double> bounds(queue, graph.rows);
  Buffer<uint64_t> ranks(queue, graph.rows);
  double* least = bounds.data();
  uint64_t* rank = ranks.data();
  forEachRow(queue, graph, [=] SPGPU_HOST_DEVICE(const Row& row) {
    double strongest = 0;
    row.each([&](int64_t entry) {
      if (graph.columns[entry] != row.index) strongest = greater(strongest, graph.values[entry]);
    });
    strongest = row.greatest(strongest);
    if (!row.leads()) return;
    least[row.index] = threshold * threshold * strongest;
    rank[row.index] = strongest > 0 ? scramble(row.index) << 32 | (row.index + 1U) : memberRank;
  });
  forEachRow(queue, graph, [=] SPGPU_HOST_DEVICE(const Row& row) {
    row.each([&](int64_t entry) {
      const int other = graph.columns[entry];
      const double square = graph.values[entry];
      const double bound = lesser(least[row.index], least[other < graph.rows ? other : row.index]);
      graph.isStrong[entry] = other != row.index && square > 0 && square >= bound;
    });
  });
  return ranks;
}

/// In each round, a node that outranks all within two edges becomes a root, and one that has a root
/// so near becomes a member.
void findRoots(const Queue& queue, const Graph& graph, uint64_t* rank) {
  const Buffer<uint64_t> nearest(queue, graph.rows);
  const auto mark = Buffer<int>::filled(queue, 1, 0);
  uint64_t* near = nearest.data();
  int* lastOpen = mark.data();  // The last round after which any node was undecided.
  const int roundsInTurn = queue.onHost() ? 1 : 3;  // An idle round is cheaper than a wait.
  for (int round = 1;
       round == 1 || (round - 1) % roundsInTurn != 0 || fetch(queue, lastOpen) == round - 1;
       ++round) {
    forEachRow(queue, graph, [=] SPGPU_HOST_DEVICE(const Row& row) {
      const uint64_t best = graph.highest(
          row, rank[row.index], [&](int64_t entry) { return rank[graph.columns[entry]]; });
      if (row.leads()) near[row.index] = best;
    });
    forEachRow(queue, graph, [=] SPGPU_HOST_DEVICE(const Row& row) {
      const uint64_t own = rank[row.index];
      if (own == memberRank || own == rootRank) return;
      const uint64_t best = graph.highest(
          row, near[row.index], [&](int64_t entry) { return near[graph.columns[entry]]; });
      if (!row.leads()) return;
      if (best == own || best == rootRank) {
        rank[row.index] = best == own ? rootRank : memberRank;
      } else if (relaxedLoad(lastOpen) != round) {
        relaxedStore(lastOpen, round);
      }
    });
  }
}

/// A node without an aggregate joins that of its strongest neighbour with one.
Buffer<int> joinNeighbours(const Queue& queue, const Graph& graph, const Buffer<int>& aggregates) {
  Buffer<int> joined(queue, graph.rows);
  const int* before = aggregates.data();
  int* after = joined.data();
  forEachRow(queue, graph, [=] SPGPU_HOST_DEVICE(const Row& row) {
    const uint64_t best = graph.highest(row, 0, [&](int64_t entry) -> uint64_t {
      const int aggregate = before[graph.columns[entry]];
      uint64_t strength = 0;
      memcpy(&strength, graph.values + entry, sizeof strength);
      return aggregate != noAggregate ? strength >> 36 << 32 | (aggregate + 1U) : 0;
    });
    if (!row.leads()) return;
    const int own = before[row.index];
    after[row.index] = own != noAggregate ? own : static_cast<int>(best & INT32_MAX) - 1;
  });
  return joined;
}

/// Returns how many there are, and leaves each one's number.
int numberRoots(const Queue& queue, const Buffer<uint64_t>& ranks, int* aggregate) {
  const Buffer<int64_t> numbers(queue, ranks.size() + 1);
  int64_t* number = numbers.data();
  const uint64_t* rank = ranks.data();
  forEach(queue, ranks.size(),
          [=] SPGPU_HOST_DEVICE(int64_t node) { number[node] = rank[node] == rootRank ? 1 : 0; });
  const int64_t roots = sizesToOffsets(queue, number, ranks.size());
  forEach(queue, ranks.size(), [=] SPGPU_HOST_DEVICE(int64_t node) {
    aggregate[node] = rank[node] == rootRank ? static_cast<int>(number[node]) : noAggregate;
  });
  return static_cast<int>(roots);
}

Pattern membershipOf(const Queue& queue, const Buffer<int>& aggregates, int count) {
  const int64_t nodes = aggregates.size();
  Pattern membership{static_cast<int>(nodes), count, {queue, nodes + 1}, {}};
  const int* aggregate = aggregates.data();
  int64_t* offsets = membership.offsets.data();
  forEach(queue, nodes, [=] SPGPU_HOST_DEVICE(int64_t node) {
    offsets[node] = aggregate[node] != noAggregate ? 1 : 0;
  });
  membership.columns = {queue, sizesToOffsets(queue, offsets, nodes)};
  int* columns = membership.columns.data();
  forEach(queue, nodes, [=] SPGPU_HOST_DEVICE(int64_t node) {
    if (aggregate[node] != noAggregate) columns[offsets[node]] = aggregate[node];
  });
  return membership;
}

}  // namespace

Aggregates findAggregates(const Queue& queue, const LevelMatrix& level,
                          const NearNullSpace& modes) {
  const Csr edges = graphOfNodes(queue, level, modes.unknownsPerNode);
  Buffer<uint8_t> isStrong(queue, edges.shape().entries);
  const Graph graph{edges.ref().as<double>(), isStrong.data()};
  const Buffer<uint64_t> ranks = markStrong(queue, graph, EdgePolicy::thresholdFor(modes));
  findRoots(queue, graph, ranks.data());
  const Buffer<int> roots(queue, graph.rows);
  const int count = numberRoots(queue, ranks, roots.data());
  const Buffer<int> aggregates = joinNeighbours(queue, graph, joinNeighbours(queue, graph, roots));
  return {membershipOf(queue, aggregates, count), std::move(isStrong)};
}

}  // namespace spgpu::solvers
