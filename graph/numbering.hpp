// Small numbers for a few vertices of a large graph, without an array over all of them.
#pragma once

#include "graph/graph.hpp"

namespace spgpu::graph {

/// A hash table with linear probing.
class Numbering {
 public:
  /// Forgets all, and makes room for so many vertices.
  void reset(int64_t most) {
    bits_ = bitsFor(2 * most + 2);
    slots_.assign(size_t{1} << bits_, {noVertex, 0});
    count_ = 0;
  }

  /// Numbers count up, in the order in which vertices are first asked for.
  int operator()(int vertex) {
    constexpr uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    for (size_t place = vertex * goldenRatio >> (64 - bits_);;
         place = (place + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[place];
      if (slot.vertex == noVertex) slot = {vertex, count_++};
      if (slot.vertex == vertex) return slot.number;
    }
  }

  [[nodiscard]] int count() const { return count_; }

 private:
  struct Slot {
    int vertex;
    int number;
  };

  Array<Slot> slots_;
  int bits_ = 0;
  int count_ = 0;
};

}  // namespace spgpu::graph
