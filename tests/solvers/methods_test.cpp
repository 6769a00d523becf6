// Every method and preconditioner, in every type on both back ends.
#include <omp.h>

#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using Methods = TypedTest;

TEST_P(Methods, EveryKernelOfTheSolvers) {
  for (const std::string& method : allMethods) {
    const Problem problem(handle(), makeGrid(5, needsDefinite(method)), type());
    const Numbers b = problem.randomColumns(3);
    const Numbers one = problem.randomColumns(1);
    for (const char* preconditioner : {"jacobi", "block-jacobi", "chebyshev"}) {
      const std::string options =
          text("rtol=1e-2 check-every=2 method=", method, " preconditioner=", preconditioner);
      const Numbers& given = preconditioner[0] == 'b' ? b : one;
      EXPECT_TRUE(problem.isSolved(given, problem.solve(options, given), 1e-2)) << options;
    }
  }
}

TEST_P(Methods, SolveWithEveryPreconditioner) {
  for (const std::string& method : allMethods) {
    const Problem problem(handle(), makeGrid(23, needsDefinite(method)), type());
    const Numbers b = problem.randomColumns(3);
    int64_t weaker = INT32_MAX;
    for (const char* preconditioner :
         {"none", "jacobi", "block-jacobi jacobi-block=23", "chebyshev"}) {
      const std::string options = text("method=", method, " preconditioner=", preconditioner);
      const Solution solution =
          problem.solve(problem.solver(options).get(), b, problem.randomColumns(3, 2), {1, 3});
      EXPECT_TRUE(problem.isSolved(b, solution)) << options;
      EXPECT_LT(solution.allIterations, std::exchange(weaker, solution.allIterations)) << options;
    }
  }
}

TEST_P(Methods, TakeAsManyIterationsAsThereAreEigenvalues) {
  const Problem problem(
      handle(),
      makeDiagonal(tabulate(700, [](size_t row) { return 1.0 + static_cast<double>(row % 4); })),
      type());
  const Numbers b = problem.randomColumns(2);
  for (const std::string& method : allMethods) {
    for (const auto& [preconditioner, iterations] : {std::pair{"none", 4}, {"jacobi", 1}}) {
      const Solution solution =
          problem.solve(text("method=", method, " preconditioner=", preconditioner), b);
      EXPECT_TRUE(problem.isSolved(b, solution)) << method;
      EXPECT_EQ(solution.allIterations, 2 * iterations) << method << ' ' << preconditioner;
    }
  }
}

TEST_P(Methods, StopAtTheFirstIterationThatConverges) {
  for (const std::string& method : allMethods) {
    const Problem problem(handle(), makeGrid(20, needsDefinite(method)), type());
    const Numbers b = problem.randomColumns(1);
    const std::string options = text("rtol=1e-4 method=", method);
    const Solution free = problem.solve(options, b);
    EXPECT_EQ(problem.solve(text(options, " max-iterations=", free.allIterations), b).bits,
              free.bits)
        << method;
    const Solution cut =
        problem.solve(text(options, " max-iterations=", free.allIterations - 1), b);
    EXPECT_TRUE(failsWith(cut.status, SPGPU_NOT_CONVERGED, "limit of iterations")) << method;
    EXPECT_EQ(cut.worst.stop, SPGPU_STOP_ITERATIONS);
    EXPECT_EQ(cut.allIterations, free.allIterations - 1);
    EXPECT_NEAR(cut.worst.relativeResidual, problem.residualOf(b, cut.x, 0), 1e-5);
  }
}

TEST_P(Methods, GiveTheSameBitsHoweverTheyAreRun) {
  for (const std::string& method : allMethods) {
    const Problem problem(handle(), makeGrid(150, needsDefinite(method)), type());
    const Numbers b = problem.randomColumns(2);
    const std::string options = text("rtol=1e-3 restart=10 preconditioner=jacobi method=", method);
    const client::OwnedSolver solver = problem.solver(options);
    const Solution first = problem.solve(solver.get(), b);
    EXPECT_TRUE(problem.isSolved(b, first, 1e-3)) << method;
    const int threads = omp_get_max_threads();
    omp_set_num_threads(threads + 1);
    const Solution shifted = problem.solve(solver.get(), b, {}, {1, 5});
    omp_set_num_threads(threads);
    const Solution stepwise = problem.solve(options + " graph=no check-every=1", b);
    EXPECT_TRUE(shifted.bits == first.bits && stepwise.bits == first.bits) << method;
    EXPECT_EQ(stepwise.allIterations, first.allIterations) << method;
  }
}

