// The tasks of factor.cuh, on the host.
#include "kernels/dense/panel_host.hpp"
#include "kernels/frontal/tasks_host.hpp"

namespace spgpu::host {
namespace {

template <class Job, int Lanes>
class TileTask {
  using T = typename Job::Value;
  using Product = TileProduct<T, Lanes>;

 public:
  /// One thread's.
  struct Workspace {
    std::array<HostTile<T>, tilesPerTask> sums;
    HostTile<T> spare;
    Product product;
  };

  TileTask(const Job& job, FrontTask task, int side, Workspace& workspace)
      : job_(job),
        front_(job.tree.fronts[task.front]),
        task_(task),
        side_(side),
        otherSide_(job.sides() - 1 - side),
        work_(workspace),
        columns_(front_.rowsIn(task.tileColumn)),
        pivots_(front_.pivotsIn(task.tileColumn)),
        firstTile_(side > 0 && hasPivotTile() ? 1 : 0),
        tiles_(lesser(tilesPerTask, front_.tiles() - task.tileRow)) {}

  void run() {
    awaitFronts(front_.firstChild, front_.firstChild + front_.children);
    if (pivots_ < columns_) awaitFronts(front_.firstReader, front_.endOfReaders);
    forEachTile([&](HostTile<T>& sums, int tileRow) { assemble(sums, tileRow, side_); });
    if (hasBothSides(task_.tileRow)) assembleUpperTriangle();
    subtractProductsFromLeft();
    if (hasPivotTile() && side_ == 0) {
      factorDiagonal();
      store(work_.sums[firstTile_++], task_.tileRow, side_);
    }
    if (pivots_ > 0 && firstTile_ < tiles_) solveWithDiagonal();
    forEachTile([&](const HostTile<T>& sums, int tileRow) { store(sums, tileRow, side_); });
    countOne(job_.progress.tasksOf(task_.front));
  }

 private:
  template <class Visit>
  void forEachTile(const Visit& visit) {
    for (int tile = firstTile_; tile < tiles_; ++tile)
      visit(work_.sums[tile], task_.tileRow + tile);
  }

  [[nodiscard]] bool hasPivotTile() const {
    return pivots_ > 0 && task_.tileRow == task_.tileColumn;
  }
  /// Pivoting needs the whole of a diagonal tile, so the first side's task does it for both.
  [[nodiscard]] bool hasBothSides(int tileRow) const {
    return side_ < otherSide_ && pivots_ > 0 && tileRow == task_.tileColumn;
  }
  [[nodiscard]] int firstColumnOf(int tile) const { return front_.firstColumn + tile * tileSide; }
  [[nodiscard]] int* progressOf(int tileRow, int side) const {
    return job_.progress.tilesOf(front_, side * job_.tree.tiles + tileRow);
  }

  void awaitFronts(int first, int end) const {
    for (int front = first; front < end; ++front)
      awaitCount(job_.progress.tasksOf(front), job_.sides() * job_.tree.fronts[front].tasks);
  }

  /// The first row of a column that counts.
  [[nodiscard]] int topOf(int tileRow, int column) const {
    return tileRow == task_.tileColumn ? column : 0;
  }
  [[nodiscard]] T* inFactor(int tileRow, int column, int side) const {
    return job_.factorOf(side) + front_.placeOf(tileRow * tileSide + topOf(tileRow, column),
                                                task_.tileColumn * tileSide + column);
  }

  void assemble(HostTile<T>& sums, int tileRow, int side) {
    const int rows = front_.rowsIn(tileRow);
    std::fill_n(sums.column(0), columns_ * tileSide, T{});
    for (int column = 0; column < pivots_; ++column) {
      const int top = topOf(tileRow, column);
      std::copy_n(inFactor(tileRow, column, side), rows - top, sums.column(column) + top);
    }
    for (int child = 0; child < front_.children; ++child)
      extendAdd(sums, tileRow, job_.tree.fronts[front_.firstChild + child], job_.ringOf(side));
  }

