// The numeric half of an incomplete factorisation. It works in double precision, on a pattern with
// a whole diagonal.
#pragma once

#include "formats/csr.hpp"
#include "formats/triangle.hpp"

namespace spgpu {

enum class Factorisation {
  lu,        ///< L has a unit diagonal, which is not stored.
  cholesky,  ///< L·Lᴴ. Only the lower triangle of the result means anything.
};

/// Throws, naming a row, if no shift could make the matrix factorable.
void requireFactorable(const Queue& queue, const CsrRef& a, Factorisation kind, double epsilon);

struct Elimination {
  Factorisation kind;
  PatternView pattern;
  TriangleView lower;  ///< For the order of the rows.
  Type type;
  void* values;
  /// Each diagonal entry first moves away from zero by so much of its row's largest modulus, or for
  /// Cholesky of itself.
  double shift;
  double epsilon;  ///< Of the matrix's own type.
};

/// In place. False if a pivot is lost in rounding, or for Cholesky is not positive. A row of zeros
/// gets the pivot 1.
bool factorIncompletely(const Queue& queue, const Elimination& job);

}  // namespace spgpu
