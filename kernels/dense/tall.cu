// Y = alpha·X·C + beta·Y for tall, thin X and Y. The small factor waits in shared memory, and a
// warp keeps some rows of Y in registers while X streams past.
#include "kernels/common/launch.cuh"
#include "kernels/dense/shapes.hpp"
#include "kernels/dense/tall_rows.cuh"

namespace spgpu::cuda {
namespace {

template <class Rows>
struct TallPolicy {
  static constexpr int threads = 256;
  static constexpr int warps = threads / warpLanes;
  /// A wide factor takes long to copy, so its blocks stay for several tiles.
  static constexpr int mostTurns = Rows::width >= 16 ? 8 : 1;
  template <class T>
  static constexpr int smallLoads = Rows::width >= 16 ? 64 / sizeof(T) : 1;
};

/// Tensor cores take four rows of the small factor at a time.
SPGPU_INLINE int paddedDepth(int64_t k) {
  return static_cast<int>(roundUp(k, 4));
}

/// Neighbouring threads lie along a line of the factor in memory, and each has `Batch` loads in
/// flight, since the whole block waits for them.
template <int Threads, int Batch, class T>
__device__ __forceinline__ void fillSmall(const Gemm<T>& job, T* small, int width, int pitch) {
  const int depth = paddedDepth(job.k);
  const int lines = job.b.alongInner ? width : depth;
  const int lineBits = warpLanes - __clz((job.b.alongInner ? depth : width) - 1);
  const int place = threadIdx.x & ((1 << lineBits) - 1);
  const int together = Threads >> lineBits;
#pragma unroll 1
  for (int first = threadIdx.x >> lineBits; first < lines; first += Batch * together) {
    const auto forEachFactor = [&](const auto& body) {
      unrolled<Batch>([&](int round) {
        const int line = first + round * together;
        const int column = job.b.alongInner ? line : place;
        const int inner = job.b.alongInner ? place : line;
        body(round, column, inner, column < job.n && inner < job.k);
      });
    };
    T factors[Batch];
    forEachFactor([&](int round, int column, int inner, bool exists) {
      factors[round] = loadIf<Access::reused>(exists, job.b.at(column, inner));
    });
    forEachFactor([&](int round, int column, int inner, bool exists) {
      if (column >= width || inner >= depth) return;
      small[inner * pitch + column] =
          exists ? times(job.alpha, conjugateIf(job.b.conjugate, factors[round])) : T{};
    });
  }
}

/// 2^groupBits neighbouring warps take the columns of the same rows, and share X in L1.
template <class Rows, class T, class Policy = TallPolicy<Rows>>
__global__ void __launch_bounds__(Policy::threads, residentBlocks(Policy::threads, Rows::registers))
    tallKernel(const Gemm<T> job, const int groupBits, const int turns) {
  extern __shared__ ulonglong2 shared[];
  auto* small = reinterpret_cast<T*>(shared);
  const int pitch = (Rows::width << groupBits) + Rows::padding;
  const int warp = __shfl_sync(~0U, threadIdx.x / warpLanes, 0);
  const int left = (warp & ((1 << groupBits) - 1)) * Rows::width;
  const int height = Policy::warps * Rows::height >> groupBits;
  int64_t top = int64_t{blockIdx.x} * turns * height;

  awaitEarlierKernels();
  fillSmall<Policy::threads, Policy::template smallLoads<T>>(job, small, Rows::width << groupBits,
                                                             pitch);
  __syncthreads();
#pragma unroll 1
  for (int turn = 0; turn < turns && top < job.m; ++turn, top += height) {
    const int64_t own = top + (warp >> groupBits) * Rows::height;
    if (left < job.n && own < job.m) Rows::update(job, small + left, pitch, own, left);
  }
}

template <class Rows, class T>
void launchTall(Context& context, const Gemm<T>& job) {
  using Policy = TallPolicy<Rows>;
  const Launcher launcher(context);
  const int groupBits = bitsFor(divideUp(job.n, Rows::width));
  const int64_t tiles = divideUp(job.m, Policy::warps * Rows::height >> groupBits);
  // As many turns as fill a whole number of waves.
  const int64_t resident =
      launcher.multiprocessors * residentBlocks(Policy::threads, Rows::registers);
  const int64_t waves = divideUp(tiles, resident * Policy::mostTurns);
  const auto turns = static_cast<int>(divideUp(tiles, lesser(waves * resident, mostBlocks)));
  const int bytes = ((Rows::width << groupBits) + Rows::padding) * paddedDepth(job.k) * sizeof(T);
  launch(launcher, tallKernel<Rows, T>, {divideUp(tiles, turns), Policy::threads, bytes}, job,
         groupBits, turns);
}

}  // namespace

template <class T>
void multiplyTall(Context& context, const Gemm<T>& job, bool fastDoubles) {
  if (job.n <= 2) return launchTall<LaneRows<T, 2>>(context, job);
  if (job.n <= 4) return launchTall<LaneRows<T, 4>>(context, job);
  if (job.n <= 8) return launchTall<LaneRows<T, 8>>(context, job);
  if constexpr (sizeof(T) > sizeof(float)) {
    if (job.n > 16 && fastDoubles) return launchTall<TensorRows<T>>(context, job);
  }
  launchTall<LaneRows<T, 16>>(context, job);
}

#define SPGPU_STAMP(T) template void multiplyTall(Context&, const Gemm<T>&, bool);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
