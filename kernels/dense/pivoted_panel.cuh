// Pivoting moves rows and columns that no lane knows beforehand, so a panel passes through shared
// memory for it.
#pragma once

#include "kernels/dense/panel.cuh"
#include "kernels/dense/pivoting.hpp"

namespace spgpu::cuda {

template <class T>
struct SquareTile {
  using Sums = Panel<T>;
  static constexpr int pitch = tileSide + 1;  ///< Spreads a row over the banks.

  __device__ T& operator()(int row, int column) { return elements[column * pitch + row]; }

  /// This warp's rows of a panel.
  __device__ __forceinline__ void take(Sums& sums) {
    sums.forEachSlot(tileSide, [&](int row, int column) {
      (*this)(Sums::rowOf(row), Sums::columnOf(column)) = sums.at(row, column);
    });
  }

  /// Calls visit(row, column) for a lower triangle, with the whole block.
  template <class Visit>
  __device__ __forceinline__ static void forEachLower(int order, const Visit& visit) {
    for (int column = threadIdx.x / warpLanes; column < order;
         column += Sums::threads / warpLanes) {
      for (int row = column + threadIdx.x % warpLanes; row < order; row += warpLanes)
        visit(row, column);
    }
  }

  /// With the whole block.
  __device__ __noinline__ void eliminate(int order, int count, Form form, PivotBounds bounds) {
    __builtin_assume(__isShared(this));
    const Team block{static_cast<int>(threadIdx.x), Sums::threads, nullptr};
    TileElimination<T, pitch>(block, elements, order, count, form, pivots).run(bounds);
  }

  /// C = C·Uᴴ in the first columns of this warp's rows, and then perhaps the conjugate of all C.
  /// U is `pivots.columns`. The tile has room for one row of each lane at a time.
  __device__ __forceinline__ void interchangeColumns(Sums& sums, int count, bool conjugates) {
    T* row = elements + threadIdx.x / DoubleTile<T>::depth * pitch;
    unrolled<Sums::rowSlots>([&](int rowSlot) {
      unrolled<Sums::columnSlots>(
          [&](int slot) { row[Sums::columnOf(slot)] = sums.at(rowSlot, slot); });
      __syncwarp();
      unrolled<Sums::columnSlots>([&](int slot) {
        const int column = Sums::columnOf(slot);
        const auto read = [&](int source) { return row[source]; };
        const T value =
            column < count ? interchanged(pivots.columns, column, read, true) : row[column];
        sums.set(rowSlot, slot, conjugateIf(conjugates, value));
      });
      __syncwarp();
    });
  }

  T elements[tileSide * pitch];
  TilePivots<T> pivots;
};

}  // namespace spgpu::cuda
