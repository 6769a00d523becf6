// The ways in which a solve can end, and what it leaves in X.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using Endings = TypedTest;

TEST_P(Endings, AZeroRightSideGivesZerosWhateverTheGuess) {
  const Problem problem(handle(), makeGrid(6), type());
  const Numbers zeros(problem.rows());
  for (const std::string& method : allMethods) {
    const Solution solution = problem.solve("method=" + method, zeros, Numbers(zeros.size(), NAN));
    EXPECT_TRUE(problem.isSolved(zeros, solution)) << method;
    EXPECT_EQ(solution.x, zeros);
    EXPECT_EQ(solution.allIterations, 0);
  }
}

TEST_P(Endings, AGuessThatIsGoodEnoughIsKept) {
  const Problem problem(handle(), makeGrid(6), type());
  const Numbers b = problem.randomColumns(2);
  const Solution first = problem.solve("", b);
  for (const std::string& method : allMethods) {
    const Solution again = problem.solve("method=" + method, b, first.x);
    EXPECT_EQ(again.bits, first.bits) << method;
    EXPECT_EQ(again.allIterations, 0);
  }
}

TEST_P(Endings, TheLooserToleranceDecides) {
  const Problem problem(handle(), makeGrid(10), type());
  const Numbers b(100, 0.5);  // Its norm is 5.
  const RawBytes expected = problem.solve("method=cg rtol=1e-2", b).bits;
  EXPECT_EQ(problem.solve("method=cg rtol=0 atol=5e-2", b).bits, expected);
  EXPECT_EQ(problem.solve("method=cg rtol=1e-2 atol=1e-4", b).bits, expected);
  EXPECT_NE(problem.solve("method=cg rtol=1e-2 atol=1", b).bits, expected);
}

TEST_P(Endings, AToleranceBeyondThePrecisionIsNotCalledMet) {
  const Problem problem(handle(), makeGrid(12), type());
  const Numbers b = problem.randomColumns(2);
  for (const std::string& method : allMethods) {
    const Solution solution =
        problem.solve(text("rtol=1e-20 preconditioner=jacobi method=", method), b);
    EXPECT_TRUE(endsWith(solution, SPGPU_STOP_STAGNATION, "stopped falling")) << method;
    EXPECT_LT(problem.residualOf(b, solution.x, 1), isSingle() ? 2e-6 : 4e-15) << method;
  }
}

TEST_P(Endings, CgRefusesWhatIsIndefinite) {
  const Problem problem(
      handle(),
      makeDiagonal(tabulate(50, [](size_t row) { return static_cast<double>(row) - 5.5; })),
      type());
  const Problem mixed(handle(), makeDense(2, {1, 3, 3, -1}), type());
  for (const char* method : {"method=cg", "method=block-cg"}) {
    EXPECT_TRUE(endsWith(problem.solve(method, problem.randomColumns(3)), SPGPU_STOP_INDEFINITE,
                         "A is indefinite"))
        << method;
    EXPECT_TRUE(endsWith(mixed.solve(text(method, " preconditioner=jacobi"), {2, 1}),
                         SPGPU_STOP_INDEFINITE, "the preconditioner is indefinite"))
        << method;
  }
  const Numbers b = problem.randomColumns(1);
  for (const char* method : {"method=gmres restart=50", "method=minres"})
    EXPECT_TRUE(problem.isSolved(b, problem.solve(method, b))) << method;
}

TEST_P(Endings, ANegativeDefiniteSystemIsSolvedAsItsNegation) {
  const Problem positive(handle(), makeProblem("poisson5:20"), type());
  const Problem negative(
      handle(), changed(positive.triplets(), [](int, int, Number value) { return -value; }),
      type());
  const Numbers b = positive.randomColumns(2);
  for (const char* method : {"cg", "block-cg", "minres"}) {
    for (const char* preconditioner : {"none", "jacobi", "amg"}) {
      const std::string options = text("method=", method, " preconditioner=", preconditioner);
      const Solution solution = negative.solve(options, b);
      EXPECT_TRUE(negative.isSolved(b, solution)) << options;
      EXPECT_NEAR(solution.allIterations, positive.solve(options, b).allIterations, 2) << options;
    }
  }
}

