// The elimination of a diagonal tile with pivoting, written once for a block of a GPU and a thread
// of the host. It finds T·A·Uᴴ = L·S·Vᴴ. L and V are lower triangles with one positive diagonal,
// and S is diagonal with elements of modulus 1. T and U reorder the tile's pivots.
//
// The search is rook pivoting (Ashcraft, Grimes and Lewis, 1998). A 2 × 2 pivot is reflected by
// 45°, which makes it two stable 1 × 1 pivots. So no later step needs a block diagonal matrix.
#pragma once

#include "formats/feed_reader.hpp"
#include "formats/fronts.hpp"
#include "kernels/dense/outer_product.hpp"

namespace spgpu {

/// V is L, its conjugate, or a factor of its own. For the first two, U is T.
enum class Form { hermitian, symmetric, general };

/// Cheaper than the modulus, and within √2 of it.
template <class T>
SPGPU_INLINE double sizeOfValue(T value) {
  return std::fabs(realPart(value)) + std::fabs(imaginaryPart(value));
}

/// A row of T or U.
struct alignas(4) Interchange {
  uint8_t source;  ///< The row of the tile that comes here.
  int8_t partner;  ///< 1 for the first of a 2 × 2 pivot, -1 for the second, and else 0.
  uint8_t turns;   ///< The partner counts times i to this power.
  bool isReplaced;

  /// The reflection, which is its own inverse.
  template <class T>
  [[nodiscard]] SPGPU_INLINE T mix(T own, T other, bool conjugates = false) const {
    constexpr double half = 0.70710678118654752440;
    if (partner == 0) return own;
    const double unit = turns < 2 ? 1 : -1;
    const T weight = turns % 2 == 0 ? fromParts<T>(unit, 0.0) : fromParts<T>(0.0, unit);
    return scaled(multiplyAdd(conjugateIf(conjugates, weight), other, partner > 0 ? own : -own),
                  half);
  }
};

/// That element of T·x, where read(row) gives x.
template <class Read>
SPGPU_INLINE auto interchanged(const Interchange* rows, int row, const Read& read,
                               bool conjugates = false) {
  const Interchange own = rows[row];
  return own.mix(read(own.source), read(rows[row + own.partner].source), conjugates);
}

/// A pivot whose modulus is no more than `least` is replaced by one of the modulus `substitute`.
struct PivotBounds {
  double least;
  double substitute;
};

/// For one tile. All of it lies where the whole team can see it.
template <class T>
struct TilePivots {
  Interchange rows[tileSide];
  Interchange columns[tileSide];
  T phases[tileSide];  ///< S
  double moduli[tileSide];
};

/// The tile is column-major. Unless it is general, only its lower triangle counts. Afterwards that
/// has L, and the upper has Vᴴ; the diagonal has their reciprocals. Beyond the pivots lies their
/// Schur complement.
template <class T, int Pitch>
class TileElimination {
 public:
  SPGPU_INLINE TileElimination(const Team& team, T* tile, int order, int count, Form form,
                               TilePivots<T>& pivots)
      : team_(team), tile_(tile), order_(order), count_(count), form_(form), pivots_(pivots) {}

  SPGPU_INLINE void run(const PivotBounds& bounds) const {
    begin();
    for (int step = 0; step < count_;) {
      const Entry pivot = search(step);
      team_.synchronise();
      if (form_ == Form::general || pivot.row == pivot.column) {
        bring(pivot, step);
      } else {
        const int first = lesser(pivot.row, pivot.column);
        const int second = greater(pivot.row, pivot.column);
        bring({first, first}, step);
        bring({second, second}, step + 1);
        reflect(step);
        eliminate(step++, bounds);
      }
      eliminate(step++, bounds);
    }
    finish();
  }

 private:
  /// A diagonal element is taken if it has this share of the largest in its row and column.
  static constexpr double diagonalShare = 0.6;

  struct Entry {
    int row;
    int column;
  };

  [[nodiscard]] SPGPU_INLINE T& at(int row, int column) const {
    return tile_[column * Pitch + row];
  }
  [[nodiscard]] SPGPU_INLINE T mirrored(T value) const {
    return conjugateIf(form_ == Form::hermitian, value);
  }
  /// A warp shares the rows of a column, and the warps share the columns.
  [[nodiscard]] SPGPU_INLINE Team warp() const {
    return {team_.lane % warpLanes, lesser(team_.size, +warpLanes), nullptr};
  }
  [[nodiscard]] SPGPU_INLINE Team warps() const {
    return {team_.lane / warpLanes, greater(team_.size / warpLanes, 1), nullptr};
  }

  SPGPU_INLINE void begin() const {
    team_.each(0, count_, [&](int index) {
      pivots_.rows[index] = pivots_.columns[index] = {static_cast<uint8_t>(index), 0, 0, false};
    });
    warps().each(0, form_ == Form::general ? 0 : count_, [&](int column) {
      warp().each(0, column, [&](int row) { at(row, column) = mirrored(at(column, row)); });
    });
    team_.synchronise();
  }

  /// The leading bits of its size, as a multiple of the tile's side.
  [[nodiscard]] SPGPU_INLINE static int keyOf(T value) {
    return static_cast<int>(bitsOf(sizeOfValue(value)) >> 32) & INT32_MAX & -tileSide;
  }
  /// The key of the largest, plus its index. Every warp finds the same.
  template <class Element>
  [[nodiscard]] SPGPU_INLINE int largest(int step, const Element& element) const {
    int found = 0;
    constexpr int backwards = tileSide - 1;  // So that the first of equals wins.
    warp().each(step, count_, [&](int index) {
      found = greater(found, keyOf(element(index)) + (index ^ backwards));
    });
    return warp().greatest(found) ^ backwards;
  }

