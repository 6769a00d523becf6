// The multifrontal Cholesky factorisation, as one kernel. Within a front it is left-looking: a task
// assembles its tiles, subtracts all that lies to their left, and writes them once.
#include "kernels/common/launch.cuh"
#include "kernels/dense/panel.cuh"
#include "kernels/frontal/tasks.cuh"

namespace spgpu::cuda {
namespace {

/// Of the ring through which the slabs pass. Older GPUs cannot copy in the background.
constexpr int stagesFor(int architecture) {
  return architecture >= 80 ? 3 : 2;
}

template <class T>
struct CholeskyPolicy {
  static constexpr int resident = isComplex<T> ? 1 : 2;
#ifdef __CUDA_ARCH__
  static constexpr int stages = stagesFor(__CUDA_ARCH__ / 10);
#else
  static constexpr int stages = 2;
#endif
};

template <class T>
class TileTask {
  using Sums = Panel<T>;
  using Slab = PanelSlab<T>;
  static constexpr int stages = CholeskyPolicy<T>::stages;
  static_assert(PackedTile<T>::mostElements * sizeof(T) <= 2 * sizeof(Slab));

 public:
  __device__ TileTask(const CholeskyJob<T>& job, const Claim& claim)
      : job_(job), front_(claim.front), task_(claim.task) {}

  __device__ __forceinline__ void run() {
    const auto tasksOf = [](const Front& front) { return front.tasks; };
    awaitFronts(job_, front_.firstChild, front_.firstChild + front_.children, tasksOf);
    if (pivots() < columns()) awaitFronts(job_, front_.firstReader, front_.endOfReaders, tasksOf);
    if (rows() > Sums::top()) loadOwnEntries();
    __syncthreads();
    for (int child = 0; child < front_.children && rows() > Sums::top(); ++child)
      extendAdd(job_.tree.fronts[front_.firstChild + child]);
    subtractProductsFromLeft();
    if (pivots() > 0) isDiagonal() ? factorDiagonal() : solveWithDiagonal();
    store();
    finishTask([&] {
      for (int tile = 0; tile < tilesPerTask && pivots() > 0 && rowsIn(tile) > 0; ++tile)
        publish(job_.progress.tilesOf(front_, task_.tileRow + tile), task_.tileColumn + 1);
      atomicAdd(job_.progress.tasksOf(task_.front), 1);
    });
  }

 private:
  template <class Shared>
  __device__ static Shared* shared() {
    extern __shared__ ulonglong2 memory[];
    return reinterpret_cast<Shared*>(memory);
  }

  __device__ int columns() const { return front_.rowsIn(task_.tileColumn); }
  __device__ int pivots() const { return front_.pivotsIn(task_.tileColumn); }
  /// A diagonal tile with pivots comes alone, and finds its inverse in the place of the second.
  __device__ bool isDiagonal() const { return task_.tileRow == task_.tileColumn && pivots() > 0; }
  __device__ int rowsIn(int tile) const {
    return tile > 0 && isDiagonal() ? 0 : front_.rowsIn(task_.tileRow + tile);
  }
  /// These two are of this warp's tile.
  __device__ int tileRow() const { return task_.tileRow + Sums::tileOfWarp(); }
  __device__ int rows() const { return rowsIn(Sums::tileOfWarp()); }

  __device__ __forceinline__ void loadOwnEntries() {
    const bool isPacked = isDiagonal();
    const int height = rows();
    const int width = pivots();
    const int pitch = front_.pitchOf(tileRow());
    const T* tile = job_.factor + (isPacked ? front_.diagonalTile(tileRow())
                                            : front_.tile(tileRow(), task_.tileColumn));
    sums_.add(width, [&](int rowSlot, int columnSlot) {
      const int row = Sums::rowOf(rowSlot);
      const int column = Sums::columnOf(columnSlot);
      return loadIf<Access::coherent>(
          row < height && column < width && (!isPacked || row >= column),
          tile + (isPacked ? packedPlace(height, row, column) : column * pitch + row));
    });
  }

