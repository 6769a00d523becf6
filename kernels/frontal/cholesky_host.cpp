// The tasks of cholesky.cu, on the host.
#include "kernels/dense/panel_host.hpp"
#include "kernels/frontal/tasks_host.hpp"

namespace spgpu::host {
namespace {

template <class T, int Lanes>
class TileTask {
  using Product = TileProduct<T, Lanes>;

 public:
  /// One thread's.
  struct Workspace {
    std::array<HostTile<T>, tilesPerTask> sums;
    HostTile<T> diagonal;
    Product product;
  };

  TileTask(const CholeskyJob<T>& job, FrontTask task, Workspace& workspace)
      : job_(job),
        front_(job.tree.fronts[task.front]),
        task_(task),
        work_(workspace),
        columns_(front_.rowsIn(task.tileColumn)),
        pivots_(front_.pivotsIn(task.tileColumn)),
        tiles_(lesser(tilesPerTask, front_.tiles() - task.tileRow)) {}

  void run() {
    awaitFronts(front_.firstChild, front_.firstChild + front_.children);
    if (pivots_ < columns_) awaitFronts(front_.firstReader, front_.endOfReaders);
    forEachTile([&](HostTile<T>& sums, int tileRow) { assemble(sums, tileRow); });
    subtractProductsFromLeft();
    if (pivots_ > 0) task_.tileRow == task_.tileColumn ? factorDiagonal() : solveWithDiagonal();
    forEachTile([&](const HostTile<T>& sums, int tileRow) { store(sums, tileRow); });
    countOne(job_.progress.tasksOf(task_.front));
  }

 private:
  template <class Visit>
  void forEachTile(const Visit& visit) {
    for (int tile = 0; tile < tiles_; ++tile) visit(work_.sums[tile], task_.tileRow + tile);
  }

  void awaitFronts(int first, int end) const {
    for (int front = first; front < end; ++front)
      awaitCount(job_.progress.tasksOf(front), job_.tree.fronts[front].tasks);
  }

  /// The first row of a column that counts.
  [[nodiscard]] int topOf(int tileRow, int column) const {
    return tileRow == task_.tileColumn ? column : 0;
  }
  [[nodiscard]] T* inFactor(int tileRow, int column) const {
    return job_.factor + front_.placeOf(tileRow * tileSide + topOf(tileRow, column),
                                        task_.tileColumn * tileSide + column);
  }

  void assemble(HostTile<T>& sums, int tileRow) {
    const int rows = front_.rowsIn(tileRow);
    std::fill_n(sums.column(0), columns_ * tileSide, T{});
    for (int column = 0; column < pivots_; ++column) {
      const int top = topOf(tileRow, column);
      std::copy_n(inFactor(tileRow, column), rows - top, sums.column(column) + top);
    }
    for (int child = 0; child < front_.children; ++child)
      extendAdd(sums, tileRow, job_.tree.fronts[front_.firstChild + child]);
  }

  /// The child's rows that fall into a tile are consecutive.
  void extendAdd(HostTile<T>& sums, int tileRow, const Front& child) const {
    const int* rowMap = job_.tree.maps + child.map + tileRow * tileSide;
    const int* columnMap = job_.tree.maps + child.map + task_.tileColumn * tileSide;
    std::array<int, tileSide> targets;
    int count = 0;
    for (int row = 0; row < front_.rowsIn(tileRow); ++row) {
      targets[count] = row;
      count += static_cast<int>(rowMap[row] >= 0);
    }
    for (int column = 0; column < columns_ && count > 0; ++column) {
      const int theirs = columnMap[column];
      if (theirs < 0) continue;
      const int first = rowMap[targets[0]];
      const T* source =
          job_.ring + child.update + packedPlace<int64_t>(child.updateOrder(), first, theirs);
      T* own = sums.column(column);
      for (int index = greater(theirs - first, 0); index < count; ++index)
        own[targets[index]] = own[targets[index]] + source[index];
    }
  }

