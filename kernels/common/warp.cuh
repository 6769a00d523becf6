// What the lanes of a warp do together. The whole warp must call each of these.
#pragma once

#include "runtime/scalar.hpp"

namespace spgpu::cuda {

constexpr unsigned wholeWarp = 0xffffffff;
constexpr int warpBits = 5;

template <class T>
__device__ __forceinline__ T exchangeWithLane(T value, int flippedBits) {
  const auto real = __shfl_xor_sync(wholeWarp, realPart(value), flippedBits);
  if constexpr (isComplex<T>) {
    return {real, __shfl_xor_sync(wholeWarp, value.imaginary, flippedBits)};
  } else {
    return real;
  }
}

/// The lane is taken modulo the warp's size.
template <class T>
__device__ __forceinline__ T valueOfLane(T value, int lane) {
  const auto real = __shfl_sync(wholeWarp, realPart(value), lane);
  if constexpr (isComplex<T>) {
    return {real, __shfl_sync(wholeWarp, value.imaginary, lane)};
  } else {
    return real;
  }
}

__device__ __forceinline__ int greatestOfWarp(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(wholeWarp, value);
#else
  for (int bit = 1; bit < warpLanes; bit *= 2) value = max(value, exchangeWithLane(value, bit));
  return value;
#endif
}

__device__ __forceinline__ int sumOfWarp(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(wholeWarp, value);
#else
  for (int bit = 1; bit < warpLanes; bit *= 2) value += exchangeWithLane(value, bit);
  return value;
#endif
}

}  // namespace spgpu::cuda
