#include "formats/csr.hpp"

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

struct CsrPolicy {
  static constexpr int64_t meanEntriesPerLane = 4;  // One round of loads for the usual row.
  static constexpr int mostEntriesPerLane = 8;
  static constexpr int shortestLongRow = 16;  // Below this, most of a piece's warp would idle.
};

}  // namespace

CsrLayout buildCsr(const Queue& queue, Pattern pattern, const RowStatistics& rows, SlotMap& map) {
  const PatternView view = pattern.view();
  const int64_t usedRows = greater<int64_t>(view.rows - rows.empty, 1);
  const int64_t lanes = divideUp(view.entries, usedRows * CsrPolicy::meanEntriesPerLane);
  const int shareBits = bitsFor(lesser<int64_t>(lanes, warpLanes));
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
