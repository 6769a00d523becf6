#include "direct/elimination_tree.hpp"

#include <algorithm>

#include "runtime/host_threads.hpp"

namespace spgpu::direct {
namespace {

using graph::Graph;
using graph::noVertex;

/// Liu's algorithm (1986), with path compression. A subtree's rows touch only its own nodes.
Array<int> etree(const Graph& graph, const graph::Ordering& ordering) {
  const Array<int> positions = graph::inverseOf(ordering.vertices);
  Array<int> parents(graph.size(), noVertex);
  Array<int> ancestors(graph.size(), noVertex);
  const auto addRows = [&](int first, int end) {
    for (int row = first; row < end; ++row) {
      for (const int neighbour : graph.neighbours(ordering.vertices[row])) {
        for (int node = positions[neighbour]; node < row;) {
          const int next = std::exchange(ancestors[node], row);
          if (next == noVertex) parents[node] = row;
          node = next == noVertex ? row : next;
        }
      }
    }
  };
  const auto& subtrees = ordering.subtrees;
  forEachInStretches(static_cast<int>(subtrees.size()), 1,
                     [&](int index) { addRows(subtrees[index].first, subtrees[index].second); });
  int done = 0;
  for (const auto& [first, end] : subtrees) addRows(std::exchange(done, end), first);
  addRows(done, graph.size());
  return parents;
}

/// The new number of each node. Its largest child comes just before it, so that a path to a root
/// has few jumps.
Array<int> post(const Array<int>& parents, Array<int>& sizes) {
  const auto size = static_cast<int>(parents.size());
  sizes.assign(size, 1);
  Array<int> largestChild(size, 0);
  for (int node = 0; node < size; ++node) {
    if (parents[node] == noVertex) continue;
    sizes[parents[node]] += sizes[node];
    largestChild[parents[node]] = greater(largestChild[parents[node]], sizes[node]);
  }
  Array<int> numbers(size);
  Array<int> ends(size);  // Of the room that is left for a node's other children.
  int endOfRoots = size;
  for (int node = size - 1; node >= 0; --node) {
    const int parent = parents[node];
    if (parent != noVertex && largestChild[parent] == sizes[node]) {
      largestChild[parent] = 0;
      numbers[node] = numbers[parent] - 1;
    } else {
      int& end = parent == noVertex ? endOfRoots : ends[parent];
      numbers[node] = end - 1;
      end -= sizes[node];
    }
    ends[node] = numbers[node] - largestChild[node];
  }
  return numbers;
}

/// After Gilbert, Ng and Peyton (1994). A row is in the columns on the paths from its entries up to
/// its diagonal. So it adds 1 at each entry, takes 1 away where two paths meet and above the
/// diagonal, and the sums over subtrees are the counts.
Array<int> counts(const Graph& graph, const EliminationTree& tree) {
  const int size = tree.size();
  Array<int> chainEnds(size);  // Of the run of nodes in which each is the parent of the one before.
  for (int node = size - 1; node >= 0; --node)
    chainEnds[node] = tree.parents[node] == node + 1 ? chainEnds[node + 1] : node;
  const auto commonAncestor = [&](int earlier, int later) {
    while (chainEnds[earlier] < later) earlier = tree.parents[chainEnds[earlier]];
    return greater(earlier, later);
  };

  Array<int> sums(size, 0);
  const auto add = [&](int node, int amount) {
    __atomic_fetch_add(&sums[node], amount, __ATOMIC_RELAXED);
  };
  forEachStretch(size, graph.stretchFor(8192), [&](int first, int end) {
    Array<int> entries;
    for (int row = first; row < end; ++row) {
      const graph::Span<int> neighbours = graph.neighbours(tree.vertices[row]);
      entries.resize(neighbours.size() + 1);
      int count = 0;
      for (const int neighbour : neighbours)
        count += static_cast<int>((entries[count] = tree.positions[neighbour]) < row);
      entries[count] = row;
      std::sort(entries.begin(), entries.begin() + count);
      const int weight = tree.weights[row];
      add(entries[0], weight);
      for (int index = 1; index < count; ++index) {
        const int meeting = commonAncestor(entries[index - 1], entries[index]);
        if (meeting == entries[index]) continue;
        add(entries[index], weight);
        add(meeting, -weight);
      }
    }
  });
  for (int node = 0; node < size; ++node) {
    if (tree.parents[node] != noVertex) sums[tree.parents[node]] += sums[node] - tree.weights[node];
  }
  return sums;
}

}  // namespace

EliminationTree eliminationTreeOf(const Graph& graph, const graph::Ordering& ordering) {
  const Array<int> parents = etree(graph, ordering);
  Array<int> sizes;
  const Array<int> numbers = post(parents, sizes);
  const size_t size = graph.size();
  EliminationTree tree{Array<int>(size), Array<int>(size), Array<int>(size),
                       Array<int>(size), Array<int>(size), {}};
  forEachStretch(graph.size(), 8192, [&](int first, int end) {
    for (int old = first; old < end; ++old) {
      const int node = numbers[old];
      const int vertex = tree.vertices[node] = ordering.vertices[old];
      tree.positions[vertex] = node;
      tree.parents[node] = parents[old] == noVertex ? noVertex : numbers[parents[old]];
      tree.sizes[node] = sizes[old];
      tree.weights[node] = graph.weights[vertex];
    }
  });
  tree.counts = counts(graph, tree);
  for (int node = 0; node < tree.size(); ++node) {
    const int64_t entries = trapezoid<int64_t>(tree.counts[node], tree.weights[node]);
    tree.rows += tree.weights[node];
    tree.entries += entries;
    tree.flops += static_cast<double>(entries) * tree.counts[node];
  }
  return tree;
}

}  // namespace spgpu::direct
