// Forward and backward substitution on fronts, with one kernel each. A task finds a tile's 64 rows
// of the vectors. It loads each tile of the factor before it waits for the rows that go with it.
#include "kernels/common/launch.cuh"
#include "kernels/dense/panel.cuh"
#include "kernels/frontal/tasks.cuh"

namespace spgpu::cuda {
namespace {

template <class T, int Groups>
struct SubstitutionPolicy {
  static constexpr int threads = tileSide / DoubleTile<T>::rows * warpLanes;
  static constexpr int resident = isComplex<T> ? 2 : 4;
  static constexpr int width = Groups * DoubleTile<T>::columns;
  static constexpr int tilesAhead = 2;  ///< That are asked into the L2 cache.

  struct Shared {
    T inverse[PackedTile<T>::mostElements];
    T vectors[tileSide][width + 2];  ///< The padding spreads the rows over the banks.
  };
};

/// Both passes multiply 64 × 64 matrices by the vectors in shared memory. A lane brings two
/// neighbouring rows of each such matrix, in pairs of neighbouring columns.
template <class T, int Groups>
class Substitution {
  using Policy = SubstitutionPolicy<T, Groups>;
  using Tile = DoubleTile<T>;
  static constexpr int pairs = tileSide / (2 * Tile::depth);
  using Pair = Packet<T, 2>;
  using Strip = Pair[pairs][2];

 public:
  __device__ Substitution(const SubstitutionJob<T>& job, const Claim& claim)
      : job_(job),
        front_(claim.front),
        index_(claim.task.front),
        tile_(claim.task.tileRow),
        inverse_{shared().inverse, front_.rowsIn(tile_), front_.pivotsIn(tile_)} {
    inverse_.startLoading(job.factor + front_.diagonalTile(tile_));
  }

  __device__ __forceinline__ void forward() {
    const int height = front_.rowsIn(tile_);
    const int count = lesser(tile_, front_.pivotTiles());
    const auto prefetchLeft = [&](int left) {
      if (left < count) prefetchTile(tile_, left);
    };
    unrolled<Policy::tilesAhead>(prefetchLeft);
    forEachSum(inverse_.columns, [&](int row, int column, T /*sum*/) {
      return -job_.outer.read(job_.tree.rowOfColumn[firstColumn() + row], column);
    });
    awaitFronts(job_, front_.firstChild, front_.firstChild + front_.children,
                [](const Front& front) { return front.tiles(); });
    __syncthreads();
    for (int child = 0; child < front_.children; ++child)
      subtractUpdates(job_.tree.fronts[front_.firstChild + child], height);

    for (int left = 0, ready = 0; left < count; ++left) {
      prefetchLeft(left + Policy::tilesAhead);
      const T* tile = job_.factor + front_.tile(tile_, left) + rowOf(0);
      const int pitch = front_.pitchOf(tile_);
      const int width = front_.pivotsIn(left);
      Strip strip;
      unrolled<2 * pairs>([&](int inner) {
        strip[inner / 2][inner % 2] =
            loadPair(rowOf(0) < height && innerOf(inner) < width, tile + innerOf(inner) * pitch);
      });
      if (left >= ready) ready = awaitCount(job_.progress.tilesOf(front_), left + 1);
      loadVectors(0, width, [&](int row) { return front_.firstColumn + left * tileSide + row; });
      multiply(height, width, [&](int row, int inner) { return strip[inner / 2][inner % 2][row]; });
    }

    forEachSum(tileSide, [](int /*row*/, int /*column*/, T sum) { return -sum; });
    if (inverse_.columns > 0) {
      shareSums();
      multiply(height, inverse_.columns,
               [&](int row, int inner) { return inverse_(rowOf(row), innerOf(inner)); });
    }
    forEachSum(height, [&](int row, int column, T sum) {
      const int place = tile_ * tileSide + row;
      T* target = place < front_.pivots
                      ? rowOf(job_.y, front_.firstColumn + place)
                      : rowOf(job_.updates, front_.firstRow + place - front_.pivots);
      return target[column] = sum;
    });
    finishTask([&] {
      if (inverse_.columns > 0) publish(job_.progress.tilesOf(front_), tile_ + 1);
      atomicAdd(job_.progress.tasksOf(index_), 1);
    });
  }

