// GEMM of any shape. A block keeps a tile of C in registers, while slabs of both factors pass
// through a ring in shared memory. Where tiles are few, k is split among blocks.
#include <algorithm>

#include "kernels/common/launch.cuh"
#include "kernels/dense/shapes.hpp"
#include "kernels/dense/tile_order.cuh"
#include "kernels/dense/tile_sums.cuh"
#include "kernels/dense/transpose.cuh"

namespace spgpu::cuda {
namespace {

template <class Sums, class T>
struct Ring {
  using SlabA = SlabCursor<T, Sums::rows, Sums::depth, Sums::threads, Sums::takesTurnedSlabs>;
  using SlabB = SlabCursor<T, Sums::columns, Sums::depth, Sums::threads, Sums::takesTurnedSlabs>;
  static constexpr int stageElements = SlabA::elements + SlabB::elements;
  static constexpr int bytes = Sums::stages * stageElements * sizeof(T);

  __device__ static T* a(int stage) {
    extern __shared__ ulonglong2 shared[];
    return reinterpret_cast<T*>(shared) + stage * stageElements;
  }
  __device__ static T* b(int stage) { return a(stage) + SlabA::elements; }
};

/// Of conj(A)·B it sums the conjugate, A·conj(B), so that only one factor is ever conjugated.
template <class Sums, class T>
__device__ __forceinline__ void sumTile(Sums& sums, const Gemm<T>& job, int64_t top, int64_t left,
                                        int64_t first, int64_t end) {
  using Stages = Ring<Sums, T>;
  typename Stages::SlabA a(job.a, top, first,
                           static_cast<int>(lesser<int64_t>(job.m - top, Sums::rows)));
  const auto columns = static_cast<int>(lesser<int64_t>(job.n - left, Sums::columns));
  typename Stages::SlabB b(job.b, left, first, columns);
  constexpr int ahead = (Sums::stages - 1) * Sums::depth;
  const auto length = static_cast<int>(end - first);
  int stage = 0;  // The one being filled. The one after it holds the oldest slab.
#pragma unroll 1
  for (int inner = 0; inner < length + ahead; inner += Sums::depth) {
    awaitCopies<Sums::stages - 2>();
    __syncthreads();
    if (inner < length) {
      a.start(Stages::a(stage), lesser(length - inner, Sums::depth));
      b.start(Stages::b(stage), lesser(length - inner, Sums::depth));
    }
    closeCopies();
    stage = stage + 1 < Sums::stages ? stage + 1 : 0;
    if (inner < ahead) continue;
    sums.template add<Sums::depth>(a.view(Stages::a(stage)), b.view(Stages::b(stage)),
                                   job.a.conjugate != job.b.conjugate, columns);
  }
}

template <class T, int Count>
__device__ __forceinline__ void finishRun(const Gemm<T>& job, T* target, Packet<T, Count> sums) {
  auto* run = reinterpret_cast<Packet<T, Count>*>(target);
  const Packet<T, Count> old = loadIf<Access::updated>(!isZero(job.beta), run);
  unrolled<Count>([&](int index) {
    sums[index] = job.combine(conjugateIf(job.a.conjugate, sums[index]), old[index]);
  });
  store<Access::reused>(run, sums);
}

/// The C of each part lies `partStride` after that of the one before.
template <class Sums, class T>
__global__ void __launch_bounds__(Sums::threads, Sums::resident)
    tiledKernel(const Gemm<T> job, const TileOrder order, const int64_t partLength,
                const int64_t partStride, const int64_t tasks) {
  awaitEarlierKernels();
#pragma unroll 1
  for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
    const int64_t part = task / order.count();
    const TileOrder::Place place = order[task - part * order.count()];
    const int64_t top = place.row * Sums::rows;
    const int64_t left = place.column * Sums::columns;
    Sums sums;
    sumTile(sums, job, top, left, part * partLength, lesser((part + 1) * partLength, job.k));

    T* corner = job.c.data + part * partStride + top + left * job.c.columnStride;
    if (top + Sums::rows <= job.m && left + Sums::columns <= job.n &&
        rowsAreAligned(corner, job.c.columnStride)) {
      sums.forEachRun([&](int row, int column, auto run) {
        finishRun(job, corner + row + column * job.c.columnStride, run);
      });
      continue;
    }
    sums.forEachRun([&](int row, int column, auto run) {
      unrolled<sizeof run / sizeof(T)>([&](int index) {
        if (top + row + index >= job.m || left + column >= job.n) return;
        finishRun(job, corner + row + index + column * job.c.columnStride,
                  Packet<T, 1>{run[index]});
      });
    });
  }
}

template <class Sums, class T>
void launchTiled(Context& context, const Gemm<T>& job, bool ownsScratch = true) {
  constexpr int64_t shortestPart = roundUp(64, Sums::depth);
  constexpr int64_t longestPart = 1 << 30;
  const Launcher launcher(context);
  const TileOrder order{divideUp(job.m, Sums::rows), divideUp(job.n, Sums::columns)};
  const int64_t wanted =
      ownsScratch ? greater<int64_t>(launcher.multiprocessors * Sums::resident / order.count(), 1)
                  : 1;
  const int64_t length =
      std::clamp(roundUp(divideUp(job.k, wanted), Sums::depth), shortestPart, longestPart);
  const int64_t parts = divideUp(job.k, length);
  Gemm<T> first = job;
  if (parts > 1)
    first = {job.m, job.n,
             job.k, job.a,
             job.b, fromParts<T>(1, 0),
             {},    {reserveParts(context, job, parts), 1, job.m}};
  const int64_t tasks = order.count() * parts;
  launch(launcher, tiledKernel<Sums, T>,
         {lesser(tasks, mostBlocks), Sums::threads, Ring<Sums, T>::bytes}, first, order, length,
         job.m * job.n, tasks);
  if (parts > 1) finishParts(context, job, first.c.data, parts);
}

/// Factors that run along their inner index come slower, unless they are a double's and only one
/// does. Where each is read many times over, a turned copy repays itself.
template <class Sums, class T>
void launchTransposed(Context& context, Gemm<T> job) {
  constexpr int64_t leastSide = 2048;
  constexpr int64_t mostBytes = int64_t{1} << 28;
  const bool transposesA = job.a.alongInner && (job.b.alongInner || !Sums::takesTurnedSlabs);
  const bool transposesB = job.b.alongInner && !Sums::takesTurnedSlabs;
  const int64_t pitchA = transposesA ? roundUp(job.m, warpLanes) : 0;
  const int64_t pitchB = transposesB ? roundUp(job.n, warpLanes) : 0;
  const int64_t bytes = (pitchA + pitchB) * job.k * int64_t{sizeof(T)};
  if (lesser(job.m, job.n) < leastSide || bytes > mostBytes) return launchTiled<Sums>(context, job);
  context.scratch().reserve(context.queue(), {bytes, 0});
  auto* copies = reinterpret_cast<T*>(context.scratch().bytes());
  if (transposesA) job.a = transposedCopy(Launcher(context), job.a, job.m, job.k, copies, pitchA);
  if (transposesB)
    job.b = transposedCopy(Launcher(context), job.b, job.n, job.k, copies + pitchA * job.k, pitchB);
  launchTiled<Sums>(context, job, bytes == 0);
}

}  // namespace

