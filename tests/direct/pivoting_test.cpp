// preconditioner=direct on matrices that are not definite, through the public calls.
#include <omp.h>

#include "bench/graph.hpp"
#include "tests/support/systems.hpp"

namespace spgpu::test {
namespace {

const std::string direct = "preconditioner=direct";
constexpr Type real = Type::realDouble;
constexpr std::array allForms{Form::hermitian, Form::symmetric, Form::general};

std::string inertiaOf(const Triplets& a) {
  const std::vector<double> values = eigenvaluesOf(a);
  const auto negative = std::lower_bound(values.begin(), values.end(), 0.0) - values.begin();
  return text(a.rows - negative, ',', negative, ",0");
}

/// Darcy flow with a pressure in each cell, of which the first is held. Any block of cells with
/// its inner faces is singular.
Triplets makeCells(int side) {
  Triplets a;
  int next = side * side - 1;
  const auto addFace = [&](int one, int other) {
    append(a, next, next, 1 + 0.25 * (next % 3));
    for (const auto& [cell, sign] : {std::pair(one, 1.0), std::pair(other, -1.0)}) {
      if (cell == 0) continue;
      append(a, next, cell - 1, sign);
      append(a, cell - 1, next, sign);
    }
    ++next;
  };
  for (int cell = 0; cell < side * side; ++cell) {
    if (cell % side > 0) addFace(cell - 1, cell);
    if (cell >= side) addFace(cell - side, cell);
  }
  a.rows = a.cols = next;
  return a;
}

class Pivoting : public TypedTest {
 protected:
  void expectAsLapack(const Problem& problem, spgpuSolver_t solver, spgpuOperation_t op) {
    const Problem system(handle(), operated(problem.triplets(), op), type());
    Numbers x;
    Numbers b;
    double least = epsilonOfType(type());
    for (unsigned seed = 0; seed < 3; ++seed) {  // One error of LAPACK's may be small by luck.
      x = problem.randomColumns(1, seed);
      b = system.times(x);
      for (Number& element : b) element = roundTo(type(), element);
      least = std::max(least, distance(solveDensely(system.triplets(), b), x));
    }
    const Solution found = problem.solve(solver, op, b);
    if (least > 1e-6) return;  // It is singular by chance, or all but.
    ++judged;
    ASSERT_TRUE(succeeds(found.status));
    EXPECT_LT(distance(found.x, x), 100 * least);
    EXPECT_LT(system.residualOf(b, found.x, 0), 1000 * epsilonOfType(type()));
  }

  int judged = 0;
};

TEST_P(Pivoting, RandomSystemsAreSolvedAsByLapack) {
  for (unsigned seed = 0; seed < 45; ++seed) {
    SCOPED_TRACE(seed);
    const RandomSystem system{1 + static_cast<int>(random() % (seed % 5 == 0 ? 400 : 150)),
                              allForms.at(seed % 3),
                              seed,
                              2 + static_cast<int>(random() % 4),
                              0.5 * static_cast<double>(random() % 3),
                              isSingle() ? 0 : 4 * static_cast<int>(random() % 2),
                              seed % 2 == 0};
    const Problem problem(handle(), system.make(), type());
    const client::OwnedSolver solver = problem.solver(direct);
    for (const spgpuOperation_t op : {SPGPU_OP_N, SPGPU_OP_T, SPGPU_OP_C})
      expectAsLapack(problem, solver.get(), op);
    EXPECT_EQ(factOf(solver.get(), "builds"), "1");
  }
  EXPECT_GT(judged, 60);
}

TEST_P(Pivoting, EveryKernel) {
  // Their fronts have several tiles, and 2 × 2 pivots among them.
  for (const Form form : allForms) {
    const Problem problem(handle(), RandomSystem{300, form, 3, 5, 1}.make(), type());
    const OwnedPreconditioner factor = problem.preconditioner(direct);
    const bool isLdl = form != Form::general;
    EXPECT_EQ(factOf(factor.get(), "factor-kind"), isLdl ? "ldl" : "lu");
    EXPECT_GT(std::stoi(factOf(factor.get(), "largest-front")), 2 * tileSide);
    for (const auto& [op, count] :
         {std::pair(SPGPU_OP_N, 1), std::pair(SPGPU_OP_T, 11), std::pair(SPGPU_OP_C, 2)}) {
      const Problem system(handle(), operated(problem.triplets(), op), type());
      const Numbers b = problem.randomColumns(count);
      const Numbers x = applied(handle(), factor, type(), b, count, op);
      for (int column = 0; column < count; ++column)
        EXPECT_LT(system.residualOf(b, x, column), isSingle() ? 1e-4 : 1e-9);
    }
  }
}

TEST_P(Pivoting, TheInertiaIsThatOfTheEigenvaluesWhateverTheScales) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    RandomSystem system{20 + 17 * static_cast<int>(seed), Form::hermitian, seed, 3,
                        0.5 * (seed % 3)};
    const Problem plain(handle(), system.make(), type());
    const std::vector<double> values = eigenvaluesOf(plain.triplets());
    double logarithm = 0;
    for (const double value : values) logarithm += std::log(std::fabs(value));
    EXPECT_NEAR(std::stod(factOf(plain.preconditioner(direct).get(), "log-determinant")), logarithm,
                isSingle() ? 1e-4 : 1e-9);
    const Problem scaled(handle(),
                         changed(plain.triplets(),
                                 [](int row, int column, Number value) {
                                   return value *
                                          std::ldexp(1.0, row * 37 % 54 + column * 37 % 54 - 54);
                                 }),
                         type());
    const OwnedPreconditioner factor = scaled.preconditioner(direct);
    EXPECT_EQ(factOf(factor.get(), "inertia"), inertiaOf(plain.triplets())) << seed;
    EXPECT_EQ(factOf(factor.get(), "inertia-exact"), "yes");
  }
}

