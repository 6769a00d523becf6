#include "direct/fill.hpp"

#include <algorithm>
#include <cmath>

#include "direct/ordering.hpp"
#include "graph/level_structure.hpp"

namespace spgpu::direct {
namespace {

using graph::SearchLevel;

struct FillPolicy {
  /// In squares and cubes of a separator, with its border. They fit grids in 2-D and 3-D.
  static constexpr double entriesOfSeparator = 3;
  static constexpr double flopsOfSeparator = 5;
  static constexpr double rowsOfLeaf = 8;
  static constexpr double leastSide = 0.25;  ///< Of a cut, as a share of the component.

  /// A level is a poor cut through a network, whose degrees are uneven or all but a tree's.
  static bool isNetwork(const graph::Graph& graph) {
    const Degrees degrees = degreesOf(graph);
    const double unevenness = degrees.squares * graph.size() / (degrees.sum * degrees.sum);
    return unevenness > (degrees.sum < 5.5 * graph.size() ? 1.05 : 2.5);
  }
  static constexpr double entriesOverNetwork = 6;
  static constexpr double flopsOverNetwork = 25;
};

/// A slender component counts as a chain of compact ones.
Fill fillOfComponent(const std::vector<SearchLevel>& levels) {
  double rows = 0;
  for (const SearchLevel& level : levels) rows += static_cast<double>(level.weight);
  double separator = INFINITY;
  double before = 0;
  for (const SearchLevel& level : levels) {
    if (before > (1 - FillPolicy::leastSide) * rows) break;
    before += static_cast<double>(level.weight);
    if (before >= FillPolicy::leastSide * rows && level.cutWeight > 0)
      separator = lesser(separator, static_cast<double>(level.cutWeight));
  }
  if (std::isinf(separator)) return {rows, rows};

  // In a compact one, the levels grow until they have passed about a quarter of it.
  double growing = 0;
  for (const SearchLevel& level : levels) {
    growing += static_cast<double>(level.weight);
    if (static_cast<double>(level.cutWeight) >= 0.8 * separator) break;
  }
  const double links = greater(FillPolicy::leastSide * rows / growing, 1.0);
  const Fill link = fillOfMesh(rows / links, separator);
  return {links * link.entries, links * link.flops};
}

}  // namespace

Fill fillOfMesh(double rows, double separator) {
  // A part of m rows has a separator of about m to this power.
  const double power = greater(std::log(separator) / std::log(greater(rows, 2.0)), 0.5);
  Fill fill{rows, rows};
  for (int64_t count = 1; rows > static_cast<double>(count) * FillPolicy::rowsOfLeaf; count *= 2) {
    const auto parts = static_cast<double>(count);
    const double own = separator * std::pow(parts, -power);
    fill.entries += parts * FillPolicy::entriesOfSeparator * own * own;
    fill.flops += parts * FillPolicy::flopsOfSeparator * own * own * own;
  }
  return {lesser(fill.entries, rows * (rows + 1) / 2), lesser(fill.flops, rows * rows * rows / 3)};
}

Fill estimateFill(const graph::Graph& graph) {
  Fill fill;
  double denseRows = static_cast<double>(graph.totalWeight());
  graph::forEachLevelStructure(graph, mostNeighbours(graph), [&](const auto& levels) {
    const Fill own = fillOfComponent(levels);
    fill.entries += own.entries;
    fill.flops += own.flops;
    for (const SearchLevel& level : levels) denseRows -= static_cast<double>(level.weight);
  });
  if (FillPolicy::isNetwork(graph)) {
    fill.entries /= FillPolicy::entriesOverNetwork;
    fill.flops /= FillPolicy::flopsOverNetwork;
  }
  const double border = denseRows * static_cast<double>(graph.totalWeight());
  return {fill.entries + border, fill.flops + denseRows * (2 * fill.entries + border)};
}

}  // namespace spgpu::direct
