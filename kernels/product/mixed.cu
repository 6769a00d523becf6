// A warp's rows all lie in one hack, so it takes one branch and can vote on row lengths.
#include "formats/mixed.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {

template <class Stored>
struct DiagonalHackCursor {
  static constexpr bool hasFill = false;  // The steps say which lanes have an entry.
  const Stored* values;
  const DiagonalStep* table;
  unsigned anchorRow;
  unsigned rowBit;
  int steps;

  __device__ __forceinline__ DiagonalStep read(int step) const {
    return load<Access::reused>(table + step);
  }
  __device__ __forceinline__ Entry<Stored> decode(int step, DiagonalStep code) const {
    return {step < steps && (code.lanes & rowBit) != 0, anchorRow + code.offset,
            values + step * bandRows};
  }
};

/// Finds a row's slots without any padding to step over: in each step, the row's entry comes
/// after those of the earlier rows that are still going.
template <Access access, class Stored, class Index>
struct JaggedCursor {
  static constexpr bool hasFill = false;
  const Stored* values;
  const Index* indices;
  int lengthOfLane;  ///< Lane i holds the length of the hack's row i,
  int windowOfLane;  ///< and the start of its window i.
  unsigned earlierRows;
  int length;
  int steps;
  unsigned position = 0;

  struct Code {
    unsigned index;
    unsigned slot;
  };

  __device__ __forceinline__ Code read(int step) {
    const unsigned going = __ballot_sync(wholeWarp, lengthOfLane > step);
    const unsigned slot = position + __popc(going & earlierRows);
    position += __popc(going);
    return {static_cast<unsigned>(load<access>(indices + slot)), slot};
  }
  __device__ __forceinline__ Entry<Stored> decode(int step, Code code) const {
    unsigned column = code.index;
    if constexpr (sizeof(Index) < sizeof(int)) {
      column =
          __shfl_sync(wholeWarp, windowOfLane, column >> Hack::placeBits) | Hack::placeOf(column);
    }
    return {step < length, column, values + code.slot};
  }
};

/// Warps that share a hack each read a part of every line, and would wait for memory at every step.
template <class Stored>
__device__ __forceinline__ void prefetchJagged(const MixedView& matrix, const Hack& hack,
                                               const Stored* values, int lengthOfLane) {
  const unsigned slots = roundUp(sumOfWarp(lengthOfLane), Hack::slotsPerGroup);
  if (threadIdx.x % warpLanes != 0) return;
  prefetch(values, slots * sizeof(Stored));
  prefetch(matrix.indicesOf<char>(hack), slots * (hack.kind == HackKind::narrow ? 2 : 4));
}

template <class Tile>
int rowsInWave(Launcher launcher) {
  return launcher.multiprocessors * residentBlocks(Tile::threads, Tile::registers) * Tile::threads;
}

template <>
struct Traversal<MixedView> : PlainTraversal {
  static constexpr Depth depthFor4Bytes{7, 48};
  static constexpr Depth depthFor8Bytes{7, 64};
  static constexpr Access matrixAccess = Access::streamed;

  /// Where no row fills a round of the above, more threads serve better.
  struct ForShortRows {
    static constexpr Depth depthFor4Bytes{5, 40};
    static constexpr Depth depthFor8Bytes{5, 48};
    static constexpr Access matrixAccess = Access::streamed;
  };

  /// A matrix that fits in L2 should stay there for the next product.
  struct ForCached {
    static constexpr Depth depthFor4Bytes{7, 48};
    static constexpr Depth depthFor8Bytes{7, 64};
    static constexpr Access matrixAccess = Access::reused;
  };

  /// There, longer rows that just overflow one wave of blocks do better with more threads.
  struct ForOneWave {
    static constexpr Depth depthFor4Bytes{3, 32};
    static constexpr Depth depthFor8Bytes{3, 40};
    static constexpr Access matrixAccess = Access::reused;
  };