TEST_P(Pivoting, AutoTakesTheCheapestKindAndANamedOneHolds) {
  const Triplets shifted = changed(makeGrid(12), [](int row, int column, Number value) {
    return row == column ? 0.3 * value : value;
  });
  const auto kindOf = [&](const Triplets& triplets, const std::string& kind) {
    const Problem problem(handle(), triplets, type());
    const client::OwnedSolver solver = problem.solver(direct + " direct-kind=" + kind);
    const Numbers b = problem.times(problem.randomColumns(1));
    EXPECT_TRUE(succeeds(problem.solve(solver.get(), b).status));
    return factOf(solver.get(), "factor-kind");
  };
  EXPECT_EQ(kindOf(makeGrid(12), "auto"), "cholesky");
  EXPECT_EQ(kindOf(shifted, "auto"), "ldl");  // Its diagonal is positive.
  EXPECT_EQ(kindOf(makeGrid(12, false), "auto"), "lu");
  EXPECT_EQ(kindOf(makeGrid(12), "ldl"), "ldl");
  EXPECT_EQ(kindOf(makeGrid(12), "lu"), "lu");
  const Problem general(handle(), makeDense(2, {1, 2, 3, 4}), type());
  EXPECT_TRUE(isRefused(general.solve(direct + " direct-kind=ldl", {1, 1}).status,
                        "neither Hermitian nor symmetric: row 0"));
}

TEST_P(Pivoting, NewValuesThatSpoilThePivotsAreMended) {
  const auto valuesOf = [](Form form, double diagonal) {
    return changed(RandomSystem{200, Form::hermitian, 9, 3, 0}.make(),
                   [=](int row, int column, Number value) {
                     if (row == column) return Number(diagonal);
                     return form == Form::general && row < column ? 0.5 * value : value;
                   });
  };
  const Problem problem(handle(), valuesOf(Form::hermitian, 50), type());
  const client::OwnedSolver solver = problem.solver(direct);
  for (const auto& [form, diagonal, kind] :
       {std::tuple(Form::hermitian, 50.0, "cholesky"), std::tuple(Form::hermitian, 0.7, "ldl"),
        std::tuple(Form::hermitian, 0.0, "ldl"), std::tuple(Form::general, 50.0, "lu"),
        std::tuple(Form::general, 0.0, "lu"), std::tuple(Form::general, 1e-14, "lu")}) {
    SCOPED_TRACE(text(kind, ' ', diagonal));
    const Problem next(handle(), valuesOf(form, diagonal), type());
    problem.setValuesOf(next);
    const Numbers b = next.times(next.randomColumns(1));
    const Solution found = problem.solve(solver.get(), b);
    EXPECT_TRUE(succeeds(found.status));
    EXPECT_LT(next.residualOf(b, found.x, 0), isSingle() ? 1e-5 : 1e-13);
    EXPECT_EQ(factOf(solver.get(), "factor-kind"), kind);
    EXPECT_EQ(factOf(solver.get(), "perturbed-pivots"), "0");
  }
}

