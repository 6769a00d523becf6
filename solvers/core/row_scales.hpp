// The size of each row's entries. A row of 1e10 in a system of ones, as a penalty for a boundary
// condition makes it, hides all others from a norm.
#pragma once

#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

/// Powers of 2 that bring each row's largest entry near 1.
struct RowWeights {
  OwnColumns columns;
  double least;  ///< That of the heaviest row on any rank.

  [[nodiscard]] const void* weights() const { return columns.all().data; }
  [[nodiscard]] const void* inverses(const Space& space) const {
    return space.columnOf(columns.all(), 1).data;
  }
};

class RowScales {
 public:
  /// From the entries, with those in other ranks' columns. Any other operator is probed with a few
  /// random vectors, which leaves its diagonal unknown. Collective, and finished on return.
  RowScales(const Space& space, Operator& system);

  [[nodiscard]] const Buffer<RowSummary>& rows() const { return rows_; }
  /// The binary orders of magnitude that the rows of all ranks span.
  [[nodiscard]] int spread() const { return spread_; }
  /// Whether the residual of a few rows can hide that of the others.
  [[nodiscard]] bool areUneven() const { return spread_ > mostEvenSpread; }
  /// Null if they are even. Collective.
  [[nodiscard]] std::shared_ptr<const RowWeights> weights(const Space& space) const;

  static constexpr int mostEvenSpread = 7;

 private:
  void readEntries(const Queue& queue, const Operator& system);
  void probe(const Space& space, Operator& system, int first, int end);
  void findSpread(const Space& space);

  Buffer<RowSummary> rows_;
  int spread_ = 0;
  int highest_ = 0;  ///< The exponent of the heaviest row.
};

/// A number that changes with what a callback does, in rows of any scale. The weights may be null.
double fingerprintOf(const Space& space, Operator& system, const RowWeights* weights);

}  // namespace spgpu::solvers
