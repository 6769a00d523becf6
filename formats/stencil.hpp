// Whole diagonals that store fewer values than they have. Either the lower ones are read from the
// upper ones, or each row has a code that leads to a table of the distinct rows.
#pragma once

#include "formats/diagonal.hpp"
#include "formats/repeats.hpp"
#include "formats/symmetry.hpp"

namespace spgpu {

struct StencilView {
  struct alignas(8) Diagonal {
    int offset;  ///< Column less row.
    int start;   ///< Its slot, less the row or the row's code.
  };

  /// Kernels go on a little past the last diagonal, to ones that lie outside any matrix.
  static constexpr int spareDiagonals = 9;
  static constexpr bool hasFill = true;
  static constexpr bool hasLongRows = false;

  int rows = 0;
  int cols = 0;
  int count = 0;
  int conjugated = 0;  ///< So many diagonals, from the first on, are the conjugates of their slots.
  int reach = 0;       ///< How far the outermost lies from the main one.
  const uint16_t* codes = nullptr;  ///< Null without a table.
  Diagonal diagonals[mostStencilDiagonals + spareDiagonals] = {};

  /// A column left of the matrix wraps around, so one comparison covers both edges.
  [[nodiscard]] SPGPU_INLINE bool isInside(unsigned column) const {
    return column < static_cast<unsigned>(cols);
  }

  [[nodiscard]] SPGPU_INLINE int64_t placeOf(int64_t row) const {
    return codes != nullptr ? codes[row] : row;
  }

  [[nodiscard]] SPGPU_INLINE int64_t flagOf(int diagonal) const {
    return diagonal < conjugated ? conjugateBit : 0;
  }

  template <class Visit>
  void forEachInBand(int64_t band, const Visit& visit) const {
    const int64_t top = band * bandRows;
    const int lanes = rowsInBand(rows, band);
    if (codes == nullptr)
      return forEachPlaced(top, lanes, visit, [&](int lane) { return top + lane; });
    const uint16_t* code = codes + top;
    const int64_t first = code[0];
    int differences = 0;
    for (int lane = 0; lane < lanes; ++lane) differences |= code[lane] ^ code[0];
    if (differences == 0)  // The usual case, which vectorises.
      return forEachPlaced(top, lanes, visit, [&](int /*lane*/) { return first; });
    forEachPlaced(top, lanes, visit, [&](int lane) { return code[lane]; });
  }

 private:
  template <class Visit, class Place>
  void forEachPlaced(int64_t top, int lanes, const Visit& visit, const Place& place) const {
    for (int index = 0; index < count; ++index) {
      const int64_t topColumn = top + diagonals[index].offset;
      const int64_t start = diagonals[index].start + flagOf(index);
      const int64_t end = lesser<int64_t>(lanes, cols - topColumn);
      for (int64_t inside = greater<int64_t>(0, -topColumn); inside < end; ++inside) {
        const auto lane = static_cast<int>(inside);
        visit(lane, static_cast<int>(topColumn + inside), start + place(lane));
      }
    }
  }
};

struct StencilLayout {
  StencilView shape;
  int64_t distinctRows = 0;
  Buffer<uint16_t> codes;
  Buffer<uint32_t> present;  ///< A bit a slot tells stored zeros from fill. No product reads it.

  [[nodiscard]] const StencilView& view() const { return shape; }
  [[nodiscard]] int64_t bytes() const { return codes.bytes() + present.bytes(); }
};

// Both take the plan of DIA, which has at most `mostStencilDiagonals`.

/// The slots must be fewer than 2^31.
StencilLayout buildMirrored(const Queue& queue, const PatternView& pattern,
                            const DiagonalLayout& plan, Symmetry symmetry, SlotMap& map);

StencilLayout buildTable(const Queue& queue, const PatternView& pattern, const DiagonalLayout& plan,
                         DistinctRows rows, SlotMap& map);

}  // namespace spgpu
