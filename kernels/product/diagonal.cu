#include "formats/diagonal.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

/// Takes every `Stride`-th diagonal. It reads x whatever the value is, so that neither load waits
/// for the other.
template <class Stored, int Stride = 1>
struct DiagonalCursor {
  static constexpr bool hasFill = true;
  const DiagonalView& matrix;
  const Stored* values;
  const int* offsets;
  unsigned row;
  int steps;

  __device__ __forceinline__ int read(int step) const {
    return loadIf<Access::reused>(step < steps, offsets + step * Stride);
  }
  __device__ __forceinline__ Entry<Stored> decode(int step, int offset) {
    const unsigned column = row + static_cast<unsigned>(offset);
    const Entry<Stored> entry{step < steps && matrix.isInside(column), column, values};
    values += size_t{matrix.hackSize} * Stride;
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
    multiplyAlong(matrix, row, matrix.diagonalsOf(row), sums);
  }

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyAlong(const DiagonalView& matrix, unsigned row,
                                                       DiagonalView::Span span,
                                                       Sums<Tile, T, Stored>& sums) {
    sums.add(DiagonalCursor<Stored>{matrix, pinned(sums.values() + matrix.slot(row, span.first)),
                                    pinned(matrix.offsets + span.first), row,
                                    static_cast<int>(span.last - span.first)});
    sums.finish(row);
  }
};

template <>
constexpr bool hasPieces<RawHdiaView> = true;

/// Each mark has some warps. If it is the first in a tall hack, each of them takes a row at a time.
template <>
struct Traversal<RawHdiaView> : Traversal<DiagonalView> {
  static constexpr Depth depthFor4Bytes{7, 40};
  static constexpr Depth depthFor8Bytes{7, 48};
  static constexpr int warpsOfMark = 32;
  static constexpr int alwaysShort = 128;

  SPGPU_INLINE static int pieceCount(const RawHdiaView& matrix) {
    return matrix.marks * warpsOfMark;
  }
  __device__ static unsigned spacingOf(const RawHdiaView& matrix) {
    return static_cast<unsigned>(matrix.hackStarts[matrix.hacks]) / matrix.marks + 1;
  }
  /// Such a hack holds a mark.
  __device__ static bool isTall(const RawHdiaView& matrix, DiagonalView::Span span) {
    return span.last - span.first > alwaysShort && span.last - span.first >= spacingOf(matrix);
  }

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const RawHdiaView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    if (row >= static_cast<unsigned>(matrix.rows)) return;
    const DiagonalView::Span span = matrix.diagonalsOf(row);
    if (!isTall(matrix, span)) multiplyAlong(matrix, row, span, sums);
  }

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyPieceAt(const RawHdiaView& matrix, int index,
                                                         Sums<Tile, T, Stored>& sums,
                                                         unsigned* /*counters*/) {
    const unsigned spacing = spacingOf(matrix);
    const int64_t mark = int64_t{index / warpsOfMark} * spacing;
    const unsigned top = lastToStartBy(matrix.hackStarts, matrix.hacks, mark) * matrix.hackSize;
    const DiagonalView::Span span = matrix.diagonalsOf(top);
    if (mark >= span.last || mark - span.first >= spacing || !isTall(matrix, span)) return;
    const int64_t first = span.first + threadIdx.x % warpLanes;
    const unsigned end = min(top + matrix.hackSize, static_cast<unsigned>(matrix.rows));
    for (unsigned row = top + index % warpsOfMark; row < end; row += warpsOfMark) {
      sums.clear();
      sums.add(DiagonalCursor<Stored, warpLanes>{
          matrix, pinned(sums.values() + matrix.slot(row, first)), pinned(matrix.offsets + first),
          row, static_cast<int>(span.last - first + warpLanes - 1) / warpLanes});
      sums.combineShares(warpBits);
      if (first == span.first) sums.finish(row);
    }
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, DiagonalView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP_PRODUCT, RawHdiaView)

}  // namespace spgpu::cuda
