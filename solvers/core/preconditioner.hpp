// The preconditioners that are made from the system itself.
#pragma once

#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

class Preconditioner : public Operator {
 public:
  /// Reads the system's values, before the first use and after each change. It keeps its
  /// addresses, so that graphs of its work stay valid.
  virtual void refresh(const Space& space) = 0;
};

/// The inverse of the blocks on the diagonal.
std::unique_ptr<Preconditioner> makeJacobi(const Space& space, const Matrix& matrix, int blockSize);

/// A polynomial in the system, which is scaled by its diagonal where that is known.
std::unique_ptr<Preconditioner> makeChebyshev(const Space& space, Operator& system, int degree);

}  // namespace spgpu::solvers
