// The update of a step of Gaussian elimination, for a team on either back end.
#pragma once

#include "runtime/scalar.hpp"
#include "runtime/team.hpp"

namespace spgpu {

/// The rows or the columns from `first` to `end`, and the lanes that share them.
struct SharedLines {
  Team team;
  int first;
  int end;
};

/// column(j)[i] += left[i]·factor(j). From the column `firstLower` on, it may leave out what lies
/// above the diagonal. A GPU loads so many columns before it stores any, or each would wait for the
/// one before.
template <int ColumnsOnGpu, class T, class Column, class Factor>
SPGPU_INLINE void addOuterProduct(const SharedLines& rows, const SharedLines& columns,
                                  const T* __restrict__ left, const Column& column,
                                  const Factor& factor, int firstLower = INT32_MAX) {
  const int stride = columns.team.size;
#ifdef __CUDA_ARCH__
  for (int first = columns.first + columns.team.lane; first < columns.end;
       first += ColumnsOnGpu * stride) {
    rows.team.each(first < firstLower ? rows.first : first, rows.end, [&](int row) {
      T sums[ColumnsOnGpu];
#pragma unroll
      for (int slot = 0; slot < ColumnsOnGpu; ++slot) {
        const int index = first + slot * stride < columns.end ? first + slot * stride : first;
        sums[slot] = multiplyAdd(left[row], factor(index), column(index)[row]);
      }
#pragma unroll
      for (int slot = 0; slot < ColumnsOnGpu; ++slot) {
        if (first + slot * stride < columns.end) column(first + slot * stride)[row] = sums[slot];
      }
    });
  }
#else
  for (int index = columns.first; index < columns.end; index += stride) {
    const T own = factor(index);
    T* __restrict__ sums = column(index);
    for (int row = index < firstLower ? rows.first : index; row < rows.end; ++row)
      sums[row] = multiplyAdd(left[row], own, sums[row]);
  }
#endif
}

}  // namespace spgpu