  /// From the largest diagonal element, so that weak rows come last, when others have filled them.
  [[nodiscard]] SPGPU_INLINE Entry search(int step) const {
    const int start = largest(step, [&](int index) { return at(index, index); }) % tileSide;
    Entry best{start, start};
    int key = keyOf(scaled(at(start, start), 1 / diagonalShare));
    bool isDown = true;
    for (int linesLeft = form_ == Form::general ? 2 : 1; linesLeft > 0; isDown = !isDown) {
      const int found = isDown ? largest(step, [&](int row) { return at(row, best.column); })
                               : largest(step, [&](int column) { return at(best.row, column); });
      --linesLeft;
      if (found / tileSide <= key / tileSide) continue;
      (isDown ? best.row : best.column) = found % tileSide;
      key = found;
      linesLeft = 1;
    }
    return best;
  }

  template <class Value>
  SPGPU_INLINE static void swap(Value& one, Value& other) {
    const Value first = one;
    one = other;
    other = first;
  }

  SPGPU_INLINE void bring(Entry from, int step) const {
    if (from.row == step && from.column == step) return;
    team_.each(0, form_ == Form::general ? order_ : count_,
               [&](int column) { swap(at(step, column), at(from.row, column)); });
    team_.synchronise();
    team_.each(0, order_, [&](int row) { swap(at(row, step), at(row, from.column)); });
    if (team_.leads()) {
      swap(pivots_.rows[step], pivots_.rows[from.row]);
      swap(pivots_.columns[step], pivots_.columns[from.column]);
    }
    team_.synchronise();
  }

  /// Of the reflections that keep the form, the one that makes the first pivot largest.
  [[nodiscard]] SPGPU_INLINE uint8_t turnsFor(int step) const {
    const T mean = scaled(at(step, step) + at(step + 1, step + 1), 0.5);
    const T across = at(step + 1, step);
    if (form_ == Form::hermitian && std::fabs(imaginaryPart(across)) > std::fabs(realPart(across)))
      return (imaginaryPart(across) < 0) == (realPart(mean) > 0) ? 1 : 3;
    return addSquare(mean + across) >= addSquare(mean + -across) ? 0 : 2;
  }

  SPGPU_INLINE void reflect(int step) const {
    const uint8_t turns = turnsFor(step);
    const Interchange first{pivots_.rows[step].source, 1, turns, false};
    const Interchange second{pivots_.rows[step + 1].source, -1, static_cast<uint8_t>(-turns & 3),
                             false};
    const auto mix = [&](T& upper, T& lower, bool conjugates) {
      const T mixed = first.mix(upper, lower, conjugates);
      lower = second.mix(lower, upper, conjugates);
      upper = mixed;
    };
    team_.synchronise();
    team_.each(0, count_, [&](int column) { mix(at(step, column), at(step + 1, column), false); });
    team_.synchronise();
    team_.each(0, order_, [&](int row) { mix(at(row, step), at(row, step + 1), true); });
    if (team_.leads()) {
      pivots_.rows[step] = pivots_.columns[step] = first;
      pivots_.rows[step + 1] = pivots_.columns[step + 1] = second;
    }
    team_.synchronise();
  }

  SPGPU_INLINE void eliminate(int step, const PivotBounds& bounds) const {
    const T value =
        form_ == Form::hermitian ? fromParts<T>(realPart(at(step, step)), 0.0) : at(step, step);
    const double found = modulus(value);
    const bool isReplaced = found <= bounds.least;
    const double size = isReplaced ? bounds.substitute : found;
    T phase = fromParts<T>(realPart(value) < 0 ? -1.0 : 1.0, 0.0);
    if (imaginaryPart(value) != 0)
      phase = fromParts<T>(realPart(value) / found, imaginaryPart(value) / found);
    if (team_.leads()) {
      pivots_.rows[step].isReplaced = isReplaced;
      pivots_.phases[step] = phase;
      pivots_.moduli[step] = size;
    }
    const T reciprocal = scaled(conjugateIf(true, phase), -1 / size);
    addOuterProduct<4>(
        {warp(), step + 1, order_}, {warps(), step + 1, order_}, &at(0, step),
        [&](int column) { return &at(0, column); },
        [&](int column) {
          return times(form_ == Form::general ? at(step, column) : mirrored(at(column, step)),
                       reciprocal);
        },
        form_ == Form::general ? order_ : count_);
    team_.synchronise();
  }

  SPGPU_INLINE void finish() const {
    warps().each(0, count_, [&](int pivot) {
      const double reciprocal = 1 / std::sqrt(pivots_.moduli[pivot]);
      const T factor = scaled(conjugateIf(true, pivots_.phases[pivot]), reciprocal);
      warp().each(pivot + 1, order_,
                  [&](int row) { at(row, pivot) = times(at(row, pivot), factor); });
      warp().each(pivot + 1, form_ == Form::general ? order_ : 0,
                  [&](int column) { at(pivot, column) = times(at(pivot, column), factor); });
      if (warp().leads()) at(pivot, pivot) = fromParts<T>(reciprocal, 0.0);
    });
    team_.synchronise();
  }

  Team team_;
  T* tile_;
  int order_;
  int count_;  ///< Of the pivots, which come first.
  Form form_;
  TilePivots<T>& pivots_;
};

}  // namespace spgpu
