// The tasks of solve.cuh, on the host.
#include "kernels/dense/panel_host.hpp"
#include "kernels/frontal/tasks_host.hpp"

namespace spgpu::host {
namespace {

/// xᴴ·y
template <class T>
T dot(int count, const T* x, const T* y) {
  double real = 0;
  double imaginary = 0;
#pragma omp simd reduction(+ : real, imaginary)
  for (int index = 0; index < count; ++index) {
    const T term = times(conjugateIf(true, x[index]), y[index]);
    real += realPart(term);
    imaginary += imaginaryPart(term);
  }
  return fromParts<T>(real, imaginary);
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
        pivots_(front_.pivotsIn(tile_)) {}

  void forward() {
    forEachElement(rows_, [&](int row, int column) {
      sums_[column][row] = row < pivots_ ? job_.read(rowOfMatrix(row), column) : T{};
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
        axpy(rows_, -at(job_.y, columnOfRow(left, inner), column),
             tile + inner * front_.pitchOf(tile_), sums_[column].data());
      });
    }
    if constexpr (Job::isPivoted) interchange();
    forEachElement(pivots_, [&](int pivot, int column) {
      const T* l = diagonalFrom(pivot);
      T* sums = &sums_[column][pivot];
      *sums = scaled(*sums, realPart(*l));
      axpy(rows_ - pivot - 1, -*sums, l + 1, sums + 1);
    });
    forEachElement(rows_, [&](int row, int column) {
      const int64_t place = front_.firstRow + tile_ * tileSide + row - front_.pivots;
      (row < pivots_ ? at(job_.y, columnOfRow(tile_, row), column)
                     : at(job_.updates, place, column)) = sums_[column][row];
    });
    if (pivots_ > 0) countOne(job_.progress.tilesOf(front_));
    countOne(job_.progress.tasksOf(index_));
  }

  void backward() {
    if (front_.ancestor >= 0) {
      const Front& ancestor = job_.tree.fronts[front_.ancestor];
      awaitCount(job_.progress.tilesOf(ancestor), ancestor.pivotTiles());
    }
    gather(sums_, tile_);
    for (int below = front_.tiles() - 1; below > tile_; --below) {
      awaitCount(job_.progress.tilesOf(front_), front_.pivotTiles() - below);
      gather(known_, below);
      const T* tile = job_.factor + front_.tile(below, tile_);
      forEachElement(pivots_, [&](int pivot, int column) {
        sums_[column][pivot] =
            sums_[column][pivot] +
            -dot(front_.rowsIn(below), tile + pivot * front_.pitchOf(below), known_[column].data());
      });
    }
    forEachElement(pivots_, [&](int done, int column) {
      const int pivot = pivots_ - 1 - done;
      const T* l = diagonalFrom(pivot);
      T* sums = &sums_[column][pivot];
      *sums = scaled(*sums + -dot(rows_ - pivot - 1, l + 1, sums + 1), realPart(*l));
    });
    forEachElement(pivots_, [&](int pivot, int column) {
      int row = pivot;
      T solution = sums_[column][pivot];
      if constexpr (Job::isPivoted) {
        const Interchange own = interchanges()[pivot];
        row = own.source;
        solution = own.mix(solution, sums_[column][pivot + own.partner]);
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
  [[nodiscard]] const T* diagonalFrom(int pivot) const {
    return job_.factor + front_.diagonalTile(tile_) + packedPlace(rows_, pivot, pivot);
  }

  void gather(Vectors& vectors, int tile) const {
    forEachElement(front_.rowsIn(tile), [&](int row, int column) {
      const int place = columnOfRow(tile, row);
      vectors[column][row] = tile == tile_ && row < pivots_
                                 ? job_.turned(at(job_.y, place, column), place)
                                 : at(job_.x, place, column);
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
