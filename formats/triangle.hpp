// One triangle of a matrix, laid out for solving. Its rows are sorted by level: a row depends only
// on rows of earlier levels. A row's place in that order is its position, and columns are positions
// too.
#pragma once

#include "formats/feed.hpp"
#include "formats/pattern.hpp"

namespace spgpu {

enum class Side { lower, upper };

/// Rows of one level that a warp takes together, so that it never waits for itself.
struct Slice {
  static constexpr int entriesPerLane = 4;  ///< It has these in flight at once.

  int first;
  /// A position some levels back, or -1. Until that is done the slice's turn is still far off.
  int gate;
  uint8_t rows;
  uint8_t laneBits;  ///< 2^laneBits lanes share each row.
};

/// The pattern is that of the entries off the diagonal. Their values come first, and then, if there
/// are any, those of the diagonal by position.
struct TriangleView : PatternView {
  const int* order;  ///< The row at each position.
  const Slice* slices;
  int sliceCount;
  const int* levelStarts;
  int levels;
};

struct TriangleLayout {
  Pattern pattern;
  Buffer<int> order;
  Buffer<Slice> slices;
  Buffer<int> levelStarts;

  [[nodiscard]] int levels() const { return static_cast<int>(levelStarts.size()) - 1; }
  [[nodiscard]] TriangleView view() const {
    return {pattern.view(),     order.data(), slices.data(), static_cast<int>(slices.size()),
            levelStarts.data(), levels()};
  }
  [[nodiscard]] int64_t bytes() const {
    return pattern.bytes() + order.bytes() + slices.bytes() + levelStarts.bytes();
  }
};

}  // namespace spgpu
