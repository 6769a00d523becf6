// ILU and incomplete Cholesky. The tests see only M⁻¹, so they invert it to find M = L·U.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

/// Row by row.
struct Square {
  explicit Square(int order, Numbers given = {})
      : order(order),
        elements(given.empty() ? Numbers(int64_t{order} * order) : std::move(given)) {}
  explicit Square(const Triplets& triplets) : Square(triplets.rows) {
    for (int64_t entry = 0; entry < triplets.size(); ++entry)
      (*this)(triplets.rowIndices[entry], triplets.colIndices[entry]) += triplets.values[entry];
  }
  static Square identity(int order) { return Square(makeDiagonal(Numbers(order, 1))); }

  Number& operator()(int row, int column) { return elements[row * order + column]; }

  int order;
  Numbers elements;
};

/// By Gauss-Jordan elimination with row pivoting.
Square inverseOf(Square a) {
  Square inverse = Square::identity(a.order);
  for (int step = 0; step < a.order; ++step) {
    int best = step;
    for (int row = step; row < a.order; ++row) {
      if (std::abs(a(row, step)) > std::abs(a(best, step))) best = row;
    }
    const Number pivot = a(best, step);
    for (Square* both : {&a, &inverse}) {
      for (int column = 0; column < a.order; ++column) {
        std::swap((*both)(step, column), (*both)(best, column));
        (*both)(step, column) /= pivot;
      }
    }
    for (int row = 0; row < a.order; ++row) {
      const Number factor = row != step ? a(row, step) : 0;
      for (int column = 0; column < a.order; ++column) {
        a(row, column) -= factor * a(step, column);
        inverse(row, column) -= factor * inverse(step, column);
      }
    }
  }
  return inverse;
}

/// The level of fill of each element, by its definition.
std::vector<int> levelsOfFill(const Triplets& a) {
  constexpr int never = 1 << 20;
  const int order = a.rows;
  std::vector<int> levels(int64_t{order} * order, never);
  for (int row = 0; row < order; ++row) levels[row * order + row] = 0;
  for (int64_t entry = 0; entry < a.size(); ++entry)
    levels[a.rowIndices[entry] * order + a.colIndices[entry]] = 0;
  for (int pivot = 0; pivot < order; ++pivot) {
    for (int row = pivot + 1; row < order; ++row) {
      for (int column = pivot + 1; column < order; ++column) {
        int& level = levels[row * order + column];
        level = std::min(level, levels[row * order + pivot] + levels[pivot * order + column] + 1);
      }
    }
  }
  return levels;
}

/// Neither its pattern nor its values are symmetric, and one row is long.
Triplets makeUneven() {
  Triplets uneven = makeGrid(7, false);
  std::mt19937 random(5);
  for (int extra = 0; extra < 20; ++extra)
    append(uneven, random() % 49, random() % 49, 0.3 * randomNumber(random));
  for (int column = 0; column < 49; ++column)
    append(uneven, 44, column, 0.05 * randomNumber(random));
  return uneven;
}

class Incomplete : public TypedTest {
 protected:
  [[nodiscard]] Numbers apply(const OwnedPreconditioner& made, const Numbers& r,
                              int count = 1) const {
    const Columns both = place(r, count);
    EXPECT_TRUE(succeeds(client::withCalls(type(), [&](auto calls) {
      return calls.precondition(handle(), made.get(), SPGPU_OP_N, count, both, both.pitch(), both,
                                both.pitch());
    })));
    return both.now();
  }
  [[nodiscard]] Square inverseFrom(const OwnedPreconditioner& made, int order) const {
    return Square(order, apply(made, Square::identity(order).elements, order));
  }

  /// The defining property: M equals A on the pattern with fill, which has these very entries.
  void expectFactorsOf(const Triplets& a, const OwnedPreconditioner& made, int fill) const {
    const Square m = inverseOf(inverseFrom(made, a.rows));
    const Square expected(a);
    const std::vector<int> levels = levelsOfFill(a);
    double worst = 0;
    for (size_t index = 0; index < levels.size(); ++index) {
      const double error = std::abs(m.elements[index] - expected.elements[index]);
      if (levels[index] <= fill && !(error <= worst)) worst = error;
    }
    EXPECT_LT(worst, isSingle() ? 1e-3 : 1e-11);
    EXPECT_EQ(factOf(made.get(), "factor-entries"),
              text(std::count_if(levels.begin(), levels.end(),
                                 [=](int level) { return level <= fill; })));
  }
};

