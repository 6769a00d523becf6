#include "algebra/product_merge.hpp"

#include <climits>
#include <utility>

#include "kernels/common/access.cuh"
#include "runtime/team.hpp"

namespace spgpu {
namespace {

struct MergePolicy {
  /// A tier is the least that takes this share of the rows that are left, or all if they are few.
  static constexpr double shareOfTier = 0.8;
  static constexpr int64_t fewRows = 10000;

  static constexpr int lanesFor(int capacity, int mostTerms) {
    return lesser(1 << bitsFor(divideUp(capacity, mostTerms)), +warpLanes);
  }
  static constexpr int lanesToCount(int capacity) { return lanesFor(capacity, 8); }
  /// Sums take more registers. And the lanes write side by side, which fewer than 4 do too slowly.
  static constexpr int lanesToFill(int capacity) { return greater(lanesFor(capacity, 6), 4); }
};

constexpr int pastEnd = INT_MAX;

/// Stands for the type of the values where only columns are wanted.
struct NoValue {};

template <class T>
SPGPU_INLINE T readIf(bool wanted, const T* address, T otherwise = {}) {
#ifdef __CUDA_ARCH__
  return cuda::loadIf<cuda::Access::reused>(wanted, address, otherwise);
#else
  return wanted ? *address : otherwise;
#endif
}

/// A lane's share of the terms of one row. Its sum, and then the team's, have a fixed order.
template <class T, int Terms>
class RowMerge {
  static constexpr bool hasValues = !std::is_same_v<T, NoValue>;

 public:
  SPGPU_INLINE RowMerge(const Team& team, const TypedCsr<T>& a, const TypedCsr<T>& b, int row)
      : team_(team), columnsOfB_(b.columns), valuesOfB_(b.values) {
    const int64_t first = a.offsets[row] + team.lane;
    const auto count = static_cast<int>(a.offsets[row + 1] - first);
    // One step for all terms and then the next, so that their loads overlap.
    eachTerm([&](int term) {
      const int rank = term * team.size;
      columns_[term] = readIf(rank < count, a.columns + first + rank, -1);
      if constexpr (hasValues) factors_[term] = readIf(rank < count, a.values + first + rank);
    });
    eachTerm([&](int term) {
      const int picked = columns_[term];
      next_[term] = static_cast<int>(readIf(picked >= 0, b.offsets + picked));
      ends_[term] = static_cast<int>(readIf(picked >= 0, b.offsets + picked + 1));
    });
    eachTerm([&](int term) { readColumnIf(true, term); });
  }

  /// Goes to the next entry, and returns its column or `pastEnd`. It only starts the loads of the
  /// values. With a branch before their sum, the compiler cannot wait for one before the next.
  SPGPU_INLINE int advance() {
    int least = pastEnd;
    eachTerm([&](int term) { least = lesser(least, columns_[term]); });
    least = team_.least(least);
    const int wanted = least == pastEnd ? -1 : least;
    eachTerm([&](int term) {
      const bool isTaken = isTaken_[term] = columns_[term] == wanted;
      if constexpr (hasValues) values_[term] = readIf(isTaken, valuesOfB_ + next_[term]);
      next_[term] += isTaken ? 1 : 0;
      readColumnIf(isTaken, term);
    });
    return least;
  }

  /// Of that entry.
  SPGPU_INLINE T value() const {
    T sum{};
    if constexpr (hasValues) {
      eachTerm([&](int term) {
        if (isTaken_[term]) sum = multiplyAdd(factors_[term], values_[term], sum);
      });
      sum = team_.sum(sum);
    }
    return sum;
  }

 private:
  template <class Body>
  SPGPU_INLINE static void eachTerm(const Body& body) {
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int term = 0; term < Terms; ++term) body(term);
  }

  SPGPU_INLINE void readColumnIf(bool isDue, int term) {
    columns_[term] = readIf(isDue && next_[term] < ends_[term], columnsOfB_ + next_[term],
                            isDue ? pastEnd : columns_[term]);
  }

  const Team& team_;
  const int* columnsOfB_;
  const T* valuesOfB_;
  int next_[Terms];  ///< Entries of B.
  int ends_[Terms];
  int columns_[Terms];
  bool isTaken_[Terms];
  T values_[Terms];
  T factors_[Terms];
};

// A job has its factors, its lanes for a capacity, and what it does with a row that is merged.

struct CountRows {
  using Value = NoValue;
  static constexpr auto lanesFor = MergePolicy::lanesToCount;

  TypedCsr<NoValue> a;
  TypedCsr<NoValue> b;
  int64_t* lengths;
  int* longer;  ///< Gets the rows that are left,
  int* longerCount;

  SPGPU_INLINE void leave(int row) const { longer[atomicIncrement(longerCount)] = row; }

  template <class Merge>
  SPGPU_INLINE void run(const Team& team, Merge& merge, int row) const {
    int length = 0;
    for (bool goesOn = true; team.goesOn(goesOn); length += goesOn ? 1 : 0)
      goesOn = merge.advance() != pastEnd;
    if (team.leads()) lengths[row] = length;
  }
};

/// The lanes take turns to keep an entry, and then write side by side.
template <class T>
struct FillRows {
  using Value = T;
  static constexpr auto lanesFor = MergePolicy::lanesToFill;

