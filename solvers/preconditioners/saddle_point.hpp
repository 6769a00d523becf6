// The blocks of a saddle point system, once its constraints are put last:
//
//   A = | K  B |
//       | C  D |
#pragma once

#include "engine/matrix.hpp"

namespace spgpu::solvers {

/// All have the type of A.
struct SaddlePoint {
  Csr takeFirst;  ///< These two gather a vector's parts.
  Csr takeSecond;
  Csr first;  ///< K
  Csr firstDiagonal;
  Csr coupling;    ///< B
  Csr complement;  ///< D - C·diag(K)⁻¹·B
  Hints hints;     ///< For K.
};

/// The constraints are the rows that the caller has named. Without those they are the rows with a
/// zero diagonal, and without those the rows whose diagonal has the rarer sign.
SaddlePoint splitSaddlePoint(const Queue& queue, const Matrix& matrix);

}  // namespace spgpu::solvers
