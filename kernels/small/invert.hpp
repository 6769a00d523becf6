// The inverse of a small dense matrix, by one team.
#pragma once

#include "runtime/scalar.hpp"
#include "runtime/team.hpp"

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
      team.raise(bids + step, bestBid(team));
      team.synchronise();
      const int place = bids[step] & placeMask;
      eliminate(team, place / order, place % order, tolerance);
    }
    team.synchronise();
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

  /// The leading bits of a candidate's size, then its place. The diagonal wins a close call.
  [[nodiscard]] SPGPU_INLINE int bestBid(const Team& team) const {
    int best = -1;
    team.each(0, order_ * order_, [&](int place) {
      const int row = place / order_;
      const int column = place - row * order_;
      if (columnOf_[row] != open || rowOf_[column] != open) return;
      const double size = modulus(matrix_[place]) * (row == column ? 2.0 : 1.0);
      uint64_t bits = 0;
      memcpy(&bits, &size, sizeof bits);
      best = greater(best, static_cast<int>(bits >> 32 & INT32_MAX & ~placeMask) | place);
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
    double squares = 1;
    for (int index = 0; index < order_; ++index) {
      if (columnOf_[index] >= 0) squares = addSquare(pivotColumn_[index], squares);
    }
    // NaN goes on, to be reported as what it is.
    const bool isZero =
        modulus(pivot) <= tolerance * squares || (isFinite(pivot) && !isFinite(inverse));
    team.synchronise();
    if (team.leads()) {
      columnOf_[row] = isZero ? +singular : column;
      rowOf_[column] = isZero ? +singular : row;
    }
    team.synchronise();
    if (isZero) return;
    team.each(0, order_ * order_, [&](int place) {
      const int down = place / order_;
      const int across = place - down * order_;
      matrix_[place] = down == row ? pivotRow_[across]
                                   : multiplyAdd(pivotColumn_[down], pivotRow_[across],
                                                 across == column ? T{} : matrix_[place]);
    });
  }

  T* matrix_;
  int order_;
  T* pivotRow_;
  T* pivotColumn_;
  int* columnOf_;  ///< Of each row's pivot,
  int* rowOf_;     ///< and of each column's, if it has one.
};

}  // namespace spgpu