TEST_P(Incomplete, EveryKernel) {
  const Problem uneven(handle(), makeUneven(), type());
  const Problem definite(handle(), makeGrid(6), type());
  for (const int fill : {0, 2}) {
    expectFactorsOf(uneven.triplets(),
                    uneven.preconditioner(text("preconditioner=ilu ilu-fill=", fill)), fill);
    expectFactorsOf(definite.triplets(),
                    definite.preconditioner(text("preconditioner=ic ilu-fill=", fill)), fill);
  }
  const Numbers r = definite.randomColumns(2);
  EXPECT_NE(apply(definite.preconditioner("preconditioner=ic ilu-sweeps=2"), r, 2), r);
}

TEST_P(Incomplete, EveryKernelWithAHub) {
  constexpr int order = 150;
  Triplets wheel = makeFreeChain(order);
  for (int row = 0; row < order; ++row) {
    append(wheel, row, row, row == 0 ? order : 2);
    if (row > 1) append(wheel, 0, row, {-0.5, 0.25});
    if (row > 1) append(wheel, row, 0, {-0.5, -0.25});
  }
  const Problem problem(handle(), wheel, type());
  for (const std::string kind : {"ilu", "ic"})
    expectFactorsOf(problem.triplets(), problem.preconditioner("preconditioner=" + kind), 0);
}

TEST_P(Incomplete, TheFactorsEqualTheMatrixOnTheirPatternAtAnyFill) {
  const Problem uneven(handle(), makeUneven(), type());
  for (const int fill : {1, 3, 5, 1000}) {
    SCOPED_TRACE(fill);
    const OwnedPreconditioner made =
        uneven.preconditioner(text("preconditioner=ilu ilu-fill=", fill));
    expectFactorsOf(uneven.triplets(), made, fill);
    EXPECT_EQ(factOf(made.get(), "shift"), "0");
  }
}

TEST_P(Incomplete, AMissingDiagonalIsAdded) {
  const Problem saddle(handle(), makeDense(3, {2, 0, 1, 0, 4, 1, 1, 1, 0}), type());
  const OwnedPreconditioner made = saddle.preconditioner("preconditioner=ilu");
  expectFactorsOf(saddle.triplets(), made, 0);
  EXPECT_EQ(factOf(made.get(), "shift") + ' ' + factOf(made.get(), "factor-levels"), "0 2");
  EXPECT_EQ(apply(Problem(handle(), makeDense(2, {2, 0, 0, 0}), type())
                      .preconditioner("preconditioner=ilu"),
                  {1, 1}),
            (Numbers{0.5, 1}));
}

TEST_P(Incomplete, ABadPivotRestartsWithAShiftThatIsReported) {
  // Kershaw's matrix is positive definite, but its incomplete Cholesky factor is not.
  const Problem kershaw(
      handle(), makeDense(4, {3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3}), type());
  const OwnedPreconditioner made = kershaw.preconditioner("preconditioner=ic");
  EXPECT_EQ(factOf(made.get(), "shift"), "0.256");
  expectFactorsOf(changed(kershaw.triplets(),
                          [](int row, int column, Number value) {
                            return row == column ? 1.256 * value : value;
                          }),
                  made, 0);

  for (const Triplets& singularInPart :
       {makeDense(2, {0, 1, 2, 0}), makeDense(3, {1, 1, 0, 1, 1, 1, 0, 1, 1})}) {
    const Problem problem(handle(), singularInPart, type());
    const client::OwnedSolver solver = problem.solver("preconditioner=ilu rtol=1e-3");
    const Numbers b = problem.randomColumns(1);
    EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b), 1e-3));
    EXPECT_EQ(factOf(solver.get(), "shift"), "0.001");
  }
}

TEST_P(Incomplete, SweepsApproachTheExactSolvesAndKeepTheSymmetry) {
  const Problem problem(handle(), makeGrid(5), type());
  for (const std::string kind : {"preconditioner=ilu", "preconditioner=ic"}) {
    const Square exact = inverseFrom(problem.preconditioner(kind), 25);
    double last = INFINITY;
    for (const int sweeps : {1, 3, 8}) {  // There are 9 levels.
      Square found = inverseFrom(problem.preconditioner(text(kind, " ilu-sweeps=", sweeps)), 25);
      double error = 0;
      for (int index = 0; index < 25 * 25; ++index) {
        error += std::abs(found.elements[index] - exact.elements[index]);
        ASSERT_LT(std::abs(found.elements[index] - std::conj(found(index % 25, index / 25))), 1e-6);
      }
      EXPECT_LT(error, last / 2);
      EXPECT_EQ(error < 1e-4, sweeps == 8);
      last = error;
    }
  }
}

