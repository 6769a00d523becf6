// Multigrid as an operator and as an object, in every type.
#include <omp.h>

#include "bench/graph.hpp"
#include "matrices/generators.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

const std::string amg = "preconditioner=amg ";
const std::array<std::string, 2> coarsenings{amg + "amg-coarsening=classical ",
                                             amg + "amg-coarsening=aggregation "};

Number dot(const Numbers& left, const Numbers& right) {
  Number sum = 0;
  for (size_t index = 0; index < left.size(); ++index) sum += std::conj(left[index]) * right[index];
  return sum;
}

Numbers conjugates(const Numbers& numbers) {
  return tabulate(numbers.size(), [&](size_t index) { return std::conj(numbers[index]); });
}

/// Still Hermitian, and complex where the type is.
Triplets twisted(const std::string& name) {
  return changed(makeProblem(name), [](int row, int column, Number value) {
    return value * std::polar(1.0, row == column ? 0 : row < column ? 0.01 : -0.01);
  });
}

class Multigrid : public TypedTest {
 protected:
  void run(const OwnedPreconditioner& made, spgpuOperation_t op, int count, const Columns& r,
           const Columns& z) const {
    EXPECT_TRUE(succeeds(client::withCalls(type(), [&](auto calls) {
      return calls.precondition(handle(), made.get(), op, count, r, r.pitch(), z, z.pitch());
    })));
  }
  [[nodiscard]] Numbers apply(const OwnedPreconditioner& made, const Numbers& r,
                              spgpuOperation_t op = SPGPU_OP_N, int count = 1,
                              Placement placement = {}) const {
    const Columns z = poison(static_cast<int>(r.size()) / count, count, placement);
    run(made, op, count, place(r, count, placement), z);
    return z.now();
  }

  /// Within the rounding of levels in fp32.
  static void expectNear(Number found, Number expected, double tolerance = 2e-5) {
    EXPECT_LT(std::abs(found - expected), tolerance * std::abs(expected));
  }
};

TEST_P(Multigrid, ServesEveryMethodWithEitherCoarsening) {
  const Problem problem(handle(), twisted("poisson5:24"), type());
  const Numbers b = problem.randomColumns(3);
  for (const std::string& method : allMethods) {
    for (const std::string& options : coarsenings) {
      SCOPED_TRACE(options + method);
      const Solution solution = problem.solve(text(options, "method=", method), b);
      EXPECT_TRUE(problem.isSolved(b, solution));
      EXPECT_LE(solution.worst.iterations, 14);  // Jacobi takes about 80.
    }
  }
}

TEST_P(Multigrid, EveryKernel) {
  for (const char* name : {"poisson7:9", "solid:6"}) {
    for (const std::string& options : coarsenings) {
      const Problem problem(handle(), twisted(name), type());
      client::Geometry{generateCoordinates(name), {}}.giveTo(handle(), problem.matrix());
      const Numbers r = problem.randomColumns(1);
      const OwnedPreconditioner made = problem.preconditioner(options);
      const Numbers first = apply(made, r);
      EXPECT_GT(dot(r, first).real(), 0);
      // With the same values, the kept patterns must lead to the same bits.
      problem.setValuesOf(problem);
      EXPECT_EQ(apply(made, r), first) << name << ' ' << options;
      EXPECT_EQ(factOf(made.get(), "builds") + factOf(made.get(), "setups"), "21");
    }
  }
}

TEST_P(Multigrid, IsHermitianAndPositiveIfTheMatrixIs) {
  const Problem problem(handle(), twisted("jumps:10"), type());
  const Numbers u = problem.randomColumns(1, 1);
  const Numbers v = problem.randomColumns(1, 2);
  for (const std::string& options : coarsenings) {
    for (const int sweeps : {1, 2, 3, 4}) {
      SCOPED_TRACE(text(options, sweeps));
      const OwnedPreconditioner made =
          problem.preconditioner(text(options, "amg-storage=native amg-sweeps=", sweeps));
      expectNear(dot(u, apply(made, v)), dot(apply(made, u), v), isSingle() ? 1e-3 : 1e-11);
      EXPECT_GT(dot(u, apply(made, u)).real(), 0);
    }
  }
}