template <class T>
void multiplyTiled(Context& context, const Gemm<T>& job, [[maybe_unused]] Abilities abilities) {
  [[maybe_unused]] const int64_t widest = greater(job.m, job.n);
  if constexpr (std::is_same_v<T, double>) {
    if (abilities.fastDoubles) {
      if (widest <= 32) return launchTiled<TensorTileSums<T, 1, 1, 64>>(context, job);
      if (widest <= 64) return launchTiled<TensorTileSums<T, 2, 2, 32>>(context, job);
      return launchTransposed<TensorTileSums<T, 2, 4, 16>>(context, job);
    }
  } else if constexpr (std::is_same_v<T, ComplexDouble>) {
    if (abilities.fastDoubles) {
      if (widest <= 32) return launchTiled<TensorTileSums<T, 1, 1, 32>>(context, job);
      if (widest <= 48) return launchTiled<StripSums<T, 48, 16, 3>>(context, job);
      if (widest <= 56) return launchTiled<StripSums<T, 64, 16, 2>>(context, job);
      return launchTiled<TensorTileSums<T, 2, 2, 16, 2>>(context, job);
    }
  } else if constexpr (std::is_same_v<T, ComplexFloat>) {
    if (abilities.fastDoubles && widest > 32 && widest <= 48)
      return launchTiled<StripSums<T, 48, 32, 3>>(context, job);
  } else {
    using Deep = ThreadTileSums<T, 32>;
    if (Ring<Deep, T>::bytes <= abilities.sharedBytes) return launchTransposed<Deep>(context, job);
  }
  launchTiled<ThreadTileSums<T, 8>>(context, job);
}

#define SPGPU_STAMP(T) template void multiplyTiled(Context&, const Gemm<T>&, Abilities);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
