#include "client/traits.hpp"

#include <algorithm>

namespace spgpu::client {
namespace {

ComplexDouble elementAt(const Csr& matrix, int row, int column) {
  const PatternView pattern = matrix.pattern.view();
  const int* end = pattern.columns + pattern.offsets[row + 1];
  const int* found = std::lower_bound(pattern.columns + pattern.offsets[row], end, column);
  return found != end && *found == column ? matrix.value(found - pattern.columns) : ComplexDouble{};
}

template <class Predicate>
bool holdsForAllRows(const Csr& matrix, const Predicate& predicate) {
  bool holds = true;
#pragma omp parallel for reduction(&& : holds)
  for (int row = 0; row < matrix.pattern.rows; ++row) holds = holds && predicate(row);
  return holds;
}

}  // namespace

bool looksDefinite(const Csr& matrix, double tolerance) {
  const PatternView pattern = matrix.pattern.view();
  return holdsForAllRows(matrix, [&](int row) {
    const double diagonal = elementAt(matrix, row, row).real;
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      const ComplexDouble mirrored =
          conjugateIf(true, elementAt(matrix, pattern.columns[entry], row));
      if (!(modulus(matrix.value(entry) + -mirrored) <= tolerance * diagonal)) return false;
    }
    return diagonal > 0;
  });
}

}  // namespace spgpu::client
