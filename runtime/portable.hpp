// The few things that code shared by the host and the device needs.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define SPGPU_HOST_DEVICE __host__ __device__
#define SPGPU_INLINE __host__ __device__ __forceinline__
#else
#define SPGPU_HOST_DEVICE
#define SPGPU_INLINE inline
#endif

namespace spgpu {

using std::int64_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

constexpr int warpLanes = 32;

SPGPU_INLINE constexpr int64_t divideUp(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

SPGPU_INLINE constexpr int64_t roundUp(int64_t value, int64_t multiple) {
  return divideUp(value, multiple) * multiple;
}

/// The least `bits` with 2^bits >= value.
SPGPU_INLINE constexpr int bitsFor(int64_t value) {
  int bits = 0;
  while ((int64_t{1} << bits) < value) ++bits;
  return bits;
}

// std::min and std::max take references, which device code cannot bind to constants.
template <class T>
SPGPU_INLINE constexpr T lesser(T left, T right) {
  return right < left ? right : left;
}

template <class T>
SPGPU_INLINE constexpr T greater(T left, T right) {
  return left < right ? right : left;
}

SPGPU_INLINE constexpr bool hasBit(uint32_t mask, int bit) {
  return ((mask >> bit) & 1U) != 0;
}

}  // namespace spgpu
