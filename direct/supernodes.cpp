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
                      200.0, 2000.0);
  }
  static constexpr double zeroShare = 0.05;  ///< Of its entries, beyond those.
  /// A front adds its children one after another, so it has few. But siblings that share no rows
  /// make a dense update matrix of all theirs, up to their parent's order, and then many must share
  /// one.
  static constexpr int usualChildren = 8;
  static int childrenOfGroup(double rowsEach, double orderOfParent) {
    const auto bytesEach = [&](int children) {
      const double rows = lesser(children * rowsEach, orderOfParent);
      return sizeof(int) * rows + sizeof(double) * rows * rows / 2 / children;
    };
    constexpr int most = 4096;
    int children = usualChildren;
    while (children < most && bytesEach(children) > 2 * bytesEach(most)) children *= 2;
    return children;
  }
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

/// Puts new supernodes between very many siblings and their parent. Small groups take in tiny
/// siblings.
class Crowds {
 public:
  Crowds(Supernodes& supernodes, const Array<int>& otherRows)
      : all_(supernodes),
        otherRows_(otherRows),
        hosts_(graph::identity(static_cast<int>(supernodes.parents.size()))) {}

  void breakUp() {
    constexpr size_t usual = AmalgamationPolicy::usualChildren;
    const auto count = static_cast<int>(hosts_.size());
    const graph::Groups children(all_.parents, count);
    std::vector<int> roots;
    for (int root = 0; root < count; ++root) {
      if (all_.parents[root] == noVertex && isTiny(root)) roots.push_back(root);
    }
    for (size_t first = 0; first + usual <= roots.size(); first += usual)
      gather({&roots[first], &roots[first] + usual}, noVertex);
    for (int parent = 0; parent < count; ++parent) {
      if (children[parent].size() > AmalgamationPolicy::usualChildren + 2)
        thinOut({children[parent].begin(), children[parent].end()}, parent);
    }
    if (static_cast<int>(hosts_.size()) > count) renumber();
  }

 private:
  [[nodiscard]] bool isTiny(int supernode) const {
    return all_.pivots[supernode] > 0 &&
           all_.pivots[supernode] <= AmalgamationPolicy::mostPivotsOfTiny;
  }

  void thinOut(std::vector<int> crowd, int parent) {
    std::stable_sort(crowd.begin(), crowd.end(),
                     [&](int one, int other) { return otherRows_[one] < otherRows_[other]; });
    crowd.resize(crowd.size() - 2);  // The largest are not worth copying once more.
    double rowsEach = 0;
    for (const int child : crowd) rowsEach += static_cast<double>(otherRows_[child]) / crowd.size();
    for (;;) {
      const size_t size =
          AmalgamationPolicy::childrenOfGroup(rowsEach, all_.pivots[parent] + otherRows_[parent]);
      if (crowd.size() <= size) return;
      std::vector<int> groups;
      for (size_t first = 0; first < crowd.size(); first += size)
        groups.push_back(
            gather({&crowd[first], crowd.data() + lesser(first + size, crowd.size())}, parent));
      crowd = std::move(groups);
      rowsEach *= static_cast<double>(size);
    }
  }

  int gather(graph::Span<int> siblings, int parent) {
    const auto group = static_cast<int>(hosts_.size());
    const bool takesIn = siblings.size() <= AmalgamationPolicy::usualChildren;
    for (const int sibling : siblings)
      (takesIn && isTiny(sibling) ? hosts_ : all_.parents)[sibling] = group;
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
  const Array<int>& otherRows_;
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
  Crowds(supernodes, otherRows).breakUp();
  return supernodes;
}

}  // namespace spgpu::direct