TEST_P(Methods, SolveTinySystemsAndAnyScale) {
  const double huge = isSingle() ? 0x1p100 : 0x1p900;
  for (const std::string& method : allMethods) {
    for (const int side : {1, 2}) {
      const Problem problem(handle(), makeGrid(side, needsDefinite(method)), type());
      const Numbers plain = problem.randomColumns(6);
      const Numbers b = tabulate(plain.size(), [&](size_t index) {
        return plain[index] * std::array{1.0, huge, 1 / huge}[index % 3];
      });
      EXPECT_TRUE(problem.isSolved(b, problem.solve("method=" + method, b)))
          << method << ' ' << side;
    }
  }
}

TEST_P(Methods, ColumnsSideBySideEndAsIfEachWereAlone) {
  for (const std::string method : {"cg", "bicgstab", "gmres", "fgmres", "minres"}) {
    const Problem problem(handle(), makeGrid(14, true), type());
    const int64_t rows = problem.triplets().rows;
    Numbers b = problem.randomColumns(4);
    for (int64_t row = 0; row < rows; ++row) {
      b[4 * row + 1] = 0;
      b[4 * row + 3] = 1e-6;
    }
    b[2] = NAN;
    for (const char* rest : {"preconditioner=jacobi", "preconditioner=amg", "max-iterations=3"}) {
      const std::string options = text("rtol=1e-4 restart=4 method=", method, ' ', rest);
      const Solution together = problem.solve(options, b);
      for (int column = 0; column < 4; ++column) {
        const Solution alone =
            problem.solve(options, tabulate(rows, [&](size_t row) { return b[4 * row + column]; }));
        EXPECT_EQ(together.columns.at(column).stop, alone.worst.stop) << options << column;
        EXPECT_NEAR(together.columns.at(column).iterations, alone.worst.iterations, 1) << options;
      }
    }
  }
}

TEST_P(Methods, AFailureBesideOtherColumnsIsNotRepeated) {
  const Problem problem(handle(), makeDiagonal({1, -2, 3, -4, 5}), type());
  const Solution solution = problem.solve("method=cg", Numbers(10, 1.0));
  const Solution alone = problem.solve("method=cg", Numbers(5, 1.0));
  EXPECT_EQ(solution.worst.stop, SPGPU_STOP_INDEFINITE);
  EXPECT_EQ(solution.allIterations, 2 * alone.allIterations);
}

TEST_P(Methods, BlocksSurviveColumnsThatDependOnEachOther) {
  constexpr int count = 8;
  for (const std::string method : {"block-cg", "block-gmres"}) {
    const Problem problem(handle(), makeGrid(17, needsDefinite(method)), type());
    Numbers b = problem.randomColumns(count);
    for (size_t top = 0; top < b.size(); top += count) {
      Number* row = &b[top];
      row[0] = 0;
      row[2] = row[1];
      row[4] = roundTo(type(), row[1] - 3.0 * row[3]);
      row[5] = roundTo(type(), row[3] + (isSingle() ? 1e-4 : 1e-7) * row[5]);
      row[6] = roundTo(type(), row[3] + 1e-2 * row[6]);
    }
    for (const char* preconditioner : {"none", "jacobi"}) {
      const std::string options = text("method=", method, " preconditioner=", preconditioner);
      const Solution solution = problem.solve(options, b);
      EXPECT_TRUE(problem.isSolved(b, solution)) << options;
      EXPECT_EQ(solution.columns.at(0).iterations, 0);
      EXPECT_LT(solution.worst.iterations,
                2 * problem.solve(options, problem.randomColumns(1)).allIterations)
          << options;
    }
  }
}

TEST_P(Methods, BlocksSurviveColumnsThatLoseRankGradually) {
  constexpr int count = 16;
  const Problem problem(handle(), makeGrid(30), type());
  for (const bool isPolynomial : {false, true}) {
    const Numbers b = tabulate(900 * size_t{count}, [&](size_t index) {
      const size_t row = index / count;
      const double place = static_cast<double>(row) / 900;
      const auto column = static_cast<double>(index % count);
      return roundTo(type(), isPolynomial ? std::pow(place, column)
                                          : std::exp(-4 * std::pow(place - column / count, 2)));
    });
    for (const char* options : {"method=block-cg preconditioner=jacobi", "method=block-cg",
                                "method=block-gmres preconditioner=jacobi"}) {
      EXPECT_TRUE(problem.isSolved(
          b, problem.solve(text(options, isSingle() ? " rtol=1e-4" : " rtol=1e-8"), b),
          isSingle() ? 1e-4 : 1e-8))
          << options;
    }
  }
}

