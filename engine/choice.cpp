#include "engine/choice.hpp"

#include <cmath>
#include <optional>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

struct ChoicePolicy {
  /// A thread a row keeps a GPU busy if the entries would fill this many rows as long as the
  /// longest hack. Otherwise the product waits for that hack, where CSR would share its rows out.
  static constexpr int fewestRows = 30000;
  /// Diagonals of dense blocks wait for no index, so their hacks are over sooner.
  static constexpr int fewestRowsOfBlocks = 20000;
  /// Rows this short are over before a hack has said where they lie. Whole diagonals need no hack,
  /// and win if they have next to no fill.
  static constexpr int64_t mostWholeDiagonals = 16;
  static constexpr double mostScatteredOnDiagonals = 0.5;
  static constexpr double mostSlotsPerEntry = 1.05;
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
  /// Where the tests name the layout: small enough for small matrices to miss it too.
  static constexpr int placesOfSmallTable = 61;
};

constexpr const char* askedFor = "it was asked for";

int hackSizeOf(const MatrixOptions& options) {
  return options.format == Format::hell || options.format == Format::hdia ? options.hackSize : 0;
}

bool isEllpack(Format format) {
  return format == Format::ell || format == Format::hell;
}

// In doubles, since the slots of a hopeless format can overflow when counted in bytes.
double plannedBytes(const EllpackLayout& layout, int bytesPerSlot) {
  return static_cast<double>(layout.hackStarts.bytes() + layout.lengths.bytes()) +
         static_cast<double>(layout.slots) * (bytesPerSlot + static_cast<int>(sizeof(int)));
}

double plannedBytes(const DiagonalLayout& layout, int bytesPerSlot) {
  return static_cast<double>(layout.hackStarts.bytes() + layout.offsets.bytes()) +
         static_cast<double>(layout.slots) * (bytesPerSlot + 1.0 / 8);
}

Layout buildPadded(const Queue& queue, const PatternView& pattern, int valueBytes,
                   const MatrixOptions& options, SlotMap& map) {
  const auto requireFit = [&](const auto& layout) {
    requireRoom(queue.device, plannedBytes(layout, valueBytes + static_cast<int>(sizeof(int64_t))),
                text("format=", nameOf(options.format), " pads ", pattern.entries, " entries to ",
                     layout.slots, " slots; building it"));
  };
  if (isEllpack(options.format)) {
    EllpackLayout layout = planEllpack(queue, pattern, hackSizeOf(options));
    requireFit(layout);
    fillEllpack(queue, pattern, layout, map);
    return layout;
  }
  DiagonalLayout layout = planDiagonal(queue, pattern, hackSizeOf(options));
  requireFit(layout);
  fillDiagonal(queue, pattern, layout, map);
  return layout;
}

std::string describe(const MixedLayout& layout, int64_t entries) {
  std::string parts;
  const auto mention = [&](int64_t count, const char* where) {
    if (count == 0) return;
    const long percent =
        std::lround(100 * static_cast<double>(count) / static_cast<double>(entries));
    parts += text(parts.empty() ? "" : ", ", percent > 0 ? text(percent) : "under 1", "% ", where);
  };
  mention(layout.census.diagonal, "lie on diagonals and need no index");
  mention(layout.census.blockDiagonal, "lie in diagonals of dense blocks and need no index");
  mention(layout.census.narrow, "are near each other and take 16-bit columns");
  mention(layout.census.wide, "are scattered and take 32-bit columns");
  mention(layout.census.longRows, "are in long rows, which are cut into pieces");
  if (layout.popular.columns.size() > 0) {
    parts += text("; ", std::lround(100 * layout.popular.share),
                  "% lie in a few popular columns, whose part of x is kept in shared memory");
  }
  if (layout.ranking.count > 0)
    parts += "; x is gathered from a copy with its busiest columns first";
  return "of the entries, " + parts;
}

// The next two say why CSR is the better layout, or give null: before building, and after.

const char* caseForCsr(const PatternView& pattern) {
  if (pattern.rows < ChoicePolicy::fewestRowsOfBlocks) {
    return "the matrix is small, so latency decides, and in CSR several threads share a row";
  }
  return pattern.entries > mostMixedEntries ? "only CSR can address this many entries" : nullptr;
}

const char* caseForCsr(const Queue& queue, const PatternView& pattern, const MixedCensus& census,
                       int vectorBytes) {
  if (queue.onHost()) {
    const double wanted =
        ChoicePolicy::leastDiagonalShareOnHost * static_cast<double>(pattern.entries);
    if (static_cast<double>(census.diagonal) > wanted) return nullptr;
    return "few entries lie on plain diagonals, and a CPU reads any others fastest row by row";
  }
  // The widest elements have half as many loads in flight.
  const int64_t steps = census.mostSteps * (vectorBytes > 8 ? 2 : 1);
  const int fewestRows = 2 * census.blockDiagonal > pattern.entries
                             ? ChoicePolicy::fewestRowsOfBlocks
                             : ChoicePolicy::fewestRows;
  if (pattern.rows >= fewestRows && pattern.entries > fewestRows * steps) return nullptr;
  return "the longer rows would hold up so small a product, and in CSR several threads share a row";
}

