// The one product kernel. A format joins it with a Traversal, which says how a row is summed.
#pragma once

#include "kernels/cuda/sums.cuh"
#include "kernels/cuda/tiles.cuh"

namespace spgpu::cuda {

/// Specialised for each view, with the tuning that tiles.cuh asks for, and
///   void launchVector(launcher, view, product);
///   int shareBits(view, laneBits): 2^shareBits sets of lanes share a row;
///   bool sumRow(view, row, sums): whether this thread is the one to finish the row. Whole warps
///   call it, so the row may lie just past the last.
template <class View>
struct Traversal;

struct Schedule {
  int laneBits;     ///< 2^laneBits lanes lie across the columns of interleaved X.
  unsigned groups;  ///< Of columns. Neighbouring blocks take them, and share the matrix in L2.
  unsigned blocks;  ///< For each group.
  /// The share of the blocks that take pieces, in units of 2^-32. They are spread evenly among the
  /// others, since pieces are bound by throughput and the rows left beside them by latency.
  unsigned pieceShare;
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

/// The work of one warp of one block: a piece, or some rows.
template <class Tile, class View, class T, class Stored>
__device__ __forceinline__ void multiplyAsWarp(const View& matrix, const Schedule& schedule,
                                               unsigned block, unsigned warp,
                                               Sums<Tile, T, Stored>& sums, unsigned* counters) {
  if constexpr (View::hasLongRows) {
    const unsigned pieceBlocksBefore = __umulhi(block, schedule.pieceShare);
    if (__umulhi(block + 1, schedule.pieceShare) > pieceBlocksBefore) {
      const int piece = pieceBlocksBefore * (Tile::threads / warpLanes) + warp;
      if (piece >= matrix.longRows.count) return;
      multiplyPiece(matrix.longRows, matrix.longRows.pieces[piece], sums, counters);
      return;
    }
    block -= pieceBlocksBefore;
  }
  const int rowBits = sums.laneBits() + Traversal<View>::shareBits(matrix, sums.laneBits());
  const unsigned top = block * (Tile::threads >> rowBits) + (warp * warpLanes >> rowBits);
  if (top >= static_cast<unsigned>(matrix.rows)) return;
  const unsigned row = top + (threadIdx.x % warpLanes >> rowBits);
  if (Traversal<View>::sumRow(matrix, row, sums)) sums.finish(row);
}

template <class Tile, class View, class T, class Stored>
__global__ __launch_bounds__(Tile::threads, residentBlocks(Tile::threads, Tile::registers))  //
    void productKernel(const View matrix, const Product<T, Stored> product,
                       const Schedule schedule) {
  const unsigned groups = Tile::isVector || Tile::interleaved ? 1 : schedule.groups;
  const unsigned group = blockIdx.x % groups;
  // The shuffle tells the compiler that all lanes agree, so that they cannot diverge.
  const unsigned warp = __shfl_sync(wholeWarp, threadIdx.x / warpLanes, 0);
  Sums<Tile, T, Stored> sums(product, schedule.laneBits, group);
  awaitEarlierKernels();
  multiplyAsWarp(matrix, schedule, blockIdx.x / groups, warp, sums, product.counters + group);
}

/// Fills the table once, and then does the work of many blocks of the kernel above. Which warp
/// takes which work changes no result.
template <class Tile, class View, class T, class Stored>
__global__ __launch_bounds__(Tile::residentThreads, 1)  //
    void productWithTableKernel(const View matrix, const Product<T, Stored> product,
                                const Schedule schedule) {
  constexpr int warps = Tile::threads / warpLanes;
  __shared__ unsigned tickets;
  if (threadIdx.x == 0) tickets = 0;
  const Table<T> table{matrix.popular};
  awaitEarlierKernels();
  table.fill(product.x.data);
  __syncthreads();
  while (true) {
    const unsigned drawn = threadIdx.x % warpLanes == 0 ? atomicAdd(&tickets, 1) : 0;
    const unsigned ticket = __shfl_sync(wholeWarp, drawn, 0);
    const unsigned block = ticket / warps * gridDim.x + blockIdx.x;
    if (block >= schedule.blocks) return;
    Sums<Tile, T, Stored> sums(product, 0, 0, table);
    multiplyAsWarp(matrix, schedule, block, ticket % warps, sums, product.counters);
  }
}

template <class Tile, class View>
Schedule scheduleFor(const View& matrix, int count) {
  const int64_t threadsPerRow = divideUp(count, Tile::packet * Tile::packets);
  Schedule schedule{Tile::interleaved ? bitsFor(threadsPerRow) : 0,
                    Tile::interleaved ? 1 : static_cast<unsigned>(threadsPerRow), 0, 0};
  const int rowBits = schedule.laneBits + Traversal<View>::shareBits(matrix, schedule.laneBits);
  schedule.blocks = divideUp(matrix.rows, Tile::threads >> rowBits);
  if constexpr (View::hasLongRows) {
    const int64_t pieceBlocks = divideUp(matrix.longRows.count, Tile::threads / warpLanes);
    schedule.blocks += pieceBlocks;
    if (pieceBlocks > 0) schedule.pieceShare = divideUp(pieceBlocks << 32, schedule.blocks);
  }
  return schedule;
}

template <class Tile, class View, class T, class Stored>
void launchProduct(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  const Schedule schedule = scheduleFor<Tile>(matrix, product.count);
  if constexpr (Tile::hasTable) {
    launch(launcher, productWithTableKernel<Tile, View, T, Stored>,
           {launcher.multiprocessors, Tile::residentThreads, Table<T>{matrix.popular}.bytes()},
           matrix, product, schedule);
  } else {
    launch(launcher, productKernel<Tile, View, T, Stored>,
           {int64_t{schedule.blocks} * schedule.groups, Tile::threads}, matrix, product, schedule);
  }
}

/// What most formats do: a row has one set of lanes to itself, and vectors have one kernel.
struct PlainTraversal {
  template <class View>
  SPGPU_INLINE static int shareBits(const View& /*matrix*/, int /*laneBits*/) {
    return 0;
  }

