// The dense steps of a tiled factorisation: syrk, potrf and trsm. A block keeps two tiles of one
// column in the accumulators of its tensor cores, and each warp has whole rows. A lane then holds
// just the elements that it must bring to a product from the right, so the tiles never move.
#pragma once

#include "formats/fronts.hpp"
#include "kernels/common/warp.cuh"
#include "kernels/dense/double_mma.cuh"

namespace spgpu::cuda {

/// 16 bytes that another block of this kernel may have written, or zeros.
template <class T>
__device__ __forceinline__ void startFreshCopy(T* target, const T* source, bool wanted = true) {
  using Elements = Packet<T, widestPacket<T>>;
#if __CUDA_ARCH__ >= 800
  startCopy(reinterpret_cast<Elements*>(target), reinterpret_cast<const Elements*>(source), wanted);
#else
  store<Access::plain>(reinterpret_cast<Elements*>(target),
                       loadIf<Access::coherent>(wanted, reinterpret_cast<const Elements*>(source)));
#endif
}

/// The first columns of a packed lower triangle, in shared memory.
template <class T>
struct PackedTile {
  static constexpr int mostElements = trapezoid(tileSide, tileSide);

  /// With the whole block. The copies are to be awaited.
  __device__ __forceinline__ void startLoading(const T* source) const {
    constexpr int packet = widestPacket<T>;
    const int size = trapezoid(rows, columns);
    for (int place = threadIdx.x * packet; place < size; place += blockDim.x * packet)
      startFreshCopy(data + place, source + place);
    closeCopies();
  }
  __device__ __forceinline__ T operator()(int row, int column) const {
    const bool exists = row >= column && row < rows && column < columns;
    const T value = data[exists ? packedPlace(rows, row, column) : 0];
    return exists ? value : T{};
  }

  T* data;
  int rows;
  int columns;
};

/// Some columns of three tiles, in shared memory: the panel's two rows of tiles, and its column's.
template <class T>
struct PanelSlab {
  static constexpr int depth = 128 / sizeof(T);
  static constexpr int pitch = tileSide + 32 / sizeof(T);  ///< Spreads the columns over the banks.

  T tiles[tilesPerTask + 1][depth][pitch];
};

template <class T>
class Panel {
  using Tile = DoubleTile<T>;
  static constexpr int step = Tile::columns;
  static constexpr int steps = tileSide / step;

 public:
  static constexpr int rowsOfWarp = Tile::rows;
  static constexpr int threads = tilesPerTask * tileSide / rowsOfWarp * warpLanes;
  /// A lane has so many rows and columns, and all the elements where they cross.
  static constexpr int rowSlots = 2;
  static constexpr int columnSlots = 2 * steps;

  /// Which of the two tiles this warp works on, and its first row there.
  __device__ static int tileOfWarp() { return threadIdx.x / warpLanes * rowsOfWarp / tileSide; }
  __device__ static int top() { return threadIdx.x / warpLanes * rowsOfWarp % tileSide; }
  __device__ static int rowOf(int slot) { return top() + slot * step + Tile::outerOfLane(); }
  __device__ static int columnOf(int slot) { return slot / 2 * step + Tile::columnOf(slot % 2); }

  __device__ __forceinline__ T at(int row, int column) const {
    return tiles_[column / 2][2 * row + column % 2];
  }
  __device__ __forceinline__ void set(int row, int column, T value) {
    tiles_[column / 2].set(2 * row + column % 2, value);
  }

  /// Calls visit(row, column) with the slots, for at least the first so many columns.
  template <class Visit>
  __device__ __forceinline__ void forEachSlot(int columns, const Visit& visit) {
    unrolled<steps>([&](int block) {
      if (block * step >= columns) return;
      unrolled<2 * rowSlots>([&](int slot) { visit(slot / 2, 2 * block + slot % 2); });
    });
  }

  /// Adds source(row, column) likewise. Many loads are under way before the first is used.
  template <class Source>
  __device__ __forceinline__ void add(int columns, const Source& source) {
    constexpr int together = 128 / sizeof(T) / rowSlots;
    unrolled<columnSlots / together>([&](int group) {
      if (group * together / 2 * step >= columns) return;
      T terms[together * rowSlots];
      const auto forEachTerm = [&](const auto& visit) {
        unrolled<together * rowSlots>([&](int index) {
          visit(terms[index], index % rowSlots, group * together + index / rowSlots);
        });
      };
      forEachTerm([&](T& term, int row, int column) { term = source(row, column); });
      forEachTerm([&](T term, int row, int column) { set(row, column, at(row, column) + term); });
    });
  }

  /// C -= A·Bᴴ
  __device__ __forceinline__ void syrk(const PanelSlab<T>& slab) {
    constexpr int pitch = PanelSlab<T>::pitch;
    const T* a = slab.tiles[tileOfWarp()][Tile::innerOfLane()] + rowOf(0);
    const T* b = slab.tiles[tilesPerTask][Tile::innerOfLane()] + Tile::outerOfLane();
    unrolled<PanelSlab<T>::depth / Tile::depth>([&](int part) {
      const int offset = part * Tile::depth * pitch;
      const T upper = load<Access::plain>(a + offset);
      const T lower = load<Access::plain>(a + offset + step);
      unrolled<steps>([&](int block) {
        tiles_[block].add(upper, lower,
                          -conjugateIf(true, load<Access::plain>(b + offset + block * step)));
      });
    });
  }