TEST_P(Incomplete, TheyServeEveryMethodAndSmoothInMultigrid) {
  const Problem problem(handle(), makeGrid(20), type());
  const Numbers b = problem.randomColumns(2);
  for (const std::string& method : allMethods) {
    const auto iterationsWith = [&](const char* options) {
      const Solution solution =
          problem.solve(text("method=", method, " preconditioner=", options), b);
      EXPECT_TRUE(problem.isSolved(b, solution)) << method << ' ' << options;
      return solution.worst.iterations;
    };
    const int64_t plain = iterationsWith("ilu");
    EXPECT_LT(2 * plain, iterationsWith("jacobi"));
    EXPECT_NEAR(iterationsWith("ic"), plain, 1);
    EXPECT_LT(iterationsWith("ilu ilu-fill=2"), plain);
    EXPECT_LT(iterationsWith("amg amg-smoother=ilu"), plain);
  }
}

TEST_P(Incomplete, AsASmootherItBeatsJacobiOnConvectionAndFollowsNewValues) {
  const Problem problem(handle(), makeProblem("convection:10"), type());
  const Numbers b = problem.randomColumns(1);
  const auto residualWith = [&](spgpuSolver_t solver) {
    return problem.solve(solver, b).worst.relativeResidual;
  };
  const std::string options =
      "rtol=0 max-iterations=2 preconditioner=amg amg-coarsening=classical ";
  const client::OwnedSolver solver = problem.solver(options + "amg-smoother=ilu");
  const double once = residualWith(solver.get());
  EXPECT_LT(5 * once, residualWith(problem.solver(options).get()));
  EXPECT_LT(residualWith(problem.solver(options + "amg-smoother=ilu amg-sweeps=2").get()), once);
  problem.setValuesOf(Problem(
      handle(), changed(problem.triplets(), [](int, int, Number value) { return 4.0 * value; }),
      type()));
  EXPECT_EQ(residualWith(solver.get()), once);
  EXPECT_EQ(factOf(solver.get(), "setups"), "1");
}

INSTANTIATE_TEST_SUITE_P(, Incomplete, TypedTest::all(), TypedTest::name);

using IncompleteCalls = BackendTest;

TEST_P(IncompleteCalls, NameWhatIsWrong) {
  const auto create = [&](const Triplets& triplets, const char* options) {
    spgpuPreconditioner_t made = nullptr;
    const spgpuStatus_t status = spgpuPreconditionerCreate(
        handle(), &made, Problem(handle(), triplets, Type::realDouble).matrix(), options);
    spgpuPreconditionerDestroy(made);
    return status;
  };
  EXPECT_TRUE(
      isRefused(create(makeDense(2, {1, 1, NAN, 1}), "preconditioner=ilu"), "not finite in row 1"));
  EXPECT_TRUE(
      isRefused(create(makeDense(2, {2, 0, 1, 2}), "preconditioner=ic"), "not Hermitian in row 1"));
  EXPECT_TRUE(
      isRefused(create(makeDiagonal({1, -1}), "preconditioner=ic"), "not positive in row 1"));
  EXPECT_TRUE(succeeds(create(makeDense(2, {2, 1, 1.000001, 2}), "preconditioner=ic")));

  constexpr int order = 400000;
  Triplets arrow = makeDiagonal(Numbers(order, order));
  for (int other = 1; other < order; ++other) {
    append(arrow, 0, other, 1);
    append(arrow, other, 0, 1);
  }
  EXPECT_TRUE(failsWith(create(arrow, "preconditioner=ilu ilu-fill=1"), SPGPU_OUTOFMEMORY,
                        "level 1 does not fit: the product has at least 159999200001 entries"));
}

TEST_P(IncompleteCalls, ALongChainIsFactoredExactly) {
  constexpr int order = 100000;
  Triplets chain = makeDiagonal(Numbers(order, 3));
  for (int row = 1; row < order; ++row) {
    append(chain, row, row - 1, -1);
    append(chain, row - 1, row, -2);
  }
  const Problem problem(handle(), chain, Type::realDouble);
  const Numbers b = problem.randomColumns(1);
  const Solution solution = problem.solve("preconditioner=ilu", b);
  EXPECT_TRUE(problem.isSolved(b, solution));
  EXPECT_EQ(solution.worst.iterations, 1);
}

INSTANTIATE_TEST_SUITE_P(, IncompleteCalls, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
