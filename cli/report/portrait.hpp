// What a matrix looks like, small enough to keep once the matrix is gone.
#pragma once

#include <string>
#include <vector>

#include "formats/pattern.hpp"

namespace spgpu::cli {

/// Where a host pattern's entries lie, on a grid with at most `mostCells` along a side.
struct Picture {
  static constexpr int darkest = 4;

  Picture(const PatternView& pattern, int64_t mostCells);

  /// In a frame, with two characters for a cell.
  [[nodiscard]] std::string toText() const;

  int64_t height = 0;
  int64_t width = 0;
  std::vector<int> shades;  ///< Line by line; 0 for a cell without entries.
};

struct Portrait {
  Portrait(std::string name, const PatternView& pattern, std::string comments);

  std::string name;
  Shape shape;
  std::string comments;
  Picture picture;
  /// The rows of length 0, 1, 2 to 3, 4 to 7 and so on.
  std::vector<int64_t> rowsByLength;
};

}  // namespace spgpu::cli
