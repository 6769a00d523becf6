// Undirected graphs on the host.
#pragma once

#include <utility>
#include <vector>

#include "runtime/memory.hpp"

namespace spgpu::graph {

/// Leaves new elements unset, and gives a large array huge pages.
template <class T>
struct PlainAllocator {
  using value_type = T;

  PlainAllocator() = default;
  template <class Other>
  explicit PlainAllocator(const PlainAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    return static_cast<T*>(spgpu::allocate({}, static_cast<int64_t>(count * sizeof(T))));
  }
  void deallocate(T* elements, size_t /*count*/) { release(hostDevice, elements); }
  void construct(T* /*place*/) {}

  bool operator==(const PlainAllocator& /*other*/) const { return true; }
  bool operator!=(const PlainAllocator& /*other*/) const { return false; }
};

template <class T>
using Array = std::vector<T, PlainAllocator<T>>;

template <class T>
struct Span {
  const T* first;
  const T* last;

  [[nodiscard]] const T* begin() const { return first; }
  [[nodiscard]] const T* end() const { return last; }
  [[nodiscard]] int size() const { return static_cast<int>(last - first); }
};

constexpr int noVertex = -1;

/// Each edge is listed at both its ends, and none is a loop.
struct Graph {
  Array<int64_t> starts;  ///< Of each vertex's neighbours. The lists may have gaps between them.
  Array<int> degrees;
  Array<int> adjacency;
  Array<int> weights;  ///< The rows that each vertex stands for.

  [[nodiscard]] int size() const { return static_cast<int>(degrees.size()); }
  [[nodiscard]] Span<int> neighbours(int vertex) const {
    const int* first = adjacency.data() + starts[vertex];
    return {first, first + degrees[vertex]};
  }
  [[nodiscard]] int64_t totalWeight() const;
  /// With the gaps.
  [[nodiscard]] int64_t arcs() const { return static_cast<int64_t>(adjacency.size()); }
  /// The vertices that have about so many arcs between them.
  [[nodiscard]] int64_t stretchFor(int64_t wanted) const {
    return 1 + wanted * size() / (1 + arcs() + size());
  }
};

/// The graph among `members`.
Graph subgraph(const Graph& whole, const Array<int>& members);
/// The same without weights. numbers[members[i]] is i, and all other numbers are noVertex.
Graph edgesAmong(const Graph& whole, const Array<int>& members, const Array<int>& numbers);

/// The indices that have each key, in ascending order.
class Groups {
 public:
  /// Keys are below `count`. An index with a negative key is left out.
  Groups(const Array<int>& keys, int count);

  [[nodiscard]] Span<int> operator[](int key) const {
    return {members_.data() + starts_[key], members_.data() + starts_[key + 1]};
  }

 private:
  Array<int> starts_;
  Array<int> members_;
};

Array<int> identity(int count);
Array<int> inverseOf(const Array<int>& permutation);

}  // namespace spgpu::graph