std::optional<DiagonalLayout> planWholeDiagonals(const Queue& queue, const PatternView& pattern,
                                                 const Locality& locality) {
  if (pattern.entries > ChoicePolicy::mostWholeDiagonals * pattern.rows ||
      locality.scattered > ChoicePolicy::mostScatteredOnDiagonals)
    return {};
  DiagonalLayout layout = planDiagonal(queue, pattern, 0);
  const double mostSlots = ChoicePolicy::mostSlotsPerEntry * static_cast<double>(pattern.entries);
  if (layout.slots == 0 || static_cast<double>(layout.slots) > mostSlots) return {};
  return layout;
}

bool gainsFromRanking(const Queue& queue, const PatternView& pattern, const Locality& locality,
                      int vectorBytes) {
  if (queue.onHost() || !locality.isMostlyDistant()) return false;
  const int cacheBytes = cacheBytesOf(queue.device);
  const int places = cacheBytes / ChoicePolicy::cacheBytesPerBusyColumn;
  return int64_t{pattern.cols} * vectorBytes > cacheBytes &&
         pattern.entries >= ChoicePolicy::fewestReadsPerRank * pattern.cols &&
         findPopularColumns(queue, pattern, places).share >= ChoicePolicy::leastPopularShare;
}

PopularColumns choosePopularColumns(const Queue& queue, const PatternView& pattern,
                                    const MixedLayout& layout, int vectorBytes) {
  if (queue.onHost() || vectorBytes > widestPopularElement ||
      pattern.entries < ChoicePolicy::fewestEntriesForTable ||
      2 * (layout.census.wide + layout.census.longRows) < pattern.entries) {
    return {};
  }
  const auto tableBytes =
      static_cast<int>(ChoicePolicy::tableShareOfSharedMemory * sharedBytesPerBlock(queue.device));
  PopularColumns popular = findPopularColumns(
      queue, pattern, tableBytes / (vectorBytes + static_cast<int>(sizeof(int))));
  // A matrix with ranks has shown its skew already.
  if (layout.ranking.count == 0 && popular.share < ChoicePolicy::leastPopularShare) return {};
  return popular;
}

}  // namespace

Choice chooseLayout(const Queue& queue, Pattern pattern, Type type, const MatrixOptions& options,
                    SlotMap& map) {
  const PatternView view = pattern.view();
  const int valueBytes = sizeOf(options.singleStorage ? singleOf(type) : type);
  const Locality locality = measureLocality(queue, view);
  const auto inCsr = [&](const char* reason) {
    CsrLayout layout = buildCsr(queue, std::move(pattern), measureRows(queue, view), map);
    return Choice{Format::csr, reason, locality, std::move(layout)};
  };
  if (options.format == Format::csr) return inCsr(askedFor);
  const bool chooses = options.format == Format::automatic;
  if (isPadded(options.format)) {
    return {options.format, askedFor, locality, buildPadded(queue, view, valueBytes, options, map)};
  }

  if (const char* reason = chooses ? caseForCsr(view) : nullptr) return inCsr(reason);
  if (auto whole = chooses ? planWholeDiagonals(queue, view, locality) : std::nullopt) {
    fillDiagonal(queue, view, *whole, map);
    return {Format::dia,
            text("all entries lie on ", whole->offsets.size(),
                 " nearly full diagonal(s), which need no index"),
            locality, std::move(*whole)};
  }
  const bool ranks = chooses ? gainsFromRanking(queue, view, locality, sizeOf(type))
                             : options.format == Format::ranked;
  MixedLayout layout =
      buildMixed(queue, view, ranks ? rankColumns(queue, pattern) : Ranking{}, valueBytes, map);
  if (const char* reason =
          chooses && !ranks ? caseForCsr(queue, view, layout.census, sizeOf(type)) : nullptr) {
    return inCsr(reason);
  }
  if (chooses) {
    layout.popular = choosePopularColumns(queue, view, layout, sizeOf(type));
  } else if (options.format != Format::mixed) {
    layout.popular = findPopularColumns(queue, view, ChoicePolicy::placesOfSmallTable);
  }
  const Format format = ranks                               ? Format::ranked
                        : layout.popular.columns.size() > 0 ? Format::popular
                                                            : Format::mixed;
  return {format, describe(layout, view.entries), locality, std::move(layout)};
}

double bytesInFormat(const Queue& queue, const PatternView& pattern, int valueBytes,
                     const MatrixOptions& options) {
  if (options.format == Format::csr) {
    return static_cast<double>((pattern.rows + int64_t{1}) * int64_t{sizeof(int64_t)} +
                               pattern.entries * (valueBytes + int64_t{sizeof(int)}));
  }
  if (isEllpack(options.format)) {
    return plannedBytes(planEllpack(queue, pattern, hackSizeOf(options)), valueBytes);
  }
  return plannedBytes(planDiagonal(queue, pattern, hackSizeOf(options)), valueBytes);
}

}  // namespace spgpu
