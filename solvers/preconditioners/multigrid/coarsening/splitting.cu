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

/// Returns how many points depend strongly on each.
Buffer<int> markStrong(const Queue& queue, const Couplings& a, const double* threshold,
                       uint8_t* isStrong) {
  auto dependants = Buffer<int>::filled(queue, a.rows, 0);
  int* count = dependants.data();
  forEachRow(queue, a, [=] SPGPU_HOST_DEVICE(const Row& row) {
    const double least = threshold[row.index];
    row.each([&](int64_t entry) {
      const int other = a.columns[entry];
      const bool counts = least > 0 && a.pull(row.index, entry) >= least && threshold[other] > 0;
      isStrong[entry] = counts ? 1 : 0;
      if (counts) atomicIncrement(count + other);
    });
  });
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

/// In each round, a point that outranks all undecided points that it is strongly coupled with, in
/// either direction, becomes coarse. Those that depend on it become fine.
void decidePoints(const Queue& queue, const PatternView& a, const uint8_t* isStrong,
                  uint32_t* rank) {
  const auto losses = Buffer<int>::filled(queue, a.rows, 0);
  int* lastLost = losses.data();  // The last round in which each point was outranked.
  Buffer<int> open;               // Those that are undecided, in no order, after their count.
  for (int round = 1, count = a.rows; count > 0; ++round) {
    const int* list = round > 1 ? open.data() + 1 : nullptr;
    Buffer<int> stillOpen(queue, int64_t{count} + 1);
    int* next = stillOpen.data();
    fillBytes(queue, next, 0, sizeof(int));
    forListedRows(queue, a, list, count, [=] SPGPU_HOST_DEVICE(const Row& row) {
      const uint32_t own = rank[row.index];
      if (own == fineRank) return;
      row.each([&](int64_t entry) {
        if (isStrong[entry] == 0) return;
        const int other = a.columns[entry];
        const bool loses = rank[other] > own || (rank[other] == own && other > row.index);
        if (rank[other] != fineRank) relaxedStore(lastLost + (loses ? row.index : other), round);
      });
    });
    // A neighbour that is decided meanwhile gives the same answer before and after.
    forListedRows(queue, a, list, count, [=] SPGPU_HOST_DEVICE(const Row& row) {
      const uint32_t own = rank[row.index];
      if (own == fineRank) return;
      int coarseNeighbours = 0;
      row.each([&](int64_t entry) {
        if (isStrong[entry] == 0) return;
        const int other = a.columns[entry];
        if (lastLost[other] != round && relaxedLoad(rank + other) != fineRank) ++coarseNeighbours;
      });
      coarseNeighbours = row.sum(coarseNeighbours);
      if (!row.leads()) return;
      if (coarseNeighbours > 0 || lastLost[row.index] != round) {
        relaxedStore(rank + row.index, coarseNeighbours > 0 ? fineRank : coarseRank);
      } else {
        next[1 + atomicIncrement(next)] = row.index;
      }
    });
    count = fetch(queue, next);
    open = std::move(stillOpen);
  }
}

}  // namespace

Splitting splitPoints(const Queue& queue, const Couplings& a, const double* offDiagonal) {
  Splitting splitting{{queue, a.entries}, {queue, a.rows}, 0};
  const Buffer<double> thresholds = findThresholds(queue, a, offDiagonal);
  const double* threshold = thresholds.data();
  const Buffer<uint32_t> ranks =
      rankPoints(queue, markStrong(queue, a, threshold, splitting.isStrong.data()));
  decidePoints(queue, a, splitting.isStrong.data(), ranks.data());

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
