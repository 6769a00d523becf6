// The symbolic half of a product: it chooses the way. With tables, one pass counts each row's
// columns, and a second lists them.
#include "algebra/product_blocks.hpp"
#include "algebra/product_merge.hpp"
#include "algebra/row_union.cuh"
#include "runtime/hash.hpp"

namespace spgpu {
namespace {

struct PatternPolicy {
  static constexpr int sampledRows = 512;
  static constexpr int sampledEntries = 2048;
  /// The first tier is the least that takes this share of the rows.
  static constexpr double shareOfFirstTier = 0.95;
  static constexpr int leastCapacity = 8;
  static constexpr int growth = 4;
  static constexpr int largestTable = 2048;
  static constexpr int columnsPerLane = 8;   ///< Then the tables leave room for a GPU's threads.
  static constexpr int productsPerLane = 8;  ///< In one row of B.
  static constexpr double leastShareOfRepeats = 0.4;
  /// Of a row of C over one of B. In multigrid that is 3 to 6.
  static constexpr double mostGrowthInMerge = 12;
  static constexpr int rowsForTeam = 512;  ///< Of the census of their lengths.
  static constexpr int64_t threadsToFillGpu = 250000;
  /// With more products than this, a bound on the size is found first, which takes none of them.
  static constexpr double productsWorthBounding = 4e9;
  /// Or with so many for each entry that is allowed, as where many rows pick that of a hub.
  static constexpr double suspectProductsPerEntry = 2;
};

struct Sample {
  // Of the rows of B that the sampled entries of A pick:
  int64_t lengthsInB;
  int64_t repeatsInB;
  /// The sampled rows of C, by the bits in their length.
  int64_t rowsByBits[bitsFor(Schedule::longestPiece) + 2];
  int64_t lengthsInC;
  int64_t rowsWithEntries;
  // Of all rows:
  LongerRows longerInA;
  int64_t longestInB;

