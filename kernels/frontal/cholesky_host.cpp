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
    HostTile<T> spare;
    Product product;
  };

  TileTask(const CholeskyJob<T>& job, FrontTask task, Workspace& workspace)
      : job_(job),
        front_(job.tree.fronts[task.front]),
        task_(task),
        work_(workspace),
        columns_(front_.rowsIn(task.tileColumn)),
        pivots_(front_.pivotsIn(task.tileColumn)),
        isDiagonal_(task.tileRow == task.tileColumn && pivots_ > 0),
        tiles_(isDiagonal_ ? 1 : lesser(tilesPerTask, front_.tiles() - task.tileRow)) {}

  void run() {
    awaitFronts(front_.firstChild, front_.firstChild + front_.children);
    if (pivots_ < columns_) awaitFronts(front_.firstReader, front_.endOfReaders);
    forEachTile([&](HostTile<T>& sums, int tileRow) { assemble(sums, tileRow); });
    subtractProductsFromLeft();
    if (pivots_ > 0) isDiagonal_ ? factorDiagonal() : solveWithDiagonal();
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
            tileRow == task_.tileColumn ? Product::Shape::lowerResult : Product::Shape::full,
            left + 1 < count ? job_.factor + front_.tile(tileRow, left + 1) : nullptr);
      });
    }
  }

  void factorDiagonal() {
    HostTile<T>& sums = work_.sums[0];
    potrf(sums, columns_, pivots_, job_.pivots + front_.firstColumn + task_.tileColumn * tileSide);
    trtri(sums, columns_, pivots_, job_.factor + front_.diagonalTile(task_.tileColumn));
    if (pivots_ == columns_) return;
    work_.product.setRight(sums.column(0), tileSide, columns_, pivots_);
    work_.product.subtractFrom(sums, sums.column(0), tileSide, columns_,
                               Product::Shape::lowerResult);
  }

  /// C·Mᴴ = C - C·(I - M)ᴴ would cancel, so the pivot columns start afresh from zero.
  void solveWithDiagonal() {
    awaitCount(job_.progress.tilesOf(front_, task_.tileColumn), task_.tileColumn + 1);
    HostTile<T>& spare = work_.spare;
    for (int column = 0; column < pivots_; ++column) {
      const T* inverse = inFactor(task_.tileColumn, column) - column;
      std::fill_n(spare.column(column), column, T{});
      for (int row = column; row < columns_; ++row) spare.column(column)[row] = -inverse[row];
    }
    work_.product.setRight(spare.column(0), tileSide, columns_, pivots_);
    forEachTile([&](HostTile<T>& sums, int tileRow) {
      std::copy_n(sums.column(0), pivots_ * tileSide, spare.column(0));
      std::fill_n(sums.column(0), pivots_ * tileSide, T{});
      work_.product.subtractFrom(sums, spare.column(0), tileSide, front_.rowsIn(tileRow),
                                 Product::Shape::lowerFactor);
    });
  }

  void store(const HostTile<T>& sums, int tileRow) const {
    const int rows = front_.rowsIn(tileRow);
    for (int column = isDiagonal_ ? pivots_ : 0; column < columns_; ++column) {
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
  bool isDiagonal_;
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
