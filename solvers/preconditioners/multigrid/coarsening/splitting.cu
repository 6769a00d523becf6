#include "solvers/preconditioners/multigrid/coarsening/splitting.hpp"

#include "algebra/rows.cuh"
#include "runtime/hash.hpp"

namespace spgpu::solvers {
namespace {

struct StrengthPolicy {
  /// Of the row's strongest coupling. The usual 0.25 would count the corners of stretched bilinear
  /// elements, which tend to that from above, and take 15 times the iterations there.
  static constexpr double threshold = 0.28;
};

struct RoundPolicy {
  static constexpr int manyPoints = 500000;
  static constexpr int blindRounds = 5;  ///< Meshes take 5 to 9 in all.
};

// A point that is not decided has a rank between these two.
constexpr uint32_t fineRank = 0;
constexpr uint32_t coarseRank = UINT32_MAX;

/// Zero for an isolated point.
Buffer<double> findThresholds(const Queue& queue, const Couplings& a, const double* offDiagonal) {
  Buffer<double> thresholds(queue, a.rows);
  double* threshold = thresholds.data();
  forEachRow(queue, a, [=] SPGPU_HOST_DEVICE(const Row& row) {
    double strongest = 0;
    double sum = 0;
    row.each([&](int64_t entry) {
      strongest = greater(strongest, a.pull(row.index, entry));
      sum += a.values[entry];
    });
    strongest = row.greatest(strongest);
    sum = row.sum(sum);
    const bool isCoupled =
        offDiagonal[row.index] > 0 &&
        std::fabs(sum) <= Splitting::mostRowSum * std::fabs(a.diagonal[row.index]);
    if (row.leads()) threshold[row.index] = isCoupled ? StrengthPolicy::threshold * strongest : 0;
  });
  return thresholds;
}

/// Finds the links and the strong entries. Returns how many points depend strongly on each.
Buffer<int> markStrong(const Queue& queue, const Couplings& a, const double* threshold,
                       Splitting& splitting) {
  auto dependants = Buffer<int>::filled(queue, a.rows, 0);
  Pattern& strong = splitting.strongEntries = {a.rows, a.cols, {queue, int64_t{a.rows} + 1}, {}};
  int* count = dependants.data();
  int64_t* sizes = strong.offsets.data();
  Splitting::Link* links = splitting.links.data();
  forEachRow(queue, a, [=] SPGPU_HOST_DEVICE(const Row& row) {
    const double least = threshold[row.index];
    int size = 0;
    row.each([&](int64_t entry) {
      const int other = a.columns[entry];
      const bool isStrong = least > 0 && a.pull(row.index, entry) >= least;
      const bool isCoupled = threshold[other] > 0;
      links[entry] = !isCoupled ? Splitting::toIsolated
                     : isStrong ? Splitting::strong
                                : Splitting::weak;
      if (!isStrong || !isCoupled) return;
      atomicIncrement(count + other);
      ++size;
    });
    size = row.sum(size);
    if (row.leads()) sizes[row.index] = size;
  });
  strong.columns = {queue, sizesToOffsets(queue, sizes, a.rows)};
  forEachSelected(queue, a, IsStrong{links}, strong.view(),
                  CopyColumn{a.columns, nullptr, strong.columns.data()});
  return dependants;
}

/// By the dependants, and then at random. A point without any is fine from the start.
Buffer<uint32_t> rankPoints(const Queue& queue, const Buffer<int>& dependants) {
  Buffer<uint32_t> ranks(queue, dependants.size());
  uint32_t* rank = ranks.data();
  const int* count = dependants.data();
  forEach(queue, ranks.size(), [=] SPGPU_HOST_DEVICE(int64_t point) {
    const auto random = static_cast<uint32_t>(scramble(point) >> 44);
    rank[point] =
        count[point] == 0 ? fineRank : lesser<uint32_t>(count[point], 4094) << 20 | random;
  });
  return ranks;
}

/// The points that are undecided, in no order. A launch may be for more than there are.
struct OpenPoints {
  int* count;
  int* points;  ///< Null for all.

