#include "algebra/product_blocks.hpp"

#include "algebra/rows.cuh"

namespace spgpu {
namespace {

constexpr int longestRun = 48;  // A multiple of the usual sizes, so that it cuts no block.
constexpr int widestBlock = 6;

/// By the width: whether some row's columns do not come in such groups.
struct BrokenWidths {
  int64_t flags[widestBlock + 1];
};

template <int Width>
SPGPU_INLINE void checkWidth(const Row& row, const int* columns, BrokenWidths* broken) {
  if (relaxedLoad(broken->flags + Width) != 0) return;
  bool isWhole = (row.end - row.first) % Width == 0;
  row.each([&](int64_t entry) {
    const int within = static_cast<int>(entry - row.first) % Width;
    isWhole = isWhole && columns[entry] % Width == within &&
              columns[entry] - within == columns[entry - within];
  });
  if (!isWhole) relaxedStore(broken->flags + Width, int64_t{1});
}

/// `broken` may be null.
Buffer<uint8_t> findRuns(const Queue& queue, const PatternView& pattern, BrokenWidths* broken) {
  const Buffer<uint8_t> flags(queue, pattern.rows);
  uint8_t* repeats = flags.data();
  forEachRow(queue, pattern, [=] SPGPU_HOST_DEVICE(const Row& row) {
    int differences = row.index % longestRun != 0 && looksRepeated(pattern, row.index) ? 0 : 1;
    row.each([&](int64_t entry) {
      if (differences == 0 &&
          pattern.columns[entry] != pattern.columns[entry - (row.end - row.first)])
        ++differences;
    });
    differences = row.sum(differences);
    if (row.leads()) repeats[row.index] = differences == 0 ? 1 : 0;
    if (differences == 0 || broken == nullptr) return;
    checkWidth<2>(row, pattern.columns, broken);
    checkWidth<3>(row, pattern.columns, broken);
    checkWidth<widestBlock>(row, pattern.columns, broken);
  });
  Buffer<uint8_t> ranks(queue, int64_t{pattern.rows} + 1);
  uint8_t* rank = ranks.data();
  forEach(queue, ranks.size(), [=] SPGPU_HOST_DEVICE(int64_t row) {
    uint8_t before = 0;
    while (row < pattern.rows && repeats[row - before] != 0) ++before;
    rank[row] = before;
  });
  return ranks;
}

struct StartsBlock {
  PatternView a;
  const uint8_t* inA;
  const uint8_t* inB;

  SPGPU_INLINE bool operator()(int row, int64_t entry) const {
    if (inA[row] != 0) return false;
    const int picked = a.columns[entry];
    return inB[picked] == 0 || entry == a.offsets[row] || a.columns[entry - 1] != picked - 1;
  }
};

struct StartsGroup {
  const int* columns;
  int width;

  SPGPU_INLINE bool operator()(int /*row*/, int64_t entry) const {
    return columns[entry] % width == 0;
  }
};

struct TierTotals {
  static constexpr int tiers = 3;
  SPGPU_INLINE static constexpr int capacityOf(int tier) {
    return Schedule::longestPiece >> (tiers - 1 - tier);
  }

  int64_t longest;
  int rows[tiers];
};

struct SortIntoTiers {
  PatternView ofBlocks;
  const uint8_t* ranks;
  int width;
  int64_t* lengths;
  int* lists;

  SPGPU_HOST_DEVICE void operator()(int64_t row, TierTotals& totals) const {
    const int64_t length = lengths[row] = width * ofBlocks.length(row - ranks[row]);
    raiseShared(&totals.longest, length);
    if (ranks[row] % Schedule::tallestBlock != 0) return;
    for (int tier = 0; tier < TierTotals::tiers; ++tier) {
      if (length > TierTotals::capacityOf(tier)) continue;
      lists[int64_t{tier} * ofBlocks.rows + atomicIncrement(totals.rows + tier)] =
          static_cast<int>(row);
      return;
    }
  }
};

}  // namespace

Buffer<uint8_t> findRepeatedRows(const Queue& queue, const PatternView& pattern) {
  return findRuns(queue, pattern, nullptr);
}

BlockFactors::BlockFactors(const Queue& queue, const PatternView& a, const PatternView& b) : b_(b) {
  const auto widths = Buffer<BrokenWidths>::filled(queue, 1, 0);
  runs = {findRepeatedRows(queue, a), findRuns(queue, b, widths.data())};
  left_ = select(queue, a, StartsBlock{a, runs.inA.data(), runs.inB.data()});
  const BrokenWidths broken = fetch(queue, widths.data());
  for (const int width : {2, 3, widestBlock}) {
    if (broken.flags[width] == 0) width_ = width;
  }
  if (width_ > 1) right_ = select(queue, b, StartsGroup{b.columns, width_});
}

int64_t BlockFactors::count(const Queue& queue, const PatternView& ofBlocks, int64_t* lengths,
                            std::vector<Tier>& tiers) const {
  const int64_t rows = ofBlocks.rows;
  const Buffer<int> lists(queue, TierTotals::tiers * rows);
  const auto totals = tally<TierTotals>(
      queue, rows, SortIntoTiers{ofBlocks, runs.inA.data(), width_, lengths, lists.data()});
  for (int tier = 0; tier < TierTotals::tiers; ++tier) {
    if (totals.rows[tier] == 0) continue;
    tiers.push_back(
        {static_cast<int>(lesser<int64_t>(TierTotals::capacityOf(tier), totals.longest)),
         Buffer<int>::queuedCopyOf(queue, lists.data() + tier * rows, totals.rows[tier])});
  }
  return totals.longest;
}

void BlockFactors::list(const Queue& queue, const PatternView& ofBlocks, const Pattern& c) const {
  const uint8_t* ranks = runs.inA.data();
  const int width = width_;
  int* columns = c.columns.data();
  forEachRow(queue, c.view(), [=] SPGPU_HOST_DEVICE(const Row& row) {
    const int* blocks = ofBlocks.columns + ofBlocks.offsets[row.index - ranks[row.index]];
    row.each([&](int64_t entry) {
      const auto rank = static_cast<int>(entry - row.first);
      columns[entry] = blocks[rank / width] + rank % width;
    });
  });
}

}  // namespace spgpu
