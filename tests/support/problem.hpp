// Linear systems for the solvers' tests, solved through the public calls and judged on the host.
#pragma once

#include "tests/support/subject.hpp"
#include "tests/support/typed.hpp"

namespace spgpu::test {

/// Those that take any preconditioner. The tests of lsqr and auto are their own.
inline const std::array<std::string, 7> allMethods{"cg",          "bicgstab", "gmres", "block-cg",
                                                   "block-gmres", "minres",   "fgmres"};

/// Or at least Hermitian.
inline bool needsDefinite(const std::string& method) {
  return method == "cg" || method == "block-cg" || method == "minres";
}

inline const std::string automatic = "method=auto preconditioner=auto";

void append(Triplets& triplets, int row, int column, Number value);

/// A 5-point stencil with complex couplings and an uneven diagonal: Hermitian and positive
/// definite, or else neither. Its real part is of the same kind.
Triplets makeGrid(int side, bool definite = true);
Triplets makeDiagonal(const Numbers& diagonal);
/// Row by row.
Triplets makeDense(int order, const Numbers& elements);

/// Of full rank, with three entries in each line of the longer side.
Triplets makeOblong(int rows, int cols);
/// A chain of springs that is fixed nowhere, so that only loads which sum to 0 have a solution.
Triplets makeFreeChain(int order);
/// Stokes flow on a grid, Hermitian. Each point has two velocities and then a pressure, whose
/// diagonal is `stabilisation`.
Triplets makeStokes(int side, double stabilisation = 0);

/// A generator's matrix with its own values.
Triplets makeProblem(const std::string& name);
Triplets readTriplets(const std::filesystem::path& path);
/// Each value becomes change(row, column, value).
Triplets changed(Triplets triplets, const std::function<Number(int, int, Number)>& change);

/// op(A)
Triplets operated(Triplets triplets, spgpuOperation_t op);

/// A + Aᵀ or A + Aᴴ of a shape that is made square, without duplicates.
Triplets mirrored(const Triplets& triplets, Symmetry symmetry);

/// The same pattern with a much more uneven diagonal, which an old preconditioner would not suit.
Triplets rescaled(Triplets triplets);

using client::OwnedPreconditioner;

/// The value of one key in an object's description; empty if it has none.
std::string factOf(spgpuPreconditioner_t preconditioner, const std::string& key);
std::string factOf(spgpuSolver_t solver, const std::string& key);
std::string factOf(spgpuEigensolver_t solver, const std::string& key);

struct Solution : client::SolveSummary {
  spgpuStatus_t status = SPGPU_SUCCESS;
  RawBytes bits;
  Numbers x;  ///< Row by row, as all blocks here.
};

/// Whether the worst column has that stop, and the solve its status and those words.
testing::AssertionResult endsWith(const Solution& solution, spgpuSolverStop_t stop,
                                  const std::string& words);

/// The greatest |found - expected|, relative to the greatest |expected|.
double distance(const Numbers& found, const Numbers& expected);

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

  /// With op(A), from zero.
  [[nodiscard]] Solution solve(spgpuSolver_t solver, spgpuOperation_t op, const Numbers& b) const;

  /// A·x or Aᴴ·x for one column.
  [[nodiscard]] Numbers times(const Numbers& x, spgpuOperation_t op = SPGPU_OP_N) const;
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
