// preconditioner=schur.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

class SaddlePoints : public TypedTest {
 protected:
  static double tolerance() { return isSingle() ? 1e-4 : 1e-8; }

  int64_t iterationsOf(const Problem& problem, const std::string& options) {
    const Numbers b = problem.randomColumns(1);
    solver = problem.solver(text("preconditioner=schur rtol=", tolerance(), ' ', options));
    const Solution solution = problem.solve(solver.get(), b);
    EXPECT_TRUE(problem.isSolved(b, solution, tolerance())) << options;
    return solution.allIterations;
  }

  [[nodiscard]] spgpuStatus_t name(const Problem& problem, const std::vector<int>& rows,
                                   int base = 0) const {
    return spgpuMatrixSetConstraintRows(handle(), problem.matrix(),
                                        static_cast<int64_t>(rows.size()), rows.data(), base);
  }

  client::OwnedSolver solver;
};

TEST_P(SaddlePoints, EveryKernelOfBothForms) {
  const Problem problem(handle(), makeStokes(4), type());
  const int64_t diagonal = iterationsOf(problem, "method=minres");
  EXPECT_EQ(factOf(solver.get(), "block-form"), "diagonal");
  EXPECT_EQ(factOf(solver.get(), "constraint-rows"), "16");
  EXPECT_LT(iterationsOf(problem, "method=gmres"), diagonal);
  EXPECT_EQ(factOf(solver.get(), "block-form"), "triangular");
}

TEST_P(SaddlePoints, IterationsHardlyGrowWithTheGrid) {
  for (const char* method : {"method=minres", "method=gmres restart=60", "method=bicgstab"}) {
    const int64_t coarse = iterationsOf(Problem(handle(), makeStokes(12), type()), method);
    EXPECT_LT(iterationsOf(Problem(handle(), makeStokes(48), type()), method), 2 * coarse)
        << method;
  }
}

TEST_P(SaddlePoints, TheRarerSignOrTheCallerNamesTheConstraints) {
  const Problem stabilised(handle(), makeStokes(10, -0.125), type());
  const int64_t found = iterationsOf(stabilised, "method=minres");
  EXPECT_EQ(factOf(solver.get(), "constraint-rows"), "100");
  std::vector<int> pressures;
  for (int row = 300; row > 0; row -= 3) pressures.push_back(row);
  ASSERT_TRUE(succeeds(name(stabilised, pressures, 1)));
  EXPECT_EQ(iterationsOf(stabilised, "method=minres"), found);

  const Problem positive(handle(), makeStokes(10, 1e-3), type());
  const Numbers b = positive.randomColumns(1);
  EXPECT_TRUE(isRefused(positive.solve("preconditioner=schur", b).status, "no saddle point"));
  ASSERT_TRUE(succeeds(name(positive, pressures, 1)));
  EXPECT_LT(iterationsOf(positive, "method=gmres"), 60);
}

TEST_P(SaddlePoints, FollowNewValues) {
  const Problem problem(handle(), makeStokes(8), type());
  const Problem stiffer(handle(),
                        changed(problem.triplets(),
                                [](int row, int column, Number value) {
                                  return row % 3 < 2 && column % 3 < 2 ? 4.0 * value : value;
                                }),
                        type());
  iterationsOf(problem, "method=minres");
  problem.setValuesOf(stiffer);
  const Numbers b = problem.randomColumns(1);
  EXPECT_TRUE(stiffer.isSolved(b, problem.solve(solver.get(), b), tolerance()));
  ASSERT_TRUE(succeeds(spgpuSolverRefresh(handle(), solver.get())));
  EXPECT_EQ(problem.solve(solver.get(), b).bits,
            stiffer.solve(text("method=minres preconditioner=schur rtol=", tolerance()), b).bits);
}

TEST_P(SaddlePoints, WrongConstraintsAreNamed) {
  const Problem problem(handle(), makeStokes(2), type());
  const Numbers b = problem.randomColumns(1);
  EXPECT_TRUE(isRefused(name(problem, {2, 12}), "rows[1] is 12"));
  EXPECT_TRUE(isRefused(spgpuMatrixSetConstraintRows(handle(), problem.matrix(), 1, nullptr, 0),
                        "rows is NULL"));
  ASSERT_TRUE(succeeds(name(problem, {2, 8, 11})));
  EXPECT_TRUE(isRefused(problem.solve("preconditioner=schur", b).status, "diagonal in row 5"));
  ASSERT_TRUE(succeeds(name(problem, {})));
  EXPECT_TRUE(succeeds(problem.solve("preconditioner=schur", b).status));
  EXPECT_TRUE(isRefused(Problem(handle(), makeDense(2, {0, 1, 1, 0}), type())
                            .solve("preconditioner=schur", {1, 1})
                            .status,
                        "no first block"));
}

INSTANTIATE_TEST_SUITE_P(, SaddlePoints, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
