// Linear systems for the solvers' tests, solved through the public calls and judged on the host.
#pragma once

#include "tests/support/subject.hpp"
#include "tests/support/typed.hpp"

namespace spgpu::test {

inline const std::array<std::string, 5> allMethods{"cg", "bicgstab", "gmres", "block-cg",
                                                   "block-gmres"};

inline bool needsDefinite(const std::string& method) {
  return method.find("cg") == method.size() - 2;
}

void append(Triplets& triplets, int row, int column, Number value);

/// A 5-point stencil with complex couplings and an uneven diagonal: Hermitian and positive
/// definite, or else neither. Its real part is of the same kind.
Triplets makeGrid(int side, bool definite = true);
Triplets makeDiagonal(const Numbers& diagonal);
/// Row by row.
Triplets makeDense(int order, const Numbers& elements);

/// A generator's matrix with its own values.
Triplets makeProblem(const std::string& name);
/// Each value becomes change(row, column, value).
Triplets changed(Triplets triplets, const std::function<Number(int, int, Number)>& change);

/// The same pattern with a much more uneven diagonal, which an old preconditioner would not suit.
Triplets rescaled(Triplets triplets);

using client::OwnedPreconditioner;

/// The value of one key in an object's description; empty if it has none.
std::string factOf(spgpuPreconditioner_t preconditioner, const std::string& key);
std::string factOf(spgpuSolver_t solver, const std::string& key);

struct Solution : client::SolveSummary {
  spgpuStatus_t status = SPGPU_SUCCESS;
  RawBytes bits;
  Numbers x;  ///< Row by row, as all blocks here.
};

class Problem : public Subject {
 public:
  Problem(const client::Handle& handle, Triplets triplets, Type type,
          const Storage& storage = {"auto", Format::automatic});

  [[nodiscard]] int rows() const { return triplets().rows; }
  [[nodiscard]] Numbers randomColumns(int count, unsigned seed = 1) const;
  [[nodiscard]] client::OwnedSolver solver(const std::string& options) const;
  [[nodiscard]] OwnedPreconditioner preconditioner(const std::string& options) const;
  /// Gives the matrix the values of another with the same entries.
  void setValuesOf(const Problem& other) const;

  /// No guess stands for zeros.
  [[nodiscard]] Solution solve(spgpuSolver_t solver, const Numbers& b, const Numbers& guess = {},
                               Placement placement = {}) const;
  [[nodiscard]] Solution solve(const std::string& options, const Numbers& b,
                               const Numbers& guess = {}) const {
    return solve(solver(options).get(), b, guess);
  }

  /// ‖b - Ax‖ / ‖b‖ of one column.
  [[nodiscard]] double residualOf(const Numbers& b, const Numbers& x, int column) const;
  /// Whether every column is said to have converged, has, and reports its residual truly. No
  /// tolerance stands for the default.
  [[nodiscard]] testing::AssertionResult isSolved(const Numbers& b, const Solution& solution,
                                                  double tolerance = 0) const;

 private:
  const client::Handle& handle_;
  Type type_;
};

}  // namespace spgpu::test