  [[nodiscard]] SPGPU_INLINE bool showsBlocks() const {
    return repeatsInB > PatternPolicy::leastShareOfRepeats * PatternPolicy::sampledEntries;
  }
};

struct MeasureRows {
  PatternView a;
  PatternView b;
  Sample* sample;

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const {
    const int64_t first = index * PatternPolicy::rowsForTeam;
    const auto eachLength = [&](const PatternView& factor, const auto& visit) {
      team.each(first, lesser<int64_t>(first + PatternPolicy::rowsForTeam, factor.rows),
                [&](int64_t row) { visit(factor.length(row)); });
    };
    int longer[LongerRows::ranks] = {};
    eachLength(a, [&](int64_t length) {
      for (int rank = 0; rank < LongerRows::ranks; ++rank)
        longer[rank] += length > LongerRows::capacityOf(rank);
    });
    for (int rank = 0; rank < LongerRows::ranks; ++rank) {
      const int count = team.sum(longer[rank]);
      if (count > 0 && team.leads()) atomicIncrease(sample->longerInA.counts + rank, count);
    }
    int64_t longest = 0;
    eachLength(b, [&](int64_t length) { longest = greater(longest, length); });
    longest = team.greatest(longest);
    if (team.leads()) atomicRaise(&sample->longestInB, longest);
  }
};

Sample takeSample(const Queue& queue, const PatternView& a, const PatternView& b,
                  bool mayHaveBlocks) {
  const auto totals = Buffer<Sample>::filled(queue, 1, 0);
  Sample* sample = totals.data();
  forEachTeam(queue, divideUp(greater(a.rows, b.rows), PatternPolicy::rowsForTeam), {warpLanes},
              MeasureRows{a, b, sample});
  forEach(queue, PatternPolicy::sampledEntries, [=] SPGPU_HOST_DEVICE(int64_t index) {
    const int picked = a.columns[scramble(index) % a.entries];
    atomicIncrease(&sample->lengthsInB, b.length(picked));
    if (looksRepeated(b, picked)) atomicIncrease(&sample->repeatsInB, 1);
  });
  const HashUnion table(Schedule::longestPiece);
  const Factors factors{a, b, 2};
  forEachTeam(queue, lesser(a.rows, PatternPolicy::sampledRows), {256, table.bytes(false)},
              [=] SPGPU_HOST_DEVICE(const Team& team, int64_t index) {
                if (mayHaveBlocks && sample->showsBlocks()) return;
                // Where a table overflows, its count depends on the order of the lanes.
                const int count = lesser(table(team, factors, scramble(index) % a.rows, nullptr),
                                         Schedule::longestPiece + 1);
                if (!team.leads()) return;
                atomicIncrease(&sample->rowsByBits[bitsFor(count)], 1);
                atomicIncrease(&sample->lengthsInC, count);
                if (count > 0) atomicIncrease(&sample->rowsWithEntries, 1);
              });
  return fetch(queue, sample);
}

int firstCapacity(const Sample& sample, int rows) {
  double left = PatternPolicy::shareOfFirstTier * lesser(rows, PatternPolicy::sampledRows);
  int bits = 0;
  while (bits < bitsFor(Schedule::longestPiece) && (left -= sample.rowsByBits[bits]) > 0) ++bits;
  return greater(1 << bits, PatternPolicy::leastCapacity);
}

/// INT_MAX stands for the bitmap, which is the better once it is no larger than the table.
int nextCapacity(int capacity, int cols) {
  const int next = PatternPolicy::growth * capacity;
  if (capacity < Schedule::longestPiece) return lesser(next, Schedule::longestPiece);
  return next <= PatternPolicy::largestTable && cols / 32 > 2 * next ? next : INT_MAX;
}

/// Counts a tier's rows, and leaves those that are too long in a list. Or lists their columns.
template <class Union>
struct TierPass {
  Union unite;
  Factors factors;
  int capacity;
  const int* rows;
  int64_t* offsets;
  int* columns;   ///< Null while counting.
  int* overflow;  ///< A count, then the rows.

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const {
    const int row = rows != nullptr ? rows[index] : static_cast<int>(index);
    if (columns != nullptr && offsets[row + 1] - offsets[row] > capacity) return;
    const int count =
        unite(team, factors, row, columns != nullptr ? columns + offsets[row] : nullptr);
    if (columns != nullptr || !team.leads()) return;
    offsets[row] = count;
    if (count > capacity) overflow[1 + atomicIncrement(overflow)] = row;
  }
};

void runTier(const Queue& queue, const Factors& factors, const Tier& tier, const Pattern& c,
             int* overflow) {
  const int64_t count = tier.rows.size() > 0 ? tier.rows.size() : c.rows;
  const auto run = [&](const auto& unite, int lanes) {
    forEachTeam(
        queue, count, {lanes, unite.bytes(overflow == nullptr)},
        TierPass<std::decay_t<decltype(unite)>>{unite, factors, tier.capacity, tier.rows.data(),
                                                c.offsets.data(), c.columns.data(), overflow});
  };
  if (tier.capacity == INT_MAX) return run(BitmapUnion(c.cols), BitmapUnion::teamSize);
  const int64_t wanted = greater<int64_t>(tier.capacity / PatternPolicy::columnsPerLane,
                                          PatternPolicy::threadsToFillGpu / count);
  run(HashUnion(tier.capacity), lanesFor(wanted, lesser(tier.capacity, 256)));
}

/// Leaves each row's length in place of its offset. Without a list, it takes all rows.
std::vector<Tier> countRows(const Queue& queue, const Factors& factors, int capacity,
                            Buffer<int> rows, const Pattern& c) {
  const Buffer<int> overflow(queue, (rows.size() > 0 ? rows.size() : c.rows) + 1);
  std::vector<Tier> tiers;
  for (;; capacity = nextCapacity(capacity, c.cols)) {
    tiers.push_back({capacity, std::move(rows)});
    fillBytes(queue, overflow.data(), 0, sizeof(int));
    runTier(queue, factors, tiers.back(), c, overflow.data());
    const int left = fetch(queue, overflow.data());
    if (left == 0) return tiers;
    rows = Buffer<int>::queuedCopyOf(queue, overflow.data() + 1, left);
  }
}

/// A row of C is no shorter than any row of B in it.
int64_t fewestEntries(const Queue& queue, const PatternView& a, const PatternView& b,
                      int64_t* sizes) {
  forEachRow(queue, a, [=] SPGPU_HOST_DEVICE(const Row& row) {
    int64_t longest = 0;
    row.each([&](int64_t entry) { longest = greater(longest, b.length(a.columns[entry])); });
    longest = row.greatest(longest);
    if (row.leads()) sizes[row.index] = longest;
  });
  return sizesToOffsets(queue, sizes, a.rows);
}

/// Those rows of the list that are too long for a tier. Without a list, it looks at all rows.
Buffer<RowPiece> cutIntoPieces(const Queue& queue, const PatternView& c, const Buffer<int>& list) {
  const int* rows = list.data();
  const int64_t count = rows != nullptr ? list.size() : c.rows;
  const Buffer<int64_t> places(queue, count + 1);
  int64_t* place = places.data();
  forEach(queue, count, [=] SPGPU_HOST_DEVICE(int64_t index) {
    const int64_t length = c.length(rows != nullptr ? rows[index] : index);
    place[index] = length > Schedule::longestPiece ? divideUp(length, Schedule::longestPiece) : 0;
  });
  Buffer<RowPiece> pieces(queue, sizesToOffsets(queue, place, count));
  RowPiece* piece = pieces.data();
  forEach(queue, count, [=] SPGPU_HOST_DEVICE(int64_t index) {
    const int row = rows != nullptr ? rows[index] : static_cast<int>(index);
    for (int rank = 0; rank < place[index + 1] - place[index]; ++rank)
      piece[place[index] + rank] = {row, rank * Schedule::longestPiece};
  });
  return pieces;
}

void requireRoomFor(const Queue& queue, int64_t entries, Type type, const char* qualifier) {
  requireRoom(queue.device, static_cast<double>(entries) * (sizeOf(type) + sizeof(int)),
              text("the product has ", qualifier, entries, " entries, and"));
}

class Planner {
 public:
  Planner(const Queue& queue, const PatternView& a, const PatternView& b, Type type,
          ProductLimits most)
      : queue_(queue), a_(a), b_(b), type_(type), most_(most) {}

