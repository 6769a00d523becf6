// The one product kernel. A format joins it with a Traversal, which says how a row is summed.
#pragma once

#include "kernels/product/sharing.cuh"
#include "kernels/product/strips.cuh"
#include "kernels/product/tiles.cuh"

namespace spgpu::cuda {

/// Specialised for each view, with the tuning that tiles.cuh asks for, whatever PlainTraversal
/// lacks or gets wrong for it, and multiplyRow(view, row, sums). Whole warps call that, so the row
/// may lie just past the last.
template <class View>
struct Traversal;

template <class View>
constexpr bool hasPieces = View::hasLongRows;

/// Rather than only the calls on a caller's own arrays.
template <class View>
constexpr bool servesObjects =
    !std::is_same_v<View, PaddedEllView> && !std::is_same_v<View, RawCsrView> &&
    !std::is_same_v<View, RawHdiaView>;

/// A plane of one column is small enough to need none.
template <class Tile, class View>
constexpr bool hasStrips = (std::is_same_v<View, DiagonalView> ||
                            std::is_same_v<View, StencilView>)&&!Tile::isVector;

struct Schedule {
  int laneBits;     ///< 2^laneBits lanes lie across the columns of interleaved X.
  unsigned groups;  ///< Of columns. Neighbouring blocks take them, and share the matrix in L2.
  unsigned blocks;  ///< For each group.
  /// The share of the blocks that take pieces, in units of 2^-32. They are spread evenly among the
  /// others, since pieces are bound by throughput and the rows left beside them by latency.
  unsigned pieceShare;
  Strips strips{};
  unsigned stretch = 1;  ///< The consecutive blocks that a resident block takes at a time.
};

/// The work of one warp of one block: a piece, or some rows.
template <class Tile, class View, class T, class Stored>
__device__ __forceinline__ void multiplyAsWarp(const View& matrix, const Schedule& schedule,
                                               unsigned block, unsigned warp,
                                               Sums<Tile, T, Stored>& sums, unsigned* counters) {
  [[maybe_unused]] unsigned firstPart = 0;
  if constexpr (hasPieces<View>) {
    const unsigned pieceBlocksBefore = __umulhi(block, schedule.pieceShare);
    if (__umulhi(block + 1, schedule.pieceShare) > pieceBlocksBefore) {
      const int piece = pieceBlocksBefore * (Tile::threads / warpLanes) + warp;
      if (piece >= Traversal<View>::pieceCount(matrix)) return;
      Traversal<View>::multiplyPieceAt(matrix, piece, sums, counters);
      // Any of a row's pieces may be the one to finish it.
      if constexpr (Tile::hasDots) sums.leaveDots(matrix.longRows.pieces[piece].dotPart);
      return;
    }
    block -= pieceBlocksBefore;
    firstPart = Traversal<View>::pieceCount(matrix);
  }
  const int rowBits = sums.laneBits() + Traversal<View>::shareBits(matrix, sums.laneBits());
  const unsigned top = block * (Tile::threads >> rowBits) + (warp * warpLanes >> rowBits);
  if (top >= static_cast<unsigned>(matrix.rows)) return;
  const unsigned row = top + (threadIdx.x % warpLanes >> rowBits);
  Traversal<View>::multiplyRow(matrix, row, sums);
  if constexpr (Tile::hasDots)
    sums.leaveDots(firstPart + block * (Tile::threads / warpLanes) + warp);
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
  const unsigned turn = blockIdx.x / groups;
  const unsigned block = hasStrips<Tile, View> ? schedule.strips.blockAt(turn) : turn;
  awaitEarlierKernels();
  multiplyAsWarp(matrix, schedule, block, warp, sums, product.counters + group);
}

/// Does the work of many blocks of the kernel above, after filling the table if there is one. Which
/// warp takes which work changes no result.
template <class Tile, class View, class T, class Stored>
__global__ __launch_bounds__(Tile::residentThreads, 1)  //
    void residentProductKernel(const View matrix, const Product<T, Stored> product,
                               const Schedule schedule) {
  constexpr int warps = Tile::threads / warpLanes;
  __shared__ unsigned tickets;
  if (threadIdx.x == 0) tickets = 0;
  const Table<T> table{matrix.popular};
  awaitEarlierKernels();
  if constexpr (Tile::hasTable) table.fill(product.x.data);
  __syncthreads();
  while (true) {
    const unsigned drawn = threadIdx.x % warpLanes == 0 ? atomicAdd(&tickets, 1) : 0;
    const unsigned ticket = __shfl_sync(wholeWarp, drawn, 0);
    const unsigned turn = ticket / warps;
    const unsigned block = (turn / schedule.stretch * gridDim.x + blockIdx.x) * schedule.stretch +
                           turn % schedule.stretch;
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
  if constexpr (hasPieces<View>) {
    const int64_t pieceBlocks =
        divideUp(Traversal<View>::pieceCount(matrix), Tile::threads / warpLanes);
    if (pieceBlocks > 0) {
      schedule.blocks = greater(schedule.blocks, 1U) + pieceBlocks;  // The share must be below 1.
      schedule.pieceShare = divideUp(pieceBlocks << 32, schedule.blocks);
    }
  }
  return schedule;
}

template <class Tile, class View, class T, class Stored>
void launchProduct(Launcher launcher, View matrix, const Product<T, Stored>& product) {
  if constexpr (Tile::isVector && !Tile::hasDots && servesObjects<View>) {
    if (product.epilogue.parts.w != nullptr)
      return launchProduct<DotsTile<Tile>>(launcher, matrix, product);
  }
  if (product.takesOnlyLongRows) matrix.rows = 0;
  Schedule schedule = scheduleFor<Tile>(matrix, product.count);
  if constexpr (hasStrips<Tile, View>) {
    const int blockRows = Tile::threads >> schedule.laneBits;
    schedule.strips = Strips::across(schedule.blocks, matrix.reach / blockRows,
                                     blockRows * product.count * sizeof(T), launcher.cacheBytes);
    if (schedule.strips.width > 0) schedule.blocks = schedule.strips.turns();
  }
  if constexpr (Tile::isResident) {
    const int64_t share = divideUp(schedule.blocks, launcher.multiprocessors);
    schedule.stretch = divideUp(share, divideUp(share, Tile::stretch));
    launch(launcher, residentProductKernel<Tile, View, T, Stored>,
           {launcher.multiprocessors, Tile::residentThreads,
            Tile::hasTable ? Table<T>{matrix.popular}.bytes() : 0},
           matrix, product, schedule);
  } else {
    launch(launcher, productKernel<Tile, View, T, Stored>,
           {int64_t{schedule.blocks} * schedule.groups, Tile::threads}, matrix, product, schedule);
  }
}

/// What most formats do.
struct PlainTraversal {
  static constexpr Access accessForColumns = Access::streamed;

  template <class View>
  SPGPU_INLINE static int pieceCount(const View& matrix) {
    return matrix.longRows.count;
  }

  template <class View, class Tile, class T, class Stored>
  __device__ __forceinline__ static void multiplyPieceAt(const View& matrix, int index,
                                                         Sums<Tile, T, Stored>& sums,
                                                         unsigned* counters) {
    const LongRowsView& longRows = matrix.longRows;
    const Piece& piece = longRows.pieces[index];
    multiplyPiece(piece,
                  {sums.values() + longRows.firstSlot + piece.first, longRows.columns + piece.first,
                   piece.length},
                  sums, counters);
  }

  /// 2^shareBits sets of lanes share a row.
  template <class View>
  SPGPU_INLINE static int shareBits(const View& /*matrix*/, int /*laneBits*/) {
    return 0;
  }

  /// The bytes in a row of interleaved X up to which each lane takes 16 of them, rather than 32.
  template <class View>
  static int widestThinRow(const View& /*matrix*/) {
    return 16;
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

/// Calls start(wide, product), where `wide` is whether rows of X can be read in the widest
/// accesses. To load the kernels, it calls both.
template <class T, class Stored, class Start>
void withAlignment(Launcher launcher, const Product<T, Stored>& product, const Start& start) {
  const bool wide = rowsAreAligned(product.x.data, product.x.rowStride) &&
                    roundUp(product.count, widestPacket<T>) <= product.readable;
  if constexpr (sizeof(T) < widestAccess) {
    if (!wide || launcher.mode == Mode::load) {
      start(std::false_type{}, product);
      if (launcher.mode == Mode::run) return;
    }
  }
  const Epilogue<T>& epilogue = product.epilogue;
  const auto takesPackets = [](const auto& block) {
    return block.columnStride == 1 && rowsAreAligned(block.data, block.rowStride);
  };
  Product<T, Stored> packed = product;
  packed.finishesByPackets = product.count % widestPacket<T> == 0 && takesPackets(epilogue.z) &&
                             (!epilogue.readsY() || takesPackets(epilogue.y));
  start(std::true_type{}, packed);
}

/// The wide and the scalar kernels give each row the same lanes, so alignment changes no bit.
template <int Bytes, class View, class T, class Stored>
void launchInterleaved(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  withAlignment(launcher, product, [&](auto wide, const Product<T, Stored>& aligned) {
    if constexpr (decltype(wide)::value) {
      launchProduct<RowTile<T, Bytes, true>>(launcher, matrix, aligned);
    } else {
      launchUnaligned<Bytes>(launcher, matrix, aligned);
    }
  });
}

template <class View, class T, class Stored>
void launchTile(Launcher launcher, const View& matrix, const Product<T, Stored>& product) {
  constexpr int widestColumnTile = lesser<int>(8, 64 / sizeof(T));
  if constexpr (servesObjects<View>) {
    if (product.interleaved) {
      if (product.count * int{sizeof(T)} <= Traversal<View>::widestThinRow(matrix))
        return launchInterleaved<16>(launcher, matrix, product);
      return launchInterleaved<32>(launcher, matrix, product);
    }
  }
  if (product.count == 1) {
    Traversal<View>::launchVector(launcher, matrix, product);
  } else if (product.count == 2) {
    launchProduct<ColumnTile<Traversal<View>, T, 2>>(launcher, matrix, product);
  } else if (product.count <= 4) {
    launchProduct<ColumnTile<Traversal<View>, T, 4>>(launcher, matrix, product);
  } else {
    launchProduct<ColumnTile<Traversal<View>, T, widestColumnTile>>(launcher, matrix, product);
  }
}

template <class View, class T, class Stored>
void multiply([[maybe_unused]] Launcher launcher, const View& matrix,
              const Product<T, Stored>& product) {
  if constexpr (isBuilt<T>) {
    launchTile(launcher, matrix, product);
  } else {
    refuseTypeThatIsNotBuilt();
  }
}

#define SPGPU_STAMP_PRODUCT(View, T, Stored) \
  template void multiply(Launcher, const View&, const Product<T, Stored>&);

}  // namespace spgpu::cuda
