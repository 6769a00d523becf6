// LU with partial pivoting of a band matrix, by a team within a warp. Unlike a front's, these
// pivots are stable whatever the values.
#pragma once

#include "kernels/dense/pivoting.hpp"

namespace spgpu {

/// Column-major, with room for what pivoting adds to U. A wide band is stored as a full matrix.
struct BandShape {
  int order;
  int lower;  ///< The diagonals below the main one,
  int upper;  ///< and above it.

  [[nodiscard]] SPGPU_INLINE bool isFull() const { return 2 * lower + upper >= order; }
  [[nodiscard]] SPGPU_INLINE int64_t placeOf(int row, int column) const {
    return isFull() ? int64_t{column} * order + row
                    : int64_t{column} * (2 * lower + upper) + lower + upper + row;
  }
  [[nodiscard]] SPGPU_INLINE int64_t size() const { return placeOf(order - 1, order - 1) + 1; }
  [[nodiscard]] double mostFlops() const {
    return 2.0 * order * lower * lesser(lower + upper, order);
  }
};

template <class T>
class BandLu {
 public:
  SPGPU_INLINE BandLu(const Team& team, const BandShape& shape, T* elements, int* pivotRows)
      : team_(team), shape_(shape), elements_(elements), pivotRows_(pivotRows) {}

  /// Indexed by the rows.
  [[nodiscard]] SPGPU_INLINE T* column(int index) const {
    return elements_ + shape_.placeOf(0, index);
  }

  /// False if a pivot is zero. The diagonal gets their reciprocals.
  SPGPU_INLINE bool factor() {
    const int down = lesser(team_.size, 1 << bitsFor(shape_.lower));
    const Team rows{team_.lane % down, down, nullptr};
    const Team columns{team_.lane / down, team_.size / down, nullptr};
    for (int step = 0, right = 0; step < shape_.order; ++step) {
      const T* left = column(step);
      prefetch(step + shape_.upper + ahead);
      const int pivotRow = largestFrom(step);
      if (isZero(left[pivotRow])) return false;
      const T reciprocal = divide(fromParts<T>(1.0, 0.0), left[pivotRow]);
      const T displaced = left[step];
      right = greater(right, lesser(shape_.order, pivotRow + shape_.upper + 1));
      width_ = greater(width_, right - step);
      team_.synchronise();
      team_.each(step + 1, pivotRow > step ? right : 0, [&](int index) {
        const T upper = column(index)[pivotRow];
        column(index)[pivotRow] = column(index)[step];
        column(index)[step] = upper;
      });
      team_.each(step + 1, bottomOf(step), [&](int row) {
        column(step)[row] = times(row == pivotRow ? displaced : column(step)[row], reciprocal);
      });
      if (team_.leads()) {
        column(step)[step] = reciprocal;
        pivotRows_[step] = pivotRow;
      }
      team_.synchronise();
      addOuterProduct<8>(
          {rows, step + 1, bottomOf(step)}, {columns, step + 1, right}, column(step),
          [&](int index) { return column(index); },
          [&](int index) { return -column(index)[step]; });
      team_.synchronise();
    }
    return true;
  }

  /// It spoils b.
  SPGPU_INLINE void solve(T* b, T* x) const {
    for (int step = 0; step < shape_.order; ++step) {
      prefetch(step + ahead);
      const T pivot = b[pivotRows_[step]];
      const T displaced = b[step];
      team_.synchronise();
      if (team_.leads()) {
        b[pivotRows_[step]] = displaced;
        b[step] = pivot;
      }
      team_.synchronise();
      subtract(step + 1, bottomOf(step), column(step), pivot, b);
      team_.synchronise();
    }
    for (int step = shape_.order - 1; step >= 0; --step) {
      prefetch(step - ahead);
      const T unknown = times(b[step], column(step)[step]);
      if (team_.leads()) x[step] = unknown;
      subtract(greater(step + 1 - width_, 0), step, column(step), unknown, b);
      team_.synchronise();
    }
  }

 private:
  static constexpr int ahead = 4;

  /// A column that is soon needed. The bands of all teams together outgrow a GPU's caches.
  SPGPU_INLINE void prefetch([[maybe_unused]] int index) const {
#ifdef __CUDA_ARCH__
    const int row = greater(index - shape_.upper, 0) + team_.lane * int{32 / sizeof(T)};
    if (index >= 0 && index < shape_.order && row < bottomOf(index))
      asm volatile("prefetch.L2 [%0];" ::"l"(column(index) + row));
#endif
  }

  [[nodiscard]] SPGPU_INLINE int bottomOf(int index) const {
    return lesser(shape_.order, index + shape_.lower + 1);
  }

  /// The row in that column. Sizes count by their leading bits, and the first of equals wins.
  [[nodiscard]] SPGPU_INLINE int largestFrom(int step) const {
    int64_t key = 0;
    team_.each(step, bottomOf(step), [&](int row) {
      const auto bits = static_cast<int64_t>(bitsOf(sizeOfValue(column(step)[row]))) & INT64_MAX;
      key = greater(key, bits >> 32 << 32 | (INT32_MAX - row));
    });
    return INT32_MAX - static_cast<int>(team_.greatest(key) & INT32_MAX);
  }

  SPGPU_INLINE void subtract(int first, int end, const T* __restrict__ x, T factor,
                             T* __restrict__ y) const {
    team_.each(first, end, [&](int row) { y[row] = multiplyAdd(x[row], -factor, y[row]); });
  }

  Team team_;
  BandShape shape_;
  T* elements_;
  int* pivotRows_;
  int width_ = 0;  ///< Of U's band, with the diagonal.
};

}  // namespace spgpu
