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

  const std::string withJacobi = "method=auto preconditioner=jacobi";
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

/// Singular but for rounding, with a null vector that is not constant.
Triplets makeUnevenFreeChain(int order) {
  return changed(makeFreeChain(order), [](int row, int column, Number value) {
    return value * std::sqrt((1.0 + row % 5) * (1.0 + column % 5));
  });
}

/// A cube's factors are too dear to start with.
Triplets makeShiftedCube(int side, double shift) {
  return changed(makeProblem(text("poisson7:", side)), [=](int row, int column, Number value) {
    return row == column ? value + shift : value;
  });
}

TEST_P(Automatic, EveryKernelOfTheChoice) {
  EXPECT_EQ(choiceFor(makeGrid(5), withJacobi), "cg jacobi");
  EXPECT_EQ(reason, "A is Hermitian, with a positive diagonal");
  EXPECT_EQ(choiceFor(makeGrid(5, false), withJacobi), "bicgstab jacobi");
  EXPECT_EQ(
      choiceFor(changed(makeGrid(5), [](int, int, Number value) { return -value; }), withJacobi),
      "cg jacobi");
  EXPECT_EQ(choiceFor(makeDiagonal({1, -2, 3, 1000}), withJacobi), "minres jacobi");
  EXPECT_EQ(choiceFor(makeDense(2, {1000, 1, 2, 1}), withJacobi), "bicgstab jacobi");
  EXPECT_EQ(choiceFor(makeStokes(3), "method=auto preconditioner=schur"), "minres schur");
  EXPECT_THAT(reason, HasSubstr("9 zero(s) on its diagonal"));
}

TEST_P(Automatic, SmallSystemsGoStraightToTheFactors) {
  for (const Triplets& triplets :
       {makeGrid(9), makeGrid(9, false), makeStokes(4), makeDense(2, {0, 1, -1, 0})}) {
    EXPECT_EQ(choiceFor(triplets), "refinement direct");
    EXPECT_THAT(reason, testing::Not(HasSubstr(";")));
  }
}

TEST_P(Automatic, AnEasySystemPaysForNoSetUp) {
  EXPECT_EQ(choiceFor(makeShiftedCube(24, 4)), "cg jacobi");
  EXPECT_THAT(reason, testing::Not(HasSubstr(";")));
}

TEST_P(Automatic, SymmetryIsJudgedUpToRounding) {
  const auto skewed = [](double by) {
    return changed(makeGrid(12), [=](int row, int column, Number value) {
      return row < column ? value * (1 + by) : value;
    });
  };
  EXPECT_EQ(choiceFor(skewed(isSingle() ? 2e-7 : 4e-16), withJacobi), "cg jacobi");
  EXPECT_EQ(choiceFor(skewed(1e-2), withJacobi), "bicgstab jacobi");
}

TEST_P(Automatic, MovesOnFromASlowSolverAndLaterSolvesRememberThat) {
  // With alternating signs the rows' sums look like those of an easy system.
  const Problem problem(
      handle(),
      changed(makeProblem("poisson5:150"),
              [](int row, int column, Number value) { return row == column ? value : -value; }),
      workTypeOf(type()));
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver("method=cg preconditioner=auto rtol=1e-11");
  const Solution first = problem.solve(solver.get(), b);
  EXPECT_TRUE(problem.isSolved(b, first, 1e-11));
  EXPECT_EQ(
      problem.solve("method=cg preconditioner=auto rtol=1e-11 graph=no check-every=3", b).bits,
      first.bits);
  for (int turn = 0; turn < 20; ++turn)
    EXPECT_TRUE(succeeds(problem.solve(solver.get(), b).status));
  EXPECT_EQ(choiceOf(solver), "cg direct");
  EXPECT_THAT(factOf(solver.get(), "reason"), HasSubstr(" with jacobi "));
  EXPECT_LE(problem.solve(solver.get(), b).allIterations, 4);
  EXPECT_EQ(factOf(solver.get(), "builds"), "1");
}

TEST_P(Automatic, BuildsSomethingStrongerForManySolves) {
  const Problem problem(handle(), makeShiftedCube(24, 0), workTypeOf(type()));
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver("");
  const int64_t first = problem.solve(solver.get(), b).allIterations;
  Solution last;
  for (int turn = 0; turn < 150 && (turn == 0 || last.allIterations >= first / 2); ++turn)
    last = problem.solve(solver.get(), b);
  EXPECT_TRUE(problem.isSolved(b, last));
  EXPECT_LT(last.allIterations, first / 2);
  EXPECT_THAT(factOf(solver.get(), "reason"), HasSubstr("would have been faster with"));
}