  __device__ __forceinline__ void backward() {
    const int width = inverse_.columns;
    const auto prefetchBelow = [&](int below) {
      if (below > tile_) prefetchTile(below, tile_);
    };
    unrolled<Policy::tilesAhead>([&](int ahead) { prefetchBelow(front_.tiles() - 1 - ahead); });
    forEachSum(width, [&](int row, int column, T /*sum*/) {
      return -load<Access::coherent>(rowOf(job_.y, firstColumn() + row) + column);
    });
    if (front_.ancestor >= 0) {
      const Front& ancestor = job_.tree.fronts[front_.ancestor];
      awaitCount(job_.progress.tilesOf(ancestor), ancestor.pivotTiles());
    }

    for (int below = front_.tiles() - 1, ready = 0; below > tile_; --below) {
      prefetchBelow(below - Policy::tilesAhead);
      const T* tile = job_.factor + front_.tile(below, tile_);
      const int pitch = front_.pitchOf(below);
      Strip strip;
      unrolled<2 * pairs>([&](int index) {
        const int inner = innerOf(index / 2 * 2);
        const int column = rowOf(index % 2);
        strip[index / 2][index % 2] =
            loadPair(column < width && inner < pitch, tile + column * pitch + inner);
      });
      const int needed = front_.pivotTiles() - below;
      if (needed > ready) ready = awaitCount(job_.progress.tilesOf(front_), needed);
      loadVectors(0, front_.rowsIn(below),
                  [&](int row) { return job_.tree.columnOf(front_, below * tileSide + row); });
      multiply(width, pitch, [&](int row, int inner) {
        return conjugateIf(true, strip[inner / 2][row][inner % 2]);
      });
    }

    forEachSum(tileSide, [](int /*row*/, int /*column*/, T sum) { return -sum; });
    shareSums();
    if (width < inverse_.rows)
      loadVectors(width, inverse_.rows,
                  [&](int row) { return job_.tree.columnOf(front_, tile_ * tileSide + row); });
    multiply(width, inverse_.rows, [&](int row, int inner) {
      return conjugateIf(true, inverse_(innerOf(inner), rowOf(row)));
    });
    forEachSum(width, [&](int row, int column, T sum) {
      rowOf(job_.y, firstColumn() + row)[column] = sum;
      job_.outer.write(job_.tree.rowOfColumn[firstColumn() + row], column, scaled(sum, *job_.sign));
      return sum;
    });
    finishTask([&] { publish(job_.progress.tilesOf(front_), front_.pivotTiles() - tile_); });
  }

 private:
  __device__ static typename Policy::Shared& shared() {
    extern __shared__ ulonglong2 memory[];
    return *reinterpret_cast<typename Policy::Shared*>(memory);
  }

  __device__ static int top() { return threadIdx.x / warpLanes * Tile::rows; }
  __device__ static int rowOf(int slot) { return top() + 2 * Tile::outerOfLane() + slot; }
  __device__ static int innerOf(int slot) {
    return slot / 2 * 2 * Tile::depth + Tile::columnOf(slot % 2);
  }
  __device__ T* rowOf(T* vectors, int64_t row) const { return vectors + row * job_.count; }
  __device__ int firstColumn() const { return front_.firstColumn + tile_ * tileSide; }

  __device__ __forceinline__ static Pair loadPair(bool wanted, const T* first) {
    if constexpr (isComplex<T>) {
      return {
          {loadIf<Access::streamed>(wanted, first), loadIf<Access::streamed>(wanted, first + 1)}};
    } else {
      return loadIf<Access::streamed>(wanted, reinterpret_cast<const Pair*>(first));
    }
  }

  __device__ __forceinline__ void prefetchTile(int row, int column) const {
    if (threadIdx.x == 0)
      prefetch(job_.factor + front_.tile(row, column),
               front_.pitchOf(row) * front_.pivotsIn(column) * sizeof(T));
  }

  /// Each sum in the first rows becomes change(row, column, sum).
  template <class Change>
  __device__ __forceinline__ void forEachSum(int rows, const Change& change) {
    unrolled<Groups * Tile::perLane>([&](int index) {
      const int sum = index % Tile::perLane;
      const int column = index / Tile::perLane * Tile::columns + Tile::columnOf(sum);
      Tile& sums = sums_[index / Tile::perLane];
      if (rowOf(sum / 2) < rows && column < job_.count)
        sums.set(sum, change(rowOf(sum / 2), column, sums[sum]));
    });
  }

  __device__ __forceinline__ void subtractUpdates(const Front& child, int height) {
    const int* map = job_.tree.maps + child.map + tile_ * tileSide + rowOf(0);
    const int upper = loadIf<Access::reused>(rowOf(0) < height, map, -1);
    const int lower = loadIf<Access::reused>(rowOf(1) < height, map + 1, -1);
    T terms[Groups * Tile::perLane];
    unrolled<Groups * Tile::perLane>([&](int index) {
      const int row = index % Tile::perLane < 2 ? upper : lower;
      const int column = index / Tile::perLane * Tile::columns + Tile::columnOf(index);
      terms[index] = loadIf<Access::coherent>(row >= 0 && column < job_.count,
                                              rowOf(job_.updates, child.firstRow + row) + column);
    });
    unrolled<Groups * Tile::perLane>([&](int index) {
      Tile& sums = sums_[index / Tile::perLane];
      sums.set(index % Tile::perLane, sums[index % Tile::perLane] + -terms[index]);
    });
  }

