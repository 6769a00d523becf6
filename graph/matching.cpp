#include "graph/matching.hpp"

#include <algorithm>

namespace spgpu::graph {
namespace {

constexpr int none = -1;
constexpr int64_t far = INT64_MAX;

class Matcher {
 public:
  Matcher(const PatternView& pattern, const int* costs)
      : a_(pattern),
        costs_(costs),
        columns_(a_.rows),
        rowDuals_(a_.rows, 0),
        columnOfRow_(a_.rows, none) {}

  Matching run() {
    findFirstDuals();
    matchGreedily();
    Matching result;
    for (int row = 0; row < a_.rows; ++row) {
      if (columnOfRow_[row] == none && !augmentFrom(row) && result.unmatchedRow == none)
        result.unmatchedRow = row;
    }
    for (int row = 0, column = 0; row < a_.rows; ++row) {
      if (columnOfRow_[row] != none) continue;
      while (columns_[column].row != none) ++column;
      match(row, column);
    }
    for (const Column& column : columns_) result.columnDuals.push_back(column.dual);
    result.columnOfRow = std::move(columnOfRow_);
    result.rowDuals = std::move(rowDuals_);
    return result;
  }

 private:
  struct Column {
    int64_t dual = far;
    int64_t distance = far;  ///< Within a search. Below 0 if it can lead to no free column.
    int row = none;
    int reachedFrom = none;
  };
  using Reached = std::pair<int64_t, int>;

  /// Calls visit(column, cost).
  template <class Visit>
  void forEachEntry(int row, const Visit& visit) const {
    for (int64_t entry = a_.offsets[row]; entry < a_.offsets[row + 1]; ++entry) {
      if (costs_[entry] != unusable) visit(a_.columns[entry], int64_t{costs_[entry]});
    }
  }
  /// Calls visit(column, what its cost has beyond the duals).
  template <class Visit>
  void forEachSlack(int row, const Visit& visit) const {
    forEachEntry(row, [&](int column, int64_t cost) {
      visit(column, cost - rowDuals_[row] - columns_[column].dual);
    });
  }

  void match(int row, int column) {
    columnOfRow_[row] = column;
    columns_[column].row = row;
  }

  void findFirstDuals() {
    for (int row = 0; row < a_.rows; ++row) {
      int64_t least = far;
      forEachEntry(row, [&](int /*column*/, int64_t cost) { least = lesser(least, cost); });
      if (least != far) rowDuals_[row] = least;
      forEachEntry(row, [&](int column, int64_t cost) {
        columns_[column].dual = lesser(columns_[column].dual, cost - least);
      });
    }
    for (Column& column : columns_) column.dual = column.dual == far ? 0 : column.dual;
  }

  /// The diagonal goes first, which keeps a symmetric pattern so.
  void matchGreedily() {
    for (const bool onlyDiagonal : {true, false}) {
      for (int row = 0; row < a_.rows; ++row) {
        if (columnOfRow_[row] != none) continue;
        forEachSlack(row, [&](int column, int64_t slack) {
          if (slack == 0 && (column == row || !onlyDiagonal) && columnOfRow_[row] == none &&
              columns_[column].row == none)
            match(row, column);
        });
      }
    }
  }

  /// Dijkstra's search, which takes equally near columns breadth first.
  bool augmentFrom(int start) {
    end_ = {far, none};
    size_t done = 0;
    for (Reached next{0, none};;) {
      scan(next.second == none ? start : columns_[next.second].row, next.first);
      while (done == nearest_.size() && !heap_.empty()) {
        std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
        const auto [distance, column] = heap_.back();
        heap_.pop_back();
        if (distance == columns_[column].distance) nearest_.push_back(column);
      }
      if (done == nearest_.size() || columns_[nearest_[done]].distance >= end_.first) break;
      next = {columns_[nearest_[done]].distance, nearest_[done]};
      ++done;
    }
    nearest_.resize(done);
    const bool isFound = end_.second != none;
    if (isFound) followPath(start);
    for (const int column : touched_) columns_[column].distance = isFound ? far : -1;
    touched_.clear();
    nearest_.clear();
    heap_.clear();
    return isFound;
  }

  void scan(int row, int64_t base) {
    forEachSlack(row, [&](int index, int64_t slack) {
      Column& column = columns_[index];
      const int64_t distance = base + slack;
      if (column.distance < 0 || distance >= lesser(column.distance, end_.first)) return;
      if (column.distance == far) touched_.push_back(index);
      column.distance = distance;
      column.reachedFrom = row;
      if (column.row == none) {
        end_ = {distance, index};
      } else if (slack == 0) {
        nearest_.push_back(index);
      } else {
        heap_.emplace_back(distance, index);
        std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
      }
    });
  }

  void followPath(int start) {
    rowDuals_[start] += end_.first;
    for (const int index : nearest_) {
      Column& column = columns_[index];
      column.dual -= end_.first - column.distance;
      rowDuals_[column.row] += end_.first - column.distance;
    }
    for (int column = end_.second; column != none;) {
      const int row = columns_[column].reachedFrom;
      const int freed = columnOfRow_[row];
      match(row, std::exchange(column, freed));
    }
  }

  PatternView a_;
  const int* costs_;
  std::vector<Column> columns_;
  std::vector<int64_t> rowDuals_;
  std::vector<int> columnOfRow_;

  // Of one search.
  Reached end_;               ///< The nearest free column so far.
  std::vector<int> nearest_;  ///< Those whose distance is final, in its order.
  std::vector<int> touched_;
  std::vector<Reached> heap_;
};

}  // namespace

Matching matchRows(const PatternView& pattern, const int* costs) {
  return Matcher(pattern, costs).run();
}

}  // namespace spgpu::graph
