// Packed factors multiplied warp by warp, on GPUs without warp groups. A lane's word of a core is
// just what the tensor cores want from it, so the caches serve in place of shared memory.
#include "kernels/dense/packed.cuh"

namespace spgpu::cuda {
namespace {

struct WarpPolicy {
  static constexpr int threads = 256;    ///< 2 by 4 warps.
  static constexpr int tilesDown = 4;    ///< Of 16 rows, in a warp,
  static constexpr int tilesAcross = 8;  ///< and of 8 columns.
};

using Sums = unsigned[4 * WarpPolicy::tilesAcross];

#define SPGPU_MMA(types)                                                                 \
  asm("mma.sync.aligned." types " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                       \
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]))

/// `a` and `b` are the first cores of a step: two by two of A, and one by two of B.
template <class Input>
__device__ __forceinline__ void addByTensorCores([[maybe_unused]] unsigned* sums,
                                                 [[maybe_unused]] const unsigned char* a,
                                                 [[maybe_unused]] const unsigned char* b) {
#if __CUDA_ARCH__ >= 800
  const auto word = [](const unsigned char* core) {
    return __ldg(reinterpret_cast<const unsigned*>(core) + threadIdx.x % warpLanes);
  };
  const unsigned left[]{word(a), word(a + Brick::coreRowBytes), word(a + Brick::coreBytes),
                        word(a + Brick::coreRowBytes + Brick::coreBytes)};
  const unsigned right[]{word(b), word(b + Brick::coreBytes)};
  if constexpr (std::is_same_v<Input, int8_t>) SPGPU_MMA("m16n8k32.row.col.s32.s8.s8.s32");
  if constexpr (std::is_same_v<Input, Half>) SPGPU_MMA("m16n8k16.row.col.f32.f16.f16.f32");
  if constexpr (std::is_same_v<Input, BrainFloat>) SPGPU_MMA("m16n8k16.row.col.f32.bf16.bf16.f32");
#endif
}

/// The same sums in the same lanes, by ordinary arithmetic.
template <class T, class Input>
__device__ __forceinline__ void addPlainly(unsigned* sums, const unsigned char* a,
                                           const unsigned char* b) {
  const int lane = threadIdx.x % warpLanes;
#pragma unroll 1
  for (int byte = 0; byte < Brick::stepBytes; byte += sizeof(Input)) {
    const auto element = [&](const unsigned char* cores, int outer) {
      return widen(*reinterpret_cast<const Input*>(cores + Brick::offsetOf(outer, byte)));
    };
    unrolled<4>([&](int index) {
      T sum;
      memcpy(&sum, sums + index, sizeof sum);
      sum = multiplyAdd(element(a, lane / 4 + index / 2 * 8), element(b, lane % 4 * 2 + index % 2),
                        sum);
      memcpy(sums + index, &sum, sizeof sum);
    });
  }
}

template <bool HasTensorCores, class T, class Input>
__global__ void __launch_bounds__(WarpPolicy::threads)
    warpsKernel(const PackedGemm<T, Input> packed) {
  const TileOrder::Place place = packed.order[blockIdx.x];
  const int warp = threadIdx.x / warpLanes;
  const int64_t top = place.row * packed.tileRows + warp % 2 * 16 * WarpPolicy::tilesDown;
  const int64_t left = place.column * packed.tileColumns + warp / 2 * 8 * WarpPolicy::tilesAcross;
  awaitEarlierKernels();
  if (top >= packed.job.m || left >= packed.job.n) return;

  Sums sums[WarpPolicy::tilesDown]{};
  for (int byte = 0; byte < packed.depth * Brick::innerBytes; byte += Brick::stepBytes) {
    const auto coreAt = [&](const unsigned char* bricks, int64_t outer) {
      return bricks + packed.brickAt(outer / Brick::outers, byte / Brick::innerBytes) +
             Brick::offsetOf(outer % Brick::outers, byte % Brick::innerBytes);
    };
    const unsigned char* firstA = coreAt(packed.a, top);
    const unsigned char* firstB = coreAt(packed.b, left);
    unrolled<WarpPolicy::tilesDown>([&](int down) {
      unrolled<WarpPolicy::tilesAcross>([&](int across) {
        const unsigned char* a = firstA + 2 * down * Brick::coreRowBytes;
        const unsigned char* b = firstB + across * Brick::coreRowBytes;
        if constexpr (HasTensorCores) {
          addByTensorCores<Input>(sums[down] + 4 * across, a, b);
        } else {
          addPlainly<T, Input>(sums[down] + 4 * across, a, b);
        }
      });
    });
  }
  unrolled<WarpPolicy::tilesDown>(
      [&](int down) { packed.finish(top + 16 * down, left, sums[down]); });
}

}  // namespace

template <class T, class Input>
void multiplyByWarps(Launcher launcher, const PackedGemm<T, Input>& packed, bool hasTensorCores) {
  launch(launcher, hasTensorCores ? warpsKernel<true, T, Input> : warpsKernel<false, T, Input>,
         {packed.order.count(), WarpPolicy::threads}, packed);
}

#define SPGPU_STAMP(T, Input) \
  template void multiplyByWarps(Launcher, const PackedGemm<T, Input>&, bool);
SPGPU_FOR_EACH_NARROW_GEMM(SPGPU_STAMP)

}  // namespace spgpu::cuda
