// Elimination on a quotient graph with approximate degrees (Amestoy, Davis and Duff, 1996). An
// eliminated vertex becomes an element: a clique, stored as the list of its variables.
#include "graph/minimum_degree.hpp"

#include <algorithm>

#include "graph/numbering.hpp"

namespace spgpu::graph {
namespace {

/// A variable, and after its elimination an element.
struct Node {
  int64_t start = 0;  ///< Of its list. A variable's has its elements, and then its variables.
  int length = 0;
  int elements = 0;
  int weight = 0;        ///< Of a variable. 0 once it is eliminated, or merged into another.
  int degree = 0;        ///< Of an element, the weight of its variables; 0 once it is absorbed.
  int stamp = noVertex;  ///< The last pivot whose clique held this variable, or met this element.
  int outside = 0;       ///< Of that element: the weight that is not in that clique.
};

/// The variables by their degrees, in doubly linked lists.
class Buckets {
 public:
  Buckets(int variables, int64_t degrees)
      : links_(variables), heads_(degrees, noVertex), least_(static_cast<int>(degrees)) {}

  void insert(int variable, int degree) {
    links_[variable] = {heads_[degree], noVertex, degree};
    if (heads_[degree] != noVertex) links_[heads_[degree]].previous = variable;
    heads_[degree] = variable;
    least_ = lesser(least_, degree);
  }
  void remove(int variable) {
    const auto [next, previous, degree] = links_[variable];
    (previous == noVertex ? heads_[degree] : links_[previous].next) = next;
    if (next != noVertex) links_[next].previous = previous;
  }
  int takeLeast() {
    while (heads_[least_] == noVertex) ++least_;
    const int variable = heads_[least_];
    remove(variable);
    return variable;
  }

 private:
  struct Link {
    int next;
    int previous;
    int degree;
  };

  Array<Link> links_;
  Array<int> heads_;
  int least_;
};

class QuotientGraph {
 public:
  QuotientGraph(const Graph& graph, const int* vertices, int count)
      : count_(count), nodes_(count), buckets_(0, 0) {
    copyWithHalo(graph, vertices);
    twins_.assign(nodes_.size(), noVertex);
    lastTwins_ = identity(static_cast<int>(nodes_.size()));
    seen_.assign(nodes_.size(), 0);
    buckets_ = {count, weightLeft_ + 1};
    for (int variable = 0; variable < static_cast<int>(nodes_.size()); ++variable) {
      Node& node = nodes_[variable];
      for (const int neighbour : listOf(node)) node.degree += nodes_[neighbour].weight;
      if (variable < count) buckets_.insert(variable, node.degree);
    }
  }

  std::vector<int> eliminateAll() {
    order_.reserve(count_);
    while (static_cast<int>(order_.size()) < count_) {
      const int pivot = buckets_.takeLeast();
      eliminate(pivot);
      findClique(pivot);
      measureElements(pivot);
      updateVariables(pivot);
      mergeTwins();
      storeElement(pivot);
    }
    return std::move(order_);
  }

 private:
  [[nodiscard]] Span<int> listOf(const Node& node, int first = 0) const {
    return {lists_.data() + node.start + first, lists_.data() + node.start + node.length};
  }
  [[nodiscard]] Span<int> elementsOf(const Node& node) const {
    return {lists_.data() + node.start, lists_.data() + node.start + node.elements};
  }

  void copyWithHalo(const Graph& graph, const int* vertices) {
    int64_t arcs = 0;
    for (int index = 0; index < count_; ++index) arcs += graph.neighbours(vertices[index]).size();
    Numbering numbering;
    numbering.reset(lesser<int64_t>(graph.size(), count_ + arcs));
    for (int index = 0; index < count_; ++index) numbering(vertices[index]);
    lists_.resize(arcs);
    int64_t end = 0;
    for (int variable = 0; variable < count_; ++variable) {
      const Span<int> neighbours = graph.neighbours(vertices[variable]);
      nodes_[variable] = {end, neighbours.size(), 0, graph.weights[vertices[variable]]};
      for (const int neighbour : neighbours) {
        const int number = lists_[end++] = numbering(neighbour);
        if (number < count_) continue;
        if (number == static_cast<int>(nodes_.size()))
          nodes_.push_back({0, 0, 0, graph.weights[neighbour]});
        ++nodes_[number].length;
      }
    }
    for (auto halo = nodes_.begin() + count_; halo != nodes_.end(); ++halo)
      halo->start = end += halo->length;
    lists_.resize(end);
    for (int variable = 0; variable < count_; ++variable) {
      for (const int neighbour : listOf(nodes_[variable])) {
        if (neighbour >= count_) lists_[--nodes_[neighbour].start] = variable;
      }
    }
    variablesEnd_ = end;
    tidyAt_ = 2 * end;
    for (const Node& node : nodes_) weightLeft_ += node.weight;
  }

  void eliminate(int variable) {
    weightLeft_ -= std::exchange(nodes_[variable].weight, 0);
    for (int twin = variable; twin != noVertex; twin = twins_[twin]) order_.push_back(twin);
  }

  /// Its neighbours, directly or through its elements, which are absorbed.
  void findClique(int pivot) {
    clique_.clear();
    const auto take = [&](Span<int> variables) {
      for (const int variable : variables) {
        Node& node = nodes_[variable];
        if (node.weight == 0 || std::exchange(node.stamp, pivot) == pivot) continue;
        clique_.push_back(variable);
        if (variable < count_) buckets_.remove(variable);
      }
    };
    const Node& node = nodes_[pivot];
    for (const int element : elementsOf(node)) {
      if (std::exchange(nodes_[element].degree, 0) > 0) take(listOf(nodes_[element]));
    }
    take(listOf(node, node.elements));
  }

