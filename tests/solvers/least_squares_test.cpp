// lsqr, against the normal equations.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

class LeastSquares : public TypedTest {
 protected:
  static double accuracy() { return isSingle() ? 2e-4 : 2e-7; }

  /// Of Aᴴ·A·x + damping²·x from Aᴴ·b.
  static double normalDistance(const Problem& problem, const Numbers& b, const Numbers& x,
                               double damping = 0) {
    const Numbers twice = problem.times(problem.times(x), SPGPU_OP_C);
    return distance(
        tabulate(x.size(), [&](size_t row) { return twice[row] + damping * damping * x[row]; }),
        problem.times(b, SPGPU_OP_C));
  }
};

TEST_P(LeastSquares, EveryKernelOfLsqr) {
  const Problem problem(handle(), makeOblong(30, 8), type());
  const Numbers b = problem.randomColumns(1);
  for (const char* preconditioner : {"none", "jacobi"}) {
    for (const double damping : {0.0, 1.5}) {
      const std::string options =
          text("method=lsqr preconditioner=", preconditioner, " lsqr-damping=", damping);
      const Solution solution = problem.solve(options, b);
      EXPECT_TRUE(succeeds(solution.status)) << options;
      EXPECT_LT(normalDistance(problem, b, solution.x, damping), accuracy()) << options;
      EXPECT_NEAR(solution.worst.relativeResidual, problem.residualOf(b, solution.x, 0), 1e-5);
    }
  }
}

TEST_P(LeastSquares, AutoTakesThemForAnyShapeWithTheSameBits) {
  const Problem problem(handle(), makeOblong(3000, 700), type());
  const Numbers b = problem.randomColumns(2);
  const client::OwnedSolver solver = problem.solver(automatic);
  const Solution solution = problem.solve(solver.get(), b, {}, {1, 3});
  EXPECT_TRUE(succeeds(solution.status));
  EXPECT_EQ(factOf(solver.get(), "method"), "lsqr");
  EXPECT_LE(std::stod(factOf(solver.get(), "normal-residual")), isSingle() ? 1e-4 : 1e-8);
  EXPECT_EQ(problem.solve("method=lsqr graph=no check-every=1", b).bits, solution.bits);
  EXPECT_EQ(problem.solve(solver.get(), b, solution.x).allIterations, 0);
}

TEST_P(LeastSquares, OfManySolutionsItFindsTheShortest) {
  const Problem wide(handle(), makeOblong(40, 130), type());
  const Numbers shortest = wide.times(wide.randomColumns(1), SPGPU_OP_C);
  const Solution solution = wide.solve(automatic, wide.times(shortest));
  EXPECT_TRUE(succeeds(solution.status));
  EXPECT_LT(distance(solution.x, shortest), accuracy());

  const Problem singular(handle(), makeDense(2, {1, 1, 1, 1}), type());
  const Solution closest = singular.solve("method=lsqr", {1, 3});
  EXPECT_TRUE(succeeds(closest.status));
  EXPECT_LT(distance(closest.x, {1, 1}), accuracy());
}

TEST_P(LeastSquares, ScalingTheColumnsOrAnObjectSavesIterations) {
  const Problem problem(
      handle(),
      changed(makeOblong(400, 60),
              [](int, int column, Number value) { return value * std::ldexp(1.0, column % 10); }),
      type());
  const Numbers b = problem.randomColumns(1);
  const int64_t plain = problem.solve("method=lsqr", b).allIterations;
  for (const std::string& options : {automatic, std::string("method=auto preconditioner=jacobi")}) {
    const Solution scaled = problem.solve(options, b);
    EXPECT_LT(normalDistance(problem, b, scaled.x), accuracy());
    EXPECT_LT(3 * scaled.allIterations, plain);
  }
  const client::OwnedMatrix normal =
      client::multiplyMatrices(handle(), SPGPU_OP_C, problem.matrix(), problem.matrix(), "");
  const client::OwnedSolver solver = problem.solver("method=lsqr");
  EXPECT_TRUE(succeeds(spgpuSolverUsePreconditioner(
      solver.get(),
      client::createPreconditioner(handle(), normal.get(), "preconditioner=ic ilu-fill=60")
          .get())));
  const Solution exact = problem.solve(solver.get(), b);
  EXPECT_LT(normalDistance(problem, b, exact.x), accuracy());
  EXPECT_LE(exact.allIterations, 2);
}

