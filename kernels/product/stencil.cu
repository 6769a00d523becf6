#include "formats/stencil.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

template <class Stored>
struct StencilCursor {
  const StencilView& matrix;
  const Stored* values;
  int place;  ///< The row, or its code.
  unsigned row;
  int steps;

  __device__ __forceinline__ unsigned column(int step) const {
    return row + static_cast<unsigned>(matrix.diagonals[step].offset);
  }
  __device__ __forceinline__ bool isInside(unsigned column) const {
    return matrix.isInside(column);
  }
  __device__ __forceinline__ bool isConjugate(int step) const { return step < matrix.conjugated; }
  __device__ __forceinline__ Stored loadValue(int step) const {
    return loadIf<Access::reused>(isInside(column(step)),
                                  values + (place + matrix.diagonals[step].start));
  }
};

template <>
struct Traversal<StencilView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{7, 32};
  static constexpr Depth depthFor8Bytes{7, 40};
  static constexpr Access matrixAccess = Access::reused;
  static constexpr Access accessForColumns = Access::reused;
  static constexpr int rowsAhead = 1 << 18;

  struct ForShortRows {
    static constexpr Depth depthFor4Bytes{5, 32};
    static constexpr Depth depthFor8Bytes{5, 32};
    static constexpr Access matrixAccess = Access::reused;
  };

  template <class T, class Stored>
  static void launchVector(Launcher launcher, const StencilView& matrix,
                           const Product<T, Stored>& product) {
    if constexpr (!isComplex<T>) {
      if (matrix.count <= ForShortRows::depthFor8Bytes.unroll)
        return launchProduct<VectorTile<ForShortRows, T>>(launcher, matrix, product);
    }
    PlainTraversal::launchVector(launcher, matrix, product);
  }

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const StencilView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    static_assert(Tile::unroll <= StencilView::spareDiagonals);
    if (row >= static_cast<unsigned>(matrix.rows)) return;
    const int place = loadIf<Access::streamed>(matrix.codes != nullptr, matrix.codes + row,
                                               static_cast<int>(row));
    if constexpr (Tile::isVector) {
      // With a byte a row there are too few loads in flight, so ask for those of the next wave.
      if (matrix.codes != nullptr && threadIdx.x == 0) {
        const int64_t later = int64_t{row} + rowsAhead;
        if (later + Tile::threads <= matrix.rows)
          prefetchReused(matrix.codes + later, Tile::threads);
        if (later + matrix.reach + Tile::threads <= matrix.cols)
          prefetchReused(sums.x() + later + matrix.reach, Tile::threads);
      }
    }
    sums.addStencil(StencilCursor<Stored>{matrix, sums.values(), place, row, matrix.count});
    sums.finish(row);
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, StencilView)

}  // namespace spgpu::cuda
