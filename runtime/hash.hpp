#pragma once

#include "runtime/portable.hpp"

namespace spgpu {

/// Spreads every bit of `value` over the result (the constants are SplitMix64's).
SPGPU_INLINE constexpr uint64_t scramble(uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/// From -1 to 1.
SPGPU_INLINE constexpr double randomFor(uint64_t key) {
  return static_cast<double>(scramble(key) >> 11) * 0x1p-52 - 1;
}

}  // namespace spgpu