TEST_P(Pivoting, AGraphFactorsAgainAndNoticesALostSymmetry) {
  if (queue().onHost()) GTEST_SKIP() << "the host has no graphs";
  const Problem problem(handle(), makeStokes(6, -0.1), type());
  const OwnedPreconditioner factor = problem.preconditioner(direct + " refresh=manual");
  const Columns r = place(problem.randomColumns(1));
  const Columns z = poison(problem.rows());
  const Numbers before = applied(handle(), factor, type(), r.first);
  const Bytes values = upload(queue(), encode(type(), problem.triplets().values));
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), problem.matrix(), values.data())));
    EXPECT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), factor.get())));
    typed([&](auto calls) {
      EXPECT_TRUE(succeeds(
          calls.precondition(handle(), factor.get(), SPGPU_OP_N, 1, r, r.pitch(), z, z.pitch())));
    });
  });
  const auto replayWith = [&](double lower, double upper) {
    const Triplets next = changed(problem.triplets(), [&](int row, int column, Number value) {
      return value * (row >= column ? lower : upper);
    });
    copyBytes(queue(), values.data(), encode(type(), next.values).data(), values.size());
    graph.replay();
    return z.now();
  };
  EXPECT_FALSE(std::isfinite(replayWith(1, 2)[0].real()));
  const Numbers opposite = replayWith(-1, -1);
  EXPECT_LT(distance(tabulate(opposite.size(), [&](size_t row) { return -opposite[row]; }), before),
            1e-6);
  EXPECT_EQ(factOf(factor.get(), "inertia-exact"), "no");
}

INSTANTIATE_TEST_SUITE_P(, Pivoting, TypedTest::all(), TypedTest::name);

using PivotLimits = BackendTest;

TEST_P(PivotLimits, ASaddlePointIsStableInEveryOrder) {
  constexpr int side = 24;
  const Problem problem(handle(), makeCells(side), real);
  for (const char* order : {"dissection", "minimum-degree", "natural"}) {
    SCOPED_TRACE(order);
    const OwnedPreconditioner factor =
        problem.preconditioner(text(direct, " direct-ordering=", order));
    EXPECT_EQ(factOf(factor.get(), "perturbed-pivots"), "0");
    EXPECT_EQ(factOf(factor.get(), "inertia"),
              text(2 * side * (side - 1), ',', side * side - 1, ",0"));
    const Numbers b = problem.randomColumns(1);
    EXPECT_LT(problem.residualOf(b, applied(handle(), factor, real, b), 0), 1e-12);
  }
}

TEST_P(PivotLimits, ThePivotsOfASingularTileAreDelayed) {
  constexpr int rows = 150;
  std::mt19937 random(3);
  for (const bool isSymmetric : {true, false}) {
    Numbers elements =
        tabulate(size_t{rows} * rows, [&](size_t /*index*/) { return randomNumber(random); });
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < rows; ++column) {
        if (isSymmetric && column < row)
          elements[row * rows + column] = elements[column * rows + row];
        if (row < 70 && column < 70) elements[row * rows + column] = 1;
      }
    }
    const Problem problem(handle(), makeDense(rows, elements), real);
    const Numbers b = problem.randomColumns(1);
    const client::OwnedSolver solver = problem.solver(direct);
    const Solution found = problem.solve(solver.get(), b);
    EXPECT_TRUE(succeeds(found.status));
    EXPECT_GT(std::stoi(factOf(solver.get(), "delayed-pivots")), 30);
    EXPECT_LT(distance(found.x, solveDensely(problem.triplets(), b)), 1e-10);
  }
}

TEST_P(PivotLimits, ASingularMatrixIsRefusedWithTheCause) {
  const auto statusOf = [&](const Triplets& triplets) {
    const Problem problem(handle(), triplets, real);
    return problem.solve(direct, problem.randomColumns(1)).status;
  };
  EXPECT_TRUE(isRefused(statusOf(makeDense(2, {1, 0, 0, 0})), "singular by where it has zeros"));
  EXPECT_TRUE(isRefused(statusOf(makeDense(3, {1, 2, 3, 4, 0, 0, 5, 0, 0})), "no pivot for row"));
  EXPECT_TRUE(
      isRefused(statusOf(makeDense(3, {1, 2, 3, 4, 5, 6, 7, 8, 9})), "singular within rounding"));
  EXPECT_TRUE(isRefused(statusOf(makeDense(2, {0, 1, NAN, 0})), "not finite in row 1"));
  for (unsigned seed = 0; seed < 20; ++seed) {
    // Its first row becomes a mix of the next two.
    const Triplets regular = RandomSystem{100, Form::general, seed, 4}.make();
    Triplets a = changed(
        regular, [](int row, int /*column*/, Number value) { return row == 0 ? 0 : value; });
    for (int64_t entry = 0; entry < regular.size(); ++entry) {
      const int row = regular.rowIndices[entry];
      if (row == 1 || row == 2)
        append(a, 0, regular.colIndices[entry], 0.3 * row * regular.values[entry]);
    }
    EXPECT_TRUE(isRefused(statusOf(a), "A is singular")) << seed;
  }
}

