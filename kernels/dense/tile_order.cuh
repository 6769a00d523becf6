// Tiles of C are numbered band by band, so that those in flight share their factors in L2.
#pragma once

#include "runtime/portable.hpp"

namespace spgpu::cuda {

struct TileOrder {
  static constexpr int bandHeight = 16;
  int64_t down;
  int64_t across;

  struct Place {
    int64_t row;
    int64_t column;
  };

  [[nodiscard]] SPGPU_INLINE int64_t count() const { return down * across; }
  [[nodiscard]] SPGPU_INLINE Place operator[](int64_t tile) const {
    const int64_t top = tile / (bandHeight * across) * bandHeight;
    const int64_t height = lesser<int64_t>(bandHeight, down - top);
    const int64_t within = tile - top * across;
    return {top + within % height, within / height};
  }
};

}  // namespace spgpu::cuda