  void assembleUpperTriangle() {
    assemble(work_.spare, task_.tileRow, otherSide_);
    for (int column = 1; column < columns_; ++column) {
      for (int row = 0; row < column; ++row)
        work_.sums[0].column(column)[row] = conjugateIf(true, work_.spare.column(row)[column]);
    }
  }

  /// The child's rows that fall into a tile are consecutive.
  void extendAdd(HostTile<T>& sums, int tileRow, const Front& child, const T* ring) const {
    const int* rowMap = job_.tree.maps + child.map + tileRow * tileSide;
    const int* columnMap = job_.tree.maps + child.map + task_.tileColumn * tileSide;
    std::array<int, tileSide> targets;
    int count = 0;
    for (int row = 0; row < front_.rowsIn(tileRow); ++row) {
      targets[count] = row;
      count += static_cast<int>(rowMap[row] >= 0);
    }
    if (count == 0) return;
    const int first = rowMap[targets[0]];
    const auto sourceOf = [&](int theirs) {
      return ring + child.update + packedPlace<int64_t>(child.updateOrder(), first, theirs);
    };
    for (int column = 0; column < columns_; ++column) {
      const int theirs = columnMap[column];
      if (theirs < 0) continue;
      // The pieces are too short and too far apart for the processor to foresee.
      const T* later = sourceOf(lesser(theirs + 4, child.updateOrder() - 1));
      for (int index = 0; index < count; index += 64 / sizeof(T)) __builtin_prefetch(later + index);
      const T* source = sourceOf(theirs);
      T* own = sums.column(column);
      for (int index = greater(theirs - first, 0); index < count; ++index)
        own[targets[index]] = own[targets[index]] + source[index];
    }
  }

  void subtractProductsFromLeft() {
    const int count = firstTile_ < tiles_ ? lesser<int>(task_.tileColumn, front_.pivotTiles()) : 0;
    const auto finished = [&](int tileRow, int left, int side) {
      awaitCount(progressOf(tileRow, side), left + 1);
      return job_.factorOf(side) + front_.tile(tileRow, left);
    };
    for (int left = 0; left < count; ++left) {
      setRightFactor(finished(task_.tileColumn, left, otherSide_), left);
      forEachTile([&](HostTile<T>& sums, int tileRow) {
        const bool isLower = tileRow == task_.tileColumn && !hasBothSides(tileRow);
        work_.product.subtractFrom(
            sums, finished(tileRow, left, side_), front_.pitchOf(tileRow), front_.rowsIn(tileRow),
            isLower ? Product::Shape::lower : Product::Shape::full,
            left + 1 < count ? job_.factorOf(side_) + front_.tile(tileRow, left + 1) : nullptr);
      });
    }
  }

  void setRightFactor(const T* tile, int left) {
    const int pitch = front_.pitchOf(task_.tileColumn);
    const int inners = front_.pivotsIn(left);
    if constexpr (Job::isPivoted) {
      for (int inner = 0; inner < inners; ++inner)
        scale(columns_, job_.inversePhase(side_, firstColumnOf(left) + inner), tile + inner * pitch,
              job_.form == Form::symmetric, work_.spare.column(inner));
      work_.product.setRight(work_.spare.column(0), tileSide, columns_, inners);
    } else {
      work_.product.setRight(tile, pitch, columns_, inners);
    }
  }

  void factorDiagonal() {
    HostTile<T>& sums = work_.sums[0];
    const int first = firstColumnOf(task_.tileColumn);
    if constexpr (Job::isPivoted) {
      TilePivots<T> found;
      TileElimination<T, tileSide>({0, 1, nullptr}, sums.column(0), columns_, pivots_, job_.form,
                                   found)
          .run(job_.bounds);
      for (int pivot = 0; pivot < pivots_; ++pivot) job_.record(found, pivot, first + pivot);
      if (hasBothSides(task_.tileRow)) storeUpperTriangle();
    } else {
      potrf(sums, columns_, pivots_, job_.pivots + first);
      if (pivots_ < columns_) updateBesidePivots();
    }
  }

