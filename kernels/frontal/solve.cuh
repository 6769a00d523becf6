// Forward and backward substitution on fronts, with one kernel each. A task finds a tile's 64 rows
// of the vectors. It loads each tile of the factor before it waits for the rows that go with it.
// The elements of the vectors are their own flags, which saves a fence and two trips to memory.
#pragma once

#include "kernels/common/launch.cuh"
#include "kernels/dense/panel.cuh"
#include "kernels/frontal/tasks.cuh"

namespace spgpu::cuda {

template <class T, int Groups>
struct SubstitutionPolicy {
  static constexpr int threads = tileSide / DoubleTile<T>::rows * warpLanes;
  static constexpr int resident = isComplex<T> ? 2 : 4;
  static constexpr int width = Groups * DoubleTile<T>::columns;
  static constexpr int tilesAhead = 2;  ///< That are asked into the L2 cache.

  struct Shared {
    T diagonal[PackedTile<T>::mostElements];
    T vectors[tileSide][width + 2];  ///< The padding spreads the rows over the banks.
  };
};

/// Both passes multiply 64 × 64 matrices by the vectors in shared memory. A lane brings two
/// neighbouring rows of each such matrix, in pairs of neighbouring columns.
template <class Job, int Groups>
class Substitution {
  using T = typename Job::Value;
  using Policy = SubstitutionPolicy<T, Groups>;
  using Tile = DoubleTile<T>;
  static constexpr int pairs = tileSide / (2 * Tile::depth);
  using Pair = Packet<T, 2>;
  using Strip = Pair[pairs][2];

 public:
  __device__ Substitution(const Job& job, const Claim& claim)
      : job_(job),
        front_(claim.front),
        tile_(claim.task.tileRow),
        diagonal_{shared().diagonal, front_.rowsIn(tile_), front_.pivotsIn(tile_)} {
    diagonal_.startLoading(job.factor + front_.diagonalTile(tile_));
    if constexpr (Job::isPivoted) {
      const int row = threadIdx.x;
      if (row < tileSide)
        interchanges()[row] = row < diagonal_.columns
                                  ? job.interchanges[firstColumn() + row]
                                  : Interchange{static_cast<uint8_t>(row), 0, 0, false};
    }
  }

  __device__ __forceinline__ void forward() {
    const int height = front_.rowsIn(tile_);
    const int count = lesser(tile_, front_.pivotTiles());
    const auto prefetchLeft = [&](int left) {
      if (left < count) prefetchTile(tile_, left);
    };
    unrolled<Policy::tilesAhead>(prefetchLeft);
    startSums([&](int row, int column) {
      return job_.read(job_.tree.rowOfColumn[firstColumn() + row], column);
    });
    for (int child = 0; child < front_.children; ++child)
      subtractUpdates(job_.tree.fronts[front_.firstChild + child], height);

    for (int left = 0; left < count; ++left) {
      prefetchLeft(left + Policy::tilesAhead);
      const T* tile = job_.factor + front_.tile(tile_, left) + rowOf(0);
      const int pitch = front_.pitchOf(tile_);
      const int width = front_.pivotsIn(left);
      Strip strip;
      unrolled<2 * pairs>([&](int inner) {
        strip[inner / 2][inner % 2] =
            loadPair(rowOf(0) < height && innerOf(inner) < width, tile + innerOf(inner) * pitch);
      });
      loadVectors(job_.y, 0, width,
                  [&](int row) { return front_.firstColumn + left * tileSide + row; });
      multiply(height, width, [&](int row, int inner) { return strip[inner / 2][inner % 2][row]; });
    }

    substitute<Direction::forward>([&](int row, int column, T value) {
      const int place = tile_ * tileSide + row;
      T* target = place < front_.pivots
                      ? rowOf(job_.y, front_.firstColumn + place)
                      : rowOf(job_.updates, front_.firstRow + place - front_.pivots);
      if (row < height) publish(target + column, neverPending(value));
    });
  }

