#include "direct/pivot_plan.hpp"

#include <algorithm>
#include <numeric>

#include "graph/matching.hpp"
#include "graph/regrouping.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

using graph::noVertex;

struct MatchingPolicy {
  static constexpr double costsInOctave = 4;
  /// The diagonal counts as so much larger, since leaving it makes fill.
  static constexpr double diagonalWeight = 8;
  /// Along a chain of entries the duals can grow without bound, though the inverse does not.
  static constexpr double mostOctaves = 200;
};

std::vector<int> identity(size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<int> inverseOf(const std::vector<int>& permutation) {
  std::vector<int> inverse(permutation.size());
  for (size_t index = 0; index < inverse.size(); ++index)
    inverse[permutation[index]] = static_cast<int>(index);
  return inverse;
}

/// Empty if the duals are of no use.
Scales scalesFrom(const Queue& queue, const ScaledMatrix& a, const graph::Matching& matching,
                  Form form) {
  const int rows = a.pattern().rows;
  Scales scales{toHost(queue, a.rowScales().data(), rows),
                toHost(queue, a.columnScales().data(), rows)};
  for (int row = 0; row < rows; ++row) {
    double own = static_cast<double>(matching.rowDuals[row]) / MatchingPolicy::costsInOctave;
    double other = static_cast<double>(matching.columnDuals[row]) / MatchingPolicy::costsInOctave;
    if (form != Form::general) own = other = (own + other) / 2;
    if (greater(std::fabs(own), std::fabs(other)) > MatchingPolicy::mostOctaves) return {};
    scales.rows[row] = std::ldexp(scales.rows[row], static_cast<int>(std::lround(own)));
    scales.columns[row] = std::ldexp(scales.columns[row], static_cast<int>(std::lround(other)));
    if (!std::isnormal(scales.rows[row]) || !std::isnormal(scales.columns[row])) return {};
  }
  return scales;
}

/// Cuts each cycle of the permutation into neighbouring pairs (Duff and Pralet, 2005).
std::vector<int> pairsOf(const std::vector<int>& columnOfRow) {
  std::vector<int> mates(columnOfRow.size(), noVertex);
  std::vector<bool> isSeen(columnOfRow.size());
  for (size_t start = 0; start < mates.size(); ++start) {
    for (auto row = static_cast<int>(start); !isSeen[row];) {
      const int next = columnOfRow[row];
      isSeen[row] = true;
      if (isSeen[next]) break;
      isSeen[next] = true;
      mates[row] = next;
      mates[next] = row;
      row = columnOfRow[next];
    }
  }
  return mates;
}

graph::CompressedGraph matchedGraphOf(const Queue& queue, const PatternView& pattern,
                                      const Options& options, const std::vector<int>& columnOfRow) {
  if (columnOfRow.empty()) return graphOf(queue, pattern, options);
  const std::vector<int> rowOfColumn = inverseOf(columnOfRow);
  std::vector<int> columns = toHost(queue, pattern.columns, pattern.entries);
  for (int& column : columns) column = rowOfColumn[column];
  const Canonical moved =
      canonicalize(queue, {pattern, true, {pattern.offsets, true}, {columns.data()}});
  return graph::compress(queue, moved.pattern.view());
}

}  // namespace

PivotPlan PivotPlan::byMatching(const Queue& queue, const ScaledMatrix& a, Form form) {
  const Phase phase("matching");
  const PatternView& pattern = a.pattern();
  const std::vector<int64_t> offsets = toHost(queue, pattern.offsets, int64_t{pattern.rows} + 1);
  const std::vector<int> columns = toHost(queue, pattern.columns, pattern.entries);
  const PatternView onHost{pattern, offsets.data(), columns.data()};
  const std::vector<int> costs =
      a.matchingCosts(queue, MatchingPolicy::costsInOctave, MatchingPolicy::diagonalWeight);
  graph::Matching matching = graph::matchRows(onHost, costs.data());
  PivotPlan plan{form};
  plan.isMatched = true;
  plan.unmatchedRow = matching.unmatchedRow;
  if (matching.unmatchedRow < 0) plan.scales = scalesFrom(queue, a, matching, form);
  if (form == Form::general) {
    plan.columnOfRow = std::move(matching.columnOfRow);
  } else {
    plan.mates = pairsOf(matching.columnOfRow);
  }
  return plan;
}

void PivotPlan::delay(const std::vector<FailedPivot>& failures, std::vector<int>& rows) {
  if (mates.empty()) mates.assign(rows.size(), noVertex);
  if (columnOfRow.empty() && form == Form::general) columnOfRow = identity(rows.size());
  const std::vector<int> failedColumns = columnOfRow;
  std::vector<int> rowOfColumn = inverseOf(columnOfRow);
  const std::vector<int> positions = inverseOf(rows);
  std::vector<int64_t> keys(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) keys[row] = int64_t{2} * positions[row];
  std::vector<bool> isNewMate(rows.size());

  for (const auto& [row, column, target] : failures) {
    if (isNewMate[row]) continue;  // It may have failed only for want of its mate.
    if (form == Form::general) {
      // What stays behind is then just the rows and columns that have found each other.
      const int other = rowOfColumn[failedColumns[column]];
      std::swap(rowOfColumn[columnOfRow[row]], rowOfColumn[columnOfRow[other]]);
      std::swap(columnOfRow[row], columnOfRow[other]);
    }
    if (mates[row] != noVertex) mates[mates[row]] = mates[row];
    mates[row] = row;
    keys[row] = int64_t{2} * positions[target] + 1;
    ++delayed;
    if (mates[target] != noVertex && mates[target] != target) continue;
    mates[row] = target;
    mates[target] = row;
    isNewMate[target] = true;
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [&](int one, int other) { return keys[one] < keys[other]; });
}

OrderedGraph PivotPlan::order(const Queue& queue, const PatternView& pattern,
                              const Options& options) const {
  const auto compress = [&] {
    graph::CompressedGraph plain = matchedGraphOf(queue, pattern, options, columnOfRow);
    if (mates.empty()) return plain;
    // The rows that stay together must be neighbours in the list.
    std::vector<int> rows;
    for (int vertex = 0; vertex < plain.graph.size(); ++vertex) {
      rows.insert(rows.end(), plain.rows[vertex].begin(), plain.rows[vertex].end());
      std::stable_sort(rows.end() - plain.rows[vertex].size(), rows.end(),
                       [&](int one, int other) { return mates[one] < mates[other]; });
    }
    return graph::regroup(plain, rows, mates);
  };
  return orderVertices(queue, inPhase("compression", compress), options.order);
}

OrderedGraph PivotPlan::keepOrder(const Queue& queue, const PatternView& pattern,
                                  const Options& options, const std::vector<int>& rows,
                                  Order how) const {
  const auto compress = [&] {
    return graph::regroup(matchedGraphOf(queue, pattern, options, columnOfRow), rows, mates);
  };
  OrderedGraph ordered = orderVertices(queue, inPhase("compression", compress), Order::natural);
  ordered.order = how;
  return ordered;
}

}  // namespace spgpu::direct
