// What method=auto and preconditioner=auto choose, and when they move on.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

class Automatic : public TypedTest {
 protected:
  /// Single precision cannot reach its default on a hard system.
  static double tolerance() { return isSingle() ? 1e-3 : 1e-8; }

  static std::string choiceOf(const client::OwnedSolver& solver) {
    return factOf(solver.get(), "method") + ' ' + factOf(solver.get(), "preconditioner");
  }

  /// Solves, and gives what that ended with.
  std::string choiceFor(const Triplets& triplets, const std::string& options = automatic) {
    const Problem problem(handle(), triplets, type());
    const Numbers b = problem.randomColumns(1);
    const client::OwnedSolver solver = problem.solver(text(options, " rtol=", tolerance()));
    EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b), tolerance()));
    reason = factOf(solver.get(), "reason");
    return choiceOf(solver);
  }

  std::string reason;
};

/// Jacobi needs as many iterations as it has rows.
Triplets makeChain(int order, double lower = -1) {
  Triplets chain{order, order};
  for (int row = 0; row < order; ++row) {
    append(chain, row, row, 1.0001 - lower);
    if (row > 0) append(chain, row, row - 1, lower);
    if (row > 0) append(chain, row - 1, row, -1);
  }
  return chain;
}

/// Its rows are those of a sound matrix, in another order.
Triplets makeShuffled(int side) {
  Triplets grid = makeProblem(text("poisson5:", side));
  for (int& row : grid.rowIndices) row = (7 * row + 3) % grid.rows;
  return grid;
}

TEST_P(Automatic, EveryKernelOfTheChoice) {
  EXPECT_EQ(choiceFor(makeGrid(5)), "cg jacobi");
  EXPECT_EQ(reason, "A is Hermitian, with a positive diagonal");
  EXPECT_EQ(choiceFor(makeGrid(5, false)), "bicgstab jacobi");
  EXPECT_EQ(choiceFor(changed(makeGrid(5), [](int, int, Number value) { return -value; })),
            "cg jacobi");
  EXPECT_EQ(choiceFor(makeDiagonal({1, -2, 3, 1000})), "minres jacobi");
  EXPECT_EQ(choiceFor(makeDense(2, {1000, 1, 2, 1})), "bicgstab jacobi");
  EXPECT_EQ(choiceFor(makeStokes(3)), "minres schur");
  EXPECT_THAT(reason, HasSubstr("9 zero(s) on its diagonal"));
}

TEST_P(Automatic, SymmetryIsJudgedUpToRounding) {
  const auto skewed = [](double by) {
    return changed(makeGrid(12), [=](int row, int column, Number value) {
      return row < column ? value * (1 + by) : value;
    });
  };
  EXPECT_EQ(choiceFor(skewed(isSingle() ? 2e-7 : 4e-16)), "cg jacobi");
  EXPECT_EQ(choiceFor(skewed(1e-2)), "bicgstab jacobi");
}

TEST_P(Automatic, AHardSystemGetsMultigridAndLaterSolvesRememberThat) {
  // On a GPU, Jacobi soon enough reaches all that single precision can.
  const Problem problem(handle(), makeChain(4000, -1),
                        queue().onHost() ? type() : workTypeOf(type()));
  const Numbers b = problem.randomColumns(1);
  const std::string options = text(automatic, " rtol=", queue().onHost() ? tolerance() / 10 : 1e-9);
  const client::OwnedSolver solver = problem.solver(options);
  const Solution first = problem.solve(solver.get(), b);
  EXPECT_TRUE(problem.isSolved(b, first, tolerance()));
  EXPECT_EQ(choiceOf(solver), "cg amg");
  EXPECT_THAT(factOf(solver.get(), "reason"), HasSubstr("cg with jacobi was too slow"));
  EXPECT_EQ(problem.solve(options + " graph=no check-every=3", b).bits, first.bits);

  const Solution second = problem.solve(solver.get(), b);
  EXPECT_LT(second.allIterations, 30);
  EXPECT_EQ(factOf(solver.get(), "builds"), "1");
}

TEST_P(Automatic, MovesOnFromABreakdown) {
  EXPECT_EQ(choiceFor(makeDense(2, {1, 5, 5, 1})), "minres jacobi");
  EXPECT_THAT(reason, HasSubstr("cg with jacobi found A indefinite"));
  EXPECT_THAT(choiceFor(makeDense(2, {0, 1, -1, 0})), HasSubstr(" ilu"));
}

TEST_P(Automatic, KeepsWhatTheOptionsName) {
  EXPECT_EQ(choiceFor(makeGrid(9), "method=auto"), "cg none");
  EXPECT_EQ(choiceFor(makeGrid(9), "method=auto preconditioner=ic"), "cg ic");
  EXPECT_EQ(choiceFor(makeGrid(9), "method=auto preconditioner=ilu"), "bicgstab ilu");
  EXPECT_EQ(choiceFor(makeGrid(9), "method=gmres preconditioner=auto"), "gmres jacobi");
  EXPECT_EQ(choiceFor(makeStokes(6), "method=gmres preconditioner=auto"), "gmres schur");
}

TEST_P(Automatic, ChoosesAgainWhenNewValuesChangeTheKindOfSystem) {
  const Problem problem(handle(), makeGrid(8), type());
  const Problem general(handle(), makeGrid(8, false), type());
  const Numbers b = problem.randomColumns(2);
  const client::OwnedSolver solver = problem.solver(automatic);
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
  problem.setValuesOf(general);
  EXPECT_TRUE(general.isSolved(b, problem.solve(solver.get(), b)));
  EXPECT_EQ(choiceOf(solver), "bicgstab jacobi");
}

