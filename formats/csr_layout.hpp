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

/// A caller's CSR, about whose rows nothing is known in advance.
struct RawCsrView {
  int rows = 0;
  int64_t entries = 0;  ///< Only shares out the work.
  Indices offsets;
  const int* columns = nullptr;
  unsigned base = 0;
  int shareBits = 0;
  int pieceLength = 0;

  static constexpr bool hasFill = false;
  static constexpr bool hasLongRows = false;

  RawCsrView(int rows, int64_t entries, Indices offsets, const int* columns, unsigned base);

  /// On a GPU, a piece may start at every multiple of its length.
  [[nodiscard]] SPGPU_INLINE int pieceCount() const {
    return entries > pieceLength ? static_cast<int>(divideUp(entries, pieceLength)) : 0;
  }

  template <class Visit>
  void forEachInBand(int64_t band, const Visit& visit) const {
    for (int lane = 0; lane < rowsInBand(rows, band); ++lane) {
      const int64_t row = band * bandRows + lane;
      const int64_t end = offsets[row + 1] - base;
      for (int64_t slot = offsets[row] - base; slot < end; ++slot) {
        visit(lane, static_cast<int>(columns[slot] - base), slot);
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
