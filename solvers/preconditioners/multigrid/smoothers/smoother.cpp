#include "solvers/preconditioners/multigrid/smoothers/smoother.hpp"

#include "solvers/core/columns.hpp"

namespace spgpu::solvers {

const std::vector<SmootherKind>& smootherKinds() {
  static const std::vector<SmootherKind> kinds{
      {"jacobi", makeJacobiSmoother, 2, SmootherKind::Definite::always, true},
      {"ilu", makeIluSmoother, 1, SmootherKind::Definite::mostly, false},
  };
  return kinds;
}

Columns Visit::residualOf(const Columns& x) const {
  // S·x + b - x
  const Columns residual = besides(x);
  const bool isB = x.data == b.data;
  iterate(x, residual, 1, isB ? 0 : 1, b);
  if (!isB) combine(space, -1, x, 1, residual);
  return residual;
}

}  // namespace spgpu::solvers
