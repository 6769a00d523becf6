// What the C++ of this folder shares.
#pragma once

#include <cstdint>
#include <tuple>

#include "spgpu/spgpu.h"

namespace spgpu::psblas {

/// As in device.f90.
struct HostCsr {
  int64_t patternStamp;
  int64_t valuesStamp;
  int64_t rows;
  int64_t cols;
  int64_t entries;
  const void* offsets;
  const void* columns;
  const void* values;
  spgpuIndex_t indexType;
  spgpuType_t type;

  [[nodiscard]] auto pattern() const { return std::tie(patternStamp, rows, cols, entries, type); }
};

/// A number that no other mirror has had, even at the same address. It lasts through new values.
int64_t serialOfMirror(spgpuMatrix_t matrix);

}  // namespace spgpu::psblas
