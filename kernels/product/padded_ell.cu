// ELL without row lengths: only a slot's value tells whether its column may be followed.
#include "formats/ellpack.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

template <class Stored>
struct PaddedCursor {
  static constexpr bool hasFill = false;
  const PaddedEllView& matrix;
  const Stored* values;
  const int* columns;
  int steps;

  /// Both the code and the entry, as the value comes a round early.
  struct Slot {
    bool present;
    unsigned column;
    Stored value;
  };

  __device__ __forceinline__ Slot read(int step) {
    const Slot slot{true, static_cast<unsigned>(loadIf<Access::streamed>(step < steps, columns)),
                    loadIf<Access::streamed>(step < steps, values)};
    columns += matrix.columnStride;
    values += matrix.hackSize;
    return slot;
  }
  __device__ __forceinline__ Slot decode(int /*step*/, const Slot& slot) const {
    return {!isZero(slot.value), slot.column - matrix.base, slot.value};
  }
};

template <>
struct Traversal<PaddedEllView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{5, 40};
  static constexpr Depth depthFor8Bytes{3, 40};
  static constexpr Access matrixAccess = Access::streamed;

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const PaddedEllView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    if (row >= static_cast<unsigned>(matrix.rows)) return;
    sums.add(PaddedCursor<Stored>{matrix, pinned(sums.values() + row), pinned(matrix.columns + row),
                                  matrix.width});
    sums.finish(row);
  }
};

SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP_PRODUCT, PaddedEllView)

}  // namespace spgpu::cuda
