// What a solver learns over a sequence: better guesses, and when to rebuild for new values.
#include <random>

#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

class Sequences : public TypedTest {
 protected:
  static double tolerance() { return isSingle() ? 1e-4 : 1e-8; }
  static std::string with(const std::string& options) {
    return text(options, " rtol=", tolerance());
  }

  /// The rows of a source that moves slowly.
  Numbers sourceAt(int rows, int step) const {
    return decode(type(), encode(type(), tabulate(rows, [&](size_t row) {
                                   const double place = static_cast<double>(row) / rows;
                                   return std::polar(
                                       std::exp(-20 * std::pow(place - 0.3 - 0.002 * step, 2)),
                                       place);
                                 })));
  }

  static Triplets shifted(const Triplets& triplets, double shift) {
    return changed(triplets, [=](int row, int column, Number value) {
      return row == column ? value + shift : value;
    });
  }
};

TEST_P(Sequences, AHistoryHalvesTheIterationsOfTimeSteps) {
  const Triplets grid = makeProblem("poisson5:24");
  for (const double drift : {0.0, 1e-4}) {
    const auto iterationsWith = [&](int length) {
      const Problem problem(handle(), grid, type());
      const client::OwnedSolver solver =
          problem.solver(with(text("method=cg preconditioner=jacobi guess-history=", length)));
      Solution last;
      int64_t iterations = 0;
      for (int step = 0; step < 30; ++step) {
        const Problem now(handle(), shifted(grid, 0.1 + drift * step), type());
        problem.setValuesOf(now);
        const Numbers b = sourceAt(problem.rows(), step);
        last = problem.solve(solver.get(), b, last.x);
        EXPECT_TRUE(now.isSolved(b, last, tolerance()));
        iterations += last.allIterations;
      }
      return iterations;
    };
    EXPECT_LT(2 * iterationsWith(6), iterationsWith(0)) << drift;
  }
}

TEST_P(Sequences, AHistoryHoldsJustItsLastSolutions) {
  const Problem problem(handle(), makeGrid(12, false), type());
  const auto side = [&](unsigned seed) { return problem.randomColumns(1, seed); };
  for (const int length : {1, 3, 32}) {
    const client::OwnedSolver solver =
        problem.solver(with(text("method=bicgstab guess-history=", length)));
    for (int seed = 1; seed <= length + 2; ++seed)
      ASSERT_TRUE(succeeds(problem.solve(solver.get(), side(seed)).status));
    ASSERT_TRUE(succeeds(spgpuSolverSetTolerances(solver.get(), 0, 0, 0)));
    const auto startFor = [&](int seed) {
      return problem.solve(solver.get(), side(seed)).worst.relativeResidual;
    };
    EXPECT_LT(startFor(3), 2 * tolerance()) << length;
    EXPECT_LT(startFor(length + 2), 2 * tolerance()) << length;
    EXPECT_GT(startFor(2), 0.3) << length;
  }
}

TEST_P(Sequences, AHistoryNeverSpoilsAGuess) {
  const Problem problem(handle(), makeGrid(12), type());
  const client::OwnedSolver solver = problem.solver(with("method=cg guess-history=4"));
  const Numbers zeros(problem.rows(), 0);
  for (const Numbers& b : {zeros, problem.randomColumns(1, 2), problem.randomColumns(1, 2)})
    ASSERT_TRUE(succeeds(problem.solve(solver.get(), b).status));
  const Numbers b = problem.randomColumns(3);
  const Solution known = problem.solve(with("method=cg"), b);
  const Solution again = problem.solve(solver.get(), b, known.x);
  EXPECT_EQ(again.allIterations, 0);
  EXPECT_EQ(again.bits, known.bits);
}

TEST_P(Sequences, EachOperationHasItsOwnHistory) {
  const Problem problem(handle(), makeGrid(10, false), type());
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver(with("method=gmres guess-history=1"));
  for (const bool isRepeat : {false, true}) {
    for (const spgpuOperation_t op : {SPGPU_OP_N, SPGPU_OP_C}) {
      const Solution solution = problem.solve(solver.get(), op, b);
      EXPECT_TRUE(succeeds(solution.status));
      EXPECT_EQ(solution.allIterations <= 1, isRepeat);
    }
  }
}

TEST_P(Sequences, AHistoryServesLeastSquares) {
  const Problem problem(handle(), makeOblong(90, 40), type());
  const Numbers b = problem.randomColumns(1);
  for (const char* damping : {"0", "0.5"}) {
    const client::OwnedSolver solver =
        problem.solver(with(text("method=lsqr guess-history=2 lsqr-damping=", damping)));
    const Solution first = problem.solve(solver.get(), b);
    const Solution second = problem.solve(solver.get(), b);
    EXPECT_TRUE(succeeds(second.status));
    EXPECT_LT(2 * second.allIterations, first.allIterations);
    EXPECT_LT(distance(second.x, first.x), 100 * tolerance());
  }
}

TEST_P(Sequences, LevelsServeValuesThatChangeLittle) {
  const Triplets grid = makeProblem("poisson7:14");
  const Problem problem(handle(), grid, type());
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver(with("method=cg preconditioner=amg"));
  for (int step = 0; step < 6; ++step) {
    const Problem now(handle(), shifted(grid, 1e-3 * step), type());
    problem.setValuesOf(now);
    EXPECT_TRUE(now.isSolved(b, problem.solve(solver.get(), b), tolerance()));
  }
  EXPECT_EQ(factOf(solver.get(), "builds"), "1");
  EXPECT_EQ(factOf(solver.get(), "outdated"), "yes");
  ASSERT_TRUE(succeeds(spgpuSolverRefresh(handle(), solver.get())));
  EXPECT_EQ(factOf(solver.get(), "builds"), "2");
  EXPECT_EQ(factOf(solver.get(), "outdated"), "");
}

