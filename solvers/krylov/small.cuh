// The small dense matrices of the block methods, in double precision. One warp works on them
// between the tall products, so that the host need not.
#pragma once

#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/small/cholesky.hpp"
#include "runtime/lanes.hpp"
#include "solvers/core/space.hpp"
#include "solvers/krylov/progress.hpp"

namespace spgpu::solvers {

template <class Number, int Rows = widestBlock, int Columns = widestBlock>
struct Small {
  SPGPU_INLINE Number& operator()(int row, int column) { return elements[row][column]; }
  SPGPU_INLINE Number operator()(int row, int column) const { return elements[row][column]; }

  Number elements[Rows][Columns];
};

/// Calls body(row, column) for every element, shared among the lanes.
template <class Body>
SPGPU_INLINE void forEachElement(int rows, int columns, const Body& body) {
  lanes::each([&](int lane) {
    for (int index = lane; index < rows * columns; index += warpLanes)
      body(index / columns, index % columns);
  });
}

/// Σ left(i)·right(i)
template <class Left, class Right>
SPGPU_INLINE auto sumProducts(int count, const Left& left, const Right& right) {
  decltype(times(left(0), right(0))) sum{};
  for (int index = 0; index < count; ++index) sum = multiplyAdd(left(index), right(index), sum);
  return sum;
}

/// One element of left·right.
template <class Left, class Right>
SPGPU_INLINE auto productAt(int count, const Left& left, int row, const Right& right, int column) {
  return sumProducts(
      count, [&](int index) { return left(row, index); },
      [&](int index) { return right(index, column); });
}

template <class Number>
SPGPU_INLINE Number conjugate(Number number) {
  return conjugateIf(true, number);
}

/// Of a column's squared norm, the least share that must be its own for it to count as
/// independent. Dividing by the root of that magnifies rounding errors only moderately.
template <class T>
constexpr double leastOwnShare = epsilonOf<T> < 1e-10 ? 4e-11 : 3e-4;

/// The same for what is left of a vector after a subtraction, below which it is rounding errors.
template <class T>
constexpr double noiseShare = 64 * epsilonOf<T>* epsilonOf<T>;

/// G = UᴴU for the Gram matrix of a block W, so that W = Q·U and Q = W·inverse. The columns are
/// taken by how independent they still are, or small pivots could multiply; so U is triangular
/// only in that order. One that depends on the others becomes a zero column of Q, and row of U.
template <class Number>
struct Cholesky {
  struct Findings {
    uint32_t kept;  ///< A bit for each independent column.
    bool isFinite;
    bool isIndefinite;
  };

  /// gram(row, column) gives G. A column needs a pivot above least(column, its diagonal element).
  template <class Gram, class Least>
  SPGPU_INLINE Findings factorise(int size, const Gram& gram, const Least& least) {
    constexpr double clearlyNegative = -1e-2;
    forEachElement(size, size, [&](int row, int column) {
      rest(row, column) = gram(row, column);
      upper(row, column) = inverse(row, column) = {};
      if (row != column) return;
      diagonal[column] = realPart(rest(row, column));
      floors[column] = greater<double>(least(column, diagonal[column]), 0);
    });
    uint32_t kept = 0;
    const auto leftOf = [&](int column) {
      return column < size && !hasBit(kept, column) ? realPart(rest(column, column)) : 0;
    };
    for (int step = 0; step < size; ++step) {
      lanes::Own<double> shares;
      lanes::each([&](int lane) {
        shares[lane] =
            lane < size && leftOf(lane) > floors[lane] ? leftOf(lane) / diagonal[lane] : 0;
      });
      const double best = size == 1 ? 0 : lanes::greatest([&](int lane) { return shares[lane]; });
      const int pivot = lanes::first(
          lanes::vote([&](int lane) { return shares[lane] > 0 && shares[lane] >= best; }));
      if (pivot >= size) break;
      eliminate(size, pivot, kept);
      kept |= 1U << pivot;
    }
    return {kept, lanes::vote([&](int lane) { return !std::isfinite(leftOf(lane)); }) == 0,
            lanes::vote([&](int lane) {
              return lane < size && leftOf(lane) < clearlyNegative * std::fabs(diagonal[lane]);
            }) != 0};
  }

  Small<Number> upper;
  Small<Number> inverse;
  Small<Number> rest;
  double diagonal[widestBlock];
  double floors[widestBlock];

 private:
  SPGPU_INLINE void eliminate(int size, int pivot, uint32_t done) {
    const double scale = 1 / std::sqrt(realPart(rest(pivot, pivot)));
    forEachElement(1, size, [&](int /*row*/, int index) {
      const Number known = productAt(size, inverse, index, upper, pivot);
      inverse(index, pivot) = scaled(fromParts<Number>(index == pivot ? 1 : 0, 0) + -known, scale);
    });
    const auto eachColumn = [&](const auto& body) {
      forEachElement(1, size, [&](int /*row*/, int column) {
        if (!hasBit(done, column)) body(column);
      });
    };
    // The others have zeros in the pivot's row, and so stay as they are.
    const auto eachElement = [&](const auto& body) { forEachElement(size, size, body); };
    eliminateHermitian(pivot, scale, upper, rest, eachColumn, eachElement);
  }
};

template <class Task>
__global__ void __launch_bounds__(warpLanes) smallKernel(const Task task) {
  __shared__ typename Task::Room room;
  cuda::awaitEarlierKernels();
  task(room);
}

/// Queues task(room) for 32 lanes, where the room is fast memory that starts undefined.
template <class Task>
void runSmall(const Space& space, const Task& task) {
  if (space.queue().onHost()) {
    typename Task::Room room{};
    return task(room);
  }
  cuda::launch(cuda::Launcher(space.context), smallKernel<Task>, {1, warpLanes}, task);
}

/// Whether any column is running. All lanes have read that before one of them can change it.
SPGPU_INLINE bool isRunning(const ProgressOf& progress) {
  return lanes::vote([&](int /*lane*/) { return progress.isRunning(); }) != 0;
}

}  // namespace spgpu::solvers
