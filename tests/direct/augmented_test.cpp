// Least squares by the direct solver.
#include "tests/support/systems.hpp"

namespace spgpu::test {
namespace {

const std::string direct = "preconditioner=direct";
constexpr Type real = Type::realDouble;

class AugmentedSystems : public TypedTest {
 protected:
  void expectAsLsqr(const Problem& problem, const std::string& options) {
    const client::OwnedSolver solver = problem.solver(direct + options);
    const client::OwnedSolver lsqr =
        problem.solver(text("method=lsqr rtol=", isSingle() ? 1e-6 : 1e-12, options));
    for (const spgpuOperation_t op : {SPGPU_OP_N, SPGPU_OP_T, SPGPU_OP_C}) {
      const Numbers b = wholes(op == SPGPU_OP_N ? problem.rows() : problem.triplets().cols);
      const Solution found = problem.solve(solver.get(), op, b);
      EXPECT_TRUE(succeeds(found.status));
      EXPECT_LT(distance(found.x, problem.solve(lsqr.get(), op, b).x), isSingle() ? 1e-3 : 1e-9)
          << op;
    }
    EXPECT_EQ(factOf(solver.get(), "system"), "augmented");
    EXPECT_EQ(factOf(solver.get(), "builds"), "1");
  }
};

TEST_P(AugmentedSystems, EveryKernel) {
  for (const auto& [rows, cols] : {std::pair(90, 30), std::pair(30, 90)}) {
    for (const char* damping : {"", " lsqr-damping=0.5"})
      expectAsLsqr(Problem(handle(), makeOblong(rows, cols), type()), damping);
  }
}

TEST_P(AugmentedSystems, FollowNewValuesEvenUnasked) {
  const Problem problem(handle(), makeOblong(50, 20), type());
  const Problem next(
      handle(),
      changed(problem.triplets(),
              [](int row, int /*column*/, Number value) { return value * (1.0 + row % 3); }),
      type());
  const client::OwnedSolver solver = problem.solver(direct + " refresh=manual");
  const Numbers b = problem.randomColumns(2);
  EXPECT_TRUE(succeeds(problem.solve(solver.get(), b).status));
  problem.setValuesOf(next);
  EXPECT_EQ(problem.solve(solver.get(), b).x, next.solve(direct, b).x);
}

TEST_P(AugmentedSystems, AResidualHasTheSolutionZero) {
  const Problem problem(handle(), makeOblong(30, 10), type());
  const Numbers b = problem.randomColumns(1);
  const Numbers fitted = problem.times(problem.solve(direct, b).x);
  const Solution found = problem.solve(direct, tabulate(b.size(), [&](size_t row) {
                                         return roundTo(type(), b[row] - fitted[row]);
                                       }));
  EXPECT_TRUE(succeeds(found.status));
  for (const Number element : found.x) EXPECT_LT(std::abs(element), 100 * epsilonOfType(type()));
}

INSTANTIATE_TEST_SUITE_P(, AugmentedSystems, TypedTest::all(), TypedTest::name);

using AugmentedLimits = BackendTest;

/// Powers of points in [0, 1], whose columns are nearly parallel.
Triplets makeVandermonde(int rows, int cols) {
  Triplets a{rows, cols};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < cols; ++column)
      append(a, row, column, std::pow(row / (rows - 1.0), column));
  }
  return a;
}

TEST_P(AugmentedLimits, HeavyRowsCostNoDigits) {
  for (const double weight : {1e6, 1e12, 1e18}) {
    const Problem problem(handle(),
                          changed(makeOblong(600, 200),
                                  [&](int row, int /*column*/, Number value) {
                                    return row % 40 == 0 ? weight * value : value;
                                  }),
                          real);
    const Numbers x = tabulate(200, [](size_t row) { return 1.0 + row % 7; });
    const Solution found = problem.solve(direct, problem.times(x));
    EXPECT_TRUE(succeeds(found.status));
    EXPECT_LT(distance(found.x, x), 1e-12) << weight;
  }
}

TEST_P(AugmentedLimits, TheConditionNumberIsNotSquared) {
  const Problem problem(handle(), makeVandermonde(150, 15), real);  // That is 2e10.
  const Numbers ones(15, 1);
  const client::OwnedSolver solver = problem.solver(direct);
  const Solution found = problem.solve(solver.get(), problem.times(ones));
  EXPECT_TRUE(succeeds(found.status));
  EXPECT_LT(distance(found.x, ones), 2e-5);
  EXPECT_GT(std::stod(factOf(solver.get(), "error-estimate")), distance(found.x, ones) / 100);
}

TEST_P(AugmentedLimits, DependentColumnsAreRefusedUnlessThereIsDamping) {
  Triplets a{5, 2};
  for (int row = 0; row < 5; ++row) {
    append(a, row, 0, row + 1.0);
    append(a, row, 1, 2 * row + 2.0);
  }
  const Problem problem(handle(), a, real);
  const Numbers b = problem.randomColumns(1);
  EXPECT_TRUE(isRefused(problem.solve(direct, b).status, "does not have full rank"));
  EXPECT_TRUE(succeeds(problem.solve(direct + " lsqr-damping=0.01", b).status));
}

TEST_P(AugmentedLimits, ARepeatedColumnIsRefusedWithEveryBalance) {
  for (const int rows : {200, 1000, 3000}) {
    const Triplets regular = makeOblong(rows, rows / 10);
    Triplets a = regular;
    for (int64_t entry = 0; entry < regular.size(); ++entry) {
      if (regular.colIndices[entry] == 3)
        append(a, regular.rowIndices[entry], regular.cols, regular.values[entry]);
    }
    ++a.cols;
    const Problem problem(handle(), a, real);
    EXPECT_TRUE(isRefused(problem.solve(direct, problem.randomColumns(1)).status, "full rank"));
  }
}

TEST_P(AugmentedLimits, AutoTurnsToThemWhenLsqrFails) {
  // Fourth differences.
  constexpr int cols = 700;
  Triplets a{cols + 4, cols};
  for (int column = 0; column < cols; ++column) {
    int row = column;
    for (const double value : {1, -4, 6, -4, 1}) append(a, row++, column, value);
  }
  const Problem problem(handle(), a, real);
  const Numbers x = tabulate(cols, [](size_t row) { return 1.0 + row % 7; });
  const client::OwnedSolver solver = problem.solver("");
  const Solution found = problem.solve(solver.get(), problem.randomColumns(1));
  EXPECT_TRUE(succeeds(found.status));
  EXPECT_EQ(factOf(solver.get(), "system"), "augmented");
  EXPECT_LT(distance(problem.solve(solver.get(), problem.times(x)).x, x), 1e-6);
}

INSTANTIATE_TEST_SUITE_P(, AugmentedLimits, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
