// The inputs of the low-precision products, which are only ever widened.
#pragma once

#include <cmath>
#include <cstring>

#include "runtime/portable.hpp"

namespace spgpu {

/// IEEE binary16.
struct Half {
  uint16_t bits;
};

/// The upper half of a float.
struct BrainFloat {
  uint16_t bits;
};

template <class T>
SPGPU_INLINE T widen(T value) {
  return value;
}

SPGPU_INLINE int widen(int8_t value) {
  return value;
}

SPGPU_INLINE float floatFromBits(uint32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

SPGPU_INLINE float widen(BrainFloat value) {
  return floatFromBits(uint32_t{value.bits} << 16);
}

SPGPU_INLINE float widen(Half value) {
  const uint32_t size = value.bits & 0x7fffU;
  const float magnitude = size < 0x400     ? static_cast<float>(size) * 0x1p-24F     // Subnormal.
                          : size >= 0x7c00 ? floatFromBits(size << 13 | 0x7f800000)  // Inf or NaN.
                                           : floatFromBits(size << 13) * 0x1p112F;
  return value.bits == size ? magnitude : -magnitude;
}

}  // namespace spgpu
