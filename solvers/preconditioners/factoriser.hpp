// What libspgpu_cholmod gives the solvers: a direct factorisation on the host.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace spgpu::solvers {

/// A square matrix by columns, in double precision. A complex value is two numbers.
struct HostColumns {
  int order;
  const int64_t* offsets;
  const int* rows;
  const double* values;
  bool isComplex;
};

/// L·U = S·A(rowOrder, columnOrder), where S is diagonal. L's unit diagonal is not stored.
struct DirectFactors {
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> values;
  std::vector<int> rowOrder;
  std::vector<int> columnOrder;
  std::vector<double> scales;
};

/// Hears of the predicted entries before the factoring begins, and throws to prevent it.
using ApproveCost = std::function<void(double entries)>;

/// Throws if the matrix is singular.
using Factoriser = DirectFactors(const HostColumns& a, const ApproveCost& approve);

}  // namespace spgpu::solvers
