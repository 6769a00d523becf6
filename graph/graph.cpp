#include "graph/graph.hpp"

#include <numeric>

#include "runtime/host_threads.hpp"

namespace spgpu::graph {
namespace {

constexpr int64_t arcsForThread = 100000;

}  // namespace

int64_t Graph::totalWeight() const {
  return std::accumulate(weights.begin(), weights.end(), int64_t{0});
}

Graph edgesAmong(const Graph& whole, const Array<int>& members, const Array<int>& numbers) {
  const auto size = static_cast<int>(members.size());
  Graph part{Array<int64_t>(size), Array<int>(size), {}, {}};
  int64_t mostArcs = 0;
  for (int vertex = 0; vertex < size; ++vertex)
    part.starts[vertex] = std::exchange(mostArcs, mostArcs + whole.degrees[members[vertex]]);
  part.adjacency.resize(mostArcs);
  forEachInStretches(size, part.stretchFor(arcsForThread), [&](int vertex) {
    int* list = part.adjacency.data() + part.starts[vertex];
    int degree = 0;
    for (const int neighbour : whole.neighbours(members[vertex]))
      degree += static_cast<int>((list[degree] = numbers[neighbour]) != noVertex);
    part.degrees[vertex] = degree;
  });
  return part;
}

Graph subgraph(const Graph& whole, const Array<int>& members) {
  Array<int> numbers(whole.size(), noVertex);
  Array<int> weights(members.size());
  for (size_t vertex = 0; vertex < members.size(); ++vertex) {
    numbers[members[vertex]] = static_cast<int>(vertex);
    weights[vertex] = whole.weights[members[vertex]];
  }
  Graph part = edgesAmong(whole, members, numbers);
  part.weights = std::move(weights);
  return part;
}

Groups::Groups(const Array<int>& keys, int count) : starts_(size_t{2} + count, 0) {
  for (const int key : keys) {
    if (key >= 0) ++starts_[key + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(starts_.back());
  for (size_t index = 0; index < keys.size(); ++index) {
    if (keys[index] >= 0) members_[starts_[keys[index] + 1]++] = static_cast<int>(index);
  }
}

Array<int> identity(int count) {
  Array<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Array<int> inverseOf(const Array<int>& permutation) {
  Array<int> inverse(permutation.size());
  forEachInStretches(static_cast<int>(permutation.size()), arcsForThread / 4,
                     [&](int index) { inverse[permutation[index]] = index; });
  return inverse;
}

}  // namespace spgpu::graph
