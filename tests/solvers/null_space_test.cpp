// Singular systems whose null space is given, or found by auto.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

class NullSpaces : public TypedTest {
 protected:
  [[nodiscard]] spgpuStatus_t give(const Problem& problem, const Numbers& vectors) const {
    const auto count = static_cast<int64_t>(vectors.size()) / problem.rows();
    return spgpuMatrixSetNullSpace(handle(), problem.matrix(), SPGPU_ROW_MAJOR, count,
                                   encode(type(), vectors).data(), count);
  }

  /// Its mean is 0.
  static Numbers solutionOf(int order) {
    return tabulate(order, [](size_t row) { return static_cast<double>(row % 5) - 2; });
  }
  static Numbers shifted(Numbers numbers, double by) {
    for (Number& number : numbers) number += by;
    return numbers;
  }
  static double accuracy() { return isSingle() ? 1e-2 : 1e-5; }
};

TEST_P(NullSpaces, EveryKernelOfTheProjection) {
  const Problem problem(handle(), makeFreeChain(20), type());
  ASSERT_TRUE(succeeds(give(problem, Numbers(20, 3))));
  const Numbers x = solutionOf(20);
  const Numbers b = shifted(problem.times(x), 0.25);
  for (const std::string& method : allMethods) {
    for (const char* preconditioner : {"none", "jacobi", "amg"}) {
      SCOPED_TRACE(method + ' ' + preconditioner);
      const client::OwnedSolver solver =
          problem.solver(text("method=", method, " preconditioner=", preconditioner));
      const Solution solution = problem.solve(solver.get(), b);
      EXPECT_TRUE(succeeds(solution.status));
      EXPECT_LT(distance(solution.x, x), accuracy());
      EXPECT_NEAR(std::stod(factOf(solver.get(), "inconsistency")), problem.residualOf(b, x, 0),
                  1e-5);
    }
  }
}

TEST_P(NullSpaces, AutoFindsTheConstantsAndNamesAnInconsistency) {
  const Problem problem(handle(), makeFreeChain(40), type());
  const Numbers x = solutionOf(40);
  const client::OwnedSolver solver = problem.solver(automatic);
  const Solution consistent = problem.solve(solver.get(), problem.times(x));
  EXPECT_TRUE(problem.isSolved(problem.times(x), consistent));
  EXPECT_EQ(factOf(solver.get(), "null-vectors"), "1");
  const Solution closest = problem.solve(solver.get(), shifted(problem.times(x), 0.125));
  EXPECT_TRUE(endsWith(closest, SPGPU_STOP_INCONSISTENT, "b is inconsistent"));
  EXPECT_LT(distance(closest.x, x), accuracy());
}

TEST_P(NullSpaces, VectorsMayBeSkewAndDependentAndAreTakenBack) {
  // Without the middle spring, each half floats on its own.
  Triplets halves = makeFreeChain(20);
  std::fill_n(halves.values.begin() + int64_t{4} * 9, 4, 0);
  const Problem problem(handle(), halves, type());
  ASSERT_TRUE(
      succeeds(give(problem, tabulate(60, [](size_t index) {
                      return std::array<double, 3>{1, 2, index < 30 ? 5.0 : 1.0}.at(index % 3);
                    }))));
  const Numbers x = solutionOf(20);
  Numbers b = problem.times(x);
  for (int row = 0; row < 10; ++row) b[row] += 1;
  const client::OwnedSolver solver = problem.solver("method=cg");
  EXPECT_LT(distance(problem.solve(solver.get(), b).x, x), accuracy());
  EXPECT_EQ(factOf(solver.get(), "null-vectors"), "2");
  ASSERT_TRUE(succeeds(give(problem, {})));
  EXPECT_NE(problem.solve(solver.get(), b).status, SPGPU_SUCCESS);
  EXPECT_EQ(factOf(solver.get(), "null-vectors"), "");
}

TEST_P(NullSpaces, OfANonsymmetricSystemOnlyShapeTheSolution) {
  const Problem problem(handle(),
                        changed(makeFreeChain(20),
                                [](int row, int, Number value) { return value * (1.0 + row % 3); }),
                        type());
  const Numbers x = solutionOf(20);
  const client::OwnedSolver solver = problem.solver(automatic);
  const Solution solution = problem.solve(solver.get(), problem.times(x));
  EXPECT_TRUE(problem.isSolved(problem.times(x), solution));
  EXPECT_LT(distance(solution.x, x), accuracy());
  EXPECT_EQ(factOf(solver.get(), "inconsistency"), "");
}

TEST_P(NullSpaces, MinresTakesAnExactPreconditioner) {
  const Problem problem(handle(), makeDense(3, {1.25, -0.75, -0.5, -0.75, 0.75, 0, -0.5, 0, 0.5}),
                        type());
  ASSERT_TRUE(succeeds(give(problem, Numbers(3, 1))));
  EXPECT_TRUE(succeeds(
      problem.solve("method=minres preconditioner=amg", problem.randomColumns(200)).status));
}

TEST_P(NullSpaces, WithoutOneMinresStopsAtTheLeastResidual) {
  constexpr int side = 20;
  Triplets plate{side * side, side * side};
  const Triplets chain = makeFreeChain(side);
  for (int64_t entry = 0; entry < chain.size(); ++entry) {
    const int row = chain.rowIndices[entry];
    const int column = chain.colIndices[entry];
    for (int line = 0; line < side; ++line) {
      append(plate, line * side + row, line * side + column, chain.values[entry]);
      append(plate, row * side + line, column * side + line, chain.values[entry]);
    }
  }
  const Problem problem(handle(), plate, type());
  const double miss = isSingle() ? 1e-2 : 1e-4;
  const Numbers b =
      decode(type(), encode(type(), shifted(problem.times(problem.randomColumns(1)), miss)));
  const Solution solution = problem.solve("method=minres", b);
  EXPECT_TRUE(endsWith(solution, SPGPU_STOP_STAGNATION, "singular"));
  EXPECT_LT(distance(problem.times(solution.x), shifted(b, -miss)), miss);
  EXPECT_LT(solution.allIterations, 500);
}

TEST_P(NullSpaces, AWrongOneIsRefused) {
  const Problem problem(handle(), makeFreeChain(20), type());
  ASSERT_TRUE(succeeds(give(problem, solutionOf(20))));
  EXPECT_TRUE(isRefused(problem.solve("", Numbers(20, 1)).status, "is no null vector"));
  EXPECT_TRUE(isRefused(give(problem, Numbers(20, NAN)), "finite"));
  EXPECT_TRUE(isRefused(give(Problem(handle(), {2, 3}, type()), {1, 1}), "must be square"));
}

INSTANTIATE_TEST_SUITE_P(, NullSpaces, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
