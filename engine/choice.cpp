#include "engine/choice.hpp"

#include <cmath>

#include "formats/renumbering.hpp"
#include "runtime/error.hpp"

namespace spgpu {
namespace {

struct ChoicePolicy {
  /// A thread a row needs this many rows to keep a GPU busy.
  static constexpr int fewestRows = 30000;
  static constexpr int64_t fewestEntries = 200000;
  /// Renumbering costs a pass over x and a launch, which only many distant reads repay.
  static constexpr double distantShare = 0.5;
  static constexpr int64_t fewestEntriesToRenumber = 4000000;
  static constexpr int64_t entriesPerColumnToRenumber = 6;
};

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
  if (layout.renumbering.newColumns.size() > 0) {
    parts += "; a few columns hold most entries, so columns are renumbered by popularity";
  }
  return "of the entries, " + parts;
}

/// Why CSR is the better layout; null if it is not.
const char* caseForCsr(const PatternView& pattern) {
  if (pattern.rows < ChoicePolicy::fewestRows || pattern.entries < ChoicePolicy::fewestEntries) {
    return "the matrix is small, so latency decides, and in CSR several threads share a row";
  }
  return pattern.entries > mostMixedEntries ? "only CSR can address this many entries" : nullptr;
}

bool mayGainFromRenumbering(const PatternView& pattern, const Locality& locality) {
  return locality.distant > ChoicePolicy::distantShare &&
         pattern.entries >= ChoicePolicy::fewestEntriesToRenumber &&
         pattern.entries >= ChoicePolicy::entriesPerColumnToRenumber * pattern.cols;
}

}  // namespace

Choice chooseLayout(const Queue& queue, Pattern pattern, int valueBytes,
                    const MatrixOptions& options, SlotMap& map) {
  const PatternView view = pattern.view();
  Choice choice{options.format, "it was asked for", measureLocality(queue, view), {}};
  if (options.format == Format::automatic) {
    const char* reason = caseForCsr(view);
    choice.format = reason != nullptr                               ? Format::csr
                    : mayGainFromRenumbering(view, choice.locality) ? Format::renumbered
                                                                    : Format::mixed;
    if (reason != nullptr) choice.reason = reason;
  }

  if (choice.format == Format::csr) {
    choice.layout = buildCsr(queue, std::move(pattern), measureRows(queue, view), map);
  } else if (choice.format == Format::mixed || choice.format == Format::renumbered) {
    Renumbering renumbering;
    if (choice.format == Format::renumbered) renumbering = renumberByPopularity(queue, view);
    if (renumbering.newColumns.size() == 0) choice.format = Format::mixed;
    MixedLayout layout = buildMixed(queue, view, valueBytes, std::move(renumbering), map);
    choice.reason = describe(layout, view.entries);
    choice.layout = std::move(layout);
  } else {
    choice.layout = buildPadded(queue, view, valueBytes, options, map);
  }
  return choice;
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
