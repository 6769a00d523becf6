#include "direct/schedule.hpp"

#include <algorithm>

namespace spgpu::direct {
namespace {

struct SchedulePolicy {
  /// The update matrices of the fronts that take turns, over the factor. With 0.2, an H100
  /// is up to 5% sooner, but the ring takes a tenth of the factor more.
  static constexpr double batchShare = 0.06;
  static constexpr int64_t smallestBatch = 1 << 15;
  /// So many columns of update tiles go row by row, so that tasks which run together share their
  /// loads.
  static constexpr int updateStripe = 8;
};

/// Consecutive fronts of one depth.
struct Batch {
  int first;
  int end;
};

int64_t updateSize(const Front& front) {
  return trapezoid<int64_t>(front.updateOrder(), front.updateOrder());
}

std::vector<Batch> batchesOf(const AssemblyTree& tree) {
  const int64_t most = greater(SchedulePolicy::smallestBatch,
                               static_cast<int64_t>(SchedulePolicy::batchShare * tree.factorSize));
  std::vector<Batch> batches;
  for (size_t level = 0; level + 1 < tree.levelStarts.size(); ++level) {
    const int end = tree.levelStarts[level + 1];
    int64_t left = 0;
    for (int index = tree.levelStarts[level]; index < end; ++index)
      left += updateSize(tree.fronts[index]);
    const int64_t even = divideUp(left, greater<int64_t>(divideUp(left, most), 1));
    for (int next = tree.levelStarts[level]; next < end;) {
      const int first = next;
      for (int64_t size = 0; next < end && size <= even; ++next)
        size += updateSize(tree.fronts[next]);
      batches.push_back({first, next});
    }
  }
  return batches;
}

/// False if some front would overwrite what its own batch, or a later one, has yet to read.
bool fitInRing(AssemblyTree& tree, const std::vector<Batch>& batches, int64_t ringSize) {
  // As if the ring were unrolled. A gap at its end counts to the front after it.
  std::vector<int64_t> ends(tree.fronts.size());
  int64_t end = 0;
  int oldest = 0;  // The first whose memory has not all been taken over.
  for (const Batch& batch : batches) {
    for (int index = batch.first; index < batch.end; ++index) {
      Front& front = tree.fronts[index];
      const int64_t size = updateSize(front);
      if (end % ringSize + size > ringSize) end = roundUp(end, ringSize);
      front.update = end % ringSize;
      ends[index] = end += size;
      front.firstReader = front.endOfReaders = 0;
      if (size == 0 || end <= ringSize) continue;
      front.firstReader = tree.parents[oldest];
      while (ends[oldest] < end - ringSize) ++oldest;
      front.endOfReaders = tree.parents[oldest] + 1;
      if (front.endOfReaders > batch.first) return false;
    }
  }
  return true;
}

int64_t placeUpdates(AssemblyTree& tree, const std::vector<Batch>& batches) {
  int64_t live = 0;
  int64_t ringSize = 1;
  for (const Batch& batch : batches) {
    for (int index = batch.first; index < batch.end; ++index)
      live += updateSize(tree.fronts[index]);
    ringSize = greater(ringSize, live);
    const Front& last = tree.fronts[batch.end - 1];
    for (int child = tree.fronts[batch.first].firstChild; child < last.firstChild + last.children;
         ++child)
      live -= updateSize(tree.fronts[child]);
  }
  ringSize += SchedulePolicy::smallestBatch;
  while (!fitInRing(tree, batches, ringSize)) ringSize += ringSize / 16;
  int64_t used = 0;
  for (const Front& front : tree.fronts) used = greater(used, front.update + updateSize(front));
  return used;
}

/// Calls visit(front, turn) for the fronts in turn, each until that returns false.
template <class Visit>
void takeTurns(const Batch& batch, const Visit& visit) {
  std::vector<int> active(batch.end - batch.first);
  for (int index = batch.first; index < batch.end; ++index) active[index - batch.first] = index;
  for (int turn = 0; !active.empty(); ++turn) {
    size_t kept = 0;
    for (const int front : active) {
      if (visit(front, turn)) active[kept++] = front;
    }
    active.resize(kept);
  }
}

FrontTask taskAt(int front, int tileRow, int tileColumn) {
  return {front, static_cast<uint16_t>(tileRow), static_cast<uint16_t>(tileColumn)};
}

class FactorisationOrder {
 public:
  FactorisationOrder(std::vector<Front>& fronts, std::vector<FrontTask>& tasks)
      : fronts_(fronts), tasks_(tasks) {}

  void add(const Batch& batch) {
    takeTurns(batch, [&](int front, int turn) { return addPivotTasks(front, turn); });
    for (int index = batch.first; index < batch.end; ++index) {
      const Front& front = fronts_[index];
      for (int left = front.pivotTiles(); left < front.tiles();
           left += SchedulePolicy::updateStripe) {
        const int right = lesser(left + SchedulePolicy::updateStripe, front.tiles());
        for (int row = left; row < front.tiles(); ++row) {
          for (int column = left; column < lesser(right, row + 1); ++column) {
            if ((row - column) % tilesPerTask == 0) addTask(index, row, column);
          }
        }
      }
    }
  }

 private:
  void addTask(int front, int row, int column) {
    tasks_.push_back(taskAt(front, row, column));
    ++fronts_[front].tasks;
  }

  /// All of a column waits for its diagonal tile. So that is started ahead, as soon as the column
  /// before has the two tasks that it needs. Returns whether there are more turns.
  bool addPivotTasks(int index, int turn) {
    const Front& front = fronts_[index];
    const int column = turn / 3;
    if (column > front.pivotTiles()) return false;
    const auto addRows = [&](int tileColumn, int firstTask, int endOfTasks) {
      if (tileColumn < 0 || tileColumn >= front.pivotTiles()) return;
      for (int task = firstTask;
           task < endOfTasks && tileColumn + task * tilesPerTask < front.tiles(); ++task)
        addTask(index, tileColumn + task * tilesPerTask, tileColumn);
    };
    if (turn % 3 == 0) addRows(column, 0, 1);
    if (turn % 3 == 1) addRows(column - 1, 2, front.tiles());
    if (turn % 3 == 2) addRows(column, 1, 2);
    return true;
  }

  std::vector<Front>& fronts_;
  std::vector<FrontTask>& tasks_;
};

}  // namespace

TaskOrder schedule(AssemblyTree& tree) {
  TaskOrder order;
  const std::vector<Batch> batches = batchesOf(tree);
  order.ringSize = placeUpdates(tree, batches);
  FactorisationOrder factorisation(tree.fronts, order.factorisation);
  for (const Batch& batch : batches) factorisation.add(batch);

  const std::vector<int>& starts = tree.levelStarts;
  for (size_t level = 1; level < starts.size(); ++level) {
    takeTurns({starts[level - 1], starts[level]}, [&](int front, int turn) {
      if (turn == tree.fronts[front].tiles()) return false;
      order.forward.push_back(taskAt(front, turn, 0));
      return true;
    });
    const size_t fromTop = starts.size() - level;
    takeTurns({starts[fromTop - 1], starts[fromTop]}, [&](int front, int turn) {
      const int column = tree.fronts[front].pivotTiles() - 1 - turn;
      if (column >= 0) order.backward.push_back(taskAt(front, column, column));
      return column > 0;
    });
  }
  return order;
}

}  // namespace spgpu::direct
