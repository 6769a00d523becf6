// The tasks of solve.cuh, on the host.
#include "kernels/dense/panel_host.hpp"
#include "kernels/frontal/tasks_host.hpp"

namespace spgpu::host {
namespace {

// Most columns of a tile are short, so these two take whole chunks of rows from the one that has
// `first`. They thus read a few elements of the factor's neighbouring columns.

/// y += x·factor. It spoils the other rows of those chunks.
template <class T>
void addChunks(int first, int end, T factor, const T* x, T* y) {
  for (int top = first & -hostChunk; top < end; top += hostChunk)
    axpy(hostChunk, factor, x + top, y + top);
}

/// xᴴ·y, where y has zeros in the other rows of those chunks.
template <class T>
T dotOfChunks(int first, int end, const T* x, const T* y) {
  std::array<T, hostChunk> sums{};
  for (int top = first & -hostChunk; top < end; top += hostChunk) {
#pragma omp simd
    for (int lane = 0; lane < hostChunk; ++lane)
      sums[lane] = multiplyAdd(conjugateIf(true, x[top + lane]), y[top + lane], sums[lane]);
  }
#pragma GCC unroll 4
  for (int half = hostChunk / 2; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) sums[lane] = sums[lane] + sums[lane + half];
  }
  return sums[0];
}

template <class Job>
class Substitution {
  using T = typename Job::Value;

 public:
  Substitution(const Job& job, FrontTask task)
      : job_(job),
        index_(task.front),
        front_(job.tree.fronts[task.front]),
        tile_(task.tileRow),
        rows_(front_.rowsIn(tile_)),
        pivots_(front_.pivotsIn(tile_)),
        diagonal_(pivots_ > 0 ? job.factor + front_.diagonalTile(tile_) : nullptr) {}

  void forward() {
    clear(sums_);
    forEachElement(pivots_, [&](int row, int column) {
      sums_[column][row] = job_.read(rowOfMatrix(row), column);
    });
    for (int index = front_.firstChild; index < front_.firstChild + front_.children; ++index) {
      const Front& child = job_.tree.fronts[index];
      const int* map = job_.tree.maps + child.map + tile_ * tileSide;
      awaitCount(job_.progress.tasksOf(index), child.tiles());
      forEachElement(rows_, [&](int row, int column) {
        if (map[row] >= 0)
          sums_[column][row] =
              sums_[column][row] + at(job_.updates, child.firstRow + map[row], column);
      });
    }
    for (int left = 0; left < lesser(tile_, front_.pivotTiles()); ++left) {
      awaitCount(job_.progress.tilesOf(front_), left + 1);
      const T* tile = job_.factor + front_.tile(tile_, left);
      forEachElement(front_.pivotsIn(left), [&](int inner, int column) {
        addChunks(0, rows_, -at(job_.y, columnOfRow(left, inner), column),
                  tile + inner * front_.pitchOf(tile_), sums_[column].data());
      });
    }
    if constexpr (Job::isPivoted) interchange();
    forEachElement(pivots_, [&](int pivot, int column) {
      const T* l = diagonalColumn(pivot);
      const T solution = scaled(sums_[column][pivot], realPart(l[pivot]));
      at(job_.y, columnOfRow(tile_, pivot), column) = solution;
      addChunks(pivot + 1, rows_, -solution, l, sums_[column].data());
    });
    forEachElement(rows_ - pivots_, [&](int below, int column) {
      const int row = pivots_ + below;
      at(job_.updates, front_.firstRow + tile_ * tileSide + row - front_.pivots, column) =
          sums_[column][row];
    });
    if (pivots_ > 0) countOne(job_.progress.tilesOf(front_));
    countOne(job_.progress.tasksOf(index_));
  }

