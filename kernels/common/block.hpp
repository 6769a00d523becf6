#pragma once

#include "runtime/portable.hpp"

namespace spgpu {

/// A dense block of columns, in either order.
template <class T>
struct Block {
  T* data = nullptr;
  int64_t rowStride = 1;
  int64_t columnStride = 1;

  [[nodiscard]] SPGPU_INLINE T* at(int64_t row, int64_t column) const {
    return data + row * rowStride + column * columnStride;
  }
  [[nodiscard]] Block fromColumn(int64_t column) const {
    return {data != nullptr ? at(0, column) : nullptr, rowStride, columnStride};
  }
};

}  // namespace spgpu