TEST_P(Methods, BlocksLetEachColumnEndInItsOwnTime) {
  const Problem problem(
      handle(),
      makeDiagonal(tabulate(300, [](size_t row) { return 3.0 + static_cast<double>(row); })),
      type());
  // Column j of the first three lies in an invariant space of j + 1 dimensions.
  Numbers b = problem.randomColumns(4);
  for (size_t index = 0; index < b.size(); ++index) {
    const size_t column = index % 4;
    if (column < 3 && !(index / 4 % 100 == column && index / 400 <= column)) b[index] = 0;
  }
  for (const char* method : {"block-cg", "block-gmres"}) {
    const Solution solution = problem.solve(text("method=", method), b);
    EXPECT_TRUE(problem.isSolved(b, solution)) << method;
    EXPECT_LE(solution.columns.at(0).iterations, 3) << method;
    EXPECT_LE(solution.columns.at(2).iterations, 8) << method;
    EXPECT_GT(solution.columns.at(3).iterations, 20) << method;
  }
}

TEST_P(Methods, WiderBlocksNeedFewerIterations) {
  for (const std::string method : {"block-cg", "block-gmres"}) {
    const Problem problem(handle(), makeGrid(16, needsDefinite(method)), type());
    const client::OwnedSolver solver = problem.solver("method=" + method);
    int64_t narrower = INT32_MAX;
    for (const int count : {1, 5, 35, 16}) {  // 35 are solved 12 at a time.
      const Numbers b = problem.randomColumns(count);
      const Solution solution = problem.solve(solver.get(), b);
      EXPECT_TRUE(problem.isSolved(b, solution)) << method << ' ' << count;
      EXPECT_LT(solution.worst.iterations, std::exchange(narrower, solution.worst.iterations))
          << method << ' ' << count;
    }
  }
}

TEST_P(Methods, BlockJacobiInvertsWholeBlocks) {
  const Problem problem(handle(), makeDense(5, {0, 2, {1, 1}, 0, 0,  //
                                                1, 0, 3,      0, 0,  //
                                                4, 1, 0,      0, 0,  //
                                                0, 0, 0,      0, 1,  //
                                                0, 0, 0,      5, 2}),
                        type());
  const Numbers b = problem.randomColumns(1);
  const Solution solution = problem.solve("preconditioner=block-jacobi jacobi-block=3", b);
  EXPECT_TRUE(problem.isSolved(b, solution));
  EXPECT_EQ(solution.allIterations, 1);
}

INSTANTIATE_TEST_SUITE_P(, Methods, TypedTest::all(), TypedTest::name);

using StoredSystems = StorageTest;

/// A grid, and a row and column that touch all of it.
Triplets makeArrow(int side) {
  Triplets arrow = makeGrid(side);
  constexpr int hub = 37;
  for (int other = 0; other < arrow.rows; ++other) {
    arrow.rowIndices.insert(arrow.rowIndices.end(), {hub, other});
    arrow.colIndices.insert(arrow.colIndices.end(), {other, hub});
    arrow.values.insert(arrow.values.end(), 2, other == hub ? 10 : 1.0 / 64);
  }
  return arrow;
}

// Each layout takes the dots in its own product, and finds its own diagonal.
TEST_P(StoredSystems, EveryKernelWithDots) {
  const client::Handle hostHandle(SPGPU_DEVICE_HOST);
  for (const Type type : allTypes) {
    if (storage().single && singleOf(type) == type) continue;
    const Problem problem(handle(), makeArrow(25), type, storage());
    const Problem host(hostHandle, problem.triplets(), type, {"csr", Format::csr});
    const Numbers b = problem.randomColumns(1);
    for (const char* options : {"method=cg preconditioner=block-jacobi max-iterations=3",
                                "method=bicgstab max-iterations=2"}) {
      const double expected = host.solve(options, b).worst.relativeResidual;
      EXPECT_NEAR(problem.solve(options, b).worst.relativeResidual, expected, 1e-4 * expected)
          << options << ' ' << nameOf(type);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, StoredSystems, StorageTest::all(), StorageTest::name);

}  // namespace
}  // namespace spgpu::test
