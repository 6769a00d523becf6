// A 16 × 8 tile of sums in double precision, spread over a warp and multiplied by its tensor cores.
// Lane 4·g + t brings the elements (g, t) and (g + 8, t) of A, and (g, t) of B, as (outer, inner).
#pragma once

#include "kernels/common/access.cuh"
#include "runtime/scalar.hpp"

namespace spgpu::cuda {

template <class T>
struct DoubleTile {
  static constexpr int rows = 16;
  static constexpr int columns = 8;
  static constexpr int depth = 4;
  static constexpr int perLane = 4;

  __device__ static int outerOfLane() { return threadIdx.x % warpLanes / depth; }
  __device__ static int innerOfLane() { return threadIdx.x % depth; }
  __device__ static int rowOf(int sum) { return outerOfLane() + sum / 2 * 8; }
  __device__ static int columnOf(int sum) { return 2 * innerOfLane() + sum % 2; }

  /// The whole warp calls it.
  __device__ __forceinline__ void add(T upper, T lower, T factor) {
    accumulate(real, realPart(upper), realPart(lower), realPart(factor));
    if constexpr (isComplex<T>) {
      accumulate(imaginary, upper.real, lower.real, factor.imaginary);
      accumulate(real, upper.imaginary, lower.imaginary, -static_cast<double>(factor.imaginary));
      accumulate(imaginary, upper.imaginary, lower.imaginary, factor.real);
    }
  }
  __device__ __forceinline__ T operator[](int sum) const {
    return fromParts<T>(real[sum], imaginary[sum]);
  }
  __device__ __forceinline__ void set(int sum, T value) {
    real[sum] = realPart(value);
    imaginary[sum] = imaginaryPart(value);
  }

  double real[perLane]{};
  double imaginary[perLane]{};

 private:
  /// Older GPUs have no such cores, so the lanes hand their elements round. Inlined, that would
  /// take minutes to compile.
  __device__ __noinline__ static Packet<double, perLane> emulate(Packet<double, perLane> sums,
                                                                 double upper, double lower,
                                                                 double factor) {
    unrolled<depth * perLane>([&](int index) {
      const int inner = index / perLane;
      const int sum = index % perLane;
      sums[sum] = fma(__shfl_sync(~0U, sum < 2 ? upper : lower, inner, depth),
                      __shfl_sync(~0U, factor, depth * columnOf(sum) + inner), sums[sum]);
    });
    return sums;
  }

  __device__ __forceinline__ static void accumulate(double (&sums)[perLane], double upper,
                                                    double lower, double factor) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(upper), "d"(lower), "d"(factor));
#elif __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(upper), "d"(lower), "d"(factor));
#else
    const Packet<double, perLane> found =
        emulate({{sums[0], sums[1], sums[2], sums[3]}}, upper, lower, factor);
    unrolled<perLane>([&](int sum) { sums[sum] = found[sum]; });
#endif
  }
};

}  // namespace spgpu::cuda
