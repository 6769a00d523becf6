// Rows whose entries are shared among the lanes of a warp.
#pragma once

#include "formats/long_rows.hpp"
#include "kernels/product/sums.cuh"

namespace spgpu::cuda {

template <class Stored, class Stride = unsigned>
struct StridedRow {
  const Stored* values;
  const int* columns;
  int length;
  unsigned base = 0;
  Stride valueStride = 1;
  Stride columnStride = 1;
};

/// Sums a row with 2^shareBits sets of lanes, which all end up with the total. Returns whether this
/// lane is in the first set. The whole warp calls it.
template <class Tile, class T, class Stored, class Stride>
__device__ __forceinline__ bool sumShared(Sums<Tile, T, Stored>& sums,
                                          const StridedRow<Stored, Stride>& row, int shareBits) {
  const unsigned shares = 1U << shareBits;
  const int share = (threadIdx.x >> sums.laneBits()) & (shares - 1);
  const int steps = (row.length - share + shares - 1) >> shareBits;
  sums.add(StridedCursor<Tile::matrixAccess, Stored, Stride>{
      pinned(row.values + share * row.valueStride), pinned(row.columns + share * row.columnStride),
      row.valueStride << shareBits, row.columnStride << shareBits, row.base, steps});
  sums.combineShares(shareBits);
  return share == 0;
}

/// Where a few of a warp's rows are longer than both `alwaysShort` and `multipleOfMean` times their
/// mean, the rest would wait for them. Returns a bit for the first lane of each.
__device__ __forceinline__ unsigned findOutliers(int length, int rowBits, int alwaysShort,
                                                 int multipleOfMean) {
  if (!__any_sync(wholeWarp, length > alwaysShort)) return 0;
  const int mean = sumOfWarp(min(length, INT32_MAX / warpLanes)) / warpLanes;
  const bool isFirst = (threadIdx.x & ((1 << rowBits) - 1)) == 0;
  return __ballot_sync(wholeWarp,
                       isFirst && length > alwaysShort && length / multipleOfMean > mean);
}

__device__ __forceinline__ bool isOutlier(unsigned outliers, int rowBits) {
  return hasBit(outliers, threadIdx.x % warpLanes >> rowBits << rowBits);
}

/// The whole warp multiplies each of those rows in turn.
template <class Tile, class T, class Stored, class RowAt>
__device__ __forceinline__ void multiplyOutliers(Sums<Tile, T, Stored>& sums, unsigned outliers,
                                                 unsigned ownRow, const RowAt& rowAt) {
#pragma unroll 1
  for (; outliers != 0; outliers &= outliers - 1) {
    const unsigned row = __shfl_sync(wholeWarp, ownRow, __ffs(outliers) - 1);
    sums.clear();
    if (sumShared(sums, rowAt(row), warpBits - sums.laneBits())) sums.finish(row);
  }
}

/// The last of so many ascending starts that is not beyond `mark`. Each round tries one for every
/// lane of the warp.
__device__ __forceinline__ int lastToStartBy(Indices starts, unsigned count, int64_t mark) {
  unsigned low = 0;
  for (unsigned high = count; high - low > 1;) {
    const unsigned stride = (high - low + warpLanes - 1) / warpLanes;
    const unsigned tried = low + threadIdx.x % warpLanes * stride;
    low += (__popc(__ballot_sync(wholeWarp, tried < high && starts[tried] <= mark)) - 1) * stride;
    high = min(low + stride, high);
  }
  return static_cast<int>(low);
}

/// A warp sums one piece. Of a row's pieces the last to finish adds all partial sums, by rank, so
/// that the result does not depend on which one that is.
template <class Tile, class T, class Stored>
__device__ __forceinline__ void multiplyPiece(const Piece& piece, const StridedRow<Stored>& entries,
                                              Sums<Tile, T, Stored>& sums, unsigned* counters) {
  const int shareBits = warpBits - sums.laneBits();
  const bool leads = sumShared(sums, entries, shareBits);
  if (piece.siblings > 1) {
    if (leads) sums.storePartial(piece.firstPartial + piece.rank);
    __threadfence();
    __syncwarp();
    const int lane = threadIdx.x % warpLanes;
    const unsigned others = piece.siblings - 1;
    unsigned* counter = counters + int64_t{piece.firstPartial} * mostColumnGroups;
    const unsigned before = lane == 0 ? atomicInc(counter, others) : 0;  // The last wraps it to 0.
    if (__shfl_sync(wholeWarp, before, 0) != others) return;
    __threadfence();
    sums.clear();
    for (int rank = lane >> sums.laneBits(); rank < piece.siblings; rank += 1 << shareBits) {
      sums.addPartial(piece.firstPartial + rank);
    }
    sums.combineShares(shareBits);
  }
  if (leads) sums.finish(piece.row);
}

}  // namespace spgpu::cuda