  template <class View, class T, class Stored>
  static void launchVector(Launcher launcher, const View& matrix,
                           const Product<T, Stored>& product) {
    launchProduct<VectorTile<Traversal<View>, T>>(launcher, matrix, product);
  }
};

/// Rows that must be read element by element mostly have an odd length. Runs that spread a row's
/// lanes over a whole cache line then leave the banks between them to the next rows.
template <int Bytes, class View, class T, class Stored>
void launchUnaligned(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  constexpr int lineElements = 128 / sizeof(T);
  if constexpr (Bytes > widestAccess) {
    const int lanes = 1 << scheduleFor<RowTile<T, Bytes, false>>(matrix, product.count).laneBits;
    if (lanes == 4)
      return launchProduct<RowTile<T, Bytes, false, lineElements / 4>>(launcher, matrix, product);
    if (lanes == 8)
      return launchProduct<RowTile<T, Bytes, false, lineElements / 8>>(launcher, matrix, product);
  }
  launchProduct<RowTile<T, Bytes, false>>(launcher, matrix, product);
}

/// The wide and the scalar kernels give each row the same lanes, so alignment changes no bit.
template <int Bytes, class View, class T, class Stored>
void launchInterleaved(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  const bool wide = rowsAreAligned(product.x.data, product.x.rowStride) &&
                    roundUp(product.count, widestPacket<T>) <= product.readable;
  if constexpr (sizeof(T) < widestAccess) {
    if (!wide || launcher.mode == Mode::load) {
      launchUnaligned<Bytes>(launcher, matrix, product);
      if (launcher.mode == Mode::run) return;
    }
  }
  launchProduct<RowTile<T, Bytes, true>>(launcher, matrix, product);
}

template <class View, class T, class Stored>
void multiply(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  constexpr int widestColumnTile = lesser<int>(8, 64 / sizeof(T));
  if (product.interleaved && product.count * sizeof(T) <= 16) {
    launchInterleaved<16>(launcher, matrix, product);
  } else if (product.interleaved) {
    launchInterleaved<32>(launcher, matrix, product);
  } else if (product.count == 1) {
    Traversal<View>::launchVector(launcher, matrix, product);
  } else if (product.count == 2) {
    launchProduct<ColumnTile<Traversal<View>, T, 2>>(launcher, matrix, product);
  } else if (product.count <= 4) {
    launchProduct<ColumnTile<Traversal<View>, T, 4>>(launcher, matrix, product);
  } else {
    launchProduct<ColumnTile<Traversal<View>, T, widestColumnTile>>(launcher, matrix, product);
  }
}

#define SPGPU_STAMP_PRODUCT(View, T, Stored) \
  template void multiply(Launcher, const View&, const Product<T, Stored>&);

}  // namespace spgpu::cuda
