#include "kernels/cuda/product.cuh"

namespace spgpu::cuda {

template <>
struct Traversal<EllpackView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{5, 40};
  static constexpr Depth depthFor8Bytes{4, 40};
  static constexpr Access matrixAccess = Access::streamed;

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static bool sumRow(const EllpackView& matrix, unsigned row,
                                                Sums<Tile, T, Stored>& sums) {
    if (row >= static_cast<unsigned>(matrix.rows)) return false;
    const int length = load<Tile::matrixAccess>(matrix.lengths + row);
    const int64_t first = matrix.firstSlot(row);
    sums.add(StridedCursor<Tile::matrixAccess, Stored>{
        pinned(sums.values() + first), pinned(matrix.columns + first), matrix.hackSize, length});
    return true;
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, EllpackView)

}  // namespace spgpu::cuda
