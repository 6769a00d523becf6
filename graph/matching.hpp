// The matching of rows to columns with the least sum of costs, by shortest augmenting paths (Duff
// and Koster, 2001).
#pragma once

#include <vector>

#include "formats/pattern.hpp"

namespace spgpu::graph {

constexpr int unusable = INT32_MAX;  ///< As the cost of an entry.

struct Matching {
  std::vector<int> columnOfRow;  ///< A permutation.
  /// A row's and a column's add up to no more than the cost of their entry, and to that of a match.
  std::vector<int64_t> rowDuals;
  std::vector<int64_t> columnDuals;
  /// The first row that has got a column where it has no usable entry, as some row must, or -1.
  int unmatchedRow = -1;
};

/// For a square pattern on the host. Few distinct costs make the paths short.
Matching matchRows(const PatternView& pattern, const int* costs);

}  // namespace spgpu::graph
