// The vertices that refinement may move, with the greatest gain first.
#pragma once

#include "graph/graph.hpp"

namespace spgpu::graph {

/// A binary heap that knows where each vertex is.
class GainQueue {
 public:
  explicit GainQueue(int vertices) : places_(vertices) {}

  [[nodiscard]] bool isEmpty() const { return heap_.empty(); }
  void clear() { heap_.clear(); }

  void insert(int vertex, int gain) {
    heap_.emplace_back();
    siftUp(static_cast<int>(heap_.size()) - 1, {gain, vertex});
  }

  /// For a vertex that is in it.
  void raise(int vertex, int amount) {
    const int place = places_[vertex];
    siftUp(place, {heap_[place].gain + amount, vertex});
  }

  int takeBest() {
    const int best = heap_.front().vertex;
    const Item last = heap_.back();
    const int size = static_cast<int>(heap_.size()) - 1;
    int place = 0;
    for (int child = 1; child < size; child = 2 * place + 1) {
      child += static_cast<int>(heap_[child + 1].gain > heap_[child].gain && child + 1 < size);
      if (heap_[child].gain <= last.gain) break;
      put(place, heap_[child]);
      place = child;
    }
    put(place, last);
    heap_.pop_back();
    return best;
  }

 private:
  struct Item {
    int gain;
    int vertex;
  };

  void put(int place, Item item) {
    heap_[place] = item;
    places_[item.vertex] = place;
  }

  void siftUp(int place, Item item) {
    for (; place > 0 && heap_[(place - 1) / 2].gain < item.gain; place = (place - 1) / 2)
      put(place, heap_[(place - 1) / 2]);
    put(place, item);
  }

  std::vector<Item> heap_;
  Array<int> places_;
};

}  // namespace spgpu::graph
