// The two ways for a block to keep a tile of C and add the product of two slabs to it.
// forEachRun calls visit(row, column, sums) with a packet of sums down a column.
#pragma once

#include "kernels/dense/double_mma.cuh"
#include "kernels/dense/slab.cuh"

namespace spgpu::cuda {

/// Threads lie 16 by 16, and each takes every 16th packet of rows and of columns.
template <class T, int Depth, int Down = sizeof(T) < 16 ? 8 : 4, int Across = Down>
struct ThreadTileSums {
  static constexpr int threads = 256;
  static constexpr int rows = 16 * Down;
  static constexpr int columns = 16 * Across;
  static constexpr int depth = Depth;
  static constexpr int stages = 2;
  static constexpr bool takesTurnedSlabs = false;
  static constexpr int resident = sizeof(T) == 4 ? 2 : 1;
  static constexpr int packet = widestPacket<T>;
  using Elements = Packet<T, packet>;

  // A warp lies 8 by 4, in pairs across. Shared memory serves a wide load in half the time when
  // neighbouring lanes, or every other one, want the same.
  __device__ static int top() {
    return (threadIdx.x / 2 % 8 + threadIdx.x / warpLanes % 2 * 8) * packet;
  }
  __device__ static int left() {
    return (threadIdx.x % 2 + threadIdx.x / 16 % 2 * 2 + threadIdx.x / (2 * warpLanes) * 4) *
           packet;
  }

  template <int Inners>
  __device__ __forceinline__ void add(SlabView<T> a, SlabView<T> b, bool conjugateB,
                                      int /*columnsInside*/) {
    unrolled<Inners>([&](int inner) {
      Elements lefts[Down / packet];
      Elements rights[Across / packet];
      const auto read = [](const T* line, int index) {
        return load<Access::plain>(reinterpret_cast<const Elements*>(line) + index * 16);
      };
      unrolled<Down / packet>(
          [&](int index) { lefts[index] = read(a.data + inner * a.innerStride + top(), index); });
      unrolled<Across / packet>(
          [&](int index) { rights[index] = read(b.data + inner * b.innerStride + left(), index); });
      unrolled<Across>([&](int column) {
        const T factor = conjugateIf(conjugateB, rights[column / packet][column % packet]);
        unrolled<Down>([&](int step) {
          // To and fro, so that each multiplication shares an operand with the one before.
          const int row = column % 2 == 0 ? step : Down - 1 - step;
          T& sum = sums[column][row / packet][row % packet];
          sum = multiplyAdd(lefts[row / packet][row % packet], factor, sum);
        });
      });
    });
  }

  template <class Visit>
  __device__ __forceinline__ void forEachRun(const Visit& visit) const {
    unrolled<Across>([&](int column) {
      unrolled<Down / packet>([&](int run) {
        visit(top() + run * 16 * packet, left() + column / packet * 16 * packet + column % packet,
              sums[column][run]);
      });
    });
  }

  Elements sums[Across][Down / packet]{};
};

/// Each warp has `Down` by `Across` tiles of the tensor cores.
template <class T, int Down, int Across, int Depth, int Stages = 3, int WarpsDown = 2,
          int WarpsAcross = 4>
struct TensorTileSums {
  using Tile = DoubleTile<T>;
  static constexpr int threads = WarpsDown * WarpsAcross * warpLanes;
  static constexpr int rows = WarpsDown * Down * Tile::rows;
  static constexpr int columns = WarpsAcross * Across * Tile::columns;
  static constexpr int depth = Depth;
  static constexpr int stages = Stages;
  static constexpr bool takesTurnedSlabs = true;
  static constexpr int resident = 2;
  /// Complex tiles are bound by arithmetic even where they are mostly padding.
  static constexpr bool skipsPadding = isComplex<T>;

  __device__ static int top() { return threadIdx.x / warpLanes % WarpsDown * Down * Tile::rows; }
  __device__ static int left() {
    const int place = threadIdx.x / (WarpsDown * warpLanes);
    // The shuffle tells the compiler that all lanes will skip the same tiles.
    return (skipsPadding ? __shfl_sync(~0U, place, 0) : place) * Across * Tile::columns;
  }

  template <int Inners>
  __device__ __forceinline__ void add(SlabView<T> a, SlabView<T> b, bool conjugateB,
                                      [[maybe_unused]] int columnsInside) {
    const auto enter = [](SlabView<T>& slab, int first) {
      slab.data +=
          (first + Tile::outerOfLane()) * slab.outerStride + Tile::innerOfLane() * slab.innerStride;
    };
    const auto read = [](const SlabView<T>& slab, int eighth) {
      return load<Access::plain>(slab.data + eighth * 8 * slab.outerStride);
    };
    enter(a, top());
    const int first = left();
    enter(b, first);
    // Unrolled, complex numbers would not fit in the registers.
    constexpr int unrolledSteps = Down > 1 && isComplex<T> ? 1 : Inners;
#pragma unroll unrolledSteps
    for (int inner = 0; inner < Inners; inner += Tile::depth) {
      T lefts[2 * Down];
      unrolled<2 * Down>([&](int eighth) { lefts[eighth] = read(a, eighth); });
      unrolled<Across>([&](int column) {
        if (skipsPadding && first + column * Tile::columns >= columnsInside) return;
        const T factor = conjugateIf(conjugateB, read(b, column));
        unrolled<Down>(
            [&](int row) { tiles[column][row].add(lefts[2 * row], lefts[2 * row + 1], factor); });
      });
      a.data += Tile::depth * a.innerStride;
      b.data += Tile::depth * b.innerStride;
    }
  }

  template <class Visit>
  __device__ __forceinline__ void forEachRun(const Visit& visit) const {
    const int first = left();
    unrolled<Across * Down>([&](int tile) {
      unrolled<Tile::perLane>([&](int sum) {
        visit(top() + tile % Down * Tile::rows + Tile::rowOf(sum),
              first + tile / Down * Tile::columns + Tile::columnOf(sum),
              Packet<T, 1>{tiles[tile / Down][tile % Down][sum]});
      });
    });
  }

  Tile tiles[Across][Down];
};

/// A square in which each warp has 8 whole columns, so that padding idles only whole warps.
template <class T, int Side, int Depth, int Stages>
using StripSums = TensorTileSums<T, Side / 16, 1, Depth, Stages, 1, Side / 8>;

}  // namespace spgpu::cuda