TEST_P(Multigrid, EveryKernelOfThinning) {
  // Four fifths of its entries are weak, some of them only beside one of their two diagonals.
  const auto layered = [](double weak) {
    return changed(twisted("poisson27:17"), [=](int row, int column, Number value) {
      if (row == column) return Number(row % 50 == 0 ? 1e4 : 4 + 22 * weak);
      const int distance = std::abs(row - column);
      return value / std::abs(value) * (distance == 1 || distance == 17 ? 1 : weak);
    });
  };
  const std::string options = coarsenings[0] + "amg-storage=native ";
  const Problem problem(handle(), layered(0.04), type());
  const OwnedPreconditioner made = problem.preconditioner(options);
  const Numbers u = problem.randomColumns(1, 1);
  const Numbers v = problem.randomColumns(1, 2);
  const Numbers first = apply(made, u);
  expectNear(dot(u, apply(made, v)), dot(first, v), isSingle() ? 1e-3 : 1e-11);
  problem.setValuesOf(problem);
  EXPECT_EQ(apply(made, u), first);

  const auto bytesFor = [&](const Problem& subject) {
    const client::OwnedSolver solver = subject.solver(options + "method=cg amg-reuse=no");
    const Solution solution = subject.solve(solver.get(), u);
    EXPECT_TRUE(subject.isSolved(u, solution));
    EXPECT_LE(solution.worst.iterations, 12);
    return std::stod(factOf(solver.get(), "bytes"));
  };
  EXPECT_LT(bytesFor(problem), 0.8 * bytesFor(Problem(handle(), layered(0.1), type())));
}

TEST_P(Multigrid, MoreSweepsSaveIterations) {
  const Problem problem(handle(), twisted("poisson5:24"), type());
  const Numbers b = problem.randomColumns(1);
  for (const std::string& options : coarsenings) {
    double last = INFINITY;
    for (const int sweeps : {1, 2, 3, 4}) {
      const double residual =
          problem.solve(text(options, "method=cg rtol=0 max-iterations=3 amg-sweeps=", sweeps), b)
              .worst.relativeResidual;
      EXPECT_LT(residual, last) << options << sweeps;
      last = residual;
    }
  }
}

TEST_P(Multigrid, HasATransposeAndAnAdjoint) {
  const Problem problem(
      handle(),
      changed(makeProblem("convection:8"),
              [](int row, int, Number value) { return value * Number(1, 0.1 * (row % 3)); }),
      type());
  const Numbers u = problem.randomColumns(1, 1);
  const Numbers v = problem.randomColumns(1, 2);
  for (const std::string& options :
       {coarsenings[0], coarsenings[1], amg + "amg-smoother=ilu amg-sweeps=2"}) {
    const OwnedPreconditioner made = problem.preconditioner(options);
    const Number expected = dot(u, apply(made, v));
    expectNear(dot(apply(made, u, SPGPU_OP_C), v), expected, isSingle() ? 1e-4 : 1e-12);
    expectNear(dot(conjugates(apply(made, conjugates(u), SPGPU_OP_T)), v), expected,
               isSingle() ? 1e-4 : 1e-12);
  }
}

TEST_P(Multigrid, ABlockIsItsColumnsWhereverItLies) {
  constexpr int count = 19;  // More than are taken at once.
  const Problem problem(handle(), twisted("poisson5:15"), type());
  const Numbers r = problem.randomColumns(count);
  const auto last = [&](const Numbers& block) {
    return tabulate(problem.rows(), [&](size_t row) { return block[row * count + count - 1]; });
  };
  for (const std::string& options : coarsenings) {
    const OwnedPreconditioner made = problem.preconditioner(options);
    const Numbers z = apply(made, r, SPGPU_OP_N, count);
    expectNear(dot(last(r), last(z)), dot(last(r), apply(made, last(r))));
    EXPECT_EQ(apply(made, r, SPGPU_OP_N, count, {1, 3}), z);
    const Columns both = place(r, count);
    run(made, SPGPU_OP_N, count, both, both);
    EXPECT_EQ(both.now(), z);
  }
}

