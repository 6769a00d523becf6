#include "engine/rules.hpp"

#include <optional>

#include "formats/ellpack.hpp"
#include "formats/popular.hpp"
#include "formats/repeats.hpp"

namespace spgpu {
namespace {

struct ChoicePolicy {
  /// A thread a row keeps a GPU busy if the entries would fill this many rows as long as the
  /// longest hack. Otherwise the product waits for that hack, where CSR would share its rows out.
  static constexpr int fewestRows = 30000;
  /// Dense blocks seldom wait for an index, so their hacks are over sooner.
  static constexpr int fewestRowsOfBlocks = 20000;
  /// Rows this short are over before a hack has said where they lie. Whole diagonals need no hack,
  /// and win if they have next to no fill.
  static constexpr int64_t mostWholeDiagonals = 16;
  static constexpr double mostScatteredOnDiagonals = 0.5;
  static constexpr double mostSlotsPerEntry = 1.05;
  /// On a grid most rows repeat the offsets of others. If most repeat their values too, and there
  /// are so many rows to each distinct one, a table of those stays in the cache.
  static constexpr double leastRepeatedShare = 0.5;
  static constexpr int fewestRowsPerDistinct = 8;
  /// Fill costs a table no memory, but reads of x.
  static constexpr double mostSlotsPerEntryInTable = 1.5;
  /// The lower diagonals of a symmetric matrix come from L2, and are not free either.
  static constexpr double mostSlotsPerMirroredEntry = 1.25;
  static constexpr int64_t mostMirroredDiagonals = 64;
  /// A CPU gains only from hacks of diagonals, whose loops vectorise.
  static constexpr double leastDiagonalShareOnHost = 0.75;
  /// Every multiprocessor fills a table of popular columns for each product, which only many reads
  /// from it repay. The rest of the on-chip memory must be left to the reads that miss it.
  static constexpr int64_t fewestEntriesForTable = 8000000;
  static constexpr double leastPopularShare = 0.2;
  static constexpr double tableShareOfSharedMemory = 0.56;
  /// Ranks cost a pass over x in every product. They repay it where x outgrows L2 and is gathered
  /// often and from all over, with the share above in one column for so many bytes of L2.
  static constexpr int cacheBytesPerBusyColumn = 800;
  static constexpr int64_t fewestReadsPerRank = 4;
};

// The next two say why CSR is the better layout, or give null: before building, and after.

const char* caseForCsr(const Shape& shape) {
  if (shape.rows < ChoicePolicy::fewestRowsOfBlocks) {
    return "the matrix is small, so latency decides, and in CSR several threads share a row";
  }
  return shape.entries > mostMixedEntries ? "only CSR can address this many entries" : nullptr;
}

const char* caseForCsr(const Shape& shape, const MixedCensus& census, const Hardware& hardware,
                       int vectorBytes) {
  if (hardware.isHost) {
    const double wanted =
        ChoicePolicy::leastDiagonalShareOnHost * static_cast<double>(shape.entries);
    if (static_cast<double>(census.diagonal) > wanted) return nullptr;
    return "few entries lie on plain diagonals, and a CPU reads any others fastest row by row";
  }
  // The widest elements have half as many loads in flight.
  const int64_t steps = census.mostSteps * (vectorBytes > 8 ? 2 : 1);
  const int fewestRows = 2 * (census.blockDiagonal + census.blocks) > shape.entries
                             ? ChoicePolicy::fewestRowsOfBlocks
                             : ChoicePolicy::fewestRows;
  if (shape.rows >= fewestRows && shape.entries > fewestRows * steps) return nullptr;
  return "the longer rows would hold up so small a product, and in CSR several threads share a row";
}

bool liesOnWholeDiagonals(Statistics& statistics) {
  const Shape& shape = statistics.shape;
  if (shape.entries > ChoicePolicy::mostWholeDiagonals * shape.rows ||
      statistics.locality.scattered > ChoicePolicy::mostScatteredOnDiagonals)
    return false;
  const auto slots = static_cast<double>(statistics.slotsOnDiagonals());
  return slots > 0 && slots <= ChoicePolicy::mostSlotsPerEntry * static_cast<double>(shape.entries);
}

bool fitsOnDiagonals(Statistics& statistics, int64_t mostDiagonals, double mostSlotsPerEntry) {
  const Shape& shape = statistics.shape;
  const int64_t slots = statistics.slotsOnDiagonals();
  return slots <= mostDiagonals * pitchFor(shape.rows) &&
         static_cast<double>(slots) <= mostSlotsPerEntry * static_cast<double>(shape.entries);
}

/// The layout for a grid whose values need not all be stored.
std::optional<Format> compressedStencil(Statistics& statistics) {
  const Shape& shape = statistics.shape;
  if (shape.entries == 0 || shape.entries > int64_t{mostStencilDiagonals} * shape.rows ||
      statistics.locality.scattered > ChoicePolicy::mostScatteredOnDiagonals)
    return {};
  const Repetition repetition = statistics.repetition();
  if (repetition.ofValues >= ChoicePolicy::leastRepeatedShare &&
      fitsOnDiagonals(statistics, mostStencilDiagonals, ChoicePolicy::mostSlotsPerEntryInTable) &&
      statistics.hasDistinctRowsUpTo(
          lesser(DistinctRows::most, shape.rows / ChoicePolicy::fewestRowsPerDistinct)))
    return Format::table;
  if (repetition.ofOffsets >= ChoicePolicy::leastRepeatedShare &&
      shape.entries <=
          lesser<int64_t>(ChoicePolicy::mostMirroredDiagonals * shape.rows, INT32_MAX) &&
      statistics.isMirrored() &&
      fitsOnDiagonals(statistics, ChoicePolicy::mostMirroredDiagonals,
                      ChoicePolicy::mostSlotsPerMirroredEntry))
    return Format::mirrored;
  return {};
}

bool gainsFromRanks(Statistics& statistics, const Hardware& hardware, int vectorBytes) {
  const Shape& shape = statistics.shape;
  return !hardware.isHost && statistics.locality.isMostlyDistant() &&
         int64_t{shape.cols} * vectorBytes > hardware.cacheBytes &&
         shape.entries >= ChoicePolicy::fewestReadsPerRank * shape.cols &&
         statistics.popularShare(hardware.cacheBytes / ChoicePolicy::cacheBytesPerBusyColumn) >=
             ChoicePolicy::leastPopularShare;
}

/// 0 if no table of popular columns could pay.
int placesOfTable(const Shape& shape, const MixedCensus& census, const Hardware& hardware,
                  int vectorBytes) {
  if (hardware.isHost || vectorBytes > widestPopularElement ||
      shape.entries < ChoicePolicy::fewestEntriesForTable ||
      2 * (census.wide + census.longRows) < shape.entries) {
    return 0;
  }
  const auto tableBytes =
      static_cast<int>(ChoicePolicy::tableShareOfSharedMemory * hardware.sharedBytesPerBlock);
  return tableBytes / (vectorBytes + static_cast<int>(sizeof(int)));
}

}  // namespace

Hardware Hardware::of(int device) {
  if (device == hostDevice) return {};
  return {false, cacheBytesOf(device), spgpu::sharedBytesPerBlock(device)};
}

Decision decideLayout(Statistics& statistics, const Hardware& hardware, int vectorBytes) {
  const Shape& shape = statistics.shape;
  if (const char* reason = caseForCsr(shape)) return {Format::csr, reason};
  if (const std::optional<Format> format = compressedStencil(statistics)) return {*format};
  if (liesOnWholeDiagonals(statistics)) return {Format::dia};

  const bool hasRanks = gainsFromRanks(statistics, hardware, vectorBytes);
  const MixedCensus census = statistics.census(hasRanks);
  const int places = placesOfTable(shape, census, hardware, vectorBytes);
  if (hasRanks) return {Format::ranked, nullptr, places};  // It has shown its skew already.
  if (const char* reason = caseForCsr(shape, census, hardware, vectorBytes))
    return {Format::csr, reason};
  if (places > 0 && statistics.popularShare(places) >= ChoicePolicy::leastPopularShare)
    return {Format::popular, nullptr, places};
  return {Format::mixed};
}

}  // namespace spgpu
