#include "graph/separator.hpp"

#include <algorithm>

#include "graph/gain_queue.hpp"
#include "runtime/hash.hpp"
#include "runtime/host_threads.hpp"

namespace spgpu::graph {
namespace {

struct SeparatorPolicy {
  static constexpr double largestSide = 0.65;
  static constexpr double imbalancePenalty = 0.5;
  static constexpr int mostPasses = 12;
  static constexpr double leastGain = 0.01;  ///< Of a pass that counts as a success.
  /// A pass ends after as many moves without a gain as the separator has vertices, up to these,
  static constexpr size_t mostIdleMoves = 500;
  static constexpr double mostUphill = 1.15;  ///< or once the cost has risen by this factor.

  /// Separators from several seeds compete, while a level is small beside the finest.
  struct Contest {
    int seeds;
    double verticesPerFinest;  ///< That all rivals on a level may have together.
  };
  static Contest contestFor(int vertices) {
    return vertices > 10000 ? Contest{8, 2} : Contest{2, 0.1};
  }
  static constexpr int64_t arcsWorthTasks = 2000;
};

/// Fiduccia and Mattheyses's refinement, for vertices. A move takes a vertex from the separator to
/// one side, and pulls its neighbours on the other side in. A pass moves only one way, also uphill,
/// and then goes back to its best state.
class Refiner {
 public:
  Refiner(const Graph& graph, Bisection& bisection)
      : graph_(graph), cut_(bisection), queue_(graph.size()) {}

  void refine() {
    Side target = cut_.weights[left] < cut_.weights[right] ? left : right;
    for (int pass = 0, idle = 0; idle < 2 && pass < SeparatorPolicy::mostPasses; ++pass) {
      const Side source = target == left ? right : left;
      const double before = cut_.cost();
      moveVertices(source, target);
      idle = cut_.cost() < (1 - SeparatorPolicy::leastGain) * before ? 0 : idle + 1;
      target = source;
    }
  }

 private:
  void place(int vertex, Side side) {
    cut_.weights[cut_.sides[vertex]] -= graph_.weights[vertex];
    cut_.weights[side] += graph_.weights[vertex];
    cut_.sides[vertex] = side;
  }

  [[nodiscard]] int gainOf(int vertex, Side source) const {
    int gain = graph_.weights[vertex];
    for (const int neighbour : graph_.neighbours(vertex))
      gain -= graph_.weights[neighbour] & -static_cast<int>(cut_.sides[neighbour] == source);
    return gain;
  }

  void pullIn(int vertex, Side source) {
    place(vertex, middle);
    changes_.push_back(vertex);
    const int weight = graph_.weights[vertex];
    int gain = weight;
    const Span<int> neighbours = graph_.neighbours(vertex);
    if (static_cast<int>(freed_.size()) < neighbours.size()) freed_.resize(neighbours.size());
    int count = 0;
    for (const int neighbour : neighbours) {
      const Side side = cut_.sides[neighbour];
      freed_[count] = neighbour;
      count += static_cast<int>(side == middle);
      gain -= graph_.weights[neighbour] & -static_cast<int>(side == source);
    }
    for (int index = 0; index < count; ++index) queue_.raise(freed_[index], weight);
    queue_.insert(vertex, gain);
  }

  void moveVertices(Side source, Side target) {
    queue_.clear();
    changes_.clear();
    for (const int vertex : cut_.separator) queue_.insert(vertex, gainOf(vertex, source));
    const size_t patience = lesser(SeparatorPolicy::mostIdleMoves, cut_.separator.size());
    double least = cut_.cost();
    size_t keptChanges = 0;
    for (size_t idle = 0; !queue_.isEmpty() && idle <= patience; ++idle) {
      const int vertex = queue_.takeBest();
      place(vertex, target);
      changes_.push_back(vertex);
      for (const int neighbour : graph_.neighbours(vertex)) {
        if (cut_.sides[neighbour] == source) pullIn(neighbour, source);
      }
      const double cost = cut_.cost();
      if (cost < least) {
        least = cost;
        keptChanges = changes_.size();
        idle = 0;
      }
      if (cost > SeparatorPolicy::mostUphill * least) break;
    }
    for (; changes_.size() > keptChanges; changes_.pop_back())
      place(changes_.back(), cut_.sides[changes_.back()] == target ? middle : source);

    // A vertex that is in the middle now has changed once, if at all.
    std::vector<int>& list = cut_.separator;
    list.insert(list.end(), changes_.begin(), changes_.end());
    const auto hasLeft = [&](int vertex) { return cut_.sides[vertex] != middle; };
    list.erase(std::remove_if(list.begin(), list.end(), hasLeft), list.end());
  }

