#include "formats/csr_layout.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

template <>
struct Traversal<CsrView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{4, 40};
  static constexpr Depth depthFor8Bytes{4, 48};
  static constexpr Access matrixAccess = Access::reused;  // Later steps read the same lines.
  static constexpr Access accessForColumns = Access::reused;

  /// Lanes across the columns already spread a row out, and take the place of lanes along it.
  SPGPU_INLINE static int shareBits(const CsrView& matrix, int laneBits) {
    return greater(matrix.shareBits - laneBits, 0);
  }

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const CsrView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    const bool exists = row < static_cast<unsigned>(matrix.rows);
    const int64_t first = loadIf<Access::reused>(exists, matrix.offsets + row);
    const auto length =
        static_cast<int>(loadIf<Access::reused>(exists, matrix.offsets + row + 1) - first);
    const bool isShort = exists && length <= matrix.longestShortRow;
    const StridedRow<Stored> entries{sums.values() + first, matrix.columns + first,
                                     isShort ? length : 0};
    if (sumShared(sums, entries, shareBits(matrix, sums.laneBits())) && isShort) sums.finish(row);
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, CsrView)

}  // namespace spgpu::cuda
