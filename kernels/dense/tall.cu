// Y = alpha·X·C + beta·Y for tall, thin X and Y. The small factor waits in shared memory, and a
// thread keeps some rows of Y in registers while X streams past.
#include "kernels/cuda/access.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {
namespace {

template <class T, int Width>
struct TallTile {
  static constexpr int threads = 256;
  static constexpr int width = Width;  ///< A thread's columns. Other warps take the rest.
  static constexpr int rows = (Width <= 4 ? 32 : 16) / sizeof(T);
  static constexpr int unroll = Width == 2 ? 2 : Width == 4 ? 4 : 8;
  static constexpr int registers = Width == 2 ? 64 : 128;
  static constexpr bool prefetches = Width == 16;
  /// Tiles for a block, which then fills its shared memory less often.
  static constexpr int mostTurns = Width == 16 ? 4 : 1;
};

/// Asks L2 for a tile's rows of X at once, of which the registers hold only a few columns.
template <class T>
__device__ __forceinline__ void prefetchTile(const Gemm<T>& job, int64_t top, int height) {
  constexpr int lineLength = 128 / sizeof(T);
  const int lines = height / lineLength;
  for (int index = threadIdx.x; index < lines * job.k; index += blockDim.x) {
    const int64_t row = top + index % lines * lineLength;
    if (row < job.m) prefetchLine(job.a.at(row, index / lines));
  }
}

/// `small` is at the thread's first column; its lanes' rows lie a warp apart.
template <class Tile, class T>
__device__ __forceinline__ void updateRows(const Gemm<T>& job, const T* small, int pitch,
                                           int64_t top, int left) {
  using Factors = Packet<T, lesser(widestPacket<T>, Tile::width)>;
  constexpr int packet = sizeof(Factors) / sizeof(T);
  const auto rows = static_cast<int>(lesser<int64_t>(job.m - top, Tile::rows * warpLanes));
  const auto columns = static_cast<int>(job.n) - left;
  const auto depth = static_cast<int>(job.k);
  T sums[Tile::width][Tile::rows];
  const auto forEachSum = [&](const auto& body) {
    T* column = job.c.data + top + left * job.c.columnStride;
    unrolled<Tile::width>([&](int across) {
      unrolled<Tile::rows>([&](int down) {
        body(sums[across][down], column + down * warpLanes,
             across < columns && down * warpLanes < rows);
      });
      column = pinned(column + job.c.columnStride);
    });
  };
  forEachSum([&](T& sum, T* y, bool exists) {
    sum = loadIf<Access::updated>(exists && !isZero(job.beta), y);
  });

  const T* x = job.a.data + top;
#pragma unroll 1
  for (int first = 0; first < depth; first += Tile::unroll) {
    T values[Tile::unroll][Tile::rows];
    unrolled<Tile::unroll>([&](int step) {
      unrolled<Tile::rows>([&](int down) {
        values[step][down] = loadIf<Access::reused>(first + step < depth && down * warpLanes < rows,
                                                    x + down * warpLanes);
      });
      x = pinned(x + job.a.innerStride);
    });
    // Only now, so that the loads of Y and the first of X are in flight together.
    if (first == 0)
      forEachSum([&](T& sum, T* /*y*/, bool /*exists*/) { sum = times(job.beta, sum); });
    unrolled<Tile::unroll>([&](int step) {
      if (first + step >= depth) return;
      const auto* line = reinterpret_cast<const Factors*>(small + (first + step) * pitch);
      unrolled<Tile::width / packet>([&](int index) {
        const Factors factors = load<Access::plain>(line + index);
        unrolled<packet * Tile::rows>([&](int pair) {
          T& sum = sums[index * packet + pair % packet][pair / packet];
          sum = multiplyAdd(values[step][pair / packet], factors[pair % packet], sum);
        });
      });
    });
  }
  forEachSum([&](T& sum, T* y, bool exists) {
    if (exists) store<Access::reused>(y, sum);
  });
}

/// 2^groupBits neighbouring warps share their rows of X in L1.
template <class Tile, class T>
__global__ void __launch_bounds__(Tile::threads, residentBlocks(Tile::threads, Tile::registers))
    tallKernel(const Gemm<T> job, const int groupBits, const int turns) {
  extern __shared__ ulonglong2 shared[];
  auto* small = reinterpret_cast<T*>(shared);
  const int pitch = Tile::width << groupBits;
  const int warp = threadIdx.x / warpLanes;
  const int left = (warp & ((1 << groupBits) - 1)) * Tile::width;
  const int height = Tile::threads * Tile::rows >> groupBits;
  int64_t top = int64_t{blockIdx.x} * turns * height;

  awaitEarlierKernels();
  if (Tile::prefetches) prefetchTile(job, top, height);
  for (int index = threadIdx.x; index < pitch * job.k; index += Tile::threads) {
    const T factor =
        loadIf<Access::reused>(index % pitch < job.n, job.b.at(index % pitch, index / pitch));
    small[index] = times(job.alpha, conjugateIf(job.b.conjugate, factor));
  }
  __syncthreads();
#pragma unroll 1
  for (int turn = 0; turn < turns && top < job.m; ++turn, top += height) {
    if (Tile::prefetches && turn > 0) prefetchTile(job, top, height);
    const int64_t own =
        top + (warp >> groupBits) * Tile::rows * warpLanes + threadIdx.x % warpLanes;
    if (left < job.n && own < job.m) updateRows<Tile>(job, small + left, pitch, own, left);
  }
}

template <class Tile, class T>
void launchTall(Context& context, const Gemm<T>& job) {
  constexpr int blocksToSpareTurns = 32;  // On each multiprocessor.
  const Launcher launcher(context);
  const int groupBits = bitsFor(divideUp(job.n, Tile::width));
  const int64_t tiles = divideUp(job.m, Tile::threads * Tile::rows >> groupBits);
  const int64_t spare =
      lesser<int64_t>(tiles / (launcher.multiprocessors * blocksToSpareTurns) + 1, Tile::mostTurns);
  const auto turns = static_cast<int>(greater(spare, divideUp(tiles, mostBlocks)));
  launch(launcher, tallKernel<Tile, T>,
         {divideUp(tiles, turns), Tile::threads,
          static_cast<int>((Tile::width << groupBits) * job.k * sizeof(T))},
         job, groupBits, turns);
}

}  // namespace

template <class T>
void multiplyTall(Context& context, const Gemm<T>& job) {
  if (job.n <= 2) return launchTall<TallTile<T, 2>>(context, job);
  if (job.n <= 4) return launchTall<TallTile<T, 4>>(context, job);
  if (job.n <= 8) return launchTall<TallTile<T, 8>>(context, job);
  launchTall<TallTile<T, 16>>(context, job);
}

#define SPGPU_STAMP(T) template void multiplyTall(Context&, const Gemm<T>&);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
