// CSR without an analysis. A row's length alone says who multiplies it: its own lanes, their whole
// warp, or the pieces, which start at fixed marks among the entries and search for their row.
#include "formats/csr_layout.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

template <>
constexpr bool hasPieces<RawCsrView> = true;

template <>
struct Traversal<RawCsrView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{4, 40};
  static constexpr Depth depthFor8Bytes{4, 48};
  static constexpr Access matrixAccess = Access::reused;  // Later steps read the same lines.
  static constexpr Access accessForColumns = Access::reused;
  static constexpr int alwaysShortForLane = 8;
  static constexpr int multipleOfMean = 2;

  SPGPU_INLINE static int shareBits(const RawCsrView& matrix, int /*laneBits*/) {
    return matrix.shareBits;
  }
  SPGPU_INLINE static int pieceCount(const RawCsrView& matrix) { return matrix.pieceCount(); }

  /// Such a row holds at least one mark, and all of its marks have a piece.
  __device__ static bool isCut(const RawCsrView& matrix, int64_t first, int64_t end) {
    return end - first > matrix.pieceLength && end - matrix.offsets[0] <= matrix.entries;
  }

  template <class Stored>
  __device__ static StridedRow<Stored> between(const RawCsrView& matrix, const Stored* values,
                                               int64_t first, int64_t end) {
    const int64_t slot = first - matrix.base;
    return {values + slot, matrix.columns + slot, static_cast<int>(end - first), matrix.base};
  }

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const RawCsrView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    const unsigned rows = matrix.rows;
    const int64_t first = matrix.offsets[min(row, rows)];
    const int64_t end = matrix.offsets[min(row + 1, rows)];
    const bool isWhole = row < rows && !isCut(matrix, first, end);
    const unsigned outliers =
        findOutliers(isWhole ? static_cast<int>(end - first) : 0, matrix.shareBits,
                     alwaysShortForLane << matrix.shareBits, multipleOfMean);
    const bool isOwn = isWhole && !isOutlier(outliers, matrix.shareBits);
    const StridedRow<Stored> own = between(matrix, sums.values(), first, isOwn ? end : first);
    if (sumShared(sums, own, matrix.shareBits) && isOwn) sums.finish(row);

    multiplyOutliers(sums, outliers, row, [&](unsigned outlier) {
      return between(matrix, sums.values(), matrix.offsets[outlier], matrix.offsets[outlier + 1]);
    });
  }

  /// A piece runs from its mark to the next. A row's first piece also takes what lies before.
  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyPieceAt(const RawCsrView& matrix, int index,
                                                         Sums<Tile, T, Stored>& sums,
                                                         unsigned* counters) {
    const int lengthBits = __ffs(matrix.pieceLength) - 1;
    const int64_t origin = matrix.offsets[0];
    const int64_t mark = origin + (int64_t{index} << lengthBits);
    const int row = lastToStartBy(matrix.offsets, matrix.rows, mark);
    const int64_t first = matrix.offsets[row];
    const int64_t end = matrix.offsets[row + 1];
    if (mark >= end || !isCut(matrix, first, end)) return;
    const auto firstMark =
        static_cast<int>((first - origin + matrix.pieceLength - 1) >> lengthBits);
    const auto lastMark = static_cast<int>((end - 1 - origin) >> lengthBits);
    const Piece piece{0, 0, row, index - firstMark, lastMark - firstMark + 1, firstMark};
    multiplyPiece(piece,
                  between(matrix, sums.values(), piece.rank == 0 ? first : mark,
                          lesser(mark + matrix.pieceLength, end)),
                  sums, counters);
  }
};

SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP_PRODUCT, RawCsrView)

}  // namespace spgpu::cuda