  void updateBesidePivots() {
    HostTile<T>& sums = work_.sums[0];
    // The product would change the pivot columns too, were their rows not zeros in its factor.
    for (int column = 0; column < pivots_; ++column) {
      std::fill_n(work_.spare.column(column), pivots_, T{});
      std::copy_n(sums.column(column) + pivots_, columns_ - pivots_,
                  work_.spare.column(column) + pivots_);
    }
    work_.product.setRight(work_.spare.column(0), tileSide, columns_, pivots_);
    work_.product.subtractFrom(sums, work_.spare.column(0), tileSide, columns_,
                               Product::Shape::lower);
  }

  void storeUpperTriangle() {
    for (int column = 0; column < columns_; ++column) {
      for (int row = column; row < columns_; ++row)
        work_.spare.column(column)[row] = conjugateIf(true, work_.sums[0].column(row)[column]);
    }
    store(work_.spare, task_.tileRow, otherSide_);
  }

  void solveWithDiagonal() {
    const int first = firstColumnOf(task_.tileColumn);
    awaitCount(progressOf(task_.tileColumn, otherSide_), task_.tileColumn + 1);
    bool conjugates = false;
    if constexpr (Job::isPivoted) {
      conjugates = job_.form == Form::symmetric;
      forEachTile([&](HostTile<T>& sums, int tileRow) {
        interchangeColumns(sums, front_.rowsIn(tileRow), job_.interchangesOf(otherSide_) + first,
                           pivots_, work_.spare);
      });
    }
    for (int column = 0; column < pivots_; ++column) {
      const T* source = inFactor(task_.tileColumn, column, otherSide_);
      std::transform(source, source + columns_ - column, work_.spare.column(column) + column,
                     [&](T element) { return conjugateIf(conjugates, element); });
    }
    forEachTile([&](HostTile<T>& sums, int tileRow) {
      const int rows = front_.rowsIn(tileRow);
      trsm<Lanes>(sums, rows, work_.spare, columns_, pivots_);
      if constexpr (Job::isPivoted) {
        for (int column = 0; column < pivots_; ++column)
          scale(rows, job_.inversePhase(side_, first + column), sums.column(column), false,
                sums.column(column));
      }
    });
  }

  void store(const HostTile<T>& sums, int tileRow, int side) const {
    const int rows = front_.rowsIn(tileRow);
    for (int column = 0; column < columns_; ++column) {
      const int top = topOf(tileRow, column);
      T* target = column < pivots_ ? inFactor(tileRow, column, side)
                                   : job_.ringOf(side) +
                                         front_.placeInUpdate(tileRow * tileSide + top,
                                                              task_.tileColumn * tileSide + column);
      std::copy_n(sums.column(column) + top, rows - top, target);
    }
    if (pivots_ > 0) countOne(progressOf(tileRow, side));
  }

  const Job& job_;
  const Front& front_;
  FrontTask task_;
  int side_;
  int otherSide_;  ///< Which has the right factor of each product.
  Workspace& work_;
  int columns_;
  int pivots_;
  int firstTile_;  ///< That is still to be done.
  int tiles_;
};

}  // namespace

template <class Job>
void factorFronts(const Job& job) {
  constexpr int64_t bytesEach = sizeof(typename TileTask<Job, 8>::Workspace);
  const int threads = threadsFor(job.tree);
  const auto workspaces = Bytes::filled({}, threads * bytesEach, 0);
  forEachTask(job, threads, [&](auto lanes, int thread, FrontTask task, int side) {
    using Task = TileTask<Job, lanes>;
    static_assert(sizeof(typename Task::Workspace) <= bytesEach);
    Task(job, task, side,
         *reinterpret_cast<typename Task::Workspace*>(workspaces.data() + thread * bytesEach))
        .run();
  });
}

template void factorFronts(const CholeskyJob<double>&);
template void factorFronts(const CholeskyJob<ComplexDouble>&);
template void factorFronts(const PivotedJob<double>&);
template void factorFronts(const PivotedJob<ComplexDouble>&);

}  // namespace spgpu::host
