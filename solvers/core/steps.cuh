// What the methods build their iterations from: passes whose sums pass through the seam, and the
// dots that follow a product.
#pragma once

#include "kernels/vector/pass.cuh"
#include "runtime/parallel.hpp"
#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

/// What is not read counts as zeros, and what is written to null is dropped.
template <class T>
Stream<T> reads(const T* vector) {
  return {vector, nullptr};
}
template <class T>
Stream<T> writes(T* vector) {
  return {nullptr, vector};
}
template <class T>
Stream<T> updates(T* vector) {
  return {vector, vector};
}

/// Not inlined, so that the host's loop is compiled once.
template <class Step, class T, size_t Operands>
[[gnu::noinline]] void passOverOwnRows(Context& context, const Pass<Step, T, Operands>& job) {
  if (context.queue().onHost()) return host::runPass(job);
  cuda::runPass(context, job);
}

/// Queues a step of kernels/vector/pass.cuh over the space's rows.
template <class Step, class T, class... Streams>
void runPass(const Space& space, const Step& step, Stream<T> first, Streams... others) {
  using Sums = typename Step::Sums;
  static_assert(sizeof(Sums) <= Ranks::mostTotals * sizeof(double));
  Pass<Step, T, 1 + sizeof...(others)> pass{space.rows, {first, others...}, step};
  if (takesSums<Step> && space.ranks != nullptr) {
    pass.deferred = reinterpret_cast<Sums*>(space.ranks->totals(space.queue()));
    passOverOwnRows(space.context, pass);
    space.ranks->sum(space.queue(), Type::realDouble, pass.deferred, sizeof(Sums) / sizeof(double));
    pass.length = 0;
    pass.resumed = std::exchange(pass.deferred, nullptr);
  }
  passOverOwnRows(space.context, pass);
}

/// wᴴy and yᴴy.
template <class Number>
struct Dots {
  Number dot;
  double squares;

  template <class T>
  SPGPU_INLINE void add(T w, T y) {
    dot = addDot(w, y, dot);
    squares = addSquare(y, squares);
  }
  SPGPU_INLINE Dots operator+(const Dots& other) const {
    return {dot + other.dot, squares + other.squares};
  }
};

template <class T>
using DotsOf = Dots<DoubleOf<T>>;

// A conclusion is a step whose Sums are Dots, less its operator().

template <class Conclusion>
struct TakeDots : Conclusion {
  template <class T>
  SPGPU_INLINE void operator()(typename Conclusion::Sums& sums, T w, T y) const {
    sums.add(w, y);
  }
};

template <class Conclusion>
struct AddParts : Conclusion {
  template <class Number>
  SPGPU_INLINE void operator()(Dots<Number>& sums, Number dot, Number squares) const {
    sums = sums + Dots<Number>{dot, realPart(squares)};
  }
};

template <class T, class Conclusion>
void measure(const Space& space, const T* w, const T* y, const Conclusion& conclusion) {
  runPass(space, TakeDots<Conclusion>{conclusion}, reads(w), reads(y));
}

/// y = A·x for a few columns, and then the same as above for each, with conclusionOf(column).
/// `room` is for the parts of the dots, where the product finds those.
template <class T, class ConclusionOf>
void applyAndMeasure(const Space& space, Operator& matrix, const Columns& x, const Columns& y,
                     const Columns& w, Vectors<double>& room, const ConclusionOf& conclusionOf) {
  PartialDots parts{};
  if (y.count == 1) {
    parts = matrix.applyWithDots(space, x, y, {w.data, room}, {});
  } else {
    matrix.apply(space, x, y);
  }
  if (parts.count > 0) {
    return runPass(space.withRows(parts.count),
                   AddParts<decltype(conclusionOf(0))>{conclusionOf(0)},
                   reads(static_cast<const DoubleOf<T>*>(parts.dots)),
                   reads(static_cast<const DoubleOf<T>*>(parts.squares)));
  }
  for (int column = 0; column < y.count; ++column) {
    measure(space, static_cast<const T*>(w.data) + column * w.pitch,
            static_cast<const T*>(y.data) + column * y.pitch, conclusionOf(column));
  }
}

/// A diagonal preconditioner within a step, or none.
struct Scaling {
  bool present;

  template <class T>
  SPGPU_INLINE T operator()(T inverse, T value) const {
    return present ? times(inverse, value) : value;
  }
};

}  // namespace spgpu::solvers
