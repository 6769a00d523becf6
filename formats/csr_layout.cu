#include "formats/csr_layout.hpp"

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

struct CsrPolicy {
  static constexpr int64_t meanEntriesPerLane = 4;  // One round of loads for the usual row.
  static constexpr int mostEntriesPerLane = 8;
  static constexpr int shortestLongRow = 16;  // Below this, most of a piece's warp would idle.
};

int shareBitsFor(int64_t entries, int64_t rows) {
  const int64_t lanes =
      divideUp(entries, greater<int64_t>(rows, 1) * CsrPolicy::meanEntriesPerLane);
  return bitsFor(lesser<int64_t>(lanes, warpLanes));
}

}  // namespace

RawCsrView::RawCsrView(int rows, int64_t entries, Indices offsets, const int* columns,
                       unsigned base)
    : rows(rows),
      entries(entries),
      offsets(offsets),
      columns(columns),
      base(base),
      shareBits(shareBitsFor(entries, rows)),
      pieceLength(pieceLengthFor(entries)) {}

CsrLayout buildCsr(const Queue& queue, Pattern pattern, const RowStatistics& rows, SlotMap& map) {
  const PatternView view = pattern.view();
  const int shareBits = shareBitsFor(view.entries, view.rows - rows.empty);
  const int longestShortRow =
      greater(CsrPolicy::mostEntriesPerLane << shareBits, CsrPolicy::shortestLongRow);

  LongRows longRows;
  if (rows.longest > longestShortRow) {
    const Buffer<uint32_t> masks(queue, bandCount(view.rows));
    uint32_t* mask = masks.data();
    const auto mark = [=] SPGPU_HOST_DEVICE(int64_t band) {
      uint32_t marks = 0;
      for (int lane = 0; lane < rowsInBand(view.rows, band); ++lane) {
        if (view.length(band * bandRows + lane) > longestShortRow) marks |= 1U << lane;
      }
      mask[band] = marks;
    };
    forEach(queue, masks.size(), mark, bandRows);
    longRows = cutLongRows(queue, view, mask, PieceEntries::inPlace);
  }
  map = {view.entries, {}};
  return {std::move(pattern), shareBits, longestShortRow, std::move(longRows)};
}

}  // namespace spgpu