TEST_P(LeastSquares, FollowNewValuesAndSurviveEmptyLines) {
  const Problem problem(handle(), Triplets{3, 3, {0, 1}, {0, 0}, {1, 1}}, type());
  const client::OwnedSolver solver = problem.solver("method=lsqr preconditioner=jacobi");
  EXPECT_LT(distance(problem.solve(solver.get(), {1, 3, 7}).x, {2, 0, 0}), accuracy());
  problem.setValuesOf(Problem(handle(), Triplets{3, 3, {0, 1}, {0, 0}, {0, 2}}, type()));
  EXPECT_LT(distance(problem.solve(solver.get(), {1, 3, 7}).x, {1.5, 0, 0}), accuracy());
  const Solution nothing = Problem(handle(), Triplets{3, 2}, type()).solve(automatic, {1, 2, 3});
  EXPECT_TRUE(succeeds(nothing.status));
  EXPECT_EQ(nothing.x, Numbers(2));
}

TEST_P(LeastSquares, AFewHeavyRowsDoNotHideTheOthers) {
  // The second half repeats the first, so opposite errors in b leave x as it is.
  const Triplets half = makeOblong(60, 20);
  for (const double weight : {0x1p10, 0x1p17, 0x1p30, 0x1p53}) {
    Triplets twice{120, 20};
    for (int64_t entry = 0; entry < half.size(); ++entry) {
      const int row = half.rowIndices[entry];
      for (const int copy : {row, row + 60})
        append(twice, copy, half.colIndices[entry], half.values[entry] * (row < 2 ? weight : 1));
    }
    const Problem problem(handle(), twice, type());
    const Numbers x = tabulate(20, [](size_t row) { return 1 + row % 3; });
    Numbers b = decode(type(), encode(type(), problem.times(x)));
    for (int row = 2; row < 60; ++row) {
      b[row] = roundTo(type(), b[row] + 0.5);
      b[row + 60] = roundTo(type(), b[row + 60] - 0.5);
    }
    const Solution solution = problem.solve("max-iterations=2000", b);
    if (weight <= (isSingle() ? 0x1p10 : 0x1p17)) {
      EXPECT_TRUE(succeeds(solution.status)) << weight;
    }
    if (solution.status != SPGPU_SUCCESS) continue;
    EXPECT_LT(distance(solution.x, x), isSingle() ? 1e-2 : 1e-4) << weight;
  }
}

TEST_P(LeastSquares, AMatrixMayHaveAnyScale) {
  const Numbers x = tabulate(20, [](size_t row) { return 1 + row % 3; });
  for (const int exponent : isSingle() ? std::array{-85, 70} : std::array{-570, 540}) {
    const Problem problem(
        handle(),
        changed(makeOblong(60, 20),
                [=](int, int, Number value) { return value * std::ldexp(1.0, exponent); }),
        type());
    for (const char* options : {"", "method=lsqr preconditioner=jacobi"}) {
      const Solution solution = problem.solve(options, problem.times(x));
      EXPECT_TRUE(succeeds(solution.status)) << exponent << options;
      EXPECT_LT(distance(solution.x, x), accuracy()) << exponent << options;
    }
  }
}

TEST_P(LeastSquares, ZeroIsNoSolutionJustBecauseAShrinksB) {
  const double gap = isSingle() ? 0x1p-19 : 0x1p-32;
  const Problem problem(handle(), Triplets{3, 2, {0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 1, 1 + gap}},
                        type());
  const Solution solution = problem.solve("", {1, -1, 0});
  EXPECT_TRUE(solution.status != SPGPU_SUCCESS ||
              distance(solution.x, {1 + 2 / gap, -2 / gap}) < 0.1);
  EXPECT_GT(solution.allIterations, 0);
}

TEST_P(LeastSquares, WhatDoesNotApplyIsRefused) {
  const Problem problem(handle(), makeOblong(9, 4), type());
  const auto create = [&](const char* options) {
    spgpuSolver_t solver = nullptr;
    return spgpuSolverCreate(handle(), &solver, problem.matrix(), options);
  };
  EXPECT_TRUE(isRefused(create("method=cg"), "unless the method is lsqr or auto"));
  EXPECT_TRUE(isRefused(create("method=lsqr preconditioner=amg"), "must be jacobi"));
  EXPECT_TRUE(isRefused(create("method=lsqr lsqr-damping=-1"), "lsqr-damping"));
  Numbers b = problem.randomColumns(1);
  EXPECT_TRUE(
      endsWith(problem.solve("method=lsqr max-iterations=1", b), SPGPU_STOP_ITERATIONS, "limit"));
  b[2] = NAN;
  EXPECT_TRUE(endsWith(problem.solve("method=lsqr", b), SPGPU_STOP_NOT_FINITE, "NaN"));
}

INSTANTIATE_TEST_SUITE_P(, LeastSquares, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
