#include "formats/ellpack.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

template <>
struct Traversal<EllpackView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{5, 40};
  static constexpr Depth depthFor8Bytes{5, 48};
  static constexpr Access matrixAccess = Access::streamed;
  // A shared row reads a sector for each entry, so only a few in a warp may be.
  static constexpr int alwaysShort = 32;
  static constexpr int multipleOfMean = 4;

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const EllpackView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    const unsigned last = matrix.rows - 1;
    const int length = loadIf<Tile::matrixAccess>(row <= last, matrix.lengths + row);
    const int64_t first = matrix.firstSlot(min(row, last));
    const unsigned outliers = findOutliers(length, sums.laneBits(), alwaysShort, multipleOfMean);
    const bool isOwn = row <= last && !isOutlier(outliers, sums.laneBits());
    sums.add(StridedCursor<Tile::matrixAccess, Stored>{
        pinned(sums.values() + first), pinned(matrix.columns + first), matrix.hackSize,
        matrix.columnStride, matrix.base, isOwn ? length : 0});
    if (isOwn) sums.finish(row);

    multiplyOutliers(sums, outliers, row, [&](unsigned outlier) {
      const int64_t start = matrix.firstSlot(outlier);
      return StridedRow<Stored, int64_t>{sums.values() + start,   matrix.columns + start,
                                         matrix.lengths[outlier], matrix.base,
                                         matrix.hackSize,         matrix.columnStride};
    });
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, EllpackView)

}  // namespace spgpu::cuda