  TypedCsr<T> a;
  TypedCsr<T> b;
  PatternView c;
  int* columns;  ///< Null if they are there.
  T* values;

  SPGPU_INLINE void leave(int /*row*/) const {}

  template <class Merge>
  SPGPU_INLINE void run(const Team& team, Merge& merge, int row) const {
    const int64_t first = c.offsets[row];
    const auto length = static_cast<int>(c.offsets[row + 1] - first);
    int keptColumn = 0;
    T kept{};
    for (int done = 0, column = merge.advance(); team.goesOn(done < length);
         column = merge.advance()) {
      const T sum = merge.value();
      if ((done & (team.size - 1)) == team.lane) {
        keptColumn = column;
        kept = sum;
      }
      if ((++done & (team.size - 1)) != 0 && team.goesOn(done < length)) continue;
      const int rank = ((done - 1) & -team.size) + team.lane;
      if (rank >= length) continue;
      if (columns != nullptr) columns[first + rank] = keptColumn;
      if constexpr (!std::is_same_v<T, NoValue>) values[first + rank] = kept;
    }
  }
};

/// For a pattern with few entries in each row, whether or not the product has them.
struct FillMaskedRows : FillRows<double> {
  template <class Merge>
  SPGPU_INLINE void run(const Team& team, Merge& merge, int row) const {
    const int64_t first = c.offsets[row];
    const auto length = static_cast<int>(c.offsets[row + 1] - first);
    team.each(0, length, [&](int rank) { values[first + rank] = 0; });
    for (int column = 0; team.goesOn((column = merge.advance()) != pastEnd);) {
      const double sum = merge.value();
      team.each(0, length, [&](int rank) {
        if (c.columns[first + rank] == column) values[first + rank] = sum;
      });
    }
  }
};

template <class Job, int Capacity>
struct MergeTier {
  static constexpr int lanesOnGpu = Job::lanesFor(Capacity);

  Job job;
  const int* rows;  ///< Null for all.

  SPGPU_INLINE void operator()(const Team& given, int64_t index) const {
#ifdef __CUDA_ARCH__
    constexpr int lanes = lanesOnGpu;
#else
    constexpr int lanes = 1;
#endif
    const Team team{given.lane, lanes, nullptr};  // With a size that the compiler knows.
    const int row = rows != nullptr ? rows[index] : static_cast<int>(index);
    if (job.a.length(row) <= Capacity) {
      RowMerge<typename Job::Value, Capacity / lanes> merge(team, job.a, job.b, row);
      job.run(team, merge, row);
    } else if (team.leads()) {
      job.leave(row);
    }
  }
};

template <int Rank = 0, class Job>
void runTier(const Queue& queue, const Job& job, const Tier& tier) {
  using Body = MergeTier<Job, LongerRows::capacityOf(Rank)>;
  if constexpr (Rank + 1 < LongerRows::ranks) {
    if (tier.capacity > LongerRows::capacityOf(Rank)) return runTier<Rank + 1>(queue, job, tier);
  }
  forEachTeam(queue, tier.rows.size() > 0 ? tier.rows.size() : job.a.rows, {Body::lanesOnGpu},
              Body{job, tier.rows.data()});
}

}  // namespace

std::vector<Tier> countMerges(const Queue& queue, const PatternView& a, const PatternView& b,
                              const LongerRows& longer, const Pattern& c, Buffer<int>& others) {
  // Beyond the first capacity, the host is faster with tables.
  const int64_t unmerged = longer.counts[queue.onHost() ? 0 : LongerRows::ranks - 1];
  Buffer<int> counters;
  std::vector<Tier> tiers;
  int rank = 0;
  for (int64_t left = a.rows; left > unmerged; left = others.size()) {
    const double spared = left < MergePolicy::fewRows ? 0 : 1 - MergePolicy::shareOfTier;
    while (longer.counts[rank] - unmerged > spared * static_cast<double>(left - unmerged)) ++rank;
    tiers.push_back(
        {LongerRows::capacityOf(rank), std::exchange(others, {queue, longer.counts[rank]})});
    if (others.size() > 0 && counters.size() == 0)
      counters = Buffer<int>::filled(queue, LongerRows::ranks, 0);
    int* counter = others.size() > 0 ? counters.data() + rank : nullptr;
    runTier(queue, CountRows{{a, nullptr}, {b, nullptr}, c.offsets.data(), others.data(), counter},
            tiers.back());
  }
  return tiers;
}

void fillMerges(const Queue& queue, const CsrRef& a, const CsrRef& b, const PatternView& c,
                const Schedule& schedule, int* columns, void* values) {
  const auto jobFor = [&](auto zero) {
    using T = decltype(zero);
    return FillRows<T>{a.as<T>(), b.as<T>(), c, columns, static_cast<T*>(values)};
  };
  for (const Tier& tier : schedule.merges) {
    if (values == nullptr) {
      runTier(queue, jobFor(NoValue{}), tier);
    } else if (schedule.isMasked) {
      runTier(queue, FillMaskedRows{jobFor(double{})}, tier);
    } else {
      withBuiltType(a.values.type, [&](auto zero) { runTier(queue, jobFor(zero), tier); });
    }
  }
}

}  // namespace spgpu
