// The multifrontal factorisation, as one kernel. Within a front it is left-looking: a task
// assembles its tiles, subtracts all that lies to their left, and writes them once.
#pragma once

#include "kernels/common/launch.cuh"
#include "kernels/dense/pivoted_panel.cuh"
#include "kernels/frontal/tasks.cuh"

namespace spgpu::cuda {

/// Of the ring through which the slabs pass. Older GPUs cannot copy in the background.
constexpr int stagesFor(int architecture) {
  return architecture >= 80 ? 3 : 2;
}

template <class T>
struct FactorPolicy {
  static constexpr int resident = isComplex<T> ? 1 : 2;
#ifdef __CUDA_ARCH__
  static constexpr int stages = stagesFor(__CUDA_ARCH__ / 10);
#else
  static constexpr int stages = 2;
#endif
};

template <class Job>
class TileTask {
  using T = typename Job::Value;
  using Sums = Panel<T>;
  using Slab = PanelSlab<T>;
  static constexpr int stages = FactorPolicy<T>::stages;
  static_assert(PackedTile<T>::mostElements * sizeof(T) <= 2 * sizeof(Slab));

 public:
  __device__ TileTask(const Job& job, const Claim& claim)
      : job_(job), front_(claim.front), task_(claim.task) {}

  __device__ __forceinline__ void run() {
    // Pivoting needs the whole of a diagonal tile, so the first side's task does it for both.
    if (side() > 0 && hasPivotTile()) firstTile_ = 1;
    if (!Job::isPivoted || rowsIn(firstTile_) > 0) compute();
    if (threadIdx.x == 0) atomicAdd(job_.progress.tasksOf(task_.front), 1);
  }

 private:
  __device__ __forceinline__ void compute() {
    awaitFronts(job_, front_.firstChild, front_.firstChild + front_.children);
    if (pivots() < columns()) awaitFronts(job_, front_.firstReader, front_.endOfReaders);
    if (hasRows()) loadOwnEntries();
    __syncthreads();
    for (int child = 0; child < front_.children && hasRows(); ++child)
      extendAdd(job_.tree.fronts[front_.firstChild + child]);
    subtractProductsFromLeft();
    if constexpr (Job::isPivoted) {
      if (hasPivotTile() && side() == 0) factorDiagonalWithPivoting();
      if (pivots() > 0 && rowsIn(firstTile_) > 0) solveWithPivotedDiagonal();
    } else if (pivots() > 0) {
      task_.tileRow == task_.tileColumn ? factorDiagonal() : solveWithDiagonal();
    }
    store();
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence();
    for (int tile = 0; tile < tilesPerTask && pivots() > 0 && rowsIn(tile) > 0; ++tile) {
      if (isOwn(tile)) publish(progressOf(task_.tileRow + tile, side()), task_.tileColumn + 1);
    }
  }

  template <class Shared>
  __device__ static Shared* shared() {
    extern __shared__ ulonglong2 memory[];
    return reinterpret_cast<Shared*>(memory);
  }

