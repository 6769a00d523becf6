// preconditioner=auto for an eigensolver.
#pragma once

#include "solvers/eigen/lobpcg.hpp"

namespace spgpu::solvers {

/// Near 0 it is multigrid for sign·A - shift·B, where the shift stays below all Ritz values so that
/// the matrix is definite. Far from 0 no such matrix is worth inverting, and it is multigrid for B.
class EigenPreconditioner {
 public:
  EigenPreconditioner(const Space& space, const Pencil& pencil, const PencilOutline& outline,
                      const PreconditionerOptions& options);

  /// So that every solve takes the same steps.
  void restart(const Space& space);
  /// Null for none.
  Operator* follow(const Space& space, const PairResult& lowest);

  [[nodiscard]] std::string describe() const;

 private:
  void shiftTo(const Space& space, double shift);
  void build(const Space& space, std::shared_ptr<Operator> matrix);

  Pencil pencil_;
  PreconditionerOptions options_;
  bool isNearZero_;
  double firstShift_ = 0;
  double shift_ = 0;
  std::unique_ptr<Preconditioner> multigrid_;
  std::string reason_;
};

}  // namespace spgpu::solvers