  void subtractProductsFromLeft() {
    const int count = lesser<int>(task_.tileColumn, front_.pivotTiles());
    const auto finished = [&](int tileRow, int left) {
      awaitCount(job_.progress.tilesOf(front_, tileRow), left + 1);
      return job_.factor + front_.tile(tileRow, left);
    };
    for (int left = 0; left < count; ++left) {
      work_.product.setRight(finished(task_.tileColumn, left), front_.pitchOf(task_.tileColumn),
                             columns_, front_.pivotsIn(left));
      forEachTile([&](HostTile<T>& sums, int tileRow) {
        work_.product.subtractFrom(
            sums, finished(tileRow, left), front_.pitchOf(tileRow), front_.rowsIn(tileRow),
            tileRow == task_.tileColumn ? Product::Shape::lower : Product::Shape::full,
            left + 1 < count ? job_.factor + front_.tile(tileRow, left + 1) : nullptr);
      });
    }
  }

  void factorDiagonal() {
    HostTile<T>& sums = work_.sums[0];
    potrf(sums, columns_, pivots_, job_.pivots + front_.firstColumn + task_.tileColumn * tileSide);
    if (tiles_ > 1)
      trsm<Lanes>(work_.sums[1], front_.rowsIn(task_.tileRow + 1), sums, columns_, pivots_);
    if (pivots_ == columns_) return;
    // The product would change the pivot columns too, were their rows not zeros in its factor.
    for (int column = 0; column < pivots_; ++column) {
      std::fill_n(work_.diagonal.column(column), pivots_, T{});
      std::copy_n(sums.column(column) + pivots_, columns_ - pivots_,
                  work_.diagonal.column(column) + pivots_);
    }
    work_.product.setRight(work_.diagonal.column(0), tileSide, columns_, pivots_);
    work_.product.subtractFrom(sums, work_.diagonal.column(0), tileSide, columns_,
                               Product::Shape::lower);
  }

  void solveWithDiagonal() {
    awaitCount(job_.progress.tilesOf(front_, task_.tileColumn), task_.tileColumn + 1);
    for (int column = 0; column < pivots_; ++column)
      std::copy_n(inFactor(task_.tileColumn, column), columns_ - column,
                  work_.diagonal.column(column) + column);
    forEachTile([&](HostTile<T>& sums, int tileRow) {
      trsm<Lanes>(sums, front_.rowsIn(tileRow), work_.diagonal, columns_, pivots_);
    });
  }

  void store(const HostTile<T>& sums, int tileRow) const {
    const int rows = front_.rowsIn(tileRow);
    for (int column = 0; column < columns_; ++column) {
      const int top = topOf(tileRow, column);
      T* target = column < pivots_
                      ? inFactor(tileRow, column)
                      : job_.ring + front_.placeInUpdate(tileRow * tileSide + top,
                                                         task_.tileColumn * tileSide + column);
      std::copy_n(sums.column(column) + top, rows - top, target);
    }
    if (pivots_ > 0) countOne(job_.progress.tilesOf(front_, tileRow));
  }

  const CholeskyJob<T>& job_;
  const Front& front_;
  FrontTask task_;
  Workspace& work_;
  int columns_;
  int pivots_;
  int tiles_;
};

}  // namespace

template <class T>
void factorFronts(const CholeskyJob<T>& job) {
  constexpr int64_t bytesEach = sizeof(typename TileTask<T, 8>::Workspace);
  const int threads = threadsFor(job.tree);
  const auto workspaces = Bytes::filled({}, threads * bytesEach, 0);
  forEachTask(job, threads, [&](auto lanes, int thread, FrontTask task) {
    using Task = TileTask<T, lanes>;
    static_assert(sizeof(typename Task::Workspace) <= bytesEach);
    Task(job, task,
         *reinterpret_cast<typename Task::Workspace*>(workspaces.data() + thread * bytesEach))
        .run();
  });
}

template void factorFronts(const CholeskyJob<double>&);
template void factorFronts(const CholeskyJob<ComplexDouble>&);

}  // namespace spgpu::host