  __device__ int columns() const { return front_.rowsIn(task_.tileColumn); }
  __device__ int pivots() const { return front_.pivotsIn(task_.tileColumn); }
  __device__ int rowsIn(int tile) const { return front_.rowsIn(task_.tileRow + tile); }
  __device__ bool hasPivotTile() const { return pivots() > 0 && task_.tileRow == task_.tileColumn; }
  __device__ bool isOwn(int tile) const { return !Job::isPivoted || tile >= firstTile_; }
  __device__ int firstColumnOf(int tile) const { return front_.firstColumn + tile * tileSide; }
  __device__ static int side() { return Job::isPivoted ? claimedSide() : 0; }
  /// Which has the right factor of each product.
  __device__ int otherSide() const { return job_.sides() - 1 - side(); }
  __device__ int* progressOf(int tileRow, int wantedSide) const {
    return job_.progress.tilesOf(front_, tileRow) + wantedSide * job_.tree.tiles;
  }
  /// The next four are of this warp's tile.
  __device__ int tileRow() const { return task_.tileRow + Sums::tileOfWarp(); }
  __device__ int rows() const { return rowsIn(Sums::tileOfWarp()); }
  __device__ bool hasRows() const { return rows() > Sums::top() && isOwn(Sums::tileOfWarp()); }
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
    T* tile = job_.factorOf(side()) +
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
    const T* update = job_.ringOf(side()) + child.update;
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
    const bool isLeft = lane < tilesPerTask && rowsIn(lane) > 0;
    const int ready = awaitCount(
        progressOf(isLeft ? task_.tileRow + lane : task_.tileColumn, isLeft ? side() : otherSide()),
        tileColumn + 1);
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
    const bool multiplies = hasRows();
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
          sources[tile] = job_.factorOf(tile < tilesPerTask ? side() : otherSide()) +
                          front_.tile(from, left) + column * pitches[tile] + row;
        });
        if constexpr (Job::isPivoted) loadPhases(left);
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
      const auto change = [&](T element, [[maybe_unused]] int own) {
        if constexpr (Job::isPivoted)
          element = times(conjugateIf(job_.form == Form::symmetric, element),
                          phases()[(inner - ahead) % (2 * tileSide) + own]);
        return element;
      };
      if (inner >= ahead && multiplies) sums_.syrk(shared<Slab>()[stage], change);
    }
    awaitCopies<0>();
    __syncthreads();
  }

  __device__ __forceinline__ void factorDiagonal() {
    auto& exchange = *shared<typename Sums::Exchange>();
    sums_.potrf(columns(), pivots(), hasRows(), exchange);
    const int pivot = threadIdx.x;
    if (pivot >= pivots()) return;
    job_.pivots[front_.firstColumn + task_.tileColumn * tileSide + pivot] = exchange.pivots[pivot];
    job_.factor[front_.diagonalTile(task_.tileColumn) + trapezoid(columns(), pivot)] =
        fromParts<T>(rsqrt(exchange.pivots[pivot]), 0.0);
  }

  __device__ __forceinline__ void awaitDiagonal() const {
    awaitCount(progressOf(task_.tileColumn, otherSide()), task_.tileColumn + 1);
  }

  __device__ __forceinline__ void solveWithDiagonal() {
    const PackedTile<T> diagonal{shared<T>(), columns(), pivots()};
    awaitDiagonal();
    diagonal.startLoading(job_.factorOf(otherSide()) + front_.diagonalTile(task_.tileColumn));
    awaitCopies<0>();
    __syncthreads();
    if (hasRows()) sums_.trsm(diagonal);
  }

  /// Of the last two columns of tiles whose slabs have been asked for, and conjugated as the side
  /// needs them.
  __device__ static T* phases() {
    __shared__ T two[2 * tileSide];
    return two;
  }
  /// A barrier must follow.
  __device__ __forceinline__ void loadPhases(int tile) const {
    const int pivot = threadIdx.x;
    if (pivot >= tileSide) return;
    const T* source = job_.phases + firstColumnOf(tile) + pivot;
    phases()[tile % 2 * tileSide + pivot] =
        conjugateIf(side() == 0, loadIf<Access::coherent>(pivot < front_.pivotsIn(tile), source));
  }

  /// An element of the diagonal tile, as the second side has it before any product.
  __device__ __forceinline__ T assembledOnSecondSide(int row, int column) const {
    const int first = task_.tileColumn * tileSide;
    const T* own = job_.factorOf(1) + front_.diagonalTile(task_.tileColumn);
    T sum = loadIf<Access::coherent>(column < pivots(), own + packedPlace(columns(), row, column));
    for (int index = 0; index < front_.children; ++index) {
      const Front& child = job_.tree.fronts[front_.firstChild + index];
      const int* map = job_.tree.maps + child.map + first;
      const int64_t place = packedPlace<int64_t>(child.updateOrder(), map[row], map[column]);
      sum = sum + loadIf<Access::coherent>(map[row] >= 0 && map[column] >= 0,
                                           job_.ringOf(1) + child.update + place);
    }
    return sum;
  }

  __device__ __forceinline__ void factorDiagonalWithPivoting() {
    auto& square = *shared<SquareTile<T>>();
    const int first = task_.tileColumn * tileSide;
    if (Sums::tileOfWarp() == 0) square.take(sums_);
    __syncthreads();
    if (job_.sides() > 1) {
      square.forEachLower(columns(), [&](int row, int column) {
        if (row == column) return;
        square(column, row) =
            square(column, row) + conjugateIf(true, assembledOnSecondSide(row, column));
      });
      __syncthreads();
    }
    square.eliminate(columns(), pivots(), job_.form, job_.bounds);
    for (int target = 0; target < job_.sides(); ++target) {
      square.forEachLower(columns(), [&](int row, int column) {
        T* place = column < pivots()
                       ? job_.factorOf(target) + front_.placeOf(first + row, first + column)
                       : job_.ringOf(target) + front_.placeInUpdate(first + row, first + column);
        *place = target == 0 ? square(row, column) : conjugateIf(true, square(column, row));
      });
    }
    const int pivot = threadIdx.x;
    if (pivot < pivots()) job_.record(square.pivots, pivot, front_.firstColumn + first + pivot);
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      for (int target = 0; target < job_.sides(); ++target)
        publish(progressOf(task_.tileColumn, target), task_.tileColumn + 1);
    }
    firstTile_ = 1;
  }

  __device__ __forceinline__ void solveWithPivotedDiagonal() {
    auto& square = *shared<SquareTile<T>>();
    const bool conjugates = job_.form == Form::symmetric;
    const int pivot = threadIdx.x;
    awaitDiagonal();
    loadPhases(task_.tileColumn);
    if (pivot < pivots())
      square.pivots.columns[pivot] = load<Access::coherent>(
          job_.interchangesOf(otherSide()) + firstColumnOf(task_.tileColumn) + pivot);
    __syncthreads();
    if (hasRows()) square.interchangeColumns(sums_, pivots(), conjugates);
    __syncthreads();
    solveWithDiagonal();
    const T* own = phases() + task_.tileColumn % 2 * tileSide;
    sums_.forEachSlot(columns(), [&](int row, int slot) {
      const T value = conjugateIf(conjugates, sums_.at(row, slot));
      const int column = Sums::columnOf(slot);
      sums_.set(row, slot, column < pivots() ? times(value, own[column]) : value);
    });
  }

  /// Pivot columns go to the factor, and the others to the update matrix.
  __device__ __forceinline__ void store() {
    if (!hasRows()) return;
    const int width = columns();
    const int count = pivots();
    const auto placeOf = placesInFactor(false);
    sums_.forEachSlot(count, [&](int row, int column) {
      const Place place = placeOf(row, column);
      if (place.exists) *place.element = sums_.at(row, column);
    });
    T* update = job_.ringOf(side()) + front_.update;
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

  const Job& job_;
  const Front& front_;
  const FrontTask& task_;
  int firstTile_ = 0;  ///< That is still to be done.
  Sums sums_;
};

template <class Job, class T = typename Job::Value>
__global__ void __launch_bounds__(Panel<T>::threads, FactorPolicy<T>::resident)
    factorKernel(const __grid_constant__ Job job) {
  awaitEarlierKernels();
  TileTask<Job>(job, claimTask(job)).run();
}

template <class Job>
void factorFronts(const Context& context, const Job& job) {
  using T = typename Job::Value;
  const int bytes = greater<int>(stagesFor(context.properties().builtFor) * sizeof(PanelSlab<T>),
                                 Job::isPivoted ? sizeof(SquareTile<T>) : 0);
  if (bytes > context.properties().sharedBytesPerBlock) {
    fail(Status::unsupported, "this GPU has too little shared memory to factor a ",
         nameOf(typeOf<T>), " matrix with pivoting; use the host");
  }
  if constexpr (isBuilt<T>) {
    launch(Launcher(context), factorKernel<Job>,
           {int64_t{job.sides()} * job.tasks.count, Panel<T>::threads, bytes}, job);
  } else {
    refuseTypeThatIsNotBuilt();
  }
}

}  // namespace spgpu::cuda
