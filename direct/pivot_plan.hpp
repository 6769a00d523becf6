// Where pivots are to be found. A factorisation pivots only within a tile, so the rest is settled
// on the host beforehand: by a matching, and by delaying what has failed in an earlier attempt.
#pragma once

#include "direct/ordering.hpp"
#include "direct/scaled_matrix.hpp"

namespace spgpu::direct {

/// A row and the column that is matched to it go by the row's number.
struct FailedPivot {
  int row;
  int column;
  int target;  ///< The first of those that are large in its column and row.
};

struct PivotPlan {
  /// Matches large entries, and takes the scales that make them the largest. For LU they go onto
  /// the diagonal, and else into pairs. `a` has been read in this form. It waits.
  static PivotPlan byMatching(const Queue& queue, const ScaledMatrix& a, Form form);

  /// Changes `rows`, the order in which those failed, so that each is beside its target.
  void delay(const std::vector<FailedPivot>& failures, std::vector<int>& rows);

  /// For a pattern on the queue's device, in a new order.
  [[nodiscard]] OrderedGraph order(const Queue& queue, const PatternView& pattern,
                                   const Options& options) const;
  /// The same in the order of those rows, which goes back to `how`.
  [[nodiscard]] OrderedGraph keepOrder(const Queue& queue, const PatternView& pattern,
                                       const Options& options, const std::vector<int>& rows,
                                       Order how) const;

  Form form;
  std::vector<int> columnOfRow{};  ///< Empty for the diagonal.
  std::vector<int> mates{};        ///< As `regroup` takes them, or empty.
  Scales scales{};
  bool isMatched = false;
  int unmatchedRow = -1;  ///< If there is one, the matrix was singular by its pattern.
  int delayed = 0;
};

}  // namespace spgpu::direct
