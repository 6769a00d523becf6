#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "formats/pattern.hpp"

namespace spgpu {

/// A box of cells, numbered with x fastest.
struct Lattice {
  int width;
  int height;
  int depth;

  [[nodiscard]] int cells() const { return width * height * depth; }
  [[nodiscard]] std::array<int, 3> coordinates(int cell) const {
    return {cell % width, cell / width % height, cell / width / height};
  }

  /// Calls visit(other, steps) for the cells up to `reach` away along each axis, in order.
  template <class Visit>
  void forEachNear(int cell, int reach, const Visit& visit) const {
    const auto [x, y, z] = coordinates(cell);
    for (int k = std::max(z - reach, 0); k <= std::min(z + reach, depth - 1); ++k) {
      for (int j = std::max(y - reach, 0); j <= std::min(y + reach, height - 1); ++j) {
        for (int i = std::max(x - reach, 0); i <= std::min(x + reach, width - 1); ++i) {
          visit((k * height + j) * width + i, std::abs(i - x) + std::abs(j - y) + std::abs(k - z));
        }
      }
    }
  }
};

/// Joins the unknowns of each cell to those of its neighbours that are at most so many steps away.
Pattern stencilPattern(Lattice lattice, int mostSteps, int unknowns);

}  // namespace spgpu
