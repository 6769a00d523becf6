// CSR. Several lanes share each short row, and long rows are cut into pieces.
#pragma once

#include "formats/feed.hpp"
#include "formats/long_rows.hpp"
#include "formats/statistics.hpp"

namespace spgpu {

struct CsrView : PatternView {
  int shareBits = 0;  ///< 2^shareBits lanes share a short row.
  int longestShortRow = 0;
  LongRowsView longRows;

  static constexpr bool hasFill = false;
  static constexpr bool hasLongRows = true;

  [[nodiscard]] SPGPU_INLINE bool isLong(int64_t row) const {
    return length(row) > longestShortRow;
  }

  template <class Visit>
  SPGPU_INLINE void forEachInBand(int64_t band, const Visit& visit) const {
    for (int lane = 0; lane < rowsInBand(rows, band); ++lane) {
      const int64_t row = band * bandRows + lane;
      if (isLong(row)) continue;
      for (int64_t slot = offsets[row]; slot < offsets[row + 1]; ++slot) {
        visit(lane, columns[slot], slot);
      }
    }
  }
};

struct CsrLayout {
  Pattern pattern;
  int shareBits = 0;
  int longestShortRow = 0;
  LongRows longRows;

  [[nodiscard]] CsrView view() const {
    return {pattern.view(), shareBits, longestShortRow, longRows.view(pattern.columns.data(), 0)};
  }
  [[nodiscard]] int64_t bytes() const { return pattern.bytes() + longRows.pieces.bytes(); }
};

CsrLayout buildCsr(const Queue& queue, Pattern pattern, const RowStatistics& rows, SlotMap& map);

}  // namespace spgpu
