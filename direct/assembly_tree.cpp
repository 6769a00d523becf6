#include "direct/assembly_tree.hpp"

#include <algorithm>

#include "direct/supernodes.hpp"
#include "graph/numbering.hpp"
#include "runtime/host_threads.hpp"

namespace spgpu::direct {
namespace {

using graph::Groups;
using graph::noVertex;

constexpr int frontsForThread = 256;

/// Breadth first from the roots, and then backwards. Returns the front of each supernode.
Array<int> arrangeByDepth(const Array<int>& parents, AssemblyTree& tree) {
  const auto count = static_cast<int>(parents.size());
  const Groups children(parents, count);
  Array<int> queue;
  queue.reserve(count);
  for (int supernode = 0; supernode < count; ++supernode) {
    if (parents[supernode] == noVertex) queue.push_back(supernode);
  }
  tree.fronts.resize(count);
  tree.parents.assign(count, noVertex);
  tree.levelStarts = {count};
  for (int done = 0; done < count;) {
    for (const auto end = static_cast<int>(queue.size()); done < end; ++done) {
      const graph::Span<int> own = children[queue[done]];
      queue.insert(queue.end(), own.begin(), own.end());
      Front& front = tree.fronts[count - 1 - done];
      front.firstChild = count - static_cast<int>(queue.size());
      front.children = own.size();
      std::fill_n(tree.parents.begin() + front.firstChild, front.children, count - 1 - done);
    }
    tree.levelStarts.push_back(count - done);
  }
  std::reverse(tree.levelStarts.begin(), tree.levelStarts.end());
  std::reverse(queue.begin(), queue.end());
  return graph::inverseOf(queue);
}

/// The rows of a vertex get consecutive columns, and it goes by the first.
struct Columns {
  Array<int> ofVertex;
  Array<int> weights;  ///< At the first column of each vertex.
};

Columns numberColumns(const OrderedGraph& ordered, const Groups& nodes, AssemblyTree& tree) {
  int total = 0;
  for (Front& front : tree.fronts) front.firstColumn = std::exchange(total, total + front.pivots);
  Columns columns{Array<int>(ordered.tree.size()), Array<int>(total)};
  tree.rowOfColumn.resize(total);
  forEachInStretches(static_cast<int>(tree.fronts.size()), frontsForThread, [&](int index) {
    int column = tree.fronts[index].firstColumn;
    const std::vector<bool>& arePairs = ordered.compressed.arePairs;
    const auto number = [&](bool pairs) {
      for (const int node : nodes[index]) {
        const int vertex = ordered.tree.vertices[node];
        if (!arePairs.empty() && arePairs[vertex] != pairs) continue;
        columns.ofVertex[vertex] = column;
        columns.weights[column] = ordered.tree.weights[node];
        for (const int row : ordered.compressed.rows[vertex]) tree.rowOfColumn[column++] = row;
      }
    };
    if (!arePairs.empty()) number(true);  // At the start, no edge of a tile can part a pair.
    number(false);
  });
  return columns;
}

/// A front's other rows are its pivots' later neighbours, and what its children's leave.
std::vector<std::vector<int>> findLists(const OrderedGraph& ordered, const Groups& nodes,
                                        const Columns& columns, AssemblyTree& tree) {
  const graph::Graph& graph = ordered.compressed.graph;
  std::vector<std::vector<int>> lists(tree.fronts.size());
  const auto findList = [&](int index, graph::Numbering& seen, std::vector<int>& list,
                            std::vector<int>& merged) {
    Front& front = tree.fronts[index];
    const int end = front.firstColumn + front.pivots;
    list.clear();
    int64_t arcs = 0;
    for (const int node : nodes[index]) arcs += graph.degrees[ordered.tree.vertices[node]];
    seen.reset(lesser<int64_t>(arcs, graph.size()));
    for (const int node : nodes[index]) {
      for (const int neighbour : graph.neighbours(ordered.tree.vertices[node])) {
        const int column = columns.ofVertex[neighbour];
        if (column >= end && seen(column) == static_cast<int>(list.size())) list.push_back(column);
      }
    }
    std::sort(list.begin(), list.end());
    for (int child = front.firstChild; child < front.firstChild + front.children; ++child) {
      const std::vector<int>& theirs = lists[child];
      merged.clear();
      std::set_union(list.begin(), list.end(), std::lower_bound(theirs.begin(), theirs.end(), end),
                     theirs.end(), std::back_inserter(merged));
      list.swap(merged);
    }
    front.order = front.pivots;
    for (const int column : list) front.order += columns.weights[column];
    lists[index] = list;
  };
  for (size_t level = 0; level + 1 < tree.levelStarts.size(); ++level) {
    const int start = tree.levelStarts[level];
    const int count = tree.levelStarts[level + 1] - start;
    forEachStretch(count, 1 + count / frontsForThread, [&](int first, int end) {
      graph::Numbering seen;
      std::vector<int> list;
      std::vector<int> merged;
      for (int index = first; index < end; ++index) findList(start + index, seen, list, merged);
    });
  }
  return lists;
}

/// Returns the length of the list of all update rows.
int64_t layOut(AssemblyTree& tree) {
  int64_t rows = 0;
  for (size_t index = 0; index < tree.fronts.size(); ++index) {
    Front& front = tree.fronts[index];
    front.firstTile = std::exchange(tree.tiles, tree.tiles + front.tiles());
    front.firstRow = std::exchange(rows, rows + front.updateOrder());
    front.factor = tree.factorSize;
    tree.factorSize = front.endOfFactor();
    front.map = tree.mapSize;
    if (tree.parents[index] != noVertex) tree.mapSize += tree.fronts[tree.parents[index]].order;
  }
  for (size_t index = tree.fronts.size(); index-- > 0;) {
    const int parent = tree.parents[index];
    const bool isSkipped = parent != noVertex && tree.fronts[parent].pivots == 0;
    tree.fronts[index].ancestor = isSkipped ? tree.fronts[parent].ancestor : parent;
  }
  return rows;
}

AssemblyTree findFronts(const OrderedGraph& ordered) {
  AssemblyTree tree;
  Supernodes supernodes = amalgamate(ordered.tree);
  const Array<int> frontOf = arrangeByDepth(supernodes.parents, tree);
  const auto count = static_cast<int>(tree.fronts.size());
  for (int supernode = 0; supernode < count; ++supernode)
    tree.fronts[frontOf[supernode]].pivots = supernodes.pivots[supernode];
  for (int& owner : supernodes.ofNode) owner = frontOf[owner];
  const Groups nodes(supernodes.ofNode, count);
  const Columns columns = numberColumns(ordered, nodes, tree);
  std::vector<std::vector<int>> lists = findLists(ordered, nodes, columns, tree);

  tree.updateRows.resize(layOut(tree));
  forEachInStretches(count, frontsForThread, [&](int index) {
    int* row = tree.updateRows.data() + tree.fronts[index].firstRow;
    for (const int column : std::exchange(lists[index], {})) {
      for (int offset = 0; offset < columns.weights[column]; ++offset) *row++ = column + offset;
    }
  });
  return tree;
}

}  // namespace

AssemblyTree assemblyTreeOf(const OrderedGraph& ordered) {
  return withHostThreads([&] { return findFronts(ordered); });
}

}  // namespace spgpu::direct
