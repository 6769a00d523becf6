// ELL and HELL. HELL pads the rows of each hack to the hack's longest and stores them step by
// step; ELL is HELL with one hack, as tall as its pitch.
#pragma once

#include "formats/feed.hpp"
#include "formats/pattern.hpp"

namespace spgpu {

/// The pitch of the classic ELL and DIA arrays.
inline int64_t pitchFor(int rows) {
  return roundUp(greater(rows, 1), bandRows);
}

struct EllpackView {
  int rows = 0;
  unsigned hackSize = 1;
  unsigned columnStride = 1;  ///< Differs from `hackSize` only in a caller's ELL.
  Indices hackStarts;         ///< In slots. Null: there is only one hack.
  const int* lengths = nullptr;
  const int* columns = nullptr;
  unsigned base = 0;

  static constexpr bool hasFill = false;
  static constexpr bool hasLongRows = false;

  /// The row's further slots follow at steps of `hackSize`.
  [[nodiscard]] SPGPU_INLINE int64_t firstSlot(unsigned row) const {
    return hackStarts.data != nullptr ? hackStarts[row / hackSize] + row % hackSize : row;
  }

  template <class Visit>
  SPGPU_INLINE void forEachInRow(unsigned row, int length, const Visit& visit) const {
    const int64_t first = firstSlot(row);
    for (int64_t step = 0; step < length; ++step) {
      const auto column = static_cast<int>(columns[first + step * columnStride] - base);
      visit(static_cast<int>(row % bandRows), column, first + step * hackSize);
    }
  }

  template <class Visit>
  SPGPU_INLINE void forEachInBand(int64_t band, const Visit& visit) const {
    for (int lane = 0; lane < rowsInBand(rows, band); ++lane) {
      const auto row = static_cast<unsigned>(band * bandRows + lane);
      forEachInRow(row, lengths[row], visit);
    }
  }
};

/// A caller's ELL without row lengths. A value of zero marks padding, whose column may be anything.
struct PaddedEllView : EllpackView {
  int width = 0;

  template <class Visit>
  void forEachInBand(int64_t band, const Visit& visit) const {
    for (int lane = 0; lane < rowsInBand(rows, band); ++lane) {
      forEachInRow(static_cast<unsigned>(band * bandRows + lane), width, visit);
    }
  }
};

struct EllpackLayout {
  int rows = 0;
  unsigned hackSize = 1;
  int64_t slots = 0;
  Buffer<int64_t> hackStarts;
  Buffer<int> lengths;
  Buffer<int> columns;  ///< Padding holds column 0.

  [[nodiscard]] EllpackView view() const {
    return {rows, hackSize, hackSize, {hackStarts.data(), true}, lengths.data(), columns.data()};
  }
  /// Once filled.
  [[nodiscard]] int64_t bytes() const {
    return hackStarts.bytes() + lengths.bytes() + slots * int64_t{sizeof(int)};
  }
};

/// Everything but the columns, so that the size is known before it is allocated. `hackSize` 0
/// gives ELL.
EllpackLayout planEllpack(const Queue& queue, const PatternView& pattern, int hackSize);

void fillEllpack(const Queue& queue, const PatternView& pattern, EllpackLayout& layout,
                 SlotMap& map);

}  // namespace spgpu
