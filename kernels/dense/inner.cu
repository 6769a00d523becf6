// XᴴY for tall, thin X and Y. Every warp keeps a whole tile of the result in registers, and reads
// its rows straight from memory. Which rows those are depends on the shape alone.
#include "kernels/common/launch.cuh"
#include "kernels/common/warp.cuh"
#include "kernels/dense/double_mma.cuh"
#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {
namespace {

constexpr int innerThreads = 128;
constexpr int innerWarps = innerThreads / warpLanes;

/// A factor's columns from one on, and its rows from one on. What lies beyond it reads as zeros.
template <class T>
struct Stretch {
  const T* top;
  int64_t stride;
  int columns;
  int rows;

  __device__ __forceinline__ T element(int column, int row) const {
    return loadIf<Access::reused>(column < columns && row < rows, top + column * stride + row);
  }

  __device__ __forceinline__ Stretch from(int column, int row) const {
    return {pinned(top + column * stride + row), stride, columns - column, rows - row};
  }

  /// Of the first column.
  template <bool Wide>
  __device__ __forceinline__ Packet<T, widestPacket<T>> packet(int row) const {
    Packet<T, widestPacket<T>> elements;
    if (Wide)
      return loadIf<Access::reused>(columns > 0,
                                    reinterpret_cast<const decltype(elements)*>(top + row));
    unrolled<widestPacket<T>>([&](int index) { elements[index] = element(0, row + index); });
    return elements;
  }
};

/// Each lane has its own rows, and its own copy of every sum.
template <class T, int Width>
struct LaneSums {
  static constexpr int rows = Width;
  static constexpr int columns = Width;
  static constexpr int unroll = greater<int>(64 / (Width * sizeof(T)), 1);
  static constexpr int length = unroll * warpLanes;
  static constexpr int registers = Width == 2 ? 64 : 128;

  template <bool Wide>
  __device__ __forceinline__ void add(const Stretch<T>& a, const Stretch<T>& b, bool conjugate) {
    T lefts[unroll][Width];
    T rights[unroll][Width];
    unrolled<unroll * Width>([&](int index) {
      const int row = index % unroll * warpLanes + threadIdx.x % warpLanes;
      lefts[index % unroll][index / unroll] = a.element(index / unroll, row);
      rights[index % unroll][index / unroll] = b.element(index / unroll, row);
    });
    unrolled<unroll>([&](int step) {
      unrolled<Width * Width>([&](int sum) {
        sums[sum] = multiplyAdd(conjugateIf(conjugate, lefts[step][sum % Width]),
                                rights[step][sum / Width], sums[sum]);
      });
    });
  }

  /// Calls visit(row, column, sum) once in the warp for each of its sums.
  template <class Visit>
  __device__ __forceinline__ void forEachSum(const Visit& visit) {
    unrolled<Width * Width>([&](int sum) {
      unrolled<warpBits>(
          [&](int bit) { sums[sum] = sums[sum] + exchangeWithLane(sums[sum], 1 << bit); });
      if (threadIdx.x % warpLanes == 0) visit(sum % Width, sum / Width, sums[sum]);
    });
  }

  T sums[Width * Width]{};
};

/// The tensor cores sum in double precision, for floats too. A lane reads a packet of rows, and
/// hands them over one by one: any order will do that is the same for both factors.
template <class T, int Rows, int Columns>
struct TensorSums {
  using Tile = DoubleTile<T>;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int packet = widestPacket<T>;
  static constexpr bool isDouble = std::is_same_v<RealOf<T>, double>;
  static constexpr int unroll = Rows > 16                  ? (isComplex<T> ? 2 : 1)
                                : Columns <= 8 || isDouble ? 4
                                                           : 2;
  static constexpr int length = unroll * Tile::depth * packet;
  static constexpr int registers = Rows > 16 ? (isComplex<T> ? 255 : 168) : Columns > 8 ? 128 : 96;

  template <bool Wide>
  __device__ __forceinline__ void add(const Stretch<T>& a, const Stretch<T>& b, bool conjugate) {
    Packet<T, packet> lefts[Rows / 8][unroll];
    Packet<T, packet> rights[Columns / 8][unroll];
    const auto read = [](const Stretch<T>& factor, auto& packets) {
      Stretch<T> own = factor.from(Tile::outerOfLane(), Tile::innerOfLane() * packet);
      unrolled<sizeof packets / sizeof packets[0]>([&](int eighth) {
        unrolled<unroll>([&](int step) {
          packets[eighth][step] = own.template packet<Wide>(step * Tile::depth * packet);
        });
        own = own.from(8, 0);
      });
    };
    read(a, lefts);
    read(b, rights);
    unrolled<unroll * packet>([&](int step) {
      const auto left = [&](int eighth) {
        return conjugateIf(conjugate, lefts[eighth][step / packet][step % packet]);
      };
      unrolled<down * across>([&](int tile) {
        tiles[tile].add(left(tile % down * 2), left(tile % down * 2 + 1),
                        rights[tile / down][step / packet][step % packet]);
      });
    });
  }

