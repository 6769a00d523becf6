// Heavy-edge matching by handshakes, which needs no order among the threads. An edge is rated by
// its weight over those of its ends (Holtgrewe, Sanders and Schulz, 2010), so that aggregates stay
// round.
#include "graph/coarsening.hpp"

#include <algorithm>

#include "graph/numbering.hpp"
#include "runtime/hash.hpp"
#include "runtime/host_threads.hpp"

namespace spgpu::graph {
namespace {

struct CoarseningPolicy {
  static constexpr int handshakes = 3;  ///< With 1 the factor takes 8% more flops, and with 2, 2%.
  static constexpr float noise = 0.5;   ///< In a rating, to break up long chains of preference.
  static constexpr int64_t arcsForThread = 4096;
};

/// A graph with the number of fine edges that each of its edges stands for. None means ones.
struct Weighted {
  const Graph& graph;
  const Array<float>& strengths;

  [[nodiscard]] float strength(int64_t arc) const { return strengths.empty() ? 1 : strengths[arc]; }
};

/// Both ends of an edge rate it alike, and ties go by number. So preferences form no cycle.
template <class IsFree>
int favouriteOf(const Weighted& level, int vertex, const IsFree& isFree) {
  const Graph& graph = level.graph;
  const auto own = static_cast<float>(graph.weights[vertex]);
  const uint64_t mixed = scramble(0) * (vertex + 1);
  std::pair best{0.0F, noVertex};
  for (int64_t arc = graph.starts[vertex]; arc < graph.starts[vertex] + graph.degrees[vertex];
       ++arc) {
    const int other = graph.adjacency[arc];
    if (!isFree(other)) continue;
    const auto luck = static_cast<float>(static_cast<int>(mixed * (other + 1) >> 40));
    const float rating = level.strength(arc) * (1 + CoarseningPolicy::noise * 0x1p-24F * luck) /
                         (own * static_cast<float>(graph.weights[other]));
    best = std::max(best, {rating, other});
  }
  return best.second;
}

/// Returns the number of aggregates. A vertex that finds no mate follows its first favourite, and
/// those without neighbours pair up. So the graph shrinks by half at least.
int aggregate(const Weighted& level, Array<int>& parents) {
  const int size = level.graph.size();
  const auto forEachVertex = [&](const auto& body) {
    forEachInStretches(size, level.graph.stretchFor(CoarseningPolicy::arcsForThread), body);
  };
  Array<int> mates(size, noVertex);
  Array<int> favourites(size);
  Array<int> proposals(size);
  const auto isFree = [&](int vertex) { return mates[vertex] == noVertex; };
  for (int round = 0; round < CoarseningPolicy::handshakes; ++round) {
    Array<int>& wishes = round == 0 ? favourites : proposals;
    forEachVertex([&](int vertex) {
      if (isFree(vertex)) wishes[vertex] = favouriteOf(level, vertex, isFree);
    });
    forEachVertex([&](int vertex) {
      if (isFree(vertex) && wishes[vertex] != noVertex && wishes[wishes[vertex]] == vertex)
        mates[vertex] = wishes[vertex];
    });
  }

  Array<int>& numbers = proposals;
  int count = 0;
  for (int vertex = 0, lonely = noVertex; vertex < size; ++vertex) {
    if (favourites[vertex] != noVertex) {
      numbers[vertex] = count;
      count += static_cast<int>(mates[vertex] > vertex);
    } else if (lonely != noVertex) {
      numbers[vertex] = std::exchange(lonely, noVertex);
    } else {
      numbers[vertex] = lonely = count++;
    }
  }
  parents.resize(size);
  forEachVertex([&](int vertex) {
    int leader = vertex;
    while (isFree(leader) && favourites[leader] != noVertex) leader = favourites[leader];
    parents[vertex] = numbers[isFree(leader) ? leader : lesser(leader, mates[leader])];
  });
  return count;
}

/// Each stretch of aggregates first lists its edges apart, since their number is not known.
Graph contract(const Weighted& fine, const Array<int>& parents, int count,
               Array<float>& strengths) {
  const Groups members(parents, count);
  const int64_t stretch = fine.graph.stretchFor(CoarseningPolicy::arcsForThread);
  Graph coarse{Array<int64_t>(count), Array<int>(count), {}, Array<int>(count)};
  std::vector<std::pair<Array<int>, Array<float>>> lists(divideUp(count, stretch));
  forEachStretch(count, stretch, [&](int first, int end) {
    auto& [others, sums] = lists[first / stretch];
    Numbering numbering;
    for (int vertex = first; vertex < end; ++vertex) {
      int64_t mostArcs = 0;
      coarse.weights[vertex] = 0;
      for (const int member : members[vertex]) {
        mostArcs += fine.graph.degrees[member];
        coarse.weights[vertex] += fine.graph.weights[member];
      }
      const size_t start = others.size();
      others.resize(start + mostArcs);
      sums.resize(start + mostArcs, 0);
      numbering.reset(mostArcs);
      for (const int member : members[vertex]) {
        int64_t arc = fine.graph.starts[member];
        for (const int neighbour : fine.graph.neighbours(member)) {
          const float strength = fine.strength(arc++);
          if (parents[neighbour] == vertex) continue;
          const size_t place = start + numbering(parents[neighbour]);
          others[place] = parents[neighbour];
          sums[place] += strength;
        }
      }
      coarse.degrees[vertex] = numbering.count();
      others.resize(start + numbering.count());
      sums.resize(others.size());
    }
  });

  int64_t arcs = 0;
  for (int vertex = 0; vertex < count; ++vertex)
    coarse.starts[vertex] = std::exchange(arcs, arcs + coarse.degrees[vertex]);
  coarse.adjacency.resize(arcs);
  strengths.resize(arcs);
  forEachStretch(count, stretch, [&](int first, int /*end*/) {
    const auto [others, sums] = std::move(lists[first / stretch]);
    std::copy(others.begin(), others.end(), coarse.adjacency.begin() + coarse.starts[first]);
    std::copy(sums.begin(), sums.end(), strengths.begin() + coarse.starts[first]);
  });
  return coarse;
}

}  // namespace

std::vector<CoarseLevel> coarsen(const Graph& finest) {
  std::vector<CoarseLevel> levels;
  Array<float> strengths;
  for (const Graph* fine = &finest; fine->size() > coarsestSize; fine = &levels.back().graph) {
    CoarseLevel level;
    const int count = aggregate({*fine, strengths}, level.parents);
    Array<float> coarseStrengths;
    level.graph = contract({*fine, strengths}, level.parents, count, coarseStrengths);
    strengths = std::move(coarseStrengths);
    levels.push_back(std::move(level));
  }
  return levels;
}

std::vector<CoarseLevel> restrictTo(const Graph& finest, const std::vector<CoarseLevel>& levels,
                                    const Array<int>& members) {
  std::vector<CoarseLevel> kept;
  Array<int> fine = members;
  for (const CoarseLevel& level : levels) {
    if (static_cast<int>(fine.size()) <= coarsestSize) break;
    Array<int> parents(fine.size());
    Array<int> numbers(level.graph.size(), noVertex);
    Array<int> coarse(fine.size() + 1);
    Array<int> coarseWeights(fine.size(), 0);
    int count = 0;
    for (size_t vertex = 0; vertex < fine.size(); ++vertex) {
      int& number = numbers[coarse[count] = level.parents[fine[vertex]]];
      const bool isNew = number == noVertex;
      parents[vertex] = number = isNew ? count : number;
      count += static_cast<int>(isNew);
      coarseWeights[number] +=
          kept.empty() ? finest.weights[fine[vertex]] : kept.back().graph.weights[vertex];
    }
    coarse.resize(count);
    coarseWeights.resize(count);
    kept.push_back({std::move(parents), edgesAmong(level.graph, coarse, numbers)});
    kept.back().graph.weights = std::move(coarseWeights);
    fine = std::move(coarse);
  }
  return kept;
}

}  // namespace spgpu::graph
