// The small problems of LOBPCG, in double precision on the host.
#pragma once

#include "kernels/small/hermitian.hpp"

namespace spgpu::solvers {

template <class D>
struct RitzStep {
  std::vector<double> values;
  /// Of the new X and then the new P, in the old basis. Together they are B-orthonormal.
  DenseMatrix<D> coefficients;
};

/// From SᴴAS and SᴴBS, where the basis S begins with the `width` columns of X. P spans what the
/// `active` ones of those have moved by.
template <class D>
RitzStep<D> rayleighRitz(DenseMatrix<D> projectedA, DenseMatrix<D> projectedB, int width,
                         const std::vector<int>& active, Graded graded);

/// What one pass of SVQB multiplies W by, from WᴴBW (Stathopoulos and Wu, 2002).
template <class D>
struct Orthonormalisation {
  /// A direction with this squared length has lost next to no digits.
  static constexpr double safe = 0.25;

  DenseMatrix<D> factor;
  bool isFinal;  ///< Whether W was so nearly orthonormal that the result is.
};

/// For columns of any lengths. It keeps them all, and makes none longer than 1.
template <class D>
Orthonormalisation<D> equilibrate(DenseMatrix<D> gram, double epsilon);

/// For columns no longer than 1. It drops the directions whose squared length is under `least`.
template <class D>
Orthonormalisation<D> orthonormalise(DenseMatrix<D> gram, double least);

}  // namespace spgpu::solvers
