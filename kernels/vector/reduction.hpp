// Reductions of vectors, on either back end. A fold says how: `add` takes elements into a Sum that
// starts as zeros, `merge` joins two sums, and `finish` gives the Result.
#pragma once

#include "kernels/vector/update.hpp"

namespace spgpu {

template <class Fold>
struct Reduction {
  Extent extent;
  const typename Fold::Value* first;
  const typename Fold::Value* second;  ///< Only for a fold of two operands.
  typename Fold::Result* results;
  Fold fold{};
  bool allPairs = false;  ///< A result for every pair of columns, rather than for like ones.

  [[nodiscard]] SPGPU_INLINE int64_t resultCount() const {
    return allPairs ? extent.count * extent.count : extent.count;
  }
  [[nodiscard]] SPGPU_INLINE auto* firstOf(int64_t result) const {
    return first + (allPairs ? result % extent.count : result) * extent.pitch;
  }
  [[nodiscard]] SPGPU_INLINE auto* secondOf(int64_t result) const {
    if constexpr (Fold::operands == 1)
      return firstOf(result);
    else
      return second + (allPairs ? result / extent.count : result) * extent.pitch;
  }
};

template <class T>
struct Dot {
  using Value = T;
  using Sum = T;
  using Result = T;
  static constexpr int operands = 2;
  bool conjugates = true;

  [[nodiscard]] SPGPU_INLINE Sum add(Sum sum, T first, T second) const {
    return multiplyAdd(conjugateIf(conjugates, first), second, sum);
  }
  SPGPU_INLINE static Sum merge(Sum left, Sum right) { return left + right; }
  SPGPU_INLINE static Result finish(Sum sum) { return sum; }
};

template <class T>
struct ModulusSum {
  using Value = T;
  using Sum = RealOf<T>;
  using Result = Sum;
  static constexpr int operands = 1;

  SPGPU_INLINE static Sum add(Sum sum, T value, T /*second*/) { return sum + modulus(value); }
  SPGPU_INLINE static Sum merge(Sum left, Sum right) { return left + right; }
  SPGPU_INLINE static Result finish(Sum sum) { return sum; }
};

template <class T>
struct GreatestModulus : ModulusSum<T> {
  using Sum = RealOf<T>;

  SPGPU_INLINE static Sum add(Sum sum, T value, T /*second*/) { return merge(sum, modulus(value)); }
  SPGPU_INLINE static Sum merge(Sum left, Sum right) {
    return right > left || std::isnan(right) ? right : left;
  }
};

/// A sum of squares that can neither overflow nor underflow.
template <class Real>
struct Squares;

/// The square of any float fits in a double.
template <>
struct Squares<float> {
  double total;

  [[nodiscard]] SPGPU_INLINE Squares with(double part) const {
    return {multiplyAdd(part, part, total)};
  }
  SPGPU_INLINE Squares operator+(Squares other) const { return {total + other.total}; }
  [[nodiscard]] SPGPU_INLINE float root() const { return static_cast<float>(std::sqrt(total)); }
};

/// Blue's method: the very small and the very large are scaled, and summed apart.
template <>
struct Squares<double> {
  static constexpr double smallLimit = 0x1p-511;
  static constexpr double largeLimit = 0x1p486;
  static constexpr double scale = 0x1p600;
  double small;
  double middle;
  double large;

  [[nodiscard]] SPGPU_INLINE Squares with(double part) const {
    const double size = std::fabs(part);
    if (size > largeLimit) return {small, middle, multiplyAdd(size / scale, size / scale, large)};
    if (size < smallLimit) return {multiplyAdd(size * scale, size * scale, small), middle, large};
    return {small, multiplyAdd(size, size, middle), large};
  }
  SPGPU_INLINE Squares operator+(Squares other) const {
    return {small + other.small, middle + other.middle, large + other.large};
  }
  [[nodiscard]] SPGPU_INLINE double root() const {
    if (std::isnan(middle) || (small == 0 && large == 0)) return std::sqrt(middle);
    return std::hypot(std::hypot(std::sqrt(large) * scale, std::sqrt(middle)),
                      std::sqrt(small) / scale);
  }
};

template <class T>
struct Norm {
  using Value = T;
  using Sum = Squares<RealOf<T>>;
  using Result = RealOf<T>;
  static constexpr int operands = 1;

  SPGPU_INLINE static Sum add(Sum sum, T value, T /*second*/) {
    sum = sum.with(realPart(value));
    return isComplex<T> ? sum.with(imaginaryPart(value)) : sum;
  }
  SPGPU_INLINE static Sum merge(Sum left, Sum right) { return left + right; }
  SPGPU_INLINE static Result finish(Sum sum) { return sum.root(); }
};

namespace host {
template <class Fold>
void reduce(const Reduction<Fold>& job);
}

namespace cuda {
/// Grows the stream's scratch if it must.
template <class Fold>
void reduce(Context& context, const Reduction<Fold>& job);
}  // namespace cuda

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_FOR_EACH_FOLD(STAMP, T) \
  STAMP(Dot<T>) STAMP(ModulusSum<T>) STAMP(GreatestModulus<T>) STAMP(Norm<T>)

}  // namespace spgpu