  __device__ __forceinline__ void backward() {
    const int width = diagonal_.columns;
    const auto prefetchBelow = [&](int below) {
      if (below > tile_) prefetchTile(below, tile_);
    };
    unrolled<Policy::tilesAhead>([&](int ahead) { prefetchBelow(front_.tiles() - 1 - ahead); });
    startSums([&](int row, int column) {
      return job_.turned(load<Access::coherent>(rowOf(job_.y, firstColumn() + row) + column),
                         firstColumn() + row);
    });

    for (int below = front_.tiles() - 1; below > tile_; --below) {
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
      loadVectors(job_.x, 0, front_.rowsIn(below),
                  [&](int row) { return job_.tree.columnOf(front_, below * tileSide + row); });
      multiply(width, pitch, [&](int row, int inner) {
        return conjugateIf(true, strip[inner / 2][row][inner % 2]);
      });
    }

    if (width < diagonal_.rows) {
      awaitCopies<0>();
      loadVectors(job_.x, width, diagonal_.rows,
                  [&](int row) { return job_.tree.columnOf(front_, tile_ * tileSide + row); });
      multiply(width, diagonal_.rows, [&](int row, int inner) {
        return conjugateIf(true, diagonal_(innerOf(inner), rowOf(row)));
      });
    }
    substitute<Direction::backward>([&](int row, int column, T value) {
      if (row >= width) return;
      publish(rowOf(job_.x, firstColumn() + row) + column, neverPending(value));
      job_.write(job_.tree.rowOfColumn[firstColumn() + row], column, value);
    });
  }

 private:
  __device__ static typename Policy::Shared& shared() {
    extern __shared__ ulonglong2 memory[];
    return *reinterpret_cast<typename Policy::Shared*>(memory);
  }

