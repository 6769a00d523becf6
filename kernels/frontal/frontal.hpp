// The numeric factorisation on fronts, and its solves. T is double or ComplexDouble.
//
// Cholesky's method finds A = L·Lᴴ. With pivoting it is A = L·S·Vᴴ, and each diagonal tile of L and
// V is a triangle with reordered rows (kernels/dense/pivoting.hpp). Where V is a factor of its own,
// everything has two sides: the first finds L from A's lower triangle, and the second V from Aᴴ's.
// The stored diagonal holds the reciprocals.
#pragma once

#include "formats/fronts.hpp"
#include "kernels/common/launcher.hpp"
#include "kernels/dense/pivoting.hpp"

namespace spgpu {

/// How far the tasks of one pass have come. It starts as zeros.
struct FrontProgress {
  static constexpr int ticketRoom = 32;  ///< A cache line, which those who wait do not poll.
  static int64_t sizeFor(const FrontsView& tree, int sides = 1) {
    return ticketRoom + int64_t{tree.count} + int64_t{sides} * tree.tiles;
  }

  [[nodiscard]] SPGPU_INLINE int* ticket() const { return counters; }
  /// The finished tasks of a front.
  [[nodiscard]] SPGPU_INLINE int* tasksOf(int front) const { return counters + ticketRoom + front; }
  /// The finished pivot tiles in a row of tiles. The host's solves count those of all in the first.
  [[nodiscard]] SPGPU_INLINE int* tilesOf(const Front& front, int tileRow = 0) const {
    return tasksOf(fronts) + front.firstTile + tileRow;
  }

  int* counters;
  int fronts;
};

template <class T>
struct CholeskyJob {
  using Value = T;
  static constexpr bool isPivoted = false;

  [[nodiscard]] SPGPU_INLINE static constexpr int sides() { return 1; }
  [[nodiscard]] SPGPU_INLINE T* factorOf(int /*side*/) const { return factor; }
  [[nodiscard]] SPGPU_INLINE T* ringOf(int /*side*/) const { return ring; }

  FrontsView tree;
  TaskList tasks;  ///< Each is run once for each side.
  FrontProgress progress;
  T* factor;  ///< At the start it holds the lower triangle of the matrix, and zeros.
  T* ring;
  /// The squares of L's diagonal. Without pivoting, one that is not positive makes its ancestors
  /// NaN.
  double* pivots;
};

template <class T>
struct PivotedJob : CholeskyJob<T> {
  static constexpr bool isPivoted = true;

  [[nodiscard]] SPGPU_INLINE int sides() const { return form == Form::general ? 2 : 1; }
  [[nodiscard]] SPGPU_INLINE T* factorOf(int side) const {
    return this->factor + side * factorSize;
  }
  [[nodiscard]] SPGPU_INLINE T* ringOf(int side) const { return this->ring + side * ringSize; }
  [[nodiscard]] SPGPU_INLINE Interchange* interchangesOf(int side) const {
    return interchanges + int64_t{side} * this->tree.columns;
  }
  /// What takes the place of S on that side, conjugated.
  [[nodiscard]] SPGPU_INLINE T inversePhase(int side, int column) const {
    return conjugateIf(side == 0, phases[column]);
  }
  SPGPU_INLINE void record(const TilePivots<T>& found, int pivot, int column) const {
    this->pivots[column] = found.moduli[pivot];
    phases[column] = found.phases[pivot];
    interchanges[column] = found.rows[pivot];
    if (form == Form::general) interchangesOf(1)[column] = found.columns[pivot];
  }

  Form form;
  PivotBounds bounds;
  int64_t factorSize;  ///< Of one side, as is the next.
  int64_t ringSize;
  T* phases;
  Interchange* interchanges;
};

/// A caller's columns, in the factor's precision or in single.
template <class T>
struct OuterColumns {
  void* data;
  int64_t pitch;
  bool isSingle;
  bool conjugates;

  [[nodiscard]] SPGPU_INLINE T read(int64_t row, int column) const {
    const int64_t place = row + column * pitch;
    return conjugateIf(conjugates, isSingle ? convert<T>(static_cast<SingleOf<T>*>(data)[place])
                                            : static_cast<T*>(data)[place]);
  }
  SPGPU_INLINE void write(int64_t row, int column, T value) const {
    const int64_t place = row + column * pitch;
    if (isSingle) {
      static_cast<SingleOf<T>*>(data)[place] = convert<SingleOf<T>>(conjugateIf(conjugates, value));
    } else {
      static_cast<T*>(data)[place] = conjugateIf(conjugates, value);
    }
  }
};

constexpr int widestFrontalSolve = 16;

/// One pass: forward, y = L⁻¹·r, or backward, z = sign·L⁻ᴴ·y.
template <class T>
struct SubstitutionJob {
  using Value = T;
  static constexpr bool isPivoted = false;

  [[nodiscard]] SPGPU_INLINE static constexpr int sides() { return 1; }
  /// An element of r or z, by the matrix's row.
  [[nodiscard]] SPGPU_INLINE T read(int row, int column) const { return outer.read(row, column); }
  SPGPU_INLINE void write(int row, int column, T value) const {
    outer.write(row, column, scaled(value, *sign));
  }
  /// What the backward pass starts from, for an element of y.
  [[nodiscard]] SPGPU_INLINE static T turned(T value, int /*row*/) { return value; }

  FrontsView tree;
  TaskList tasks;
  FrontProgress progress;
  const T* factor;
  const double* sign;
  OuterColumns<T> outer;  ///< r or z.
  int count;
  /// These three are row-major. On a GPU they start with all bits set.
  T* y;
  T* x;        ///< L⁻ᴴ·y
  T* updates;  ///< What each front's update rows carry forward to its parent.
};

/// The same with one side of a pivoted factor, and without a sign.
template <class T>
struct PivotedSubstitutionJob : SubstitutionJob<T> {
  static constexpr bool isPivoted = true;

  [[nodiscard]] SPGPU_INLINE double scaleOf(int row) const {
    return scales != nullptr ? scales[row] : 1;
  }
  [[nodiscard]] SPGPU_INLINE T read(int row, int column) const {
    return scaled(this->outer.read(row, column), scaleOf(row));
  }
  SPGPU_INLINE void write(int row, int column, T value) const {
    this->outer.write(row, column, scaled(value, scaleOf(row)));
  }
  [[nodiscard]] SPGPU_INLINE T turned(T value, int row) const {
    return times(conjugateIf(conjugatesY, value), conjugateIf(conjugatesPhases, phases[row]));
  }

  const Interchange* interchanges;
  const double* scales;  ///< Of r or z. Null stands for ones.
  const T* phases;
  bool conjugatesPhases;
  bool conjugatesY;
};

/// The host's substitution reads up to so many elements beyond a factor's end.
constexpr int hostChunk = 8;

enum class Direction { forward, backward };

namespace host {
template <class Job>
void factorFronts(const Job& job);
template <class Job>
void substitute(const Job& job, Direction direction);
}  // namespace host

namespace cuda {
template <class Job>
void factorFronts(const Context& context, const Job& job);
template <class Job>
void substitute(const Context& context, const Job& job, Direction direction);
}  // namespace cuda

}  // namespace spgpu