  /// C = C·Mᴴ, where M is lower triangular, and the identity beyond those columns.
  __device__ __forceinline__ void trsm(const PackedTile<T>& inverse) {
    unrolled<steps>([&](int fromRight) {
      const int block = steps - 1 - fromRight;
      if (block * step >= inverse.rows) return;
      Tile sums;
      unrolled<Tile::perLane>([&](int sum) {
        if (columnOf(2 * block + sum % 2) >= inverse.columns) sums.set(sum, tiles_[block][sum]);
      });
      unrolled<steps>([&](int source) {
        if (source > block || source * step >= inverse.columns) return;
        addProduct(sums, source, [&](int slot) {
          return conjugateIf(
              true, inverse(block * step + Tile::outerOfLane(), columnOf(2 * source + slot)));
        });
      });
      tiles_[block] = sums;
    });
  }

  /// What the warps hand each other in `potrf`.
  struct Exchange {
    T inverse[step][step];
    T columns[tileSide][step];
  };

  /// Eliminates the first pivots of the upper tile, of which only the lower triangle counts, and
  /// leaves their Schur complement beside them. The other tile is solved with them: C = C·L⁻ᴴ. The
  /// whole block calls it, and a warp that has no rows of interest says so.
  __device__ __forceinline__ void potrf(int order, int count, bool hasRows, Exchange& exchange,
                                        double* pivots) {
    const int outer = Tile::outerOfLane();
    const bool isUpper = tileOfWarp() == 0;
    unrolled<steps>([&](int block) {
      const int left = count - block * step;
      if (left <= 0) return;
      const int row = block % rowSlots;
      const bool hasDiagonal = isUpper && top() == block / rowSlots * rowsOfWarp;
      Packet<T, 2> diagonal{{at(row, 2 * block), at(row, 2 * block + 1)}};
      if (hasDiagonal)
        diagonal = eliminate(diagonal, lesser(left, +step), exchange, pivots + block * step);
      __syncthreads();
      if (hasRows) {
        Tile solved;
        addProduct(solved, block,
                   [&](int slot) { return exchange.inverse[columnOf(slot)][outer]; });
        tiles_[block] = solved;
      }
      if (hasDiagonal) unrolled<2>([&](int slot) { set(row, 2 * block + slot, diagonal[slot]); });
      if (isUpper) {
        unrolled<2 * rowSlots>([&](int slot) {
          exchange.columns[rowOf(slot / 2)][columnOf(slot % 2)] =
              columnOf(slot % 2) < left ? -conjugateIf(true, at(slot / 2, 2 * block + slot % 2))
                                        : T{};
        });
      }
      __syncthreads();
      unrolled<steps>([&](int later) {
        if (later <= block || later * step >= order || !hasRows) return;
        addProduct(tiles_[later], block, [&](int slot) {
          return exchange.columns[later * step + outer][columnOf(slot)];
        });
      });
    });
  }

 private:
  /// sums += (8 of its own columns)·B. factor(slot) is B's element in the row of that column slot.
  template <class Factor>
  __device__ __forceinline__ void addProduct(Tile& sums, int block, const Factor& factor) const {
    unrolled<2>(
        [&](int slot) { sums.add(tiles_[block][slot], tiles_[block][2 + slot], factor(slot)); });
  }

  /// Cholesky on 8 × 8 elements within a warp. The same steps turn the identity into L⁻ᴴ.
  __device__ __noinline__ static Packet<T, 2> eliminate(Packet<T, 2> a, int count,
                                                        Exchange& exchange, double* pivots) {
    const int row = Tile::outerOfLane();
    Packet<T, 2> inverse{};
    unrolled<2>([&](int slot) { inverse[slot] = fromParts<T>(columnOf(slot) == row ? 1 : 0, 0); });
    unrolled<step>([&](int pivot) {
      if (pivot >= count) return;
      const auto inPivotColumn = [&](const Packet<T, 2>& matrix, int wantedRow) {
        return valueOfLane(matrix[pivot % 2], wantedRow * Tile::depth + pivot / 2);
      };
      const double value = realPart(inPivotColumn(a, pivot));
      const T ofA = inPivotColumn(a, row);
      const T ofInverse = inPivotColumn(inverse, row);
      const T across[2] = {inPivotColumn(a, columnOf(0)), inPivotColumn(a, columnOf(1))};
      if (threadIdx.x % warpLanes == 0) pivots[pivot] = value;
      const double scale = rsqrt(value);
      unrolled<2>([&](int slot) {
        const T factor = -conjugateIf(true, scaled(across[slot], scale));
        if (columnOf(slot) == pivot) {
          a[slot] = scaled(ofA, scale);
          inverse[slot] = scaled(ofInverse, scale);
        } else if (columnOf(slot) > pivot) {
          a[slot] = multiplyAdd(scaled(ofA, scale), factor, a[slot]);
          inverse[slot] = multiplyAdd(scaled(ofInverse, scale), factor, inverse[slot]);
        }
      });
    });
    unrolled<2>([&](int slot) { exchange.inverse[row][columnOf(slot)] = inverse[slot]; });
    return a;
  }

  Tile tiles_[steps];
};

}  // namespace spgpu::cuda