TEST_P(Automatic, MovesOnFromABreakdown) {
  EXPECT_EQ(choiceFor(makeDense(2, {1, 5, 5, 1}), withJacobi), "minres jacobi");
  EXPECT_THAT(reason, HasSubstr("cg found A indefinite"));
  EXPECT_THAT(choiceFor(makeShiftedCube(20, -0.5)), testing::Not(HasSubstr("lsqr")));
}

TEST_P(Automatic, ColumnsClimbTogether) {
  const Problem problem(handle(), makeShiftedCube(16, -0.3), type());
  const Numbers b = problem.randomColumns(19);
  EXPECT_TRUE(problem.isSolved(b, problem.solve(text("rtol=", tolerance()), b), tolerance()));
}

TEST_P(Automatic, SolvesASingularSystemWithAConsistentRightSide) {
  // A skew-symmetric matrix of odd order, and a free chain whose null vector is not constant.
  Triplets skew{301, 301};
  for (int row = 1; row < skew.rows; ++row) {
    append(skew, row, row - 1, 1);
    append(skew, row - 1, row, -1);
  }
  const Triplets chain = changed(makeFreeChain(300), [](int row, int column, Number value) {
    return value * (1.0 + row % 2) * (1.0 + column % 2);
  });
  for (const Triplets& triplets : {skew, chain}) {
    const Problem problem(handle(), triplets, type());
    const Numbers b = problem.times(tabulate(problem.rows(), [](size_t row) { return row % 7; }));
    EXPECT_TRUE(problem.isSolved(b, problem.solve(text("rtol=", tolerance()), b), tolerance()));
  }
}

TEST_P(Automatic, IteratesWhereRoundingHasMadeASingularMatrixRegular) {
  const Problem problem(handle(), makeUnevenFreeChain(40), type());
  const Numbers b = problem.times(problem.randomColumns(1));
  const Solution solution = problem.solve("", b);
  EXPECT_TRUE(problem.isSolved(b, solution));
  EXPECT_LT(distance(solution.x, Numbers(40, 1)), 100);
}

TEST_P(Automatic, ASingularSystemGetsNoHugeSolution) {
  // Some rows are empty, and the other null vectors are lost in rounding.
  Triplets chains = changed(makeUnevenFreeChain(60), [](int row, int column, Number value) {
    return row % 20 == 19 || column % 20 == 19 ? 0 : value;
  });
  for (int row = 0; row < 60; ++row) {
    if (row % 20 == 18 || (row % 20 == 0 && row > 0)) append(chains, row, row, -(1.0 + row % 5));
  }
  const Problem problem(handle(), chains, type());
  const Numbers b = problem.times(problem.randomColumns(1));
  const Solution solution = problem.solve("", b);
  EXPECT_TRUE(problem.isSolved(b, solution));
  EXPECT_LT(distance(solution.x, Numbers(60, 1)), 10);
}

TEST_P(Automatic, FindsTheOneInconsistentColumn) {
  const Problem problem(handle(), makeUnevenFreeChain(150), workTypeOf(type()));
  const Numbers consistent = problem.times(problem.randomColumns(1));
  const Numbers b = tabulate(
      3 * 150, [&](size_t index) { return index % 3 == 1 ? Number(1) : consistent[index / 3]; });
  EXPECT_TRUE(endsWith(problem.solve("", b), SPGPU_STOP_INCONSISTENT, "in column 1"));
}

TEST_P(Automatic, AnObjectServesSingularValuesToo) {
  const Triplets singular = makeUnevenFreeChain(200);
  const Problem later(handle(), singular, type());
  const Problem problem(
      handle(),
      changed(singular, [](int row, int column,
                           Number value) { return row == column ? 2.0 * value : value; }),
      type());
  const client::OwnedSolver solver = problem.solver(text("method=cg rtol=", tolerance()));
  const OwnedPreconditioner object = problem.preconditioner("preconditioner=auto");
  EXPECT_EQ(factOf(object.get(), "preconditioner"), "direct");
  ASSERT_TRUE(succeeds(spgpuSolverUsePreconditioner(solver.get(), object.get())));
  problem.setValuesOf(later);
  const Numbers b = later.times(later.randomColumns(1));
  EXPECT_TRUE(later.isSolved(b, problem.solve(solver.get(), b), tolerance()));
  const Problem neumann(handle(), makeFreeChain(200), type());
  EXPECT_EQ(factOf(neumann.preconditioner("preconditioner=auto").get(), "preconditioner"), "amg");
}

TEST_P(Automatic, TriesLeastSquaresBeforeFactorsThatAreAllButDense) {
  if (!queue().onHost()) GTEST_SKIP() << "a GPU finds these factors soon enough";
  constexpr int order = 12000;
  Triplets shuffled{order, order};
  for (int row = 0; row < order; ++row) {
    append(shuffled, row, (7 * row + 3) % order, 1);
    for (int64_t turn = 1; turn <= 4; ++turn)
      append(shuffled, row, static_cast<int>((turn * 7919 + row) * (row + 104729) % 999983 % order),
             0.05);
  }
  EXPECT_EQ(choiceFor(shuffled), "lsqr none");
}