TEST_P(Multigrid, TheBitsDependOnNeitherTheRunNorTheThreads) {
  const int threads = omp_get_max_threads();
  for (const char* name : {"convection:20", "solid:8"}) {
    const Problem problem(handle(), twisted(name), type());
    const Numbers r = problem.randomColumns(1);
    const Numbers first = apply(problem.preconditioner(amg), r);
    omp_set_num_threads(3);
    EXPECT_EQ(apply(problem.preconditioner(amg), r), first) << name;
    omp_set_num_threads(threads);
  }
}

TEST_P(Multigrid, NewValuesKeepTheCoarseningUnlessThatIsDeclined) {
  const Problem harder(handle(), twisted("jumps:12"), type());
  const Numbers b = harder.randomColumns(1);
  const std::string options = amg + "method=cg rtol=1e-4 ";
  const Solution fresh = harder.solve(options, b);
  for (const bool reuses : {true, false}) {
    const Problem problem(handle(), twisted("poisson7:12"), type());
    const client::OwnedSolver solver = problem.solver(options + (reuses ? "" : "amg-reuse=no"));
    EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b), 1e-4));
    problem.setValuesOf(harder);
    ASSERT_TRUE(succeeds(spgpuSolverRefresh(handle(), solver.get())));
    const Solution second = problem.solve(solver.get(), b);
    EXPECT_TRUE(harder.isSolved(b, second, 1e-4));
    EXPECT_LE(second.worst.iterations, 3 * fresh.worst.iterations);
    EXPECT_EQ(second.bits == fresh.bits, !reuses);
    EXPECT_EQ(factOf(solver.get(), "setups"), reuses ? "1" : "2");
  }
}

TEST_P(Multigrid, AGraphAppliesWhatTheLastRefreshBuilt) {
  if (queue().onHost()) GTEST_SKIP() << "the host has no graphs";
  const Problem problem(handle(), twisted("poisson7:10"), type());
  const OwnedPreconditioner made = problem.preconditioner(amg);
  const Columns r = place(problem.randomColumns(2), 2);
  const Columns z = poison(problem.rows(), 2);
  const Numbers before = apply(made, r.first, SPGPU_OP_T, 2);
  const bench::Graph graph(queue(), [&] { run(made, SPGPU_OP_T, 2, r, z); });
  graph.replay();
  EXPECT_EQ(z.now(), before);
  problem.setValuesOf(Problem(handle(), twisted("jumps:10"), type()));
  EXPECT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), made.get())));
  graph.replay();
  EXPECT_NE(z.now(), before);
  EXPECT_EQ(z.now(), apply(made, r.first, SPGPU_OP_T, 2));
}

TEST_P(Multigrid, NearNullVectorsUndoAScaling) {
  const auto scaleOf = [](int row) {
    return roundTo(type(), std::polar(1.0 + row % 7, 1.0 * (row % 5)));
  };
  const Problem problem(handle(),
                        changed(makeProblem("poisson5:40"),
                                [&](int row, int column, Number value) {
                                  return std::conj(scaleOf(row)) * value * scaleOf(column);
                                }),
                        type());
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver(amg + "method=cg rtol=1e-3");
  const int64_t without = problem.solve(solver.get(), b).worst.iterations;
  const Columns vector =
      place(tabulate(problem.rows(), [&](size_t row) { return 1.0 / scaleOf(row); }));
  ASSERT_TRUE(succeeds(spgpuMatrixSetNearNullSpace(handle(), problem.matrix(), SPGPU_COL_MAJOR, 1,
                                                   vector.data(), problem.rows())));
  const Solution with = problem.solve(solver.get(), b);
  EXPECT_TRUE(problem.isSolved(b, with, 1e-3));
  EXPECT_LT(2 * with.worst.iterations, without);
}

INSTANTIATE_TEST_SUITE_P(, Multigrid, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