TEST_P(Sequences, ACoarseningIsRenewedOnceItCostsMoreThanASetUp) {
  constexpr int side = 40;
  const auto diffusion = [](double decades) {
    std::mt19937 random(1);
    Triplets triplets{side * side, side * side};
    for (int row = 0; row < triplets.rows; ++row) {
      append(triplets, row, row, row < side ? 1 : 0);
      for (const int other : {row % side > 0 ? row - 1 : -1, row - side}) {
        const double weight = std::pow(10, decades * (random() % 1000 / 500.0 - 1));
        if (other < 0) continue;
        for (const int one : {row, other}) {
          append(triplets, one, one, weight);
          append(triplets, one, row + other - one, -weight);
        }
      }
    }
    return triplets;
  };
  const Type work = workTypeOf(type());
  const Problem problem(handle(), diffusion(0), work);
  const Problem rough(handle(), diffusion(4), work);
  const Numbers b = problem.randomColumns(1);
  const std::string options = "method=cg preconditioner=amg rtol=1e-7";
  const client::OwnedSolver solver = problem.solver(options);
  ASSERT_TRUE(succeeds(problem.solve(solver.get(), b).status));
  problem.setValuesOf(rough);
  Solution last;
  for (int turn = 0; turn < 4; ++turn) last = problem.solve(solver.get(), b);
  EXPECT_EQ(last.bits, rough.solve(options, b).bits);
  EXPECT_EQ(factOf(solver.get(), "setups"), "2");
}

TEST_P(Sequences, ValuesThatChangeMuchAreFollowedAlmostAtOnce) {
  const Triplets grid = makeProblem("poisson7:12");
  const Problem problem(handle(), grid, type());
  const Numbers b = problem.randomColumns(1);
  const std::string options = with("method=cg preconditioner=amg");
  const client::OwnedSolver solver = problem.solver(options);
  int64_t followed = 0;
  int64_t fresh = 0;
  for (int step = 0; step < 30; ++step) {
    const Problem now(handle(),
                      changed(grid,
                              [=](int row, int column, Number value) {
                                return row == column && (row + step) % 7 == 0 ? 1000.0 * value
                                                                              : value;
                              }),
                      type());
    problem.setValuesOf(now);
    const Solution solution = problem.solve(solver.get(), b);
    EXPECT_TRUE(now.isSolved(b, solution, tolerance()));
    followed += solution.allIterations;
    fresh += now.solve(options, b).allIterations;
  }
  EXPECT_LT(followed, 2 * fresh);
}

TEST_P(Sequences, OnlyFactorsThatWereNotNamedServeNewValues) {
  const Triplets grid = makeProblem("poisson5:20");
  const Problem next(handle(), shifted(grid, 1e-4), type());
  for (const bool isNamed : {true, false}) {
    const Problem problem(handle(), grid, type());
    const Numbers b = problem.randomColumns(1);
    const client::OwnedSolver solver = problem.solver(with(isNamed ? "preconditioner=direct" : ""));
    ASSERT_TRUE(succeeds(problem.solve(solver.get(), b).status));
    EXPECT_EQ(factOf(solver.get(), "inertia"), "400,0,0");
    problem.setValuesOf(next);
    EXPECT_TRUE(next.isSolved(b, problem.solve(solver.get(), b), tolerance()));
    EXPECT_EQ(factOf(solver.get(), "builds"), isNamed ? "2" : "1");
    EXPECT_EQ(factOf(solver.get(), "inertia"), isNamed ? "400,0,0" : "");
  }
}

TEST_P(Sequences, ALowLimitOfIterationsIsNotSpentOnOldLevels) {
  const Triplets grid = makeProblem("poisson7:12");
  const Problem problem(handle(), grid, type());
  const Problem next(handle(), shifted(grid, 50), type());
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver =
      problem.solver(with("method=cg preconditioner=amg max-iterations=14"));
  ASSERT_TRUE(succeeds(problem.solve(solver.get(), b).status));
  problem.setValuesOf(next);
  EXPECT_TRUE(next.isSolved(b, problem.solve(solver.get(), b), tolerance()));
  EXPECT_EQ(factOf(solver.get(), "builds"), "2");
}

TEST_P(Sequences, OldLevelsDoNotHideWhereAValueIsNotFinite) {
  const Triplets grid = makeProblem("poisson7:12");
  const Problem problem(handle(), grid, type());
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver(with("method=cg preconditioner=amg"));
  ASSERT_TRUE(succeeds(problem.solve(solver.get(), b).status));
  problem.setValuesOf(Problem(
      handle(),
      changed(grid, [](int row, int column,
                       Number value) { return row == 77 && column == 77 ? Number(NAN) : value; }),
      type()));
  EXPECT_EQ(problem.solve(solver.get(), b).status, SPGPU_INVALID_ARGUMENT);
  EXPECT_THAT(spgpuErrorMessage(), HasSubstr("row 77"));
}

INSTANTIATE_TEST_SUITE_P(, Sequences, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
