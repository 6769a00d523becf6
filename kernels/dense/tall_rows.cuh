// The two ways for a warp to update some rows of a tall Y. Its sums start as beta·Y, and `small`
// holds alpha·C in shared memory, from the warp's first column on.
#pragma once

#include "kernels/dense/double_mma.cuh"
#include "kernels/dense/gemm.hpp"

namespace spgpu::cuda {

/// Two sets of registers take turns with X's columns, `round` at a time, so that one is being
/// loaded while the other is multiplied. `start` comes once the first loads are under way.
template <class Values, class Read, class Start, class Add>
__device__ __forceinline__ void inTurns(int depth, int round, const Read& read, const Start& start,
                                        const Add& add) {
  Values even{};
  Values odd{};
  read(even, 0);
  read(odd, round);
  start();
#pragma unroll 1
  for (int first = 0; first < depth; first += 2 * round) {
    add(even, first);
    read(even, first + 2 * round);
    add(odd, first + round);
    read(odd, first + 3 * round);
  }
}

/// Makes the compiler work Y's addresses out again, rather than spill them.
__device__ __forceinline__ int64_t forgotten(int64_t row) {
  asm volatile("" : "+l"(row));
  return row;
}

/// Each lane has its own rows, a warp apart.
template <class T, int Width>
struct LaneRows {
  static constexpr int width = Width;
  static constexpr int perLane = (Width <= 4 ? 32 : 16) / sizeof(T);
  static constexpr int height = perLane * warpLanes;
  static constexpr int unroll = Width == 2                                     ? 1
                                : Width == 4 || (sizeof(T) > 4 && Width == 16) ? 2
                                                                               : 4;
  static constexpr int registers = Width == 2 ? 64 : 128;
  static constexpr int packet = lesser(widestPacket<T>, Width);
  static constexpr int padding = packet;

  __device__ __forceinline__ static void update(const Gemm<T>& job, const T* small, int pitch,
                                                int64_t top, int left) {
    using Factors = Packet<T, packet>;
    top += threadIdx.x % warpLanes;
    const auto rows = static_cast<int>(lesser<int64_t>(job.m - top, height));
    if (rows <= 0) return;
    const auto columns = static_cast<int>(job.n) - left;
    const auto depth = static_cast<int>(job.k);
    T sums[width][perLane];
    const auto forEachSum = [&](const auto& body) {
      T* column = job.c.data + top + left * job.c.columnStride;
      unrolled<width>([&](int across) {
        unrolled<perLane>([&](int down) {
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
    using Values = T[unroll][perLane];
    const auto read = [&](Values& values, int first) {
      unrolled<unroll>([&](int step) {
        unrolled<perLane>([&](int down) {
          // X may be Y itself. A value that does not exist reaches no result, and need not be 0.
          T& value = values[step][down];
          value = loadIf<Access::updated>(first + step < depth && down * warpLanes < rows,
                                          x + down * warpLanes, value);
        });
        x = pinned(x + job.a.innerStride);
      });
    };
    const auto scale = [&] {
      forEachSum([&](T& sum, T* /*y*/, bool /*exists*/) { sum = job.kept(sum); });
    };
    const auto add = [&](const Values& values, int first) {
      unrolled<unroll>([&](int step) {
        if (first + step >= depth) return;
        const auto* line = reinterpret_cast<const Factors*>(small + (first + step) * pitch);
        unrolled<width / packet>([&](int index) {
          const Factors factors = load<Access::plain>(line + index);
          unrolled<packet * perLane>([&](int pair) {
            T& sum = sums[index * packet + pair % packet][pair / packet];
            sum = multiplyAdd(values[step][pair / packet], factors[pair % packet], sum);
          });
        });
      });
    };
    inTurns<Values>(depth, unroll, read, scale, add);
    top = forgotten(top);
    forEachSum([&](T& sum, T* y, bool exists) {
      if (exists) store<Access::reused>(y, sum);
    });
  }
};

/// Wide blocks, summed in double precision, for which a lane's own arithmetic could not keep up
/// with memory.
template <class T>
struct TensorRows {
  using Tile = DoubleTile<T>;
  static constexpr int down = isComplex<T> ? 1 : 2;
  static constexpr int across = 4;
  static constexpr int width = across * Tile::columns;
  static constexpr int height = down * Tile::rows;
  static constexpr int unroll = 16 / sizeof(T);
  static constexpr int registers = 128;
  static constexpr int padding = 32 / sizeof(T);

  __device__ __forceinline__ static void update(const Gemm<T>& job, const T* small, int pitch,
                                                int64_t top, int left) {
    const auto rows = static_cast<int>(lesser<int64_t>(job.m - top, height)) - Tile::outerOfLane();
    const auto columns = static_cast<int>(job.n) - left;
    const auto depth = static_cast<int>(job.k);
    top += Tile::outerOfLane();
    Tile tiles[across][down];
    const auto forEachSum = [&](const auto& body) {
      unrolled<2 * across>([&](int half) {
        const int column = half / 2 * Tile::columns + Tile::columnOf(half);
        T* y = pinned(job.c.data + top + (left + column) * job.c.columnStride);
        unrolled<2 * down>([&](int eighth) {
          body(tiles[half / 2][eighth / 2], eighth % 2 * 2 + half % 2, y + eighth * 8,
               column < columns && eighth * 8 < rows);
        });
      });
    };
    forEachSum([&](Tile& tile, int sum, T* y, bool exists) {
      tile.set(sum, loadIf<Access::updated>(exists && !isZero(job.beta), y));
    });

    const T* x = job.a.data + top + Tile::innerOfLane() * job.a.innerStride;
    small += Tile::innerOfLane() * pitch + Tile::outerOfLane();
    using Values = T[unroll][2 * down];
    const auto read = [&](Values& values, int first) {
      unrolled<unroll>([&](int step) {
        const bool exists = first + step * Tile::depth + Tile::innerOfLane() < depth;
        unrolled<2 * down>([&](int eighth) {
          values[step][eighth] =
              loadIf<Access::reused>(exists && eighth * 8 < rows, x + eighth * 8);
        });
        x = pinned(x + Tile::depth * job.a.innerStride);
      });
    };
    const auto scale = [&] {
      forEachSum([&](Tile& tile, int sum, T* /*y*/, bool /*exists*/) {
        tile.set(sum, job.kept(tile[sum]));
      });
    };
    const auto add = [&](const Values& values, int first) {
      unrolled<unroll>([&](int step) {
        const int inner = first + step * Tile::depth;
        if (inner >= depth) return;
        unrolled<across>([&](int column) {
          if (column * Tile::columns >= columns) return;
          const T factor = load<Access::plain>(small + inner * pitch + column * Tile::columns);
          unrolled<down>([&](int row) {
            tiles[column][row].add(values[step][2 * row], values[step][2 * row + 1], factor);
          });
        });
      });
    };
    inTurns<Values>(depth, unroll * Tile::depth, read, scale, add);
    top = forgotten(top);
    forEachSum([&](Tile& tile, int sum, T* y, bool exists) {
      if (exists) store<Access::reused>(y, tile[sum]);
    });
  }
};

}  // namespace spgpu::cuda
