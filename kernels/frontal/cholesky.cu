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
    awaitFronts(job_, front_.firstChild, front_.firstChild + front_.children);
    if (pivots() < columns()) awaitFronts(job_, front_.firstReader, front_.endOfReaders);
    if (rows() > Sums::top()) loadOwnEntries();
    __syncthreads();
    for (int child = 0; child < front_.children && rows() > Sums::top(); ++child)
      extendAdd(job_.tree.fronts[front_.firstChild + child]);
    subtractProductsFromLeft();
    if (pivots() > 0) task_.tileRow == task_.tileColumn ? factorDiagonal() : solveWithDiagonal();
    store();
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence();
    for (int tile = 0; tile < tilesPerTask && pivots() > 0 && rowsIn(tile) > 0; ++tile)
      publish(job_.progress.tilesOf(front_, task_.tileRow + tile), task_.tileColumn + 1);
    atomicAdd(job_.progress.tasksOf(task_.front), 1);
  }

 private:
  template <class Shared>
  __device__ static Shared* shared() {
    extern __shared__ ulonglong2 memory[];
    return reinterpret_cast<Shared*>(memory);
  }

  __device__ int columns() const { return front_.rowsIn(task_.tileColumn); }
  __device__ int pivots() const { return front_.pivotsIn(task_.tileColumn); }
  __device__ int rowsIn(int tile) const { return front_.rowsIn(task_.tileRow + tile); }
  /// The next three are of this warp's tile.
  __device__ int tileRow() const { return task_.tileRow + Sums::tileOfWarp(); }
  __device__ int rows() const { return rowsIn(Sums::tileOfWarp()); }
  __device__ bool isPacked() const { return tileRow() == task_.tileColumn; }

  struct Place {
    bool exists;
    T* element;
  };

  /// Returns a function from a row slot and a column slot to their Place.
  __device__ __forceinline__ auto placesInFactor(bool withDiagonal) const {
    const bool packed = isPacked();
    const int height = rows();
    const int width = pivots();
    const int pitch = front_.pitchOf(tileRow());
    const int gap = withDiagonal ? 0 : 1;
    T* tile = job_.factor +
              (packed ? front_.diagonalTile(tileRow()) : front_.tile(tileRow(), task_.tileColumn));
    return [=](int rowSlot, int columnSlot) {
      const int row = Sums::rowOf(rowSlot);
      const int column = Sums::columnOf(columnSlot);
      return Place{row < height && column < width && (!packed || row >= column + gap),
                   tile + (packed ? packedPlace(height, row, column) : column * pitch + row)};
    };
  }

  __device__ __forceinline__ void loadOwnEntries() {
    const auto placeOf = placesInFactor(true);
    sums_.add(pivots(), [&](int row, int column) {
      const Place place = placeOf(row, column);
      return loadIf<Access::coherent>(place.exists, place.element);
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
    auto& exchange = *shared<typename Sums::Exchange>();
    sums_.potrf(columns(), pivots(), rows() > Sums::top(), exchange);
    const int pivot = threadIdx.x;
    if (pivot >= pivots()) return;
    job_.pivots[front_.firstColumn + task_.tileColumn * tileSide + pivot] = exchange.pivots[pivot];
    job_.factor[front_.diagonalTile(task_.tileColumn) + trapezoid(columns(), pivot)] =
        fromParts<T>(rsqrt(exchange.pivots[pivot]), 0.0);
  }

  __device__ __forceinline__ void solveWithDiagonal() {
    const PackedTile<T> diagonal{shared<T>(), columns(), pivots()};
    awaitCount(job_.progress.tilesOf(front_, task_.tileColumn), task_.tileColumn + 1);
    diagonal.startLoading(job_.factor + front_.diagonalTile(task_.tileColumn));
    awaitCopies<0>();
    __syncthreads();
    if (rows() > Sums::top()) sums_.trsm(diagonal);
  }

  /// Pivot columns go to the factor, and the others to the update matrix.
  __device__ __forceinline__ void store() {
    if (rows() <= Sums::top()) return;
    const int width = columns();
    const int count = pivots();
    const auto placeOf = placesInFactor(false);
    sums_.forEachSlot(count, [&](int row, int column) {
      const Place place = placeOf(row, column);
      if (place.exists) *place.element = sums_.at(row, column);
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
