// Factorisations of small Hermitian matrices on the host. They read the lower triangle, whose
// values must be finite.
#pragma once

#include <optional>

#include "kernels/small/dense_matrix.hpp"

namespace spgpu {

template <class D>
struct EigenDecomposition {
  std::vector<double> values;  ///< Ascending.
  DenseMatrix<D> vectors;      ///< Orthonormal.
};

/// Whether the diagonal spans so many orders of magnitude that errors relative to the largest value
/// would swamp the small ones. Those then keep their digits, at some ten times the cost.
enum class Graded { no, yes };

template <class D>
EigenDecomposition<D> decomposeHermitian(DenseMatrix<D> a, Graded graded = Graded::no);

/// The same for A·x = λ·B·x in the coordinates y = Lᴴx, where B = L·Lᴴ.
template <class D>
EigenDecomposition<D> decomposePencil(DenseMatrix<D> a, const DenseMatrix<D>& lower, Graded graded);

/// Cholesky's L, unless the matrix is not positive definite.
template <class D>
std::optional<DenseMatrix<D>> factorCholesky(DenseMatrix<D> a);

/// Y becomes L⁻ᴴ·Y.
template <class D>
void solveAdjoint(const DenseMatrix<D>& lower, DenseMatrix<D>& y);

}  // namespace spgpu