TEST_P(Endings, AFailedSolveReturnsTheBestThatItPassed) {
  // CG comes down to the inconsistency of b, and then leaves along the null space.
  const Problem problem(handle(), makeFreeChain(60), type());
  Numbers b = problem.times(problem.randomColumns(1));
  for (Number& element : b) element = roundTo(type(), element + 1e-4);
  const Solution solution = problem.solve("method=cg rtol=1e-9", b);
  EXPECT_NE(solution.status, SPGPU_SUCCESS);
  EXPECT_THAT(spgpuErrorMessage(), testing::HasSubstr("try method=auto"));
  EXPECT_LT(problem.residualOf(b, solution.x, 0), isSingle() ? 2e-2 : 5e-3);
  EXPECT_NEAR(solution.worst.relativeResidual, problem.residualOf(b, solution.x, 0), 1e-4);
}

TEST_P(Endings, ASolveThatIsCutShortIsNoWorseThanItsGuess) {
  // The first step of CG raises this residual.
  const Problem problem(handle(), makeDiagonal({1, 1000}), type());
  const Solution solution = problem.solve("method=cg max-iterations=1", {30, 1});
  EXPECT_TRUE(endsWith(solution, SPGPU_STOP_ITERATIONS, "raise max-iterations"));
  EXPECT_EQ(solution.x, Numbers(2));
  EXPECT_EQ(solution.worst.relativeResidual, 1);
}

TEST_P(Endings, ALongStallIsStagnation) {
  Triplets cycle{300, 300};
  for (int row = 0; row < 300; ++row) {
    append(cycle, row, (row + 1) % 300, 1);
    append(cycle, row, row, 0.01);
  }
  const Problem shift(handle(), cycle, type());
  const Solution stalled = shift.solve("method=gmres restart=5", shift.randomColumns(1));
  EXPECT_TRUE(endsWith(stalled, SPGPU_STOP_STAGNATION, "stopped falling"));
  EXPECT_LT(stalled.allIterations, 5000);
}

TEST_P(Endings, AnInfiniteAbsoluteToleranceAcceptsTheGuess) {
  const Problem problem(handle(), makeGrid(4), type());
  const Numbers guess = problem.randomColumns(1, 2);
  const client::OwnedSolver solver = problem.solver("atol=inf");
  for (int turn = 0; turn < 2; ++turn) {
    const Solution solution = problem.solve(solver.get(), problem.randomColumns(1), guess);
    EXPECT_TRUE(succeeds(solution.status));
    EXPECT_EQ(solution.x, guess);
    EXPECT_TRUE(succeeds(spgpuSolverSetTolerances(solver.get(), 0, INFINITY, 10)));
  }
}

TEST_P(Endings, TheResidualOfARoundedMatrixIsCalledThat) {
  for (const bool single : {false, true}) {
    const Problem problem(handle(), makeGrid(4), type(),
                          {"csr", Format::csr, 32, single && !isSingle()});
    EXPECT_EQ(factOf(problem.solver("").get(), "residual-of"),
              single && !isSingle() ? "rounded" : "");
  }
}

TEST_P(Endings, ABreakdownIsReportedUnlessARestartCuresIt) {
  const Problem turn(handle(), makeDense(2, {0, 1, -1, 0}), type());
  const Solution stuck = turn.solve("method=bicgstab", {1, 2}, {0.5, -0.25});
  EXPECT_TRUE(endsWith(stuck, SPGPU_STOP_BREAKDOWN, "breakdown"));
  EXPECT_EQ(stuck.x, (Numbers{0.5, -0.25}));
  EXPECT_TRUE(endsWith(turn.solve("method=gmres restart=1", {1, 0}), SPGPU_STOP_STAGNATION,
                       "stopped falling"));

  // The second residual is orthogonal to the first.
  const Problem lower(handle(), makeDense(3, {1, 0, 0, 1, 2, 0, 1, 1, 4}), type());
  EXPECT_TRUE(lower.isSolved({1, 0, 0}, lower.solve("method=bicgstab", {1, 0, 0})));
}

TEST_P(Endings, GmresLeavesTheLeastResidualOfASingularSystem) {
  const Problem problem(handle(), makeDiagonal({1, 2, 0}), type());
  for (const char* method : {"method=gmres", "method=block-gmres"}) {
    const Solution solution = problem.solve(method, {2, 2, 1});
    EXPECT_TRUE(endsWith(solution, SPGPU_STOP_BREAKDOWN, "singular")) << method;
    EXPECT_NEAR(solution.worst.relativeResidual, 1.0 / 3, 1e-5);
  }
}

