// The tasks of solve.cu, on the host.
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

template <class T>
class Substitution {
 public:
  Substitution(const SubstitutionJob<T>& job, FrontTask task)
      : job_(job),
        index_(task.front),
        front_(job.tree.fronts[task.front]),
        tile_(task.tileRow),
        rows_(front_.rowsIn(tile_)),
        pivots_(front_.pivotsIn(tile_)) {}

  void forward() {
    forEachElement(rows_, [&](int row, int column) {
      sums_[column][row] = row < pivots_ ? job_.outer.read(rowOfMatrix(row), column) : T{};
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
      const T solution = *sums =
          scaled(*sums + -dot(rows_ - pivot - 1, l + 1, sums + 1), realPart(*l));
      at(job_.x, columnOfRow(tile_, pivot), column) = solution;
      job_.outer.write(rowOfMatrix(pivot), column, scaled(solution, *job_.sign));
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
      vectors[column][row] =
          at(tile == tile_ && row < pivots_ ? job_.y : job_.x, columnOfRow(tile, row), column);
    });
  }

  const SubstitutionJob<T>& job_;
  int index_;
  const Front& front_;
  int tile_;
  int rows_;
  int pivots_;
  alignas(64) Vectors sums_;
  alignas(64) Vectors known_;
};

}  // namespace

template <class T>
void substitute(const SubstitutionJob<T>& job, Direction direction) {
  forEachTask(job, threadsFor(job.tree), [&](auto /*lanes*/, int /*thread*/, FrontTask task) {
    Substitution<T> substitution(job, task);
    direction == Direction::forward ? substitution.forward() : substitution.backward();
  });
}

template void substitute(const SubstitutionJob<double>&, Direction);
template void substitute(const SubstitutionJob<ComplexDouble>&, Direction);

}  // namespace spgpu::host