  /// Jagged rows of some length gather faster when two lanes split a sector between them.
  static int widestThinRow(const MixedView& matrix) {
    constexpr int64_t leastMeanLength = 10;
    const bool mostlyJagged = matrix.indexBytes >= matrix.slots;
    return mostlyJagged && matrix.slots >= leastMeanLength * matrix.rows ? 32 : 16;
  }

  template <class T, class Stored>
  static void launchVector(Launcher launcher, const MixedView& matrix,
                           const Product<T, Stored>& product) {
    if (matrix.popular.places == 0 &&
        matrix.indexBytes + matrix.slots * int64_t{sizeof(Stored)} <= launcher.cacheBytes) {
      using Usual = VectorTile<ForCached, T>;
      if constexpr (!isComplex<T>) {
        using Lean = VectorTile<ForOneWave, T>;
        if (matrix.rows > rowsInWave<Usual>(launcher) &&
            matrix.rows <= rowsInWave<Lean>(launcher) && matrix.mostSteps > Usual::unroll &&
            matrix.longRows.count == 0) {
          return launchProduct<Lean>(launcher, matrix, product);
        }
      }
      return launchProduct<Usual>(launcher, matrix, product);
    }
    if constexpr (sizeof(T) <= widestPopularElement) {
      if (matrix.popular.places > 0) {
        return launchProduct<TableTile<Traversal, T>>(launcher, matrix, product);
      }
      if (matrix.mostSteps <= ForShortRows::depthFor8Bytes.unroll) {
        return launchProduct<VectorTile<ForShortRows, T>>(launcher, matrix, product);
      }
    }
    PlainTraversal::launchVector(launcher, matrix, product);
  }

  template <class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyRow(const MixedView& matrix, unsigned row,
                                                     Sums<Tile, T, Stored>& sums) {
    static_assert(2 * Tile::unroll * sizeof(DiagonalStep) <= MixedView::spareIndexBytes);
    constexpr Access access = Tile::matrixAccess;
    // The shuffle tells the compiler that all lanes agree, so that they cannot diverge below.
    const unsigned band = __shfl_sync(wholeWarp, row / bandRows, 0);
    const unsigned top = band * bandRows;
    const int lane = threadIdx.x % warpLanes;
    const int rowInHack = row % bandRows;
    const unsigned rowBit = 1U << rowInHack;
    const Hack hack = load<Access::reused>(matrix.hacks + band);
    const int lengthOfLane = loadIf<access>(matrix.lengths != nullptr, matrix.lengths + top + lane);
    const Stored* values = pinned(sums.values() + hack.firstSlot());

    if (hack.kind == HackKind::diagonal) {
      sums.add(DiagonalHackCursor<Stored>{values + rowInHack, matrix.indicesOf<DiagonalStep>(hack),
                                          top + hack.anchor(rowInHack), rowBit, hack.steps});
    } else {
      // A warp that holds only some of the hack's rows stops when those end.
      const int length =
          Tile::interleaved ? __shfl_sync(wholeWarp, lengthOfLane, rowInHack) : lengthOfLane;
      const int steps = Tile::interleaved ? greatestOfWarp(length) : hack.steps;
      const int* words = pinned(matrix.indicesOf<int>(hack));
      if constexpr (Tile::interleaved) {
        if (sums.laneBits() >= Tile::laneBitsForPrefetch && __any_sync(wholeWarp, rowInHack == 0)) {
          prefetchJagged(matrix, hack, values, lengthOfLane);
        }
      }
      if (hack.kind == HackKind::narrow) {
        const int window = loadIf<access>(lane < hack.windows, words + lane);
        sums.add(JaggedCursor<access, Stored, uint16_t>{
            values, pinned(matrix.codesOf(hack)), lengthOfLane, window, rowBit - 1, length, steps});
      } else {
        sums.add(JaggedCursor<access, Stored, int>{values, words, lengthOfLane, 0, rowBit - 1,
                                                   length, steps});
      }
    }
    if (row < static_cast<unsigned>(matrix.rows) && (hack.longRows & rowBit) == 0) sums.finish(row);
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, MixedView)

}  // namespace spgpu::cuda
