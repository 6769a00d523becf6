// Element-by-element updates of vectors, on either back end. A formula gets one element of each
// operand, and leaves its results in their places.
#pragma once

#include <array>

#include "kernels/common/launcher.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

/// The columns of every operand of a call.
struct Extent {
  int64_t length;
  int64_t count = 1;
  int64_t pitch = 0;
};

/// An operand that is not read counts as zeros.
template <class T>
struct Stream {
  const T* read = nullptr;
  T* written = nullptr;
};

template <class Formula>
struct Update {
  Extent extent;
  std::array<Stream<typename Formula::Value>, Formula::operands> streams;
  Formula formula;
};

/// Each operand after the first becomes gain·(the new one before it) + keep·(itself).
template <class T, int Links>
struct Chain {
  using Value = T;
  static constexpr int operands = Links + 1;
  std::array<T, Links> gains;
  std::array<T, Links> keeps;

  SPGPU_INLINE void operator()(std::array<T, operands>& values) const {
    if (Links == 1 && isZero(keeps[0])) {  // So that a copy keeps the sign of a zero.
      values[1] = times(gains[0], values[0]);
      return;
    }
    for (int link = 0; link < Links; ++link) {
      values[link + 1] =
          multiplyAdd(gains[link], values[link], times(keeps[link], values[link + 1]));
    }
  }
};

/// The third operand becomes alpha·first·second + beta·(itself).
template <class T>
struct ScaledProduct {
  using Value = T;
  static constexpr int operands = 3;
  T alpha;
  T beta;

  SPGPU_INLINE void operator()(std::array<T, operands>& values) const {
    values[2] = multiplyAdd(alpha, times(values[0], values[1]), times(beta, values[2]));
  }
};

template <class T>
struct ScaledModulus {
  using Value = T;
  static constexpr int operands = 1;
  T alpha;

  SPGPU_INLINE void operator()(std::array<T, operands>& values) const {
    const RealOf<T> size = modulus(values[0]);
    values[0] = fromParts<T>(realPart(alpha) * size,
                             imaginaryPart(alpha) == 0 ? 0 : imaginaryPart(alpha) * size);
  }
};

template <class T>
struct Constant {
  using Value = T;
  static constexpr int operands = 1;
  T value;

  SPGPU_INLINE void operator()(std::array<T, operands>& values) const { values[0] = value; }
};

/// factor · tops[column] / bottoms[column], where null stands for ones.
template <class T>
struct Ratio {
  T factor;
  const T* tops;
  const T* bottoms;

  [[nodiscard]] SPGPU_INLINE T of(int64_t column) const {
    T ratio = tops != nullptr ? tops[column] : fromParts<T>(1, 0);
    if (isZero(factor) || isZero(ratio)) return {};
    if (bottoms != nullptr) ratio = divide(ratio, bottoms[column]);
    return times(factor, ratio);
  }
};

/// A chain of one link, whose coefficients lie on the device.
template <class T>
struct RatioChain {
  using Value = T;
  static constexpr int operands = 2;
  Ratio<T> gain;
  Ratio<T> keep;
};

/// Divides by `divisor`, once that has been read from `divisors`.
template <class T>
struct Division {
  using Value = T;
  static constexpr int operands = 1;
  const RealOf<T>* divisors;
  RealOf<T> divisor = 0;

  SPGPU_INLINE void operator()(std::array<T, operands>& values) const {
    values[0] = divisor == 0 ? T{}
                             : fromParts<T>(realPart(values[0]) / divisor,
                                            imaginaryPart(values[0]) / divisor);
  }
};

// Formulas that read scalars on the device do so here, and may find an operand not to be read.

template <class Formula, class Streams>
SPGPU_INLINE Formula settle(const Formula& formula, int64_t /*column*/, Streams& /*streams*/) {
  return formula;
}

template <class T, class Streams>
SPGPU_INLINE Chain<T, 1> settle(const RatioChain<T>& formula, int64_t column, Streams& streams) {
  const Chain<T, 1> chain{{formula.gain.of(column)}, {formula.keep.of(column)}};
  if (isZero(chain.gains[0])) streams[0].read = nullptr;
  if (isZero(chain.keeps[0])) streams[1].read = nullptr;
  return chain;
}

template <class T, class Streams>
SPGPU_INLINE Division<T> settle(const Division<T>& formula, int64_t column, Streams& /*streams*/) {
  return {nullptr, formula.divisors[column]};
}

namespace host {
template <class Formula>
void update(const Update<Formula>& job);
}

namespace cuda {
template <class Formula>
void update(Launcher launcher, const Update<Formula>& job);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_FOR_EACH_FORMULA(STAMP, T) \
  STAMP(Chain<T, 1>)                     \
  STAMP(Chain<T, 2>)                     \
  STAMP(Chain<T, 3>)                     \
  STAMP(ScaledProduct<T>)                \
  STAMP(ScaledModulus<T>)                \
  STAMP(Constant<T>)                     \
  STAMP(RatioChain<T>)                   \
  STAMP(Division<T>)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace spgpu