  template <class Visit>
  __device__ __forceinline__ void forEachSum(const Visit& visit) const {
    unrolled<down * across>([&](int tile) {
      unrolled<Tile::perLane>([&](int sum) {
        visit(tile % down * Tile::rows + Tile::rowOf(sum),
              tile / down * Tile::columns + Tile::columnOf(sum), tiles[tile][sum]);
      });
    });
  }

  static constexpr int down = Rows / Tile::rows;
  static constexpr int across = Columns / Tile::columns;
  Tile tiles[down * across];
};

/// Neighbouring blocks take the tiles of one part, and share its rows in L2.
template <class Sums, class T>
__global__ void __launch_bounds__(innerThreads, residentBlocks(innerThreads, Sums::registers))
    innerKernel(const Gemm<T> job, const int tilesDown, const int tiles, T* parts) {
  const int part = blockIdx.x / tiles;
  const int top = blockIdx.x % tiles % tilesDown * Sums::rows;
  const int left = blockIdx.x % tiles / tilesDown * Sums::columns;
  const int warp = __shfl_sync(wholeWarp, threadIdx.x / warpLanes, 0);
  const auto rows = static_cast<int>(job.m) - top;
  const auto columns = static_cast<int>(job.n) - left;
  const bool aligned = rowsAreAligned(job.a.data, job.a.outerStride) &&
                       rowsAreAligned(job.b.data, job.b.outerStride);

  awaitEarlierKernels();
  Sums sums;
#pragma unroll 1
  for (int64_t first = (int64_t{part} * innerWarps + warp) * Sums::length; first < job.k;
       first += int64_t{gridDim.x / tiles} * innerWarps * Sums::length) {
    const auto length = static_cast<int>(lesser<int64_t>(job.k - first, Sums::length));
    const Stretch<T> a{pinned(job.a.data + top * job.a.outerStride + first), job.a.outerStride,
                       rows, length};
    const Stretch<T> b{pinned(job.b.data + left * job.b.outerStride + first), job.b.outerStride,
                       columns, length};
    if (aligned && length == Sums::length) {
      sums.template add<true>(a, b, job.a.conjugate);
    } else {
      sums.template add<false>(a, b, job.a.conjugate);
    }
  }

  __shared__ T totals[Sums::columns][Sums::rows];
#pragma unroll 1
  for (int turn = 0; turn < innerWarps; ++turn) {
    if (warp == turn) {
      sums.forEachSum([&](int row, int column, T sum) {
        totals[column][row] = turn == 0 ? sum : totals[column][row] + sum;
      });
    }
    __syncthreads();
  }
  for (int index = threadIdx.x; index < Sums::rows * Sums::columns; index += innerThreads) {
    const int row = index % Sums::rows;
    const int column = index / Sums::rows;
    if (row >= rows || column >= columns) continue;
    if (parts == nullptr) {
      job.finish(top + row, left + column, totals[column][row]);
    } else {
      parts[(part * job.n + left + column) * job.m + top + row] = totals[column][row];
    }
  }
}

template <class Sums, class T>
void launchInner(Context& context, const Gemm<T>& job) {
  const Launcher launcher(context);
  const auto tilesDown = static_cast<int>(divideUp(job.m, Sums::rows));
  const auto tiles = static_cast<int>(tilesDown * divideUp(job.n, Sums::columns));
  const int resident = launcher.multiprocessors * residentBlocks(innerThreads, Sums::registers);
  const int64_t count =
      lesser<int64_t>(divideUp(job.k, innerWarps * Sums::length), greater(resident / tiles, 1));
  T* parts = count > 1 ? reserveParts(context, job, count) : nullptr;
  launch(launcher, innerKernel<Sums, T>, {count * tiles, innerThreads}, job, tilesDown, tiles,
         parts);
  if (count > 1) finishParts(context, job, parts, count);
}

}  // namespace

template <class T>
void multiplyInner(Context& context, const Gemm<T>& job, bool fastDoubles) {
  const int64_t widest = greater(job.m, job.n);
  if (widest <= 2) return launchInner<LaneSums<T, 2>>(context, job);
  if (widest <= 4 || !fastDoubles) return launchInner<LaneSums<T, 4>>(context, job);
  if (job.m <= 16 && job.n <= 8) return launchInner<TensorSums<T, 16, 8>>(context, job);
  if (widest <= 16) return launchInner<TensorSums<T, 16, 16>>(context, job);
  constexpr int side = std::is_same_v<RealOf<T>, float> ? 32 : 16;
  launchInner<TensorSums<T, side, side>>(context, job);
}

#define SPGPU_STAMP(T) template void multiplyInner(Context&, const Gemm<T>&, bool);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