TEST_P(Automatic, IsNotFooledByAPenaltyOnTheBoundary) {
  constexpr int order = 40;
  for (const double lower : {-1.0, -1.25}) {
    const Problem problem(handle(),
                          changed(makeChain(order, lower),
                                  [](int row, int column, Number value) {
                                    return row == column && row % (order - 1) == 0 ? 0x1p33 : value;
                                  }),
                          type());
    const Numbers x = tabulate(order, [](size_t row) { return 1 + row % 3; });
    const Numbers b = decode(type(), encode(type(), problem.times(x)));
    const Solution solution = problem.solve(automatic, b);
    EXPECT_TRUE(succeeds(solution.status));
    EXPECT_LT(distance(solution.x, x), isSingle() ? 2e-2 : 1e-5) << lower;
  }
}

TEST_P(Automatic, EndsWithADirectFactorisationIfThatIsEnabled) {
  const Problem problem(handle(), makeShuffled(40), type());
  const Solution without =
      problem.solve(automatic + " max-iterations=400", problem.randomColumns(1));
  EXPECT_NE(without.status, SPGPU_SUCCESS);
  EXPECT_THAT(spgpuErrorMessage(), HasSubstr("try preconditioner=direct"));
  EXPECT_LE(without.worst.relativeResidual, 1);
  if (!handle().enableKlu()) GTEST_SKIP() << "this build has no KLU";
  EXPECT_EQ(choiceFor(problem.triplets()), "gmres klu");
}

TEST_P(Automatic, NamesASingularSystemWithoutASolution) {
  const Problem problem(handle(), makeDense(3, {2, 1, 0, 1, 3, 0, 3, 4, 0}), type());
  const Solution solution = problem.solve(automatic, {1, 1, 5});
  EXPECT_TRUE(endsWith(solution, SPGPU_STOP_INCONSISTENT, "A is singular"));
  EXPECT_LT(distance(solution.x, {0.8, 0.4, 0}), 1e-4);
}

TEST_P(Automatic, IsTheDefaultUnlessEitherIsNamed) {
  EXPECT_EQ(choiceFor(makeGrid(9), ""), "cg jacobi");
  EXPECT_EQ(choiceFor(makeGrid(9), "method=bicgstab"), "bicgstab none");
  EXPECT_EQ(choiceFor(makeGrid(9), "preconditioner=jacobi"), "gmres jacobi");
}

TEST_P(Automatic, ADefiniteMatrixIsNotCalledInconsistent) {
  const double shift = isSingle() ? 0x1p-14 : 0x1p-32;
  Triplets nearlyFree = makeFreeChain(300);
  for (int row = 0; row < 300; ++row) append(nearlyFree, row, row, shift);
  const Problem problem(handle(), nearlyFree, type());
  const Solution solution = problem.solve("", Numbers(300, roundTo(type(), 0.1)));
  EXPECT_TRUE(succeeds(solution.status));
  EXPECT_LT(distance(solution.x, Numbers(300, 0.1 / shift)), isSingle() ? 1e-2 : 1e-4);
}

TEST_P(Automatic, DoesNotAdviseWhatItHasTried) {
  const Problem problem(handle(), makeGrid(9), type());
  const client::OwnedSolver solver = problem.solver("max-iterations=1");
  ASSERT_TRUE(succeeds(spgpuSolverUsePreconditioner(
      solver.get(), problem.preconditioner("preconditioner=jacobi").get())));
  EXPECT_TRUE(endsWith(problem.solve(solver.get(), problem.randomColumns(1)), SPGPU_STOP_ITERATIONS,
                       "stronger preconditioner"));
  EXPECT_THAT(spgpuErrorMessage(), testing::Not(HasSubstr("method=auto")));
  if (!handle().enableKlu()) GTEST_SKIP() << "this build has no KLU";
  const Problem shuffled(handle(), makeShuffled(40), type());
  const Numbers b = shuffled.randomColumns(1);
  const int64_t needed = shuffled.solve("", b).allIterations;
  EXPECT_NE(shuffled.solve(text("rtol=0 max-iterations=", needed), b).status, SPGPU_SUCCESS);
  EXPECT_THAT(spgpuErrorMessage(), testing::Not(HasSubstr("try preconditioner=klu")));
}

TEST_P(Automatic, KluIsStableWhereTheDiagonalIsNoPlaceForPivots) {
  if (!handle().enableKlu()) GTEST_SKIP() << "this build has no KLU";
  for (const Triplets& triplets : {makeShuffled(40), makeStokes(24)}) {
    const Problem problem(handle(), triplets, type());
    const Solution solution =
        problem.solve("preconditioner=klu rtol=0 max-iterations=1", problem.randomColumns(1));
    EXPECT_LT(solution.worst.relativeResidual, isSingle() ? 1e-3 : 1e-11);
  }
}

TEST_P(Automatic, StopsAtNanAndAtTheLimit) {
  const Problem problem(handle(), makeGrid(9), type());
  Numbers b = problem.randomColumns(1);
  EXPECT_TRUE(endsWith(problem.solve(automatic + " max-iterations=3", b), SPGPU_STOP_ITERATIONS,
                       "after 3 iterations"));
  EXPECT_TRUE(
      endsWith(problem.solve(automatic + " rtol=1e-20", b), SPGPU_STOP_STAGNATION, "loosen rtol"));
  b[4] = NAN;
  EXPECT_TRUE(endsWith(problem.solve(automatic, b), SPGPU_STOP_NOT_FINITE, "NaN"));
  EXPECT_TRUE(endsWith(Problem(handle(), makeDiagonal({1, NAN}), type()).solve(automatic, {1, 1}),
                       SPGPU_STOP_NOT_FINITE, "NaN"));
}

INSTANTIATE_TEST_SUITE_P(, Automatic, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