  void measureElements(int pivot) {
    for (const int variable : clique_) {
      const int weight = nodes_[variable].weight;
      for (const int element : elementsOf(nodes_[variable])) {
        Node& node = nodes_[element];
        node.outside = (node.stamp == pivot ? node.outside : node.degree) - weight;
        node.stamp = pivot;
      }
    }
  }

  /// Drops from their lists what the new element covers. Their degrees then leave out the clique.
  void updateVariables(int pivot) {
    hashes_.clear();
    for (const int variable : clique_) {
      Node& node = nodes_[variable];
      int* list = lists_.data() + node.start;
      int length = 0;
      int64_t degree = 0;
      uint32_t hash = 0;
      const auto keepIf = [&](bool isKept, int neighbour, int weight) {
        list[length] = neighbour;
        length += static_cast<int>(isKept);
        degree += isKept ? weight : 0;
        hash += isKept ? neighbour : 0;
      };
      for (const int element : elementsOf(node)) {
        const int outside = nodes_[element].outside;
        if (outside <= 0) nodes_[element].degree = 0;
        keepIf(outside > 0, element, outside);
      }
      const int elements = length;
      for (const int other : listOf(node, node.elements))
        keepIf(nodes_[other].weight > 0 && nodes_[other].stamp != pivot, other,
               nodes_[other].weight);
      if (length == 0 && variable < count_) {
        eliminate(variable);  // It causes no fill beyond the pivot's.
        continue;
      }
      // The pivot, or an element that it has absorbed, has left room.
      list[length] = list[elements];
      list[elements] = pivot;
      node.elements = elements + 1;
      node.length = length + 1;
      node.degree = static_cast<int>(lesser<int64_t>(node.degree, degree));
      hashes_.emplace_back(hash, variable);
    }
  }

  /// Variables with the same list stay so, and become one.
  void mergeTwins() {
    const size_t mask = (size_t{1} << bitsFor(2 * static_cast<int64_t>(hashes_.size()))) - 1;
    table_.assign(mask + 1, noVertex);
    for (size_t index = 0; index < hashes_.size(); ++index) {
      const auto [hash, variable] = hashes_[index];
      size_t place = (hash * uint64_t{0x9e3779b9} >> 16) & mask;
      for (; table_[place] != noVertex; place = (place + 1) & mask) {
        const auto [otherHash, other] = hashes_[table_[place]];
        if (otherHash == hash && areTwins(other, variable)) break;
      }
      if (table_[place] == noVertex) {
        table_[place] = static_cast<int>(index);
        continue;
      }
      const int first = hashes_[table_[place]].second;
      nodes_[first].weight += std::exchange(nodes_[variable].weight, 0);
      twins_[std::exchange(lastTwins_[first], lastTwins_[variable])] = variable;
    }
  }

  bool areTwins(int one, int other) {
    if ((one < count_) != (other < count_) || nodes_[one].length != nodes_[other].length)
      return false;
    ++comparisons_;
    for (const int neighbour : listOf(nodes_[one])) seen_[neighbour] = comparisons_;
    const Span<int> list = listOf(nodes_[other]);
    return std::all_of(list.begin(), list.end(),
                       [&](int neighbour) { return seen_[neighbour] == comparisons_; });
  }

  void storeElement(int pivot) {
    if (static_cast<int64_t>(lists_.size()) > tidyAt_) dropAbsorbedElements();
    Node& element = nodes_[pivot];
    element = {static_cast<int64_t>(lists_.size())};
    for (const int variable : clique_) {
      if (nodes_[variable].weight == 0) continue;
      lists_.push_back(variable);
      ++element.length;
      element.degree += nodes_[variable].weight;
    }
    elements_.push_back(pivot);
    for (const int variable : listOf(element)) {
      Node& node = nodes_[variable];
      const int joined = element.degree - node.weight;
      node.degree =
          static_cast<int>(lesser(int64_t{node.degree} + joined, weightLeft_ - node.weight));
      if (variable < count_) buckets_.insert(variable, node.degree);
    }
  }

  void dropAbsorbedElements() {
    const auto isAbsorbed = [&](int element) { return nodes_[element].degree == 0; };
    elements_.erase(std::remove_if(elements_.begin(), elements_.end(), isAbsorbed),
                    elements_.end());
    int64_t end = variablesEnd_;
    for (const int element : elements_) {
      const Span<int> list = listOf(nodes_[element]);
      nodes_[element].start = end;
      for (const int variable : list) lists_[end++] = variable;
    }
    lists_.resize(end);
    tidyAt_ = 2 * end;
  }

  int count_;  ///< The nodes from this one on are the halo.
  std::vector<Node> nodes_;
  Array<int> lists_;  ///< The variables' never grow. The elements' follow them,
  int64_t variablesEnd_ = 0;
  std::vector<int> elements_;  ///< in this order,
  int64_t tidyAt_ = 0;         ///< and are moved together once they reach this far.
  int64_t weightLeft_ = 0;
  Buckets buckets_;
  Array<int> twins_;  ///< The next that has been merged into the same variable.
  Array<int> lastTwins_;
  std::vector<int> order_;

  // Of one step.
  std::vector<int> clique_;
  std::vector<std::pair<uint32_t, int>> hashes_;
  std::vector<int> table_;
  Array<int64_t> seen_;
  int64_t comparisons_ = 0;
};

}  // namespace

std::vector<int> orderByMinimumDegree(const Graph& graph, const Array<int>& vertices) {
  std::vector<int> order =
      QuotientGraph(graph, vertices.data(), static_cast<int>(vertices.size())).eliminateAll();
  for (int& vertex : order) vertex = vertices[vertex];
  return order;
}

}  // namespace spgpu::graph