  const Graph& graph_;
  Bisection& cut_;
  GainQueue queue_;
  Array<int> freed_;  ///< Listed first, since a branch for each neighbour cannot be predicted.
  std::vector<int> changes_;  ///< Each a step from the source to the middle, or on to the target.
};

/// Breadth first from the seed until the left is as heavy as the right, through as many components
/// as that takes.
Bisection growFrom(const Graph& graph, int seed) {
  Bisection cut{Array<Side>(graph.size(), right), {}, {0, graph.totalWeight(), 0}};
  std::vector<int>& queue = cut.separator;
  const auto reach = [&](int vertex) {
    if (cut.sides[vertex] != right) return;
    cut.sides[vertex] = middle;
    cut.weights[right] -= graph.weights[vertex];
    cut.weights[middle] += graph.weights[vertex];
    queue.push_back(vertex);
  };
  size_t done = 0;
  for (; cut.weights[left] < cut.weights[right]; ++done) {
    for (; done == queue.size(); seed = (seed + 1) % graph.size()) reach(seed);
    const int vertex = queue[done];
    cut.sides[vertex] = left;
    cut.weights[middle] -= graph.weights[vertex];
    cut.weights[left] += graph.weights[vertex];
    for (const int neighbour : graph.neighbours(vertex)) reach(neighbour);
  }
  queue.erase(queue.begin(), queue.begin() + static_cast<int64_t>(done));
  return cut;
}

Bisection project(const Bisection& coarse, const Array<int>& parents) {
  Bisection fine{Array<Side>(parents.size()), {}, coarse.weights};
  for (size_t vertex = 0; vertex < parents.size(); ++vertex) {
    const Side side = fine.sides[vertex] = coarse.sides[parents[vertex]];
    if (side == middle) fine.separator.push_back(static_cast<int>(vertex));
  }
  return fine;
}

/// From the level of those parents, if there are any. Leaves the cheapest first.
void refineAll(const Graph& graph, const Array<int>* parents, std::vector<Bisection>& rivals) {
  const auto count = static_cast<int>(rivals.size());
  forEachInStretches(count, graph.arcs() < SeparatorPolicy::arcsWorthTasks ? count : 1,
                     [&](int index) {
                       if (parents != nullptr) rivals[index] = project(rivals[index], *parents);
                       Refiner(graph, rivals[index]).refine();
                     });
  std::stable_sort(rivals.begin(), rivals.end(), [](const Bisection& one, const Bisection& other) {
    return one.cost() < other.cost();
  });
}

}  // namespace

double Bisection::cost() const {
  const auto total = static_cast<double>(weights[left] + weights[right] + weights[middle]);
  const double imbalance = static_cast<double>(weights[left] - weights[right]) / total;
  const double excess = static_cast<double>(greater(weights[left], weights[right])) -
                        SeparatorPolicy::largestSide * total;
  return (static_cast<double>(weights[middle] + 1) + 2 * greater(excess, 0.0)) *
         (1 + SeparatorPolicy::imbalancePenalty * imbalance * imbalance);
}

Bisection bisect(const Graph& graph, const std::vector<CoarseLevel>& levels) {
  const auto graphAt = [&](size_t depth) -> const Graph& {
    return depth == 0 ? graph : levels[depth - 1].graph;
  };
  const Graph& coarsest = graphAt(levels.size());
  const auto [seeds, verticesPerFinest] = SeparatorPolicy::contestFor(graph.size());
  std::vector<Bisection> rivals(seeds);
  for (int seed = 0; seed < seeds; ++seed)
    rivals[seed] = growFrom(coarsest, static_cast<int>(scramble(seed) % coarsest.size()));

  for (size_t depth = levels.size();; --depth) {
    refineAll(graphAt(depth), depth < levels.size() ? &levels[depth].parents : nullptr, rivals);
    if (depth == 0) return std::move(rivals.front());
    const double affordable = verticesPerFinest * graph.size() / graphAt(depth - 1).size();
    rivals.resize(std::clamp<size_t>(static_cast<size_t>(affordable), 1, rivals.size()));
  }
}

}  // namespace spgpu::graph