  /// Queues body(row) for them, of which there are at most so many.
  template <class Body>
  void forEach(const Queue& queue, const PatternView& a, int most, const Body& body) const {
    const WithRow<Body> withRow{a.offsets, points, body};
    const int* listed = count;
    forEachTeam(queue, most, {lanesForRows(a)},
                [=] SPGPU_HOST_DEVICE(const Team& team, int64_t index) {
                  if (withRow.list == nullptr || index < *listed) withRow(team, index);
                });
  }
};

/// In a round, a point that outranks all undecided points that it is strongly coupled with, in
/// either direction, becomes coarse. Those that depend on it become fine.
struct Round {
  const int* columns;
  uint32_t* rank;
  int* lastLost;  ///< The last round in which each point was outranked.
  int number;
  OpenPoints next;
};

struct Compare : Round {
  SPGPU_INLINE void operator()(const Row& row) const {
    const uint32_t own = rank[row.index];
    if (own == fineRank) return;
    row.each([&](int64_t entry) {
      const int other = columns[entry];
      const bool loses = rank[other] > own || (rank[other] == own && other > row.index);
      if (rank[other] != fineRank) relaxedStore(lastLost + (loses ? row.index : other), number);
    });
  }
};

/// A neighbour that is decided meanwhile gives the same answer before and after.
struct Decide : Round {
  SPGPU_INLINE void operator()(const Row& row) const {
    if (rank[row.index] == fineRank) return;
    int coarseNeighbours = 0;
    row.each([&](int64_t entry) {
      const int other = columns[entry];
      if (lastLost[other] != number && relaxedLoad(rank + other) != fineRank) ++coarseNeighbours;
    });
    coarseNeighbours = row.sum(coarseNeighbours);
    if (!row.leads()) return;
    if (coarseNeighbours > 0 || lastLost[row.index] != number) {
      relaxedStore(rank + row.index, coarseNeighbours > 0 ? fineRank : coarseRank);
    } else {
      next.points[atomicIncrement(next.count)] = row.index;
    }
  }
};

void decidePoints(const Queue& queue, const PatternView& strong, uint32_t* rank) {
  const auto losses = Buffer<int>::filled(queue, strong.rows, 0);
  const Buffer<int> lists(queue, int64_t{2} * strong.rows);
  Buffer<int> counts;
  OpenPoints open{};
  for (int number = 1, most = strong.rows; most > 0;) {
    // The host waits only where fewer idle threads repay that.
    const int rounds = most > RoundPolicy::manyPoints ? 2 : RoundPolicy::blindRounds;
    Buffer<int> fresh = Buffer<int>::filled(queue, rounds, 0);
    for (int turn = 0; turn < rounds; ++turn, ++number) {
      const Round round{strong.columns,
                        rank,
                        losses.data(),
                        number,
                        {fresh.data() + turn, lists.data() + int64_t{number % 2} * strong.rows}};
      open.forEach(queue, strong, most, Compare{round});
      open.forEach(queue, strong, most, Decide{round});
      open = round.next;
    }
    most = fetch(queue, open.count);
    counts = std::move(fresh);
  }
}

}  // namespace

Splitting splitPoints(const Queue& queue, const Couplings& a, const double* offDiagonal) {
  Splitting splitting{{queue, a.entries}, {}, {queue, a.rows}, 0};
  const Buffer<double> thresholds = findThresholds(queue, a, offDiagonal);
  const double* threshold = thresholds.data();
  const Buffer<uint32_t> ranks = rankPoints(queue, markStrong(queue, a, threshold, splitting));
  decidePoints(queue, splitting.strongEntries.view(), ranks.data());

  const Buffer<int64_t> numbers(queue, int64_t{a.rows} + 1);
  int64_t* number = numbers.data();
  const uint32_t* rank = ranks.data();
  forEach(queue, a.rows, [=] SPGPU_HOST_DEVICE(int64_t point) {
    number[point] = rank[point] == coarseRank ? 1 : 0;
  });
  splitting.coarsePoints = static_cast<int>(sizesToOffsets(queue, number, a.rows));
  int* role = splitting.roles.data();
  forEach(queue, a.rows, [=] SPGPU_HOST_DEVICE(int64_t point) {
    role[point] = rank[point] == coarseRank ? static_cast<int>(number[point])
                  : threshold[point] > 0    ? +Splitting::fine
                                            : +Splitting::isolated;
  });
  return splitting;
}

}  // namespace spgpu::solvers
