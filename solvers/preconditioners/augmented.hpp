// Least squares by the direct solver, through the augmented system (Björck, 1967). Unlike the
// normal equations, that does not square the condition number, or mix light rows into heavy ones.
#pragma once

#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {

/// The pseudo-inverse of a matrix of full rank on one rank of MPI; or with damping λ, of any
/// matrix, (AᴴA + λ²)⁻¹·Aᴴ. Applying it waits.
class AugmentedInverse final : public Preconditioner {
 public:
  AugmentedInverse(std::shared_ptr<Operator> system, const PreconditionerOptions& options,
                   double damping);

  struct Solution {
    int steps;
    double errorEstimate;
  };
  /// For one column, with A or Aᴴ. It refines until rounding stops that.
  Solution solve(const Space& space, bool isAdjoint, const Columns& b, const Columns& x) const;

  [[nodiscard]] int64_t bytes() const override;
  [[nodiscard]] std::string findings() const override;

 private:
  /// K = [D₁, W·A; Aᴴ·W, D₂] in double precision, where W gives A's rows equal sizes.
  struct System {
    std::shared_ptr<Operator> matrix;
    std::unique_ptr<Preconditioner> factor;
  };

  Arrays build(const Space& space) override;
  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override;
  [[nodiscard]] Solution refine(const Space& space, bool isAdjoint, const Columns& rightSide,
                                const Columns& solution) const;

  PreconditionerOptions options_;
  double damping_;
  Bytes weights_;  ///< W
  double leastWeight_ = 1;
  System system_;
};

}  // namespace spgpu::solvers
