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

/// The first columns of a packed lower triangle, in shared memory. Its diagonal holds reciprocals.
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
  /// Zero on and above the diagonal, and beyond its edges.
  __device__ __forceinline__ T operator()(int row, int column) const {
    return row > column && row < rows && column < columns ? data[packedPlace(rows, row, column)]
                                                          : T{};
  }
  /// 1 beyond its columns.
  [[nodiscard]] __device__ __forceinline__ double reciprocal(int pivot) const {
    return pivot < columns ? realPart(data[trapezoid(rows, pivot)]) : 1;
  }
  /// What lies below and to the right of a diagonal element.
  [[nodiscard]] __device__ PackedTile from(int pivot) const {
    return {data + trapezoid(rows, pivot), rows - pivot, columns - pivot};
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

  /// C -= A·Bᴴ, where B has change(element, column) for each element of the slab's last tile.
  template <class Change>
  __device__ __forceinline__ void syrk(const PanelSlab<T>& slab, const Change& change) {
    constexpr int pitch = PanelSlab<T>::pitch;
    const T* a = slab.tiles[tileOfWarp()][Tile::innerOfLane()] + rowOf(0);
    const T* b = slab.tiles[tilesPerTask][Tile::innerOfLane()] + Tile::outerOfLane();
    unrolled<PanelSlab<T>::depth / Tile::depth>([&](int part) {
      const int offset = part * Tile::depth * pitch;
      const T upper = load<Access::plain>(a + offset);
      const T lower = load<Access::plain>(a + offset + step);
      unrolled<steps>([&](int block) {
        const T right = change(load<Access::plain>(b + offset + block * step),
                               part * Tile::depth + Tile::innerOfLane());
        tiles_[block].add(upper, lower, -conjugateIf(true, right));
      });
    });
  }

  /// C = C·L⁻ᴴ, where L is the identity beyond those columns. A product with an inverse would be
  /// sooner, but loses as many digits as L is ill-conditioned.
  __device__ __forceinline__ void trsm(const PackedTile<T>& l) {
    unrolled<steps>([&](int block) {
      if (block * step >= l.columns) return;
      solveBlock(block, l.from(block * step));
      updateRightOf(block, l.rows, [&](int row, int slot) {
        return -conjugateIf(true, l(row, columnOf(2 * block + slot)));
      });
    });
  }

  /// What the warps hand each other in `potrf`.
  struct Exchange {
    T columns[tileSide][step];
    T diagonal[trapezoid(step, step)];
    double pivots[tileSide];
  };

  /// Eliminates the first pivots of the upper tile, of which only the lower triangle counts, and
  /// leaves their Schur complement beside them. The other tile is solved with them, as by `trsm`.
  /// The whole block calls it, and a warp that has no rows says so.
  __device__ __forceinline__ void potrf(int order, int count, bool hasRows, Exchange& exchange) {
    const bool isUpper = tileOfWarp() == 0;
    unrolled<steps>([&](int block) {
      const PackedTile<T> diagonal{exchange.diagonal, step, lesser(count - block * step, +step)};
      if (diagonal.columns <= 0) return;
      const int row = block % rowSlots;
      if (isUpper && top() == block / rowSlots * rowsOfWarp)
        factorBlock({{at(row, 2 * block), at(row, 2 * block + 1)}}, diagonal,
                    exchange.pivots + block * step);
      __syncthreads();
      const bool works = hasRows && (!isUpper || top() + rowsOfWarp > block * step);
      if (works) solveBlock(block, diagonal);
      if (isUpper) {
        unrolled<2 * rowSlots>([&](int slot) {
          exchange.columns[rowOf(slot / 2)][columnOf(slot % 2)] =
              columnOf(slot % 2) < diagonal.columns
                  ? -conjugateIf(true, at(slot / 2, 2 * block + slot % 2))
                  : T{};
        });
      }
      __syncthreads();
      if (works)
        updateRightOf(block, order,
                      [&](int from, int slot) { return exchange.columns[from][columnOf(slot)]; });
    });
  }

 private:
  /// Adds (that block of columns)·B to the later ones. factor(column, slot) is B's element in the
  /// row of that column slot of the block.
  template <class Factor>
  __device__ __forceinline__ void updateRightOf(int block, int columns, const Factor& factor) {
    unrolled<steps>([&](int later) {
      if (later <= block || later * step >= columns) return;
      unrolled<2>([&](int slot) {
        tiles_[later].add(tiles_[block][slot], tiles_[block][2 + slot],
                          factor(later * step + Tile::outerOfLane(), slot));
      });
    });
  }

  __device__ __forceinline__ void solveBlock(int block, const PackedTile<T>& l) {
    Packet<T, Tile::perLane> elements;
    unrolled<Tile::perLane>([&](int sum) { elements[sum] = tiles_[block][sum]; });
    elements = substitute(elements, l);
    unrolled<Tile::perLane>([&](int sum) { tiles_[block].set(sum, elements[sum]); });
  }

  /// The element that the lanes with that row have in the pivot's column.
  __device__ __forceinline__ static T inPivotColumn(T even, T odd, int pivot, int row) {
    return valueOfLane(pivot % 2 == 0 ? even : odd, row * Tile::depth + pivot / 2);
  }

  __device__ __noinline__ static Packet<T, Tile::perLane> substitute(Packet<T, Tile::perLane> c,
                                                                     PackedTile<T> l) {
    // The loads come first, and the scaling last, so that each step waits only for the one before.
    T factors[step - 1][2];
    double reciprocals[step - 1];
    unrolled<step - 1>([&](int pivot) {
      reciprocals[pivot] = l.reciprocal(pivot);
      unrolled<2>(
          [&](int slot) { factors[pivot][slot] = -conjugateIf(true, l(columnOf(slot), pivot)); });
    });
    unrolled<(step - 1) * rowSlots>([&](int index) {
      const int pivot = index / rowSlots;
      T* row = &c[index % rowSlots * 2];
      const T own =
          scaled(inPivotColumn(row[0], row[1], pivot, Tile::outerOfLane()), reciprocals[pivot]);
      unrolled<2>([&](int slot) { row[slot] = multiplyAdd(own, factors[pivot][slot], row[slot]); });
    });
    unrolled<Tile::perLane>(
        [&](int sum) { c[sum] = scaled(c[sum], l.reciprocal(columnOf(sum % 2))); });
    return c;
  }

  /// Cholesky on 8 × 8 elements within a warp. `substitute` finds the same bits for those rows.
  __device__ __noinline__ static void factorBlock(Packet<T, 2> a, PackedTile<T> l, double* pivots) {
    const int row = Tile::outerOfLane();
    unrolled<step>([&](int pivot) {
      if (pivot >= l.columns) return;
      const auto unscaled = [&](int wanted) { return inPivotColumn(a[0], a[1], pivot, wanted); };
      const double value = realPart(unscaled(pivot));
      const T others[] = {unscaled(columnOf(0)), unscaled(columnOf(1)), unscaled(row)};
      const double reciprocal = rsqrt(value);
      const T own = scaled(others[2], reciprocal);
      unrolled<2>([&](int slot) {
        a[slot] = multiplyAdd(own, -conjugateIf(true, scaled(others[slot], reciprocal)), a[slot]);
      });
      if (Tile::innerOfLane() > 0 || row < pivot) return;
      l.data[packedPlace(+step, row, pivot)] = row == pivot ? fromParts<T>(reciprocal, 0.0) : own;
      if (row == pivot) pivots[pivot] = value;
    });
  }

  Tile tiles_[steps];
};

}  // namespace spgpu::cuda