  __device__ __forceinline__ void extendAdd(const Front& child) {
    const int height = rows();
    const int width = columns();
    const int* rowMap = job_.tree.maps + child.map + tileRow() * tileSide;
    const int* columnMap = job_.tree.maps + child.map + task_.tileColumn * tileSide;
    int theirRows[Sums::rowSlots];
    int theirColumns[Sums::columnSlots];
    unrolled<Sums::rowSlots>([&](int slot) {
      theirRows[slot] =
          loadIf<Access::reused>(Sums::rowOf(slot) < height, rowMap + Sums::rowOf(slot), -1);
    });
    unrolled<Sums::columnSlots>([&](int slot) {
      theirColumns[slot] = loadIf<Access::reused>(Sums::columnOf(slot) < width,
                                                  columnMap + Sums::columnOf(slot), -1);
    });
    const T* update = job_.ring + child.update;
    const int64_t order = child.updateOrder();
    sums_.add(width, [&](int rowSlot, int columnSlot) {
      const int row = theirRows[rowSlot];
      const int column = theirColumns[columnSlot];
      return loadIf<Access::coherent>(column >= 0 && row >= column,
                                      update + packedPlace(order, 0, column) + row);
    });
  }

  /// Returns how many columns of tiles it can read, which is more than that one.
  __device__ __forceinline__ int awaitLeftTiles(int tileColumn) const {
    const int lane = threadIdx.x % warpLanes;
    const int row =
        lane < tilesPerTask && rowsIn(lane) > 0 ? task_.tileRow + lane : task_.tileColumn;
    const int ready = awaitCount(job_.progress.tilesOf(front_, row), tileColumn + 1);
    __syncwarp();
    return -greatestOfWarp(-ready);
  }

  __device__ __forceinline__ void subtractProductsFromLeft() {
    constexpr int packet = widestPacket<T>;
    constexpr int together = Sums::threads * packet / tileSide;
    constexpr int ahead = (stages - 1) * Slab::depth;
    const int length = lesser(front_.pivots, task_.tileColumn * tileSide);
    if (length == 0) return;
    const int row = threadIdx.x * packet % tileSide;
    const int column = threadIdx.x * packet / tileSide;
    const bool hasRows = rows() > Sums::top();
    const int pitches[] = {front_.pitchOf(task_.tileRow),
                           rowsIn(1) > 0 ? front_.pitchOf(task_.tileRow + 1) : 0,
                           front_.pitchOf(task_.tileColumn)};
    const T* sources[tilesPerTask + 1];
    int ready = 0;
    int stage = 0;  // The one being filled. The one after it holds the oldest slab.
#pragma unroll 1
    for (int inner = 0; inner < length + ahead; inner += Slab::depth) {
      awaitCopies<stages - 2>();
      __syncthreads();
      if (inner < length && inner % tileSide == 0) {
        const int left = inner / tileSide;
        if (left >= ready) ready = awaitLeftTiles(left);
        unrolled<tilesPerTask + 1>([&](int tile) {
          const int from = tile < tilesPerTask ? task_.tileRow + tile : task_.tileColumn;
          sources[tile] = job_.factor + front_.tile(from, left) + column * pitches[tile] + row;
        });
      }
      if (inner < length) {
        Slab& slab = shared<Slab>()[stage];
        unrolled<(tilesPerTask + 1) * Slab::depth / together>([&](int copy) {
          const int tile = copy % (tilesPerTask + 1);
          const int own = column + copy / (tilesPerTask + 1) * together;
          startFreshCopy(&slab.tiles[tile][own][row], sources[tile],
                         row < pitches[tile] && inner + own < length);
          sources[tile] += together * pitches[tile];
        });
      }
      closeCopies();
      stage = stage + 1 < stages ? stage + 1 : 0;
      if (inner >= ahead && hasRows) sums_.syrk(shared<Slab>()[stage]);
    }
    awaitCopies<0>();
    __syncthreads();
  }

