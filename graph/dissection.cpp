#include "graph/dissection.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include "graph/minimum_degree.hpp"
#include "graph/separator.hpp"
#include "runtime/host_threads.hpp"

namespace spgpu::graph {
namespace {

struct DissectionPolicy {
  /// With 800 the ordering is 15% sooner, and the factor 2% larger.
  static constexpr int largestLeaf = 400;
  static constexpr int subtreesWanted = 64;
  static constexpr int verticesWorthTasks = 20000;
};

struct Part {
  Array<int> labels;  ///< Its vertices, as the whole graph numbers them.
  Graph own;          ///< Empty for the whole.
  std::vector<CoarseLevel> levels;
  Bisection cut{};
};

class Dissection {
 public:
  explicit Dissection(const Graph& whole) : whole_(whole), ordering_{Array<int>(whole.size())} {}

  Ordering run() {
    if (whole_.size() <= DissectionPolicy::largestLeaf) {
      orderLeaf(identity(whole_.size()), 0);
      return std::move(ordering_);
    }
    auto root = std::make_shared<Part>(Part{identity(whole_.size()), {}, coarsen(whole_)});
#pragma omp taskgroup
    failure_.attempt([&] { dissect(std::move(root), 0); });
    failure_.rethrow();
    std::sort(ordering_.subtrees.begin(), ordering_.subtrees.end());
    return std::move(ordering_);
  }

 private:
  [[nodiscard]] const Graph& graphOf(const Part& part) const {
    return part.own.size() > 0 ? part.own : whole_;
  }

  void orderLeaf(const Array<int>& labels, int first) {
    const std::vector<int> order = orderByMinimumDegree(whole_, labels);
    std::copy(order.begin(), order.end(), ordering_.vertices.begin() + first);
  }

  /// The part is to have the positions from `first` on.
  void dissect(std::shared_ptr<Part> part, int first) {
    const int size = graphOf(*part).size();
    const Bisection& cut = part->cut = bisect(graphOf(*part), part->levels);
    if (size == whole_.size())
      ordering_.separatorShare = static_cast<double>(cut.separator.size()) / size;
    if (cut.weights[left] == 0 || cut.weights[right] == 0) return orderLeaf(part->labels, first);

    int end = first + size;
    for (const int vertex : cut.separator) ordering_.vertices[--end] = part->labels[vertex];
    const int middlePosition =
        first + static_cast<int>(std::count(cut.sides.begin(), cut.sides.end(), left));
    for (const Side side : {left, right}) {
      const std::pair range =
          side == left ? std::pair{first, middlePosition} : std::pair{middlePosition, end};
      noteSubtree(range, size);
#pragma omp task firstprivate(part, side, range)
      failure_.attempt(
          [&] { descend(std::move(part), side, range.first, range.second - range.first); });
    }
  }

  void noteSubtree(std::pair<int, int> range, int sizeOfParent) {
    const int most =
        greater(whole_.size() / DissectionPolicy::subtreesWanted, DissectionPolicy::largestLeaf);
    if (range.second - range.first > most || sizeOfParent <= most) return;
    const std::lock_guard lock(mutex_);
    ordering_.subtrees.push_back(range);
  }

  void descend(std::shared_ptr<const Part> parent, Side side, int first, int count) {
    Array<int> members(count);
    for (int vertex = 0, found = 0; found < count; ++vertex) {
      members[found] = vertex;
      found += static_cast<int>(parent->cut.sides[vertex] == side);
    }
    Array<int> labels(count);
    for (int vertex = 0; vertex < count; ++vertex) labels[vertex] = parent->labels[members[vertex]];
    if (count <= DissectionPolicy::largestLeaf) return orderLeaf(labels, first);

    auto part = std::make_shared<Part>(Part{std::move(labels), {}, {}});
    forEachInStretches(2, count < DissectionPolicy::verticesWorthTasks ? 2 : 1, [&](int half) {
      if (half == 0) part->own = subgraph(graphOf(*parent), members);
      if (half == 1) part->levels = restrictTo(graphOf(*parent), parent->levels, members);
    });
    parent.reset();
    dissect(std::move(part), first);
  }

  const Graph& whole_;
  Ordering ordering_;
  std::mutex mutex_;  ///< For its subtrees.
  FirstFailure failure_;
};

}  // namespace

Ordering orderByDissection(const Graph& graph) {
  return Dissection(graph).run();
}

}  // namespace spgpu::graph