  /// Fills the shared rows from `first` on with those of y, and from `end` on with zeros.
  template <class Source>
  __device__ __forceinline__ void loadVectors(int first, int end, const Source& sourceOf) const {
    constexpr int sharers = Policy::threads / tileSide;
    const int row = threadIdx.x / sharers;
    const bool exists = row >= first && row < end;
    const T* source = rowOf(job_.y, exists ? sourceOf(row) : 0);
    const auto columnOf = [](int slot) {
      return slot * sharers + static_cast<int>(threadIdx.x) % sharers;
    };
    T elements[Policy::width / sharers];
    unrolled<Policy::width / sharers>([&](int slot) {
      elements[slot] =
          loadIf<Access::coherent>(exists && columnOf(slot) < job_.count, source + columnOf(slot));
    });
    __syncthreads();
    if (row >= first)
      unrolled<Policy::width / sharers>(
          [&](int slot) { shared().vectors[row][columnOf(slot)] = elements[slot]; });
    __syncthreads();
  }

  /// The sums of the pivots become the shared vectors, and start again from zero.
  __device__ __forceinline__ void shareSums() {
    awaitCopies<0>();
    __syncthreads();
    unrolled<Groups * Tile::perLane>([&](int index) {
      const int sum = index % Tile::perLane;
      const bool isPivot = rowOf(sum / 2) < inverse_.columns;
      Tile& sums = sums_[index / Tile::perLane];
      shared()
          .vectors[rowOf(sum / 2)][index / Tile::perLane * Tile::columns + Tile::columnOf(sum)] =
          isPivot ? sums[sum] : T{};
      if (isPivot) sums.set(sum, T{});
    });
    __syncthreads();
  }

  /// element(row, inner) takes slots. Two chains of sums halve the wait for the tensor cores.
  template <class Element>
  __device__ __forceinline__ void multiply(int rows, int inners, const Element& element) {
    if (top() >= rows) return;
    Tile odd[Groups];
    unrolled<pairs>([&](int pair) {
      if (pair / 2 * 4 * Tile::depth >= inners) return;
      unrolled<2>([&](int half) {
        const int inner = 2 * pair + half;
        const T upper = element(0, inner);
        const T lower = element(1, inner);
        unrolled<Groups>([&](int group) {
          const T* factor =
              &shared().vectors[innerOf(inner)][group * Tile::columns + Tile::outerOfLane()];
          (half == 0 ? sums_ : odd)[group].add(upper, lower, load<Access::plain>(factor));
        });
      });
    });
    unrolled<Groups * Tile::perLane>([&](int index) {
      const int sum = index % Tile::perLane;
      sums_[index / Tile::perLane].set(
          sum, sums_[index / Tile::perLane][sum] + odd[index / Tile::perLane][sum]);
    });
  }

  const SubstitutionJob<T>& job_;
  const Front& front_;
  int index_;
  int tile_;
  PackedTile<T> inverse_;
  Tile sums_[Groups];
};

template <class T, int Groups, Direction direction>
__global__ void __launch_bounds__(SubstitutionPolicy<T, Groups>::threads,
                                  SubstitutionPolicy<T, Groups>::resident)
    substitutionKernel(const __grid_constant__ SubstitutionJob<T> job) {
  awaitEarlierKernels();
  Substitution<T, Groups> task(job, claimTask(job));
  direction == Direction::forward ? task.forward() : task.backward();
}

template <int Groups, class T>
void launchSubstitution(const Launcher& launcher, const SubstitutionJob<T>& job,
                        Direction direction) {
  using Policy = SubstitutionPolicy<T, Groups>;
  launch(launcher,
         direction == Direction::forward ? substitutionKernel<T, Groups, Direction::forward>
                                         : substitutionKernel<T, Groups, Direction::backward>,
         {job.tasks.count, Policy::threads, sizeof(typename Policy::Shared)}, job);
}

}  // namespace

template <class T>
void substitute(const Context& context, const SubstitutionJob<T>& job, Direction direction) {
  constexpr int group = DoubleTile<T>::columns;
  ifBuilt<T>([&](auto zero) {
    using Built = decltype(zero);
    if (job.count <= group) return launchSubstitution<1, Built>(Launcher(context), job, direction);
    launchSubstitution<widestFrontalSolve / group, Built>(Launcher(context), job, direction);
  });
}

template void substitute(const Context&, const SubstitutionJob<double>&, Direction);
template void substitute(const Context&, const SubstitutionJob<ComplexDouble>&, Direction);

}  // namespace spgpu::cuda
