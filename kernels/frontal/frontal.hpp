// The numeric factorisation on fronts, and its solves. T is double or ComplexDouble.
//
// The factor is L, but for its diagonal, which holds the reciprocals.
#pragma once

#include "formats/fronts.hpp"
#include "kernels/common/launcher.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

/// How far the tasks of one pass have come. It starts as zeros.
struct FrontProgress {
  static constexpr int ticketRoom = 32;  ///< A cache line, which those who wait do not poll.
  static int64_t sizeFor(const FrontsView& tree) {
    return ticketRoom + int64_t{tree.count} + tree.tiles;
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
  FrontsView tree;
  TaskList tasks;
  FrontProgress progress;
  T* factor;  ///< At the start it holds the lower triangle of the matrix, and zeros.
  T* ring;
  double*
      pivots;  ///< The squares of L's diagonal. One that is not positive makes its ancestors NaN.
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

enum class Direction { forward, backward };

namespace host {
template <class T>
void factorFronts(const CholeskyJob<T>& job);
template <class T>
void substitute(const SubstitutionJob<T>& job, Direction direction);
}  // namespace host

namespace cuda {
template <class T>
void factorFronts(const Context& context, const CholeskyJob<T>& job);
template <class T>
void substitute(const Context& context, const SubstitutionJob<T>& job, Direction direction);
}  // namespace cuda

}  // namespace spgpu
