// Eigenproblems, solved through the public calls and judged on the host.
#pragma once

#include "tests/support/problem.hpp"

namespace spgpu::test {

struct Eigenpairs : client::SolveSummary {
  spgpuStatus_t status = SPGPU_SUCCESS;
  std::vector<double> values;
  std::vector<Numbers> vectors;
  RawBytes bits;
};

Eigenpairs findPairs(const client::Handle& handle, spgpuEigensolver_t solver, Type type, int rows,
                     int count, const std::vector<Numbers>& starts = {});

class Pencil {
 public:
  Pencil(const client::Handle& handle, Type type, const Triplets& a,
         const std::optional<Triplets>& b = {});

  [[nodiscard]] client::OwnedEigensolver solver(const std::string& options = "") const;
  [[nodiscard]] Eigenpairs solve(spgpuEigensolver_t solver, int count,
                                 const std::vector<Numbers>& starts = {}) const {
    return findPairs(handle_, solver, type_, a.rows(), count, starts);
  }
  [[nodiscard]] Eigenpairs solve(int count, const std::string& options = "") const {
    return solve(solver(options).get(), count);
  }

  /// Whether they are said to have converged, are B-orthonormal, have the residuals that the
  /// default tolerance allows, and have the first of these values.
  [[nodiscard]] testing::AssertionResult has(const Eigenpairs& pairs,
                                             const std::vector<double>& values) const;

  Problem a;
  std::optional<Problem> b;

 private:
  [[nodiscard]] Numbers timesB(const Numbers& x) const { return b ? b->times(x) : x; }

  const client::Handle& handle_;
  Type type_;
};

/// Of poisson5:N or poisson7:N, in ascending order.
std::vector<double> gridSpectrum(int side, int dimensions);

}  // namespace spgpu::test