  __device__ static Interchange* interchanges() {
    __shared__ Interchange rows[tileSide];
    return rows;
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

  /// The sums are the negative of what is left of the right-hand sides. The pivots' begin with
  /// these.
  template <class RightSide>
  __device__ __forceinline__ void startSums(const RightSide& rightSide) {
    unrolled<Groups * Tile::perLane>([&](int index) {
      const int sum = index % Tile::perLane;
      const int column = index / Tile::perLane * Tile::columns + Tile::columnOf(sum);
      if (rowOf(sum / 2) < diagonal_.columns && column < job_.count)
        sums_[index / Tile::perLane].set(sum, -rightSide(rowOf(sum / 2), column));
    });
  }

  __device__ __forceinline__ void subtractUpdates(const Front& child, int height) {
    const int* map = job_.tree.maps + child.map + tile_ * tileSide + rowOf(0);
    const int upper = loadIf<Access::reused>(rowOf(0) < height, map, -1);
    const int lower = loadIf<Access::reused>(rowOf(1) < height, map + 1, -1);
    const auto theirRow = [&](int index) { return index % Tile::perLane < 2 ? upper : lower; };
    const auto columnOf = [](int index) {
      return index / Tile::perLane * Tile::columns + Tile::columnOf(index);
    };
    T terms[Groups * Tile::perLane];
    awaitElements(
        terms, [&](int index) { return theirRow(index) >= 0 && columnOf(index) < job_.count; },
        [&](int index) {
          return rowOf(job_.updates, child.firstRow + theirRow(index)) + columnOf(index);
        });
    unrolled<Groups * Tile::perLane>([&](int index) {
      Tile& sums = sums_[index / Tile::perLane];
      sums.set(index % Tile::perLane, sums[index % Tile::perLane] + -terms[index]);
    });
  }

  /// Fills that range of the shared rows from those vectors, and the others with zeros.
  template <class Source>
  __device__ __forceinline__ void loadVectors(T* vectors, int first, int end,
                                              const Source& sourceOf) const {
    constexpr int sharers = Policy::threads / tileSide;
    const int row = threadIdx.x / sharers;
    const bool exists = row >= first && row < end;
    const T* source = rowOf(vectors, exists ? sourceOf(row) : 0);
    const auto columnOf = [](int slot) {
      return slot * sharers + static_cast<int>(threadIdx.x) % sharers;
    };
    T elements[Policy::width / sharers];
    awaitElements(
        elements, [&](int slot) { return exists && columnOf(slot) < job_.count; },
        [&](int slot) { return source + columnOf(slot); });
    __syncthreads();
    unrolled<Policy::width / sharers>(
        [&](int slot) { shared().vectors[row][columnOf(slot)] = elements[slot]; });
    __syncthreads();
  }

  /// Solves with the diagonal tile, and calls deliver(row, column, value) for all its rows. The
  /// warps share the columns, and a lane has a row in each half of the tile.
  template <Direction direction, class Deliver>
  __device__ __forceinline__ void substitute(const Deliver& deliver) const {
    constexpr bool isForward = direction == Direction::forward;
    constexpr int warps = Policy::threads / warpLanes;
    constexpr int halves = tileSide / warpLanes;
    awaitCopies<0>();
    __syncthreads();
    unrolled<Groups * Tile::perLane>([&](int index) {
      const int sum = index % Tile::perLane;
      const int group = index / Tile::perLane;
      shared().vectors[rowOf(sum / 2)][group * Tile::columns + Tile::columnOf(sum)] =
          -sums_[group][sum];
    });
    __syncthreads();
    const int lane = threadIdx.x % warpLanes;
    const int warp = threadIdx.x / warpLanes;
    if (warp >= job_.count) return;
    constexpr int columns = Policy::width / warps;
    T values[halves][columns];
    const auto forEachValue = [&](const auto& visit) {
      unrolled<halves * columns>([&](int index) {
        visit(values[index / columns][index % columns], index / columns * warpLanes + lane,
              index % columns * warps + warp);
      });
    };
    forEachValue([&](T& value, int row, int column) {
      const auto read = [&](int source) { return shared().vectors[source][column]; };
      value = Job::isPivoted && isForward ? interchanged(interchanges(), row, read) : read(row);
    });

    // The loads come first, and the scaling last, so that each step waits only for the one before.
    constexpr int together = isComplex<T> ? 4 : 8;
    unrolled<halves>([&](int turn) {
      const int source = isForward ? turn : halves - 1 - turn;
      const int rounds = divideUp(
          greater(0, lesser(diagonal_.columns - source * warpLanes, +warpLanes)), together);
#pragma unroll 1
      for (int round = 0; round < rounds; ++round) {
        const int first = source * warpLanes + (isForward ? round : rounds - 1 - round) * together;
        const auto pivotOf = [&](int step) {
          return first + (isForward ? step : together - 1 - step);
        };
        const auto isReached = [&](int half) {
          return isForward ? half >= source : half <= source;
        };
        T factors[together][halves];
        unrolled<together * halves>([&](int index) {
          const int pivot = pivotOf(index / halves);
          const int row = index % halves * warpLanes + lane;
          if (!isReached(index % halves)) return;
          const T element = isForward                   ? diagonal_(row, pivot)
                            : pivot < diagonal_.columns ? conjugateIf(true, diagonal_(pivot, row))
                                                        : T{};
          factors[index / halves][index % halves] = scaled(element, -diagonal_.reciprocal(pivot));
        });
        unrolled<together * columns>([&](int index) {
          const int step = index / columns;
          const T unscaled = valueOfLane(values[source][index % columns], pivotOf(step));
          unrolled<halves>([&](int half) {
            T& value = values[half][index % columns];
            if (isReached(half)) value = multiplyAdd(factors[step][half], unscaled, value);
          });
        });
      }
    });
    if constexpr (Job::isPivoted && !isForward) {
      forEachValue([&](T value, int row, int column) {
        shared().vectors[row][column] = scaled(value, diagonal_.reciprocal(row));
      });
      __syncwarp();
      forEachValue([&](T /*value*/, int row, int column) {
        const Interchange own = interchanges()[row];
        if (column >= job_.count) return;
        deliver(
            own.source, column,
            own.mix(shared().vectors[row][column], shared().vectors[row + own.partner][column]));
      });
    } else {
      forEachValue([&](T value, int row, int column) {
        if (column < job_.count) deliver(row, column, scaled(value, diagonal_.reciprocal(row)));
      });
    }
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

  const Job& job_;
  const Front& front_;
  int tile_;
  PackedTile<T> diagonal_;
  Tile sums_[Groups];
};

template <class Job, int Groups, Direction direction,
          class Policy = SubstitutionPolicy<typename Job::Value, Groups>>
__global__ void __launch_bounds__(Policy::threads, Policy::resident)
    substitutionKernel(const __grid_constant__ Job job) {
  awaitEarlierKernels();
  Substitution<Job, Groups> task(job, claimTask(job));
  direction == Direction::forward ? task.forward() : task.backward();
}

template <int Groups, class Job>
void launchSubstitution(const Launcher& launcher, const Job& job, Direction direction) {
  using Policy = SubstitutionPolicy<typename Job::Value, Groups>;
  launch(launcher,
         direction == Direction::forward ? substitutionKernel<Job, Groups, Direction::forward>
                                         : substitutionKernel<Job, Groups, Direction::backward>,
         {job.tasks.count, Policy::threads, sizeof(typename Policy::Shared)}, job);
}

template <class Job>
void substitute(const Context& context, const Job& job, Direction direction) {
  using T = typename Job::Value;
  if constexpr (isBuilt<T>) {
    constexpr int group = DoubleTile<T>::columns;
    if (job.count <= group) return launchSubstitution<1>(Launcher(context), job, direction);
    launchSubstitution<widestFrontalSolve / group>(Launcher(context), job, direction);
  } else {
    refuseTypeThatIsNotBuilt();
  }
}

}  // namespace spgpu::cuda
