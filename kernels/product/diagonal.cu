#include "formats/diagonal.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

/// Reads x whatever the value is, so that neither load waits for the other.
template <class Stored>
struct DiagonalCursor {
  static constexpr bool hasFill = true;
  const DiagonalView& matrix;
  const Stored* values;
  const int* offsets;
  unsigned row;
  int steps;

  __device__ __forceinline__ int read(int step) const {
    return loadIf<Access::reused>(step < steps, offsets + step);
  }
  __device__ __forceinline__ Entry<Stored> decode(int step, int offset) {
    const unsigned column = row + static_cast<unsigned>(offset);
    const Entry<Stored> entry{step < steps && matrix.isInside(column), column, values};
    values += matrix.hackSize;
    return entry;
  }
};

template <>
struct Traversal<DiagonalView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{5, 32};
  static constexpr Depth depthFor8Bytes{4, 32};
  static constexpr Access matrixAccess = Access::reused;

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const DiagonalView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    if (row >= static_cast<unsigned>(matrix.rows)) return;
    const DiagonalView::Span span = matrix.diagonalsOf(row);
    sums.add(DiagonalCursor<Stored>{matrix, pinned(sums.values() + matrix.slot(row, span.first)),
                                    pinned(matrix.offsets + span.first), row,
                                    static_cast<int>(span.last - span.first)});
    sums.finish(row);
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, DiagonalView)

}  // namespace spgpu::cuda
