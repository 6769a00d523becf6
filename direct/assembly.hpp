// Puts the values of a Hermitian matrix where a factorisation starts from.
#pragma once

#include "direct/analysis.hpp"
#include "engine/csr_source.hpp"

namespace spgpu::direct {

/// By how much a program's own assembly may leave a(i,j) and a(j,i) apart.
inline double asymmetryToleranceOf(const Matrix& matrix) {
  return 256 * epsilonOfType(matrix.storedType());
}

/// Terms that cancel leave errors in proportion to the sizes of the two rows. But a penalty on one
/// of those must not excuse a real difference.
template <class T>
SPGPU_INLINE bool isRounding(T difference, T value, const double* oneSize, const double* otherSize,
                             double tolerance) {
  if (isZero(difference)) return true;
  const double lighter = greater(lesser(*oneSize, *otherSize), modulus(value));
  return modulus(difference) <= lesser(tolerance * std::sqrt(*oneSize) * std::sqrt(*otherSize),
                                       std::sqrt(tolerance) * lighter);
}

/// What the assembly has seen. Rows count down from their number, so that 0 is none.
struct Findings {
  double sign;  ///< Of most of the diagonal.
  int64_t negatives;
  int64_t notFinite;
  int64_t unsymmetric;
};

/// All on the device.
struct AssemblyTarget {
  void* factor;      ///< Zeros, in the matrix's work type. It gets the lower triangle of sign·A.
  double* diagonal;  ///< Gets the moduli of A's diagonal, by the matrix's rows.
  Findings* findings;
};

/// Queues it. An entry that differs from its mirror image becomes NaN. `lacksMirrors` says
/// whether any has none in the pattern.
void assembleHermitian(const Queue& queue, const Matrix& matrix, const CsrSource& source,
                       bool lacksMirrors, const Placement& placement, const AssemblyTarget& target);

/// For a finding of that name.
void requireFinite(int rows, int64_t notFinite);

/// Waits for that, and throws, naming a row, unless the matrix is finite and Hermitian.
Findings requireHermitian(const Queue& queue, int rows, const Findings* findings);

}  // namespace spgpu::direct
