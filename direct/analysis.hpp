// The symbolic half of a direct solver: all that depends on the pattern alone, on the device.
#pragma once

#include <functional>
#include <memory>

#include "direct/ordering.hpp"
#include "formats/fronts.hpp"
#include "runtime/context.hpp"
#include "runtime/parallel.hpp"

namespace spgpu::direct {

/// Where the matrix's entries belong in the factor.
struct Placement {
  FrontsView tree;
  const int* columnOfRow;
  const int* frontOfColumn;

  /// The front's row for a column of the factor, or -1.
  [[nodiscard]] SPGPU_INLINE int rowIn(const Front& front, int column) const {
    if (column < front.firstColumn + front.pivots) return greater(column - front.firstColumn, -1);
    const int* rows = tree.updateRows + front.firstRow;
    const auto place = static_cast<int>(lowerBound(rows, 0, front.updateOrder(), column));
    return place < front.updateOrder() && rows[place] == column ? front.pivots + place : -1;
  }
  /// For an element of the factor's lower triangle that A + Aᵀ has.
  [[nodiscard]] SPGPU_INLINE int64_t placeOf(int row, int column) const {
    const Front& front = tree.fronts[frontOfColumn[column]];
    return front.placeOf(rowIn(front, row), column - front.firstColumn);
  }
};

class Analysis {
 public:
  /// For the queue's device. If a factor with elements of so many bytes would not fit there, it is
  /// refused with its size.
  Analysis(const Queue& queue, OrderedGraph ordered, int elementBytes);

  struct Sizes {
    int64_t entries = 0;  ///< Of L, with the zeros that fronts store.
    double flops = 0;
    int64_t factor = 0;  ///< These three count elements.
    int64_t ring = 0;
    int64_t updateRows = 0;
    int largestFront = 0;
    int depth = 0;
  };

  [[nodiscard]] const Sizes& sizes() const { return sizes_; }
  [[nodiscard]] Order order() const { return order_; }
  [[nodiscard]] FrontsView tree() const;
  [[nodiscard]] Placement placement() const {
    return {tree(), columnOfRow_.data(), frontOfColumn_.data()};
  }
  [[nodiscard]] TaskList factorisation() const { return listOf(factorisation_); }
  [[nodiscard]] TaskList forward() const { return listOf(forward_); }
  [[nodiscard]] TaskList backward() const { return listOf(backward_); }
  [[nodiscard]] int64_t bytes() const;

  /// Frees what only a factorisation needs.
  void keepOnlySolves();

 private:
  static TaskList listOf(const Buffer<FrontTask>& tasks) {
    return {tasks.data(), static_cast<int>(tasks.size())};
  }

  Sizes sizes_;
  Order order_;
  int tiles_;
  Buffer<Front> fronts_;
  Buffer<int> updateRows_;
  Buffer<int> maps_;
  Buffer<int> rowOfColumn_;
  Buffer<int> columnOfRow_;
  Buffer<int> frontOfColumn_;
  Buffer<FrontTask> factorisation_;
  Buffer<FrontTask> forward_;
  Buffer<FrontTask> backward_;
};

/// Its temporaries, and those of order(), come from the pool. The factor does not, since a pool is
/// slow to grow.
std::shared_ptr<Analysis> analyse(Context& context, int elementBytes,
                                  const std::function<OrderedGraph()>& order);

/// Refuses, with their size, factors that the device has no room for.
void requireRoomForFactor(int device, int64_t entries, double bytes);

}  // namespace spgpu::direct