  void backward() {
    if (front_.ancestor >= 0) {
      const Front& ancestor = job_.tree.fronts[front_.ancestor];
      awaitCount(job_.progress.tilesOf(ancestor), ancestor.pivotTiles());
    }
    forEachElement(pivots_, [&](int pivot, int column) {
      const int place = columnOfRow(tile_, pivot);
      sums_[column][pivot] = job_.turned(at(job_.y, place, column), place);
    });
    for (int below = front_.tiles() - 1; below > tile_; --below) {
      awaitCount(job_.progress.tilesOf(front_), front_.pivotTiles() - below);
      gatherKnown(below, 0);
      const T* tile = job_.factor + front_.tile(below, tile_);
      forEachElement(pivots_, [&](int pivot, int column) {
        sums_[column][pivot] =
            sums_[column][pivot] + -dotOfChunks(0, front_.rowsIn(below),
                                                tile + pivot * front_.pitchOf(below),
                                                known_[column].data());
      });
    }
    gatherKnown(tile_, pivots_);
    forEachElement(pivots_, [&](int done, int column) {
      const int pivot = pivots_ - 1 - done;
      const T* l = diagonalColumn(pivot);
      const T sum = sums_[column][pivot] + -dotOfChunks(pivot + 1, rows_, l, known_[column].data());
      known_[column][pivot] = scaled(sum, realPart(l[pivot]));
    });
    forEachElement(pivots_, [&](int pivot, int column) {
      int row = pivot;
      T solution = known_[column][pivot];
      if constexpr (Job::isPivoted) {
        const Interchange own = interchanges()[pivot];
        row = own.source;
        solution = own.mix(solution, known_[column][pivot + own.partner]);
      }
      at(job_.x, columnOfRow(tile_, row), column) = solution;
      job_.write(rowOfMatrix(row), column, solution);
    });
    countOne(job_.progress.tilesOf(front_));
  }

 private:
  using Vectors = std::array<std::array<T, tileSide>, widestFrontalSolve>;

  template <class Visit>
  void forEachElement(int rows, const Visit& visit) const {
    if (job_.count == 1) {
      for (int row = 0; row < rows; ++row) visit(row, 0);
      return;
    }
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < job_.count; ++column) visit(row, column);
    }
  }

  T& at(T* vectors, int64_t row, int column) const { return vectors[row * job_.count + column]; }
  [[nodiscard]] int columnOfRow(int tile, int row) const {
    return job_.tree.columnOf(front_, tile * tileSide + row);
  }
  [[nodiscard]] int rowOfMatrix(int pivot) const {
    return job_.tree.rowOfColumn[columnOfRow(tile_, pivot)];
  }
  /// Indexed by the tile's rows.
  [[nodiscard]] const T* diagonalColumn(int pivot) const {
    return diagonal_ + packedPlace(rows_, 0, pivot);
  }

  void clear(Vectors& vectors) const {
    for (int column = 0; column < job_.count; ++column) vectors[column].fill(T{});
  }
  /// A tile's rows of x from that one on, and zeros elsewhere.
  void gatherKnown(int tile, int first) {
    clear(known_);
    forEachElement(front_.rowsIn(tile) - first, [&](int row, int column) {
      known_[column][first + row] = at(job_.x, columnOfRow(tile, first + row), column);
    });
  }

  [[nodiscard]] const Interchange* interchanges() const {
    return job_.interchanges + front_.firstColumn + tile_ * tileSide;
  }
  void interchange() {
    for (int column = 0; column < job_.count; ++column) {
      std::copy_n(sums_[column].begin(), pivots_, known_[0].begin());
      for (int pivot = 0; pivot < pivots_; ++pivot)
        sums_[column][pivot] =
            interchanged(interchanges(), pivot, [&](int row) { return known_[0][row]; });
    }
  }

  const Job& job_;
  int index_;
  const Front& front_;
  int tile_;
  int rows_;
  int pivots_;
  const T* diagonal_;
  alignas(64) Vectors sums_;
  alignas(64) Vectors known_;
};

}  // namespace

template <class Job>
void substitute(const Job& job, Direction direction) {
  const auto run = [&](auto /*lanes*/, int /*thread*/, FrontTask task, int /*side*/) {
    Substitution<Job> substitution(job, task);
    direction == Direction::forward ? substitution.forward() : substitution.backward();
  };
  forEachTask(job, threadsFor(job.tree), run);
}

template void substitute(const SubstitutionJob<double>&, Direction);
template void substitute(const SubstitutionJob<ComplexDouble>&, Direction);
template void substitute(const PivotedSubstitutionJob<double>&, Direction);
template void substitute(const PivotedSubstitutionJob<ComplexDouble>&, Direction);

}  // namespace spgpu::host
