// Rounding can leave a singular matrix with positive pivots. One step of inverse iteration tells.
#pragma once

#include <functional>

#include "runtime/context.hpp"
#include "runtime/scalar.hpp"

namespace spgpu::direct {

struct LeastMode {
  /// The modulus of a Rayleigh quotient, with the diagonal scaled to 1. If the least eigenvalue is
  /// far below the others, it is that.
  double value;
  int row;  ///< Where its vector is largest.
};

/// `diagonal` is positive. solve(x) queues x = A⁻¹·x for one column of that work type. It waits.
LeastMode findLeastMode(Context& context, Type type, int rows, const double* diagonal,
                        const std::function<void(void* x)>& solve);

}  // namespace spgpu::direct
