// The inverse of a small dense matrix, by one team.
#pragma once

#include "kernels/dense/outer_product.hpp"

namespace spgpu {

/// Gauss-Jordan elimination with complete pivoting, which reveals the rank. A pivot is vᴴ·A·v for a
/// vector v that the elimination has found, and counts as zero unless it is above tolerance·vᴴ·v.
/// The result is then a generalised inverse, with zeros in that row and column. That of a Hermitian
/// semidefinite matrix is Hermitian semidefinite too.
template <class T>
class Inversion {
 public:
  static constexpr int mostOrder = 128;

  static constexpr int bytes(int order) {
    return order * static_cast<int>(2 * sizeof(T) + 3 * sizeof(int));
  }

  /// The matrix is row-major, and is overwritten.
  SPGPU_INLINE Inversion(const Team& team, T* matrix, int order, double tolerance)
      : matrix_(matrix),
        order_(order),
        pivotRow_(reinterpret_cast<T*>(team.memory)),
        pivotColumn_(pivotRow_ + order),
        columnOf_(reinterpret_cast<int*>(pivotColumn_ + order)),
        rowOf_(columnOf_ + order) {
    int* bids = rowOf_ + order;
    team.each(0, order, [&](int index) { columnOf_[index] = rowOf_[index] = bids[index] = open; });
    team.synchronise();
    for (int step = 0; step < order; ++step) {
      const int bid = alongRow(team).greatest(bestBid(team));
      if (alongRow(team).leads()) team.raise(bids + step, bid);
      team.synchronise();
      const int place = bids[step] & placeMask;
      eliminate(team, place / order, place % order, tolerance);
    }
  }

  /// Whether that row had no pivot.
  [[nodiscard]] SPGPU_INLINE bool isDependent(int row) const { return columnOf_[row] < 0; }

  /// An element of the inverse.
  SPGPU_INLINE T operator()(int row, int column) const {
    return rowOf_[row] < 0 || columnOf_[column] < 0
               ? T{}
               : matrix_[rowOf_[row] * order_ + columnOf_[column]];
  }

 private:
  static constexpr int open = -1;
  static constexpr int singular = -2;
  static constexpr int placeMask = mostOrder * mostOrder - 1;

  /// A warp's lanes share a row, and the warps share the rows.
  [[nodiscard]] SPGPU_INLINE static Team alongRow(const Team& team) {
    return {team.lane % warpLanes, lesser(team.size, +warpLanes), nullptr};
  }
  [[nodiscard]] SPGPU_INLINE static Team acrossRows(const Team& team) {
    return {team.lane / warpLanes, greater(team.size / warpLanes, 1), nullptr};
  }

  /// The leading bits of a candidate's size, then its place. The diagonal wins a close call.
  [[nodiscard]] SPGPU_INLINE int bestBid(const Team& team) const {
    int best = -1;
    alongRow(team).each(0, order_, [&](int column) {
      if (rowOf_[column] != open) return;
      acrossRows(team).each(0, order_, [&](int row) {
        const int place = row * order_ + column;
        const double size = modulus(matrix_[place]) * (row == column ? 2.0 : 1.0);
        uint64_t bits = 0;
        memcpy(&bits, &size, sizeof bits);
        const int bid = static_cast<int>(bits >> 32 & INT32_MAX & ~placeMask) | place;
        best = greater(best, columnOf_[row] == open ? bid : -1);
      });
    });
    return best;
  }

  /// In y = A·x, the row's element of y and the column's element of x change sides.
  SPGPU_INLINE void eliminate(const Team& team, int row, int column, double tolerance) const {
    const T pivot = matrix_[row * order_ + column];
    const T inverse = divide(fromParts<T>(1, 0), pivot);
    team.each(0, order_, [&](int index) {
      pivotRow_[index] = index == column ? inverse : -times(inverse, matrix_[row * order_ + index]);
      pivotColumn_[index] = matrix_[index * order_ + column];
    });
    team.synchronise();
    double squares = 0;
    alongRow(team).each(0, order_, [&](int index) {
      if (columnOf_[index] >= 0) squares = addSquare(pivotColumn_[index], squares);
    });
    squares = 1 + alongRow(team).sum(squares);
    // NaN goes on, to be reported as what it is.
    const bool isZero =
        modulus(pivot) <= tolerance * squares || (isFinite(pivot) && !isFinite(inverse));
    team.synchronise();
    if (team.leads()) {
      columnOf_[row] = isZero ? +singular : column;
      rowOf_[column] = isZero ? +singular : row;
    }
    team.each(0, isZero ? 0 : order_, [&](int index) {
      matrix_[row * order_ + index] = T{};
      if (index == row) {
        pivotColumn_[row] = fromParts<T>(1, 0);
      } else {
        matrix_[index * order_ + column] = T{};
      }
    });
    team.synchronise();
    addOuterProduct<4>(
        {alongRow(team), 0, order_}, {acrossRows(team), 0, isZero ? 0 : order_}, pivotRow_,
        [&](int down) { return matrix_ + down * order_; },
        [&](int down) { return pivotColumn_[down]; });
    team.synchronise();
  }

  T* matrix_;
  int order_;
  T* pivotRow_;
  T* pivotColumn_;
  int* columnOf_;  ///< Of each row's pivot,
  int* rowOf_;     ///< and of each column's, if it has one.
};

}  // namespace spgpu
