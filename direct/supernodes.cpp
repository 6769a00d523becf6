#include "direct/supernodes.hpp"

#include <algorithm>

#include "runtime/host_threads.hpp"

namespace spgpu::direct {
namespace {

using graph::noVertex;

struct AmalgamationPolicy {
  /// A front may store as many zeros as four mean columns have entries. On a 2-D mesh that halves
  /// the fronts for a tenth more entries, and a solve on an H100 takes a third less time.
  static double freeZeros(const EliminationTree& tree) {
    return std::clamp(4 * static_cast<double>(tree.entries) / static_cast<double>(tree.rows + 1),
                      60.0, 2000.0);
  }
  static constexpr double zeroShare = 0.05;  ///< Of its entries, beyond those.
  /// A front adds its children one after another.
  static constexpr int mostChildren = 8;
  static constexpr int mostPivotsOfTiny = 2;
  static constexpr int nodesForThread = 8192;
};

/// A node, with the descendants that have been merged into it.
struct Candidate {
  int64_t zeros;
  int pivots;  ///< 0 once it is merged into its parent.
  int otherRows;
};

/// That saves a task, and the writing and reading of the child's update matrix.
void mergeIfCheap(Candidate& child, Candidate& parent, double freeZeros) {
  const int64_t added =
      int64_t{child.pivots} * (parent.pivots + parent.otherRows - child.otherRows);
  const int64_t zeros = child.zeros + parent.zeros + added;
  const int pivots = child.pivots + parent.pivots;
  const auto entries = static_cast<double>(trapezoid<int64_t>(pivots + parent.otherRows, pivots));
  const auto saved = static_cast<double>(trapezoid<int64_t>(child.otherRows, child.otherRows));
  if (added > freeZeros + saved / 2 || zeros > freeZeros + AmalgamationPolicy::zeroShare * entries)
    return;
  child.pivots = 0;
  parent = {zeros, pivots, parent.otherRows};
}

Array<Candidate> mergeUpward(const EliminationTree& tree) {
  constexpr int stretch = AmalgamationPolicy::nodesForThread;
  const double freeZeros = AmalgamationPolicy::freeZeros(tree);
  Array<Candidate> candidates(tree.size());
  const auto visit = [&](int node) {
    candidates[node] = {0, tree.weights[node], tree.counts[node] - tree.weights[node]};
    // The largest child is the last, and mostly fits best.
    for (int child = node - 1; child > node - tree.sizes[node]; child -= tree.sizes[child])
      mergeIfCheap(candidates[child], candidates[node], freeZeros);
  };
  const auto liesInOneStretch = [&](int node) { return tree.sizes[node] <= node % stretch + 1; };
  forEachInStretches(tree.size(), stretch, [&](int node) {
    if (liesInOneStretch(node)) visit(node);
  });
  for (int node = 0; node < tree.size(); ++node) {
    if (!liesInOneStretch(node)) visit(node);
  }
  return candidates;
}

/// Puts new supernodes between very many siblings and their parent. These take in the tiny ones.
class Crowds {
 public:
  explicit Crowds(Supernodes& supernodes)
      : all_(supernodes), hosts_(graph::identity(static_cast<int>(supernodes.parents.size()))) {}

  void breakUp(const Array<int>& otherRows) {
    constexpr int most = AmalgamationPolicy::mostChildren;
    const auto count = static_cast<int>(hosts_.size());
    const graph::Groups children(all_.parents, count);
    std::vector<int> queue;
    for (int root = 0; root < count; ++root) {
      if (all_.parents[root] == noVertex && isTiny(root)) queue.push_back(root);
    }
    for (size_t first = 0; first + most <= queue.size(); first += most)
      gather(&queue[first], noVertex);

    for (int parent = 0; parent < count; ++parent) {
      if (children[parent].size() <= most + 2) continue;
      queue.assign(children[parent].begin(), children[parent].end());
      std::stable_sort(queue.begin(), queue.end(),
                       [&](int one, int other) { return otherRows[one] < otherRows[other]; });
      queue.resize(queue.size() - 2);  // The largest are not worth copying once more.
      for (size_t first = 0; queue.size() - first > most; first += most)
        queue.push_back(gather(&queue[first], parent));
    }
    if (static_cast<int>(hosts_.size()) > count) renumber();
  }

 private:
  [[nodiscard]] bool isTiny(int supernode) const {
    return all_.pivots[supernode] > 0 &&
           all_.pivots[supernode] <= AmalgamationPolicy::mostPivotsOfTiny;
  }

  int gather(const int* siblings, int parent) {
    const auto group = static_cast<int>(hosts_.size());
    for (const int sibling :
         graph::Span<int>{siblings, siblings + AmalgamationPolicy::mostChildren})
      (isTiny(sibling) ? hosts_ : all_.parents)[sibling] = group;
    hosts_.push_back(group);
    all_.parents.push_back(parent);
    all_.pivots.push_back(0);
    return group;
  }

  void renumber() {
    const auto count = static_cast<int>(hosts_.size());
    Array<int> numbers(count);
    Supernodes kept;
    for (int old = 0; old < count; ++old) {
      if (hosts_[old] != old) continue;
      numbers[old] = static_cast<int>(kept.parents.size());
      kept.parents.push_back(all_.parents[old]);
    }
    kept.pivots.assign(kept.parents.size(), 0);
    for (int old = 0; old < count; ++old) kept.pivots[numbers[hosts_[old]]] += all_.pivots[old];
    kept.ofNode = std::move(all_.ofNode);
    for (Array<int>* references : {&kept.ofNode, &kept.parents}) {
      for (int& old : *references) old = old == noVertex ? noVertex : numbers[hosts_[old]];
    }
    all_ = std::move(kept);
  }

  Supernodes& all_;
  Array<int> hosts_;  ///< What each has been taken into, or itself.
};

}  // namespace

Supernodes amalgamate(const EliminationTree& tree) {
  const Array<Candidate> candidates = mergeUpward(tree);
  Supernodes supernodes{Array<int>(tree.size()), {}, {}};
  Array<int> otherRows;
  for (int node = tree.size() - 1; node >= 0; --node) {
    const int above =
        tree.parents[node] == noVertex ? noVertex : supernodes.ofNode[tree.parents[node]];
    const bool isMerged = candidates[node].pivots == 0;
    supernodes.ofNode[node] = isMerged ? above : static_cast<int>(supernodes.parents.size());
    if (isMerged) continue;
    supernodes.parents.push_back(above);
    supernodes.pivots.push_back(candidates[node].pivots);
    otherRows.push_back(candidates[node].otherRows);
  }
  Crowds(supernodes).breakUp(otherRows);
  return supernodes;
}

}  // namespace spgpu::direct
