// The order in which blocks take the rows of a grid. A row of X is read by its own plane and by
// those on either side. Where L2 cannot hold it that long, the planes are crossed a strip at a
// time.
#pragma once

#include "runtime/portable.hpp"

namespace spgpu::cuda {

/// Sizes are in blocks. The last plane and the last strip may be partly empty.
struct Strips {
  unsigned width = 0;  ///< 0: the rows are taken in order.
  unsigned planeSize = 0;
  unsigned planes = 0;

  /// A plane of X this many times smaller than L2 is still there when the next two want it.
  static constexpr int planesInCache = 8;
  static constexpr int fewestPlanes = 3;

  /// Equal strips, if any are needed. Each block brings `blockBytes` of X into the cache.
  static Strips across(int64_t blocks, int64_t planeSize, int64_t blockBytes, int64_t cacheBytes) {
    const int64_t widest = greater<int64_t>(cacheBytes / planesInCache / blockBytes, 1);
    if (planeSize <= widest || blocks < fewestPlanes * planeSize) return {};
    return {static_cast<unsigned>(divideUp(planeSize, divideUp(planeSize, widest))),
            static_cast<unsigned>(planeSize), static_cast<unsigned>(divideUp(blocks, planeSize))};
  }

  [[nodiscard]] int64_t turns() const { return roundUp(planeSize, width) * planes; }

  /// A turn that is left over gets a block beyond the last.
  [[nodiscard]] SPGPU_INLINE unsigned blockAt(unsigned turn) const {
    if (width == 0) return turn;
    const unsigned run = turn / width;
    const unsigned place = run / planes * width + turn % width;
    return place < planeSize ? run % planes * planeSize + place : planes * planeSize;
  }
};

}  // namespace spgpu::cuda