  // NOLINTNEXTLINE(misc-no-recursion): once, for the blocks.
  std::optional<ProductPattern> plan(bool mayHaveBlocks) {
    c_ = {a_.rows, b_.cols, {queue_, int64_t{a_.rows} + 1}, {}};
    if (a_.entries == 0 || b_.entries == 0) {
      fillBytes(queue_, c_.offsets.data(), 0, c_.offsets.bytes());
      return {{std::move(c_), {}}};
    }
    sample_ = takeSample(queue_, a_, b_, mayHaveBlocks);
    if (!mayFit()) return {};
    const bool hasBlocks = mayHaveBlocks && sample_.showsBlocks();
    if (!(hasBlocks ? planBlocks() : planRows())) return {};
    const bool lacksColumns = !schedule_.merges.empty() && c_.columns.size() > 0;
    return {{std::move(c_), std::move(schedule_), lacksColumns}};
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  std::optional<Pattern> findPattern(bool mayHaveBlocks) {
    std::optional<ProductPattern> c = plan(mayHaveBlocks);
    if (!c) return {};
    if (c->lacksColumns) {
      fillMerges(queue_, {a_, {}}, {b_, {}}, c->pattern.view(), c->schedule,
                 c->pattern.columns.data(), nullptr);
    }
    return std::move(c->pattern);
  }

 private:
  [[nodiscard]] double lengthInB() const {
    return static_cast<double>(sample_.lengthsInB) / PatternPolicy::sampledEntries;
  }

  [[nodiscard]] bool mayFit() const {
    const double products = lengthInB() * static_cast<double>(a_.entries);
    if (products > most_.products) return false;
    if (products <= PatternPolicy::productsWorthBounding &&
        products <= PatternPolicy::suspectProductsPerEntry * static_cast<double>(most_.entries))
      return true;
    const int64_t fewest = fewestEntries(queue_, a_, b_, c_.offsets.data());
    if (fewest > most_.entries) return false;
    requireRoomFor(queue_, fewest, type_, "at least ");
    return true;
  }

  /// From the lengths of the rows. False if they are too many.
  bool allocateColumns() {
    const int64_t entries = sizesToOffsets(queue_, c_.offsets.data(), c_.rows);
    if (entries > most_.entries) return false;
    requireRoomFor(queue_, entries, type_, "");
    c_.columns = {queue_, entries};
    return true;
  }

  [[nodiscard]] bool suitsMerges() const {
    const double lengthInC =
        static_cast<double>(sample_.lengthsInC) / greater<double>(sample_.rowsWithEntries, 1);
    return b_.entries < INT_MAX && sample_.longestInB <= longestMerge &&
           lengthInC <= PatternPolicy::mostGrowthInMerge * lengthInB();
  }

  bool planRows() {
    const int along = lanesFor(std::llround(lengthInB() / PatternPolicy::productsPerLane));
    const Factors factors{a_, b_, bitsFor(along)};
    std::vector<Tier>& tiers = schedule_.tiers;
    Buffer<int> others;
    schedule_.lanes = lanesFor(std::llround(lengthInB()));
    if (suitsMerges())
      schedule_.merges = countMerges(queue_, a_, b_, sample_.longerInA, c_, others);
    if (schedule_.merges.empty() || others.size() > 0) {
      tiers = countRows(queue_, factors, firstCapacity(sample_, a_.rows), std::move(others), c_);
    }
    if (!allocateColumns()) return false;
    if (c_.columns.size() > 0) {
      for (const Tier& tier : tiers) runTier(queue_, factors, tier, c_, nullptr);
    }
    // Sums take more room than columns, so the last tiers go in pieces.
    const auto tooLong = std::find_if(tiers.begin(), tiers.end(), [](const Tier& tier) {
      return tier.capacity > Schedule::longestPiece;
    });
    if (tooLong != tiers.end()) schedule_.pieces = cutIntoPieces(queue_, c_.view(), tooLong->rows);
    tiers.erase(tooLong, tiers.end());
    return true;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  bool planBlocks() {
    BlockFactors blocks(queue_, a_, b_);
    const std::optional<Pattern> ofBlocks =
        Planner(queue_, blocks.left(), blocks.right(), type_, most_).findPattern(false);
    if (!ofBlocks) return false;
    const int64_t longest =
        blocks.count(queue_, ofBlocks->view(), c_.offsets.data(), schedule_.tiers);
    if (!allocateColumns()) return false;
    blocks.list(queue_, ofBlocks->view(), c_);
    schedule_.lanes = warpLanes;
    schedule_.runs = std::move(blocks.runs);
    if (longest > Schedule::longestPiece) schedule_.pieces = cutIntoPieces(queue_, c_.view(), {});
    return true;
  }

  const Queue& queue_;
  PatternView a_;
  PatternView b_;
  Type type_;
  ProductLimits most_;
  Sample sample_{};
  Pattern c_;
  Schedule schedule_;
};

}  // namespace

std::optional<ProductPattern> planProduct(const Queue& queue, const PatternView& a,
                                          const PatternView& b, Type type, ProductLimits most) {
  return Planner(queue, a, b, type, most).plan(true);
}

std::optional<Pattern> multiplyPatterns(const Queue& queue, const PatternView& a,
                                        const PatternView& b, Type type, ProductLimits most) {
  return Planner(queue, a, b, type, most).findPattern(true);
}

}  // namespace spgpu