TEST_P(Endings, AColumnWithoutASolutionSparesTheOthersAndItsOwnGuess) {
  constexpr int order = 24;
  const Problem problem(handle(), makeFreeChain(order), type());
  const Numbers b = tabulate(size_t{3} * order, [](size_t index) {
    const size_t row = index / 3;
    return std::array{row % 2 == 0 ? 1.0 : -1.0, 1.0, static_cast<double>(row % 5)}[index % 3];
  });
  for (const std::string& method : allMethods) {
    const Solution solution = problem.solve("rtol=1e-4 method=" + method, b);
    EXPECT_EQ(solution.columns.at(0).stop, SPGPU_STOP_CONVERGED) << method;
    for (const int column : {1, 2}) {
      EXPECT_NE(solution.columns.at(column).stop, SPGPU_STOP_CONVERGED) << method;
      EXPECT_TRUE(std::isfinite(problem.residualOf(b, solution.x, column))) << method;
      EXPECT_LE(solution.columns.at(column).relativeResidual, 1) << method;
    }
  }
}

TEST_P(Endings, AResidualThatOutgrowsThePrecisionLeavesXAlone) {
  // CG is not meant for this, and its first step is far too long.
  const Problem problem(handle(), makeDense(2, {0x1p-60, 1, -1, 0}), type());
  const Solution solution = problem.solve("method=cg", {1, 0});
  EXPECT_TRUE(endsWith(solution, SPGPU_STOP_DIVERGENCE, "grew"));
  EXPECT_EQ(solution.x, Numbers(2));
}

TEST_P(Endings, NanStopsItsOwnColumnAlone) {
  const Problem problem(handle(), makeGrid(6), type());
  for (const std::string& method : allMethods) {
    Numbers b = problem.randomColumns(4);
    Numbers guess(b.size());
    b[5] = NAN;
    guess[10] = INFINITY;
    const client::OwnedSolver solver = problem.solver("method=" + method);
    const Solution solution = problem.solve(solver.get(), b, guess);
    EXPECT_TRUE(endsWith(solution, SPGPU_STOP_NOT_FINITE, "in column 1 (counted from 0), NaN"))
        << method;
    EXPECT_EQ(solution.columns.at(2).stop, SPGPU_STOP_NOT_FINITE);
    for (const int column : {0, 3})
      EXPECT_LT(problem.residualOf(b, solution.x, column), 2e-5) << method;
    const Numbers clean = problem.randomColumns(4);
    EXPECT_EQ(problem.solve(solver.get(), clean).bits,
              problem.solve("method=" + method, clean).bits)
        << method;
  }
}

TEST_P(Endings, AnUnknownThatNoRowReadsStaysFinite) {
  const Problem problem(handle(), Triplets{2, 2, {0, 1}, {0, 0}, {2, 3}}, type());
  for (const std::string& method : allMethods) {
    const Solution solution = problem.solve("method=" + method, {1, 1});
    EXPECT_NE(solution.status, SPGPU_SUCCESS) << method;
    for (const Number& element : solution.x)
      EXPECT_TRUE(std::isfinite(std::abs(element))) << method;
    EXPECT_TRUE(endsWith(problem.solve("method=" + method, {2, 3}, {1, NAN}), SPGPU_STOP_NOT_FINITE,
                         "first guess"))
        << method;
  }
}

TEST_P(Endings, NanInTheMatrixIsReported) {
  const Problem problem(handle(), makeDiagonal({1, NAN, 3}), type());
  for (const std::string& method : allMethods) {
    const Solution solution = problem.solve("preconditioner=jacobi method=" + method, {1, 1, 1});
    EXPECT_TRUE(endsWith(solution, SPGPU_STOP_NOT_FINITE, "NaN")) << method;
    EXPECT_EQ(solution.x, Numbers(3));
  }
}

TEST_P(Endings, ADiagonalThatCannotBeInvertedIsNamed) {
  const Problem problem(handle(), makeDense(4, {1, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1}),
                        type());
  const Numbers b(4, 1);
  for (const auto& [preconditioner, words] :
       {std::pair{"jacobi", "zero on the diagonal in row 2"},
        {"chebyshev", "zero on the diagonal in row 2"},
        {"block-jacobi jacobi-block=2", "rows 2 to 3 (counted from 0) is singular"}}) {
    const Solution solution = problem.solve(text("preconditioner=", preconditioner), b, b);
    EXPECT_TRUE(isRefused(solution.status, words));
    EXPECT_EQ(solution.x, b);
  }
}

INSTANTIATE_TEST_SUITE_P(, Endings, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
