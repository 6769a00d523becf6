// DIA and HDIA. HDIA stores, for each hack, the diagonals on which it has an entry; DIA is HDIA
// with one hack, as tall as its pitch.
#pragma once

#include "formats/ellpack.hpp"

namespace spgpu {

struct DiagonalView {
  int rows = 0;
  int cols = 0;
  unsigned hackSize = 1;
  Indices hackStarts;            ///< In diagonals. Null: there is only one hack,
  int64_t diagonals = 0;         ///< and it has all of them.
  const int* offsets = nullptr;  ///< Column less row.
  int reach = 0;  ///< How far the outermost of whole diagonals lies from the main one, if known.

  /// Absent entries on a stored diagonal are zeros, which products must not multiply.
  static constexpr bool hasFill = true;
  static constexpr bool hasLongRows = false;

  struct Span {
    int64_t first;
    int64_t last;
  };

  [[nodiscard]] SPGPU_INLINE Span diagonalsOf(unsigned row) const {
    if (hackStarts.data == nullptr) return {0, diagonals};
    return {hackStarts[row / hackSize], hackStarts[row / hackSize + 1]};
  }

  [[nodiscard]] SPGPU_INLINE int64_t slot(unsigned row, int64_t diagonal) const {
    return diagonal * hackSize + (hackStarts.data != nullptr ? row % hackSize : row);
  }

  /// A column left of the matrix wraps around, so one comparison covers both edges.
  [[nodiscard]] SPGPU_INLINE bool isInside(unsigned column) const {
    return column < static_cast<unsigned>(cols);
  }

  template <class Visit>
  SPGPU_INLINE void forEachInBand(int64_t band, const Visit& visit) const {
    const int64_t top = band * bandRows;
    const int lanes = rowsInBand(rows, band);
    for (int lane = 0; lane < lanes;) {  // Once for each hack that the band meets.
      const auto row = static_cast<unsigned>(top + lane);
      const int64_t hackEnd = lesser<int64_t>(lanes, lane + int64_t{hackSize - row % hackSize});
      const Span span = diagonalsOf(row);
      for (int64_t diagonal = span.first; diagonal < span.last; ++diagonal) {
        const int64_t topColumn = top + offsets[diagonal];
        const int64_t topSlot = slot(row, diagonal) - lane;
        const int64_t end = lesser(hackEnd, cols - topColumn);
        for (int64_t inside = greater<int64_t>(lane, -topColumn); inside < end; ++inside) {
          visit(static_cast<int>(inside), static_cast<int>(topColumn + inside), topSlot + inside);
        }
      }
      lane = static_cast<int>(hackEnd);
    }
  }
};

/// A caller's HDIA, which nobody has analysed. A long row makes its hack very tall, and a GPU looks
/// for such hacks at a few marks that are spread evenly over all diagonals.
struct RawHdiaView : DiagonalView {
  int hacks;
  int marks;

  explicit RawHdiaView(const DiagonalView& view)
      : DiagonalView(view),
        hacks(static_cast<int>(divideUp(rows, hackSize))),
        marks(greater(8, lesser(hacks / 1024, 256))) {}
};

struct DiagonalLayout {
  int rows = 0;
  int cols = 0;
  unsigned hackSize = 1;
  int64_t slots = 0;
  int reach = 0;
  Buffer<int64_t> hackStarts;
  Buffer<int> offsets;
  Buffer<uint32_t> present;  ///< A bit a slot tells stored zeros from fill. No product reads it.

  [[nodiscard]] DiagonalView view() const {
    return {rows, cols, hackSize, {hackStarts.data(), true}, offsets.size(), offsets.data(), reach};
  }
  /// Once filled.
  [[nodiscard]] int64_t bytes() const {
    return hackStarts.bytes() + offsets.bytes() + divideUp(slots, 32) * 4;
  }
};

/// Finds the diagonals, so that the size is known before it is allocated. `hackSize` 0 gives DIA.
DiagonalLayout planDiagonal(const Queue& queue, const PatternView& pattern, int hackSize);

void fillDiagonal(const Queue& queue, const PatternView& pattern, DiagonalLayout& layout,
                  SlotMap& map);

/// A bit for each slot, which is set unless that is fill.
Buffer<uint32_t> markPresent(const Queue& queue, const SlotMap& map);

}  // namespace spgpu
