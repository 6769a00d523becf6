// A warp's rows all lie in one hack, so it takes one branch and can vote on row lengths.
#pragma once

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

/// Jagged too, an entry at a time. The runs say which rows are still going.
template <bool interleaved, class Stored>
struct BlockCursor {
  static constexpr bool hasFill = false;
  const Stored* values;
  const Run* runs;  ///< Lane i follows those of the hack's row i.
  int groups;
  int size;
  int row;  ///< In the hack.
  int steps;
  int readWithin = 0;
  int within = 0;
  unsigned position = 0;

  __device__ __forceinline__ Run read(int step) {
    const Run run = loadIf<Access::reused>(step < steps, runs);
    const bool ends = ++readWithin == size;
    runs += ends ? groups : 0;
    readWithin = ends ? 0 : readWithin;
    return run;
  }
  __device__ __forceinline__ Entry<Stored> decode(int /*step*/, Run run) {
    const unsigned going = __ballot_sync(wholeWarp, within < run.length());
    const unsigned slot = position + __popc(going & ((1U << row) - 1));
    position += __popc(going);
    if constexpr (interleaved) run.code = __shfl_sync(wholeWarp, run.code, row);
    const Entry<Stored> entry{within < run.length(), static_cast<unsigned>(run.first() + within),
                              values + slot};
    within = within + 1 == size ? 0 : within + 1;
    return entry;
  }
};

/// Warps that share a hack each read a part of every line, and would wait for memory at every step.
template <class Stored>
__device__ __forceinline__ void prefetchJagged(const MixedView& matrix, const Hack& hack,
                                               bool hasBlocks, const Stored* values,
                                               int lengthOfLane) {
  const int entries =
      sumOfWarp(hasBlocks ? (lengthOfLane & Hack::mostRuns) * hack.blockSize : lengthOfLane);
  if (threadIdx.x % warpLanes != 0 || entries == 0) return;
  // Runs that are cut short make the count too large.
  const unsigned slots = lesser<int64_t>(roundUp(entries, Hack::slotsPerGroup),
                                         matrix.longRows.firstSlot - hack.firstSlot());
  if (values != nullptr) prefetch(values, slots * sizeof(Stored));
  if (!hasBlocks)
    prefetch(matrix.indicesOf<char>(hack), slots * (hack.kind == HackKind::narrow ? 2 : 4));
}

/// Besides hiding a wait, this keeps ptxas from spilling in the loop over the runs.
__device__ __forceinline__ void prefetchRuns(const MixedView& matrix, const Hack& hack) {
  prefetch(matrix.indicesOf<Run>(hack),
           roundUp(hack.steps * hack.groups() * sizeof(Run), Hack::bytesPerGroup));
}

/// Where most lanes would idle through most steps.
template <class Tile, class T, class Stored>
__device__ __forceinline__ bool addedAsRagged(const Hack& hack, const Stored* values,
                                              const int* columns, int length,
                                              Sums<Tile, T, Stored>& sums) {
  if constexpr (Tile::isResident) {
    const int entries = sumOfWarp(length);
    if (2 * entries > hack.steps * bandRows) return false;
    sums.addRagged(values, columns, entries, length);
  }
  return Tile::isResident;
}

/// Hacks of blocks need more registers than the others, so only matrices that have any pay for
/// them.
template <bool mayHaveBlocks>
struct MixedTraversal : PlainTraversal {
  static constexpr Depth depthFor4Bytes{7, 48};
  static constexpr Depth depthFor8Bytes{7, 64};
  static constexpr Access matrixAccess = Access::streamed;

  /// A matrix that fits in L2 should stay there for the next product.
  struct ForCached {
    static constexpr Depth depthFor4Bytes{7, 48};
    static constexpr Depth depthFor8Bytes{7, 64};
    static constexpr Access matrixAccess = Access::reused;
  };

  template <class T, class Stored>
  static bool fitsCache(Launcher launcher, const MixedView& matrix,
                        const Product<T, Stored>& product) {
    const int64_t valueBytes = product.isUniform ? 0 : matrix.slots * int64_t{sizeof(Stored)};
    return matrix.popular.places == 0 && matrix.indexBytes + valueBytes <= launcher.cacheBytes;
  }

  /// Jagged rows of some length gather faster when two lanes split a sector between them, and the
  /// pieces of long rows when four lanes take a row of X in one request.
  static int widestThinRow(const MixedView& matrix) {
    constexpr int64_t leastMeanLength = 10;
    if (matrix.isSkewed()) return 64;
    const bool mostlyJagged = matrix.indexBytes >= matrix.slots;
    return mostlyJagged && matrix.slots >= leastMeanLength * matrix.rows ? 32 : 16;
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
      const bool hasBlocks = mayHaveBlocks && hack.kind == HackKind::blocks;
      // A warp that holds only some of the hack's rows stops when those end.
      const int length =
          Tile::interleaved ? __shfl_sync(wholeWarp, lengthOfLane, rowInHack) : lengthOfLane;
      const int steps = Tile::interleaved
                            ? greatestOfWarp(hasBlocks ? length & Hack::mostRuns : length)
                            : hack.steps;
      const int* words = pinned(matrix.indicesOf<int>(hack));
      if constexpr (Tile::interleaved) {
        if (sums.laneBits() >= Tile::laneBitsForPrefetch && __any_sync(wholeWarp, rowInHack == 0)) {
          prefetchJagged(matrix, hack, hasBlocks, sums.readsValues() ? values : nullptr,
                         lengthOfLane);
        }
      }
      if (!Tile::isVector && hasBlocks && lane == 0) prefetchRuns(matrix, hack);
      if (hasBlocks) {
        const unsigned leaders = __ballot_sync(wholeWarp, Hack::leads(lengthOfLane));
        const int group = __popc((leaders >> 1) & ((1U << lane) - 1));
        sums.add(BlockCursor<Tile::interleaved, Stored>{
            values, pinned(matrix.indicesOf<Run>(hack) + group), hack.groups(), hack.blockSize,
            rowInHack, steps * hack.blockSize});
      } else if (hack.kind == HackKind::narrow) {
        const int window = loadIf<access>(lane < hack.windows, words + lane);
        sums.add(JaggedCursor<access, Stored, uint16_t>{
            values, pinned(matrix.codesOf(hack)), lengthOfLane, window, rowBit - 1, length, steps});
      } else if (!addedAsRagged(hack, values, words, lengthOfLane, sums)) {
        sums.add(JaggedCursor<access, Stored, int>{values, words, lengthOfLane, 0, rowBit - 1,
                                                   length, steps});
      }
    }
    if (row < static_cast<unsigned>(matrix.rows) && (hack.longRows & rowBit) == 0) sums.finish(row);
  }
};

}  // namespace spgpu::cuda
