// The symbolic half of a product: one pass counts each row's columns, and a second lists them.
#include "algebra/product.hpp"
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
  static constexpr double leastShareOfRepeats = 0.4;  ///< It saves a fifth of a solid's set-up.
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
};

/// By its length and its ends.
SPGPU_INLINE bool looksRepeated(const PatternView& b, int row) {
  const int64_t length = b.length(row);
  if (row == 0 || length < 2 || b.length(row - 1) != length) return false;
  const int* columns = b.columns + b.offsets[row];
  return columns[0] == columns[-length] && columns[length - 1] == columns[-1];
}

Buffer<uint8_t> findRepeats(const Queue& queue, const PatternView& b) {
  Buffer<uint8_t> flags(queue, b.rows);
  uint8_t* repeats = flags.data();
  forEachRow(queue, b, [=] SPGPU_HOST_DEVICE(const Row& row) {
    int differences = looksRepeated(b, row.index) ? 0 : 1;
    row.each([&](int64_t entry) {
      if (differences == 0 && b.columns[entry] != b.columns[entry - (row.end - row.first)])
        ++differences;
    });
    differences = row.sum(differences);
    if (row.leads()) repeats[row.index] = differences == 0 ? 1 : 0;
  });
  return flags;
}

Sample takeSample(const Queue& queue, const PatternView& a, const PatternView& b) {
  const auto totals = Buffer<Sample>::filled(queue, 1, 0);
  Sample* sample = totals.data();
  forEach(queue, PatternPolicy::sampledEntries, [=] SPGPU_HOST_DEVICE(int64_t index) {
    const int picked = a.columns[scramble(index) % a.entries];
    atomicIncrease(&sample->lengthsInB, b.length(picked));
    if (looksRepeated(b, picked)) atomicIncrease(&sample->repeatsInB, 1);
  });
  const HashUnion table(Schedule::longestPiece);
  const Factors factors{a, b, 2};
  forEachTeam(queue, lesser(a.rows, PatternPolicy::sampledRows), {256, table.bytes(false)},
              [=] SPGPU_HOST_DEVICE(const Team& team, int64_t index) {
                const int count = table(team, factors, scramble(index) % a.rows, nullptr);
                if (team.leads()) atomicIncrease(&sample->rowsByBits[bitsFor(count)], 1);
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

/// Leaves each row's length in place of its offset.
std::vector<Tier> countRows(const Queue& queue, const Factors& factors, int capacity,
                            const Pattern& c) {
  const Buffer<int> overflow(queue, int64_t{c.rows} + 1);
  std::vector<Tier> tiers;
  for (Buffer<int> rows;; capacity = nextCapacity(capacity, c.cols)) {
    tiers.push_back({capacity, std::move(rows)});
    fillBytes(queue, overflow.data(), 0, sizeof(int));
    runTier(queue, factors, tiers.back(), c, overflow.data());
    const int left = fetch(queue, overflow.data());
    if (left == 0) return tiers;
    rows = Buffer<int>::copyOf(queue, overflow.data() + 1, left);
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

Buffer<RowPiece> cutIntoPieces(const Queue& queue, const PatternView& c, const Buffer<int>& list) {
  const Buffer<int64_t> places(queue, list.size() + 1);
  int64_t* place = places.data();
  const int* rows = list.data();
  forEach(queue, list.size(), [=] SPGPU_HOST_DEVICE(int64_t index) {
    place[index] = divideUp(c.length(rows[index]), Schedule::longestPiece);
  });
  Buffer<RowPiece> pieces(queue, sizesToOffsets(queue, place, list.size()));
  RowPiece* piece = pieces.data();
  forEach(queue, list.size(), [=] SPGPU_HOST_DEVICE(int64_t index) {
    for (int rank = 0; rank < place[index + 1] - place[index]; ++rank)
      piece[place[index] + rank] = {rows[index], rank * Schedule::longestPiece};
  });
  return pieces;
}

void requireRoomFor(const Queue& queue, int64_t entries, Type type, const char* qualifier) {
  requireRoom(queue.device, static_cast<double>(entries) * (sizeOf(type) + sizeof(int)),
              text("the product has ", qualifier, entries, " entries, and"));
}

}  // namespace

std::optional<ProductPattern> multiplyPatternsWithin(const Queue& queue, const PatternView& a,
                                                     const PatternView& b, Type type,
                                                     ProductLimits most) {
  if (a.entries == 0 || b.entries == 0)
    return {{{a.rows, b.cols, Buffer<int64_t>::filled(queue, int64_t{a.rows} + 1, 0), {}}, {}}};
  Pattern c{a.rows, b.cols, {queue, int64_t{a.rows} + 1}, {}};
  const Sample sample = takeSample(queue, a, b);
  const double lengthInB = static_cast<double>(sample.lengthsInB) / PatternPolicy::sampledEntries;
  const double products = lengthInB * static_cast<double>(a.entries);
  if (products > most.products) return {};
  if (products > PatternPolicy::productsWorthBounding ||
      products > PatternPolicy::suspectProductsPerEntry * static_cast<double>(most.entries)) {
    const int64_t fewest = fewestEntries(queue, a, b, c.offsets.data());
    if (fewest > most.entries) return {};
    requireRoomFor(queue, fewest, type, "at least ");
  }

  const int along = lanesFor(std::llround(lengthInB / PatternPolicy::productsPerLane));
  const bool hasBlocks =
      sample.repeatsInB > PatternPolicy::leastShareOfRepeats * PatternPolicy::sampledEntries;
  const Buffer<uint8_t> repeats = hasBlocks ? findRepeats(queue, b) : Buffer<uint8_t>();
  const Factors factors{a, b, bitsFor(along), repeats.data()};
  Schedule schedule{lanesFor(std::llround(lengthInB)),
                    countRows(queue, factors, firstCapacity(sample, a.rows), c)};
  const int64_t entries = sizesToOffsets(queue, c.offsets.data(), c.rows);
  if (entries > most.entries) return {};
  requireRoomFor(queue, entries, type, "");
  c.columns = {queue, entries};
  if (entries > 0) {
    for (const Tier& tier : schedule.tiers) runTier(queue, factors, tier, c, nullptr);
  }

  // Sums take more room than columns, so the last tiers go in pieces.
  const auto tooLong =
      std::find_if(schedule.tiers.begin(), schedule.tiers.end(),
                   [](const Tier& tier) { return tier.capacity > Schedule::longestPiece; });
  if (tooLong != schedule.tiers.end())
    schedule.pieces = cutIntoPieces(queue, c.view(), tooLong->rows);
  schedule.tiers.erase(tooLong, schedule.tiers.end());
  return {{std::move(c), std::move(schedule)}};
}

ProductPattern multiplyPatterns(const Queue& queue, const PatternView& a, const PatternView& b,
                                Type type) {
  return multiplyPatternsWithin(queue, a, b, type, {}).value();
}

}  // namespace spgpu