TEST_P(PivotLimits, ASingularMatrixIsSolvedWithItsNullSpace) {
  // Every other unknown has its sign changed, so that the constants are no null vector.
  const auto signOf = [](size_t row) { return row % 2 == 0 ? 1.0 : -1.0; };
  constexpr int rows = 300;
  const Problem problem(handle(),
                        changed(makeFreeChain(rows),
                                [&](int row, int column, Number value) {
                                  return signOf(row) * signOf(column) * value;
                                }),
                        real);
  const Numbers b = problem.times(problem.randomColumns(1));
  EXPECT_TRUE(isRefused(problem.solve(direct, b).status, "give A its null space"));
  ASSERT_TRUE(succeeds(spgpuMatrixSetNullSpace(handle(), problem.matrix(), SPGPU_COL_MAJOR, 1,
                                               encode(real, tabulate(rows, signOf)).data(), rows)));
  const client::OwnedSolver solver = problem.solver(direct);
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
  EXPECT_EQ(factOf(solver.get(), "inertia"), "299,0,1");
  EXPECT_EQ(factOf(solver.get(), "inertia-exact"), "no");

  const Problem chain(handle(), makeFreeChain(rows), real);
  const Numbers load = chain.times(chain.randomColumns(1));
  EXPECT_TRUE(chain.isSolved(load, chain.solve(direct, load)));
  EXPECT_EQ(chain.solve(direct, Numbers(rows, 1)).worst.stop, SPGPU_STOP_INCONSISTENT);
}

TEST_P(PivotLimits, TheErrorEstimateShowsANearlySingularSystem) {
  constexpr int rows = 200;
  for (const bool isDefinite : {true, false}) {
    for (const double gap : {1.0, 1e-6, 1e-9, 1e-12}) {
      SCOPED_TRACE(text(isDefinite, ' ', gap));
      Triplets a = changed(makeFreeChain(rows), [&](int row, int /*column*/, Number value) {
        return value / (isDefinite ? 3.0 : 3.0 + row % 5);
      });
      for (int row = 0; row < rows; ++row) append(a, row, row, gap);
      const Problem problem(handle(), a, real);
      const Numbers x = problem.randomColumns(1);
      const client::OwnedSolver solver = problem.solver(direct);
      const Solution found = problem.solve(solver.get(), problem.times(x));
      EXPECT_TRUE(succeeds(found.status));
      const double estimate = std::stod(factOf(solver.get(), "error-estimate"));
      EXPECT_GT(estimate, 1e-20 / gap);
      EXPECT_LT(estimate, 1e-12 / gap);
      EXPECT_GT(estimate, distance(found.x, x) / 100);
    }
  }
}

TEST_P(PivotLimits, TheErrorEstimateOfATransposeKnowsTheScalesOfTheRows) {
  const Triplets a = changed(makeGrid(7, false), [](int row, int /*column*/, Number value) {
    return row % 2 == 0 ? 1e10 * value : value;
  });
  const Problem problem(handle(), a, real);
  const Problem transposed(handle(), operated(a, SPGPU_OP_T), real);
  const Numbers x = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver(direct);
  const Solution found = problem.solve(solver.get(), SPGPU_OP_T, transposed.times(x));
  EXPECT_GT(std::stod(factOf(solver.get(), "error-estimate")), distance(found.x, x) / 100);
}

TEST_P(PivotLimits, TheBitsDoNotDependOnTheThreads) {
  const int usual = omp_get_max_threads();
  for (const Triplets& triplets : {makeCells(40), makeProblem("convection:16")}) {
    const Problem problem(handle(), triplets, real);
    const Numbers b = problem.randomColumns(1);
    const auto solutionWith = [&](int threads) {
      omp_set_num_threads(threads);
      return applied(handle(), problem.preconditioner(direct), real, b);
    };
    const Numbers alone = solutionWith(1);
    EXPECT_LT(problem.residualOf(b, alone, 0), 1e-11);
    for (const int threads : {2, 5}) EXPECT_TRUE(solutionWith(threads) == alone);
  }
  omp_set_num_threads(usual);
}

INSTANTIATE_TEST_SUITE_P(, PivotLimits, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
