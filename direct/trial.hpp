// Whether a factor M is right for A is seen by trying it. Refinement takes an error e to
// e - M⁻¹·A·e. If that shrinks a random e, then A is regular and has the inertia of M. If not, what
// is left of e shows why.
#pragma once

#include <functional>

#include "direct/scaled_matrix.hpp"
#include "runtime/context.hpp"

namespace spgpu::direct {

/// All of the scaled matrix. NaN stands for the worst.
struct Trial {
  double backwardError;  ///< Of one solve,
  double forwardError;   ///< and a bound on its relative error without the scales, for A or Aᴴ.
  double contraction;    ///< What a step of refinement leaves of the error.
  /// ‖A·e‖ / (‖A‖·‖e‖) for what is left, and the row where that is largest.
  double nullResidual;
  int row;
};

/// solve(x, count) queues X = M⁻¹·X without the scales, for adjacent columns of the work type. It
/// waits.
Trial tryFactor(Context& context, const ScaledMatrix& a,
                const std::function<void(void* x, int count)>& solve);

}  // namespace spgpu::direct
