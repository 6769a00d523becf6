// How many binary orders of magnitude some numbers span, as a tally.
#pragma once

#include <cmath>

#include "runtime/team.hpp"

namespace spgpu {

/// It starts as zeros.
struct Spread {
  static constexpr int bias = 2048;

  int64_t highest;  ///< Both exponents have the bias.
  int64_t lowestNegated;

  /// Zeros, infinities and NaN do not count.
  SPGPU_INLINE void add(double modulus) {
    if (modulus == 0 || !std::isfinite(modulus)) return;
    raiseShared(&highest, bias + ilogb(modulus));
    raiseShared(&lowestNegated, bias - ilogb(modulus));
  }

  static Spread join(Spread one, Spread other) {
    return {greater(one.highest, other.highest), greater(one.lowestNegated, other.lowestNegated)};
  }

  /// 0 if no number counted.
  [[nodiscard]] int greatestExponent() const {
    return highest > 0 ? static_cast<int>(highest - bias) : 0;
  }
  [[nodiscard]] int orders() const {
    return static_cast<int>(greater<int64_t>(highest + lowestNegated - int64_t{2} * bias, 0));
  }
};

}  // namespace spgpu