TEST_P(Automatic, ARefreshBringsBackWhatOldValuesHadSpoilt) {
  const Triplets grid = makeProblem("poisson5:20");
  const Problem problem(handle(), grid, type());
  const Problem later(handle(), rescaled(grid), type());
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver("refresh=manual");
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
  problem.setValuesOf(later);
  EXPECT_TRUE(later.isSolved(b, problem.solve(solver.get(), b)));
  EXPECT_NE(choiceOf(solver), "refinement direct");
  ASSERT_TRUE(succeeds(spgpuSolverRefresh(handle(), solver.get())));
  EXPECT_TRUE(later.isSolved(b, problem.solve(solver.get(), b)));
  EXPECT_EQ(choiceOf(solver), "refinement direct");
}

TEST_P(Automatic, AMonitorCanCopyTheIterateOfTheFactors) {
  const Problem problem(handle(), makeGrid(9), type());
  const client::OwnedSolver solver = problem.solver("");
  struct Seen {
    spgpuSolver_t solver;
    Bytes x;
    int copies;
  } seen{solver.get(), {queue(), int64_t{problem.rows()} * sizeOf(type())}, 0};
  const auto monitor = [](void* data, int64_t, int64_t, double, double) {
    Seen& own = *static_cast<Seen*>(data);
    own.copies += spgpuSolverCopyIterate(own.solver, own.x.data()) == SPGPU_SUCCESS;
    return 0;
  };
  ASSERT_TRUE(succeeds(spgpuSolverSetMonitor(solver.get(), monitor, &seen)));
  const Solution solution = problem.solve(solver.get(), problem.randomColumns(1));
  EXPECT_EQ(choiceOf(solver), "refinement direct");
  EXPECT_GE(seen.copies, 2);
  EXPECT_LT(distance(decode(type(), toHost(queue(), seen.x.data(), seen.x.size())), solution.x),
            1e-4);
}

TEST_P(Automatic, KeepsWhatTheOptionsName) {
  EXPECT_EQ(choiceFor(makeGrid(9), "method=auto"), "cg none");
  EXPECT_EQ(choiceFor(makeGrid(9), "method=auto preconditioner=ic"), "cg ic");
  EXPECT_EQ(choiceFor(makeGrid(9), "method=auto preconditioner=ilu"), "bicgstab ilu");
  EXPECT_EQ(choiceFor(makeGrid(9), "method=gmres preconditioner=auto"), "gmres direct");
  EXPECT_EQ(choiceFor(makeStokes(6), "method=minres preconditioner=auto").find("direct"),
            std::string::npos);
}

TEST_P(Automatic, ChoosesAgainWhenNewValuesChangeTheKindOfSystem) {
  const Problem problem(handle(), makeGrid(8), type());
  const Problem general(handle(), makeGrid(8, false), type());
  const Numbers b = problem.randomColumns(2);
  const client::OwnedSolver solver = problem.solver(withJacobi);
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

TEST_P(Automatic, FactorsAMatrixWithoutADiagonal) {
  EXPECT_EQ(choiceFor(makeShuffled(40)), "refinement direct");
}

TEST_P(Automatic, NamesASingularSystemWithoutASolution) {
  const Problem problem(handle(), makeDense(3, {2, 1, 0, 1, 3, 0, 3, 4, 0}), type());
  const Solution solution = problem.solve(automatic, {1, 1, 5});
  EXPECT_TRUE(endsWith(solution, SPGPU_STOP_INCONSISTENT, "A is singular"));
  EXPECT_LT(distance(solution.x, {0.8, 0.4, 0}), 1e-4);
}

TEST_P(Automatic, IsTheDefaultUnlessEitherIsNamed) {
  EXPECT_EQ(choiceFor(makeGrid(9), ""), "refinement direct");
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
  const Problem singular(
      handle(),
      changed(makeShuffled(20), [](int row, int, Number value) { return row == 0 ? 0 : value; }),
      type());
  EXPECT_NE(singular.solve("max-iterations=5", singular.randomColumns(1)).status, SPGPU_SUCCESS);
  EXPECT_THAT(spgpuErrorMessage(), HasSubstr("direct could not be built (A is singular"));
  EXPECT_THAT(spgpuErrorMessage(), testing::Not(HasSubstr("try preconditioner=direct")));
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
  const Problem cube(handle(), makeShiftedCube(24, 1), type());
  EXPECT_TRUE(endsWith(cube.solve("max-iterations=3", cube.randomColumns(1)), SPGPU_STOP_ITERATIONS,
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
