// The one product kernel. A format joins it with a Traversal, which says how a row is summed.
#pragma once

#include "kernels/cuda/sums.cuh"
#include "kernels/cuda/tiles.cuh"

namespace spgpu::cuda {

/// Specialised for each view, with
///   int shareBits(view, laneBits): 2^shareBits sets of lanes share a row;
///   bool sumRow(view, row, sums): whether this thread is the one to finish the row. Whole warps
///   call it, so the row may lie just past the last.
template <class View>
struct Traversal;

/// For the formats in which a row has one set of lanes to itself.
struct UnsharedRows {
  template <class View>
  SPGPU_INLINE static int shareBits(const View& /*matrix*/, int /*laneBits*/) {
    return 0;
  }
};

struct Schedule {
  int laneBits;          ///< 2^laneBits lanes lie across the columns of interleaved X.
  unsigned groups;       ///< Of columns. Neighbouring blocks take them, and share the matrix in L2.
  unsigned pieceBlocks;  ///< These start first, so that no long row is left for the end.
};

/// A warp sums one piece. Of a row's pieces the last to finish adds all partial sums, by rank, so
/// that the result does not depend on which one that is.
template <class Tile, class T, class Stored>
__device__ __forceinline__ void multiplyPiece(const LongRowsView& longRows, const Piece& piece,
                                              Sums<Tile, T, Stored>& sums, unsigned* counters) {
  const int shareBits = warpBits - sums.laneBits();
  const bool leads = sumShared(sums, sums.values() + longRows.firstSlot + piece.first,
                               longRows.columns + piece.first, piece.length, shareBits);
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

template <class Tile, class View, class T, class Stored>
__global__ __launch_bounds__(Tile::threads, residentBlocks(Tile::threads, Tile::registers))  //
    void productKernel(const View matrix, const Product<T, Stored> product,
                       const Schedule schedule) {
  const unsigned groups = Tile::isVector || Tile::interleaved ? 1 : schedule.groups;
  const unsigned group = blockIdx.x % groups;
  unsigned block = blockIdx.x / groups;
  Sums<Tile, T, Stored> sums(product, schedule.laneBits, group);
  awaitEarlierKernels();

  if constexpr (View::hasLongRows) {
    if (block < schedule.pieceBlocks) {
      const int piece = block * (Tile::threads / warpLanes) + threadIdx.x / warpLanes;
      if (piece >= matrix.longRows.count) return;
      multiplyPiece(matrix.longRows, matrix.longRows.pieces[piece], sums, product.counters + group);
      return;
    }
    block -= schedule.pieceBlocks;
  }

  const int rowBits = sums.laneBits() + Traversal<View>::shareBits(matrix, sums.laneBits());
#pragma unroll 1
  for (int round = 0; round < Tile::rounds; ++round) {
    const unsigned top = (block * Tile::rounds + round) * (Tile::threads >> rowBits);
    const unsigned warpTop = top + (threadIdx.x / warpLanes * warpLanes >> rowBits);
    if (warpTop >= static_cast<unsigned>(matrix.rows)) return;
    const unsigned row = top + (threadIdx.x >> rowBits);
    sums.clear();
    if (Traversal<View>::sumRow(matrix, row, sums)) sums.finish(row);
  }
}

template <class Tile, class View, class T, class Stored>
void launchProduct(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  const int64_t threadsPerRow = divideUp(product.count, Tile::packet * Tile::packets);
  Schedule schedule{Tile::interleaved ? bitsFor(threadsPerRow) : 0,
                    Tile::interleaved ? 1 : static_cast<unsigned>(threadsPerRow), 0};
  if constexpr (View::hasLongRows) {
    schedule.pieceBlocks = divideUp(matrix.longRows.count, Tile::threads / warpLanes);
  }
  const int rowBits = schedule.laneBits + Traversal<View>::shareBits(matrix, schedule.laneBits);
  const int64_t rowBlocks = divideUp(matrix.rows, Tile::rounds * Tile::threads >> rowBits);
  launch(launcher, productKernel<Tile, View, T, Stored>,
         {(schedule.pieceBlocks + rowBlocks) * schedule.groups, Tile::threads}, matrix, product,
         schedule);
}

/// The wide and the scalar kernel give each row the same lanes, so alignment changes no bit.
template <int Bytes, class View, class T, class Stored>
void launchInterleaved(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  const bool wide = rowsAreAligned(product.x.data, product.x.rowStride) &&
                    roundUp(product.count, widestPacket<T>) <= product.readable;
  if constexpr (widestPacket < T >> 1) {
    if (!wide || launcher.mode == Mode::load) {
      launchProduct<RowTile<T, Bytes, false>>(launcher, matrix, product);
      if (launcher.mode == Mode::run) return;
    }
  }
  launchProduct<RowTile<T, Bytes, true>>(launcher, matrix, product);
}

template <class View, class T, class Stored>
void multiply(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  constexpr int widestColumnTile = lesser<int>(8, 64 / sizeof(T));
  if (product.interleaved && product.count * sizeof(T) <= 128) {
    launchInterleaved<16>(launcher, matrix, product);
  } else if (product.interleaved) {
    launchInterleaved<32>(launcher, matrix, product);
  } else if (product.count == 1) {
    launchProduct<ColumnTile<T, 1>>(launcher, matrix, product);
  } else if (product.count == 2) {
    launchProduct<ColumnTile<T, 2>>(launcher, matrix, product);
  } else if (product.count <= 4) {
    launchProduct<ColumnTile<T, 4>>(launcher, matrix, product);
  } else {
    launchProduct<ColumnTile<T, widestColumnTile>>(launcher, matrix, product);
  }
}

#define SPGPU_STAMP_PRODUCT(View, T, Stored) \
  template void multiply(Launcher, const View&, const Product<T, Stored>&);

}  // namespace spgpu::cuda