  __device__ __forceinline__ void factorDiagonal() {
    const bool findsInverse = Sums::tileOfWarp() > 0;
    if (findsInverse) {
      sums_.forEachSlot(tileSide, [&](int row, int column) {
        sums_.set(row, column, fromParts<T>(Sums::rowOf(row) == Sums::columnOf(column) ? 1 : 0, 0));
      });
    }
    const int order = columns();
    const int count = pivots();
    sums_.potrf(order, count, Sums::top() < (findsInverse ? count : order),
                *shared<typename Sums::Exchange>(),
                job_.pivots + front_.firstColumn + task_.tileColumn * tileSide);
    if (!findsInverse) return;
    T* tile = job_.factor + front_.diagonalTile(task_.tileColumn);
    sums_.forEachSlot(order, [&](int rowSlot, int columnSlot) {
      const int column = Sums::rowOf(rowSlot);
      const int row = Sums::columnOf(columnSlot);
      if (column < count && row >= column && row < order)
        tile[packedPlace(order, row, column)] = conjugateIf(true, sums_.at(rowSlot, columnSlot));
    });
  }

  __device__ __forceinline__ void solveWithDiagonal() {
    const PackedTile<T> inverse{shared<T>(), columns(), pivots()};
    awaitCount(job_.progress.tilesOf(front_, task_.tileColumn), task_.tileColumn + 1);
    inverse.startLoading(job_.factor + front_.diagonalTile(task_.tileColumn));
    awaitCopies<0>();
    __syncthreads();
    if (rows() > Sums::top()) sums_.trsm(inverse);
  }

  /// Pivot columns go to the factor, and the others to the update matrix.
  __device__ __forceinline__ void store() {
    const int height = rows();
    if (height <= Sums::top()) return;
    const int width = columns();
    const int count = pivots();
    const int pitch = front_.pitchOf(tileRow());
    T* tile = job_.factor + front_.tile(tileRow(), task_.tileColumn);
    sums_.forEachSlot(isDiagonal() ? 0 : count, [&](int rowSlot, int columnSlot) {
      const int row = Sums::rowOf(rowSlot);
      const int column = Sums::columnOf(columnSlot);
      if (row < height && column < count)
        tile[column * pitch + row] = sums_.at(rowSlot, columnSlot);
    });
    T* update = job_.ring + front_.update;
    const int64_t order = front_.updateOrder();
    const int top = tileRow() * tileSide - front_.pivots;
    const int left = task_.tileColumn * tileSide - front_.pivots;
    sums_.forEachSlot(count < width ? width : 0, [&](int rowSlot, int columnSlot) {
      const int row = top + Sums::rowOf(rowSlot);
      const int column = left + Sums::columnOf(columnSlot);
      if (column >= 0 && row >= column && row < order)
        update[packedPlace(order, 0, column) + row] = sums_.at(rowSlot, columnSlot);
    });
  }

  const CholeskyJob<T>& job_;
  const Front& front_;
  const FrontTask& task_;
  Sums sums_;
};

template <class T>
__global__ void __launch_bounds__(Panel<T>::threads, CholeskyPolicy<T>::resident)
    choleskyKernel(const __grid_constant__ CholeskyJob<T> job) {
  awaitEarlierKernels();
  TileTask<T>(job, claimTask(job)).run();
}

}  // namespace

template <class T>
void factorFronts(const Context& context, const CholeskyJob<T>& job) {
  const int bytes =
      stagesFor(context.properties().builtFor) * static_cast<int>(sizeof(PanelSlab<T>));
  ifBuilt<T>([&](auto zero) {
    launch(Launcher(context), choleskyKernel<decltype(zero)>,
           {job.tasks.count, Panel<T>::threads, bytes}, job);
  });
}

template void factorFronts(const Context&, const CholeskyJob<double>&);
template void factorFronts(const Context&, const CholeskyJob<ComplexDouble>&);

}  // namespace spgpu::cuda
