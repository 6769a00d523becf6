// A caller's own operator, preconditioner and monitor.
#include <functional>

#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

/// Multiplies by a matrix, as a caller might.
struct Multiplier {
  spgpuMatrix_t matrix;
  Type type;
  int calls = 0;
  /// Runs first, and may fail.
  std::function<spgpuStatus_t(spgpuHandle_t)> before = [](spgpuHandle_t /*handle*/) {
    return SPGPU_SUCCESS;
  };

  static spgpuStatus_t apply(void* data, spgpuHandle_t handle, int64_t count, const void* x,
                             int64_t ldx, void* y, int64_t ldy) {
    Multiplier& self = *static_cast<Multiplier*>(data);
    ++self.calls;
    if (const spgpuStatus_t status = self.before(handle)) return status;
    return client::multiply(handle, self.type, self.matrix,
                            {{SPGPU_OP_N, SPGPU_COL_MAJOR, count}, x, ldx, y, ldy});
  }
};

struct Listener {
  std::vector<std::vector<double>> histories;
  int64_t lastIteration = INT64_MAX;

  static int hear(void* data, int64_t column, int64_t iteration, double residual,
                  double relativeResidual) {
    Listener& self = *static_cast<Listener*>(data);
    EXPECT_EQ(iteration, self.histories.at(column).size());
    EXPECT_GE(residual, relativeResidual);  // These tests' right sides are longer than 1.
    self.histories.at(column).push_back(relativeResidual);
    return iteration >= self.lastIteration ? 1 : 0;
  }
};

class Callbacks : public TypedTest {
 protected:
  client::OwnedSolver matrixFree(Multiplier& multiplier, int rows, const std::string& options) {
    spgpuSolver_t solver = nullptr;
    EXPECT_TRUE(
        succeeds(spgpuSolverCreateMatrixFree(handle(), &solver, static_cast<int>(type()), rows,
                                             Multiplier::apply, &multiplier, options.c_str())));
    return client::OwnedSolver(solver);
  }
};

TEST_P(Callbacks, AnOperatorStandsInForTheMatrix) {
  const Problem problem(handle(), makeGrid(14), type());
  const Numbers b = problem.randomColumns(3);
  Multiplier multiplier{problem.matrix(), type()};
  for (const std::string& method : allMethods) {
    const std::string options = "method=" + method;
    const Solution plain = problem.solve(matrixFree(multiplier, problem.rows(), options).get(), b);
    EXPECT_TRUE(problem.isSolved(b, plain)) << method;
    const Solution captured =
        problem.solve(matrixFree(multiplier, problem.rows(), options + " graph=yes").get(), b);
    EXPECT_EQ(captured.bits, plain.bits) << method;
    const Solution helped = problem.solve(
        matrixFree(multiplier, problem.rows(), options + " preconditioner=chebyshev").get(), b);
    EXPECT_TRUE(problem.isSolved(b, helped)) << method;
    EXPECT_LT(2 * helped.allIterations, plain.allIterations) << method;
  }
}

TEST_P(Callbacks, AGraphReplaysWhatTheyQueuedOnTheHandlesStream) {
  const Problem problem(handle(), makeGrid(30), type());
  Multiplier multiplier{problem.matrix(), type()};
  int captures = 0;
  multiplier.before = [&](spgpuHandle_t given) {
    captures += Queue{given->device, spgpuGetStream(given)}.isCapturing() ? 1 : 0;
    return SPGPU_SUCCESS;
  };
  cudaStream_t stream = spgpuGetStream(handle());
  const Solution solution = problem.solve(
      matrixFree(multiplier, problem.rows(), "method=cg graph=yes check-every=4").get(),
      problem.randomColumns(1));
  EXPECT_EQ(captures, queue().onHost() ? 0 : 4);
  EXPECT_EQ(multiplier.calls < solution.allIterations, !queue().onHost());
  EXPECT_EQ(spgpuGetStream(handle()), stream);
}

TEST_P(Callbacks, AutoChoosesAMethodByTheOperatorsProducts) {
  for (const bool definite : {true, false}) {
    const Problem problem(handle(), makeGrid(14, definite), type());
    const Numbers b = problem.randomColumns(1);
    Multiplier multiplier{problem.matrix(), type()};
    const client::OwnedSolver solver = matrixFree(multiplier, problem.rows(), automatic);
    EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
    EXPECT_EQ(factOf(solver.get(), "method"), definite ? "cg" : "bicgstab");
    EXPECT_EQ(factOf(solver.get(), "preconditioner"), "none");
  }
}

TEST_P(Callbacks, AFlexibleMethodTakesAnInnerSolve) {
  const Problem problem(handle(), makeProblem("convection:9"), type());
  const client::OwnedSolver inner = problem.solver("method=bicgstab rtol=0.1 max-iterations=50");
  const auto solveRoughly = [](void* data, spgpuHandle_t handle, int64_t count, const void* x,
                               int64_t ldx, void* y, int64_t ldy) {
    fillBytes({handle->device, spgpuGetStream(handle)}, y, 0, 729 * sizeOf(type()));
    return client::withCalls(type(), [&](auto calls) {
      return calls.solve(handle, static_cast<spgpuSolver_t>(data), count, Untyped{x}, ldx,
                         Untyped{y}, ldy);
    });
  };
  const Numbers b = problem.randomColumns(1);
  for (const char* options : {"method=fgmres", "method=auto"}) {
    const client::OwnedSolver outer = problem.solver(options);
    EXPECT_TRUE(succeeds(spgpuSolverSetPreconditioner(outer.get(), solveRoughly, inner.get())));
    const Solution solution = problem.solve(outer.get(), b);
    EXPECT_TRUE(problem.isSolved(b, solution));
    EXPECT_LE(solution.allIterations, isSingle() ? 5 : 8);  // Each gains a digit.
    EXPECT_EQ(factOf(outer.get(), "method"), "fgmres");
  }
}

TEST_P(Callbacks, APreconditionerReplacesTheOneInTheOptions) {
  const Numbers diagonal =
      tabulate(40, [](size_t row) { return std::ldexp(1.0, static_cast<int>(row % 5)); });
  const Problem problem(handle(), makeDiagonal(diagonal), type());
  const Problem inverse(handle(),
                        makeDiagonal(tabulate(40, [&](size_t row) { return 1.0 / diagonal[row]; })),
                        type());
  Multiplier multiplier{inverse.matrix(), type()};
  const Numbers b = problem.randomColumns(2);
  for (const std::string& method : allMethods) {
    const client::OwnedSolver solver = problem.solver("method=" + method);
    const Solution without = problem.solve(solver.get(), b);
    ASSERT_TRUE(
        succeeds(spgpuSolverSetPreconditioner(solver.get(), Multiplier::apply, &multiplier)));
    const Solution with = problem.solve(solver.get(), b);
    EXPECT_TRUE(problem.isSolved(b, with)) << method;
    EXPECT_EQ(with.worst.iterations, 1) << method;
    ASSERT_TRUE(succeeds(spgpuSolverSetPreconditioner(solver.get(), nullptr, nullptr)));
    EXPECT_EQ(problem.solve(solver.get(), b).bits, without.bits) << method;
  }
}

TEST_P(Callbacks, TheirFailureEndsTheSolveAndSparesTheSolver) {
  const Problem problem(handle(), makeGrid(12), type());
  const Numbers b = problem.randomColumns(1);
  Multiplier multiplier{problem.matrix(), type()};
  const client::OwnedSolver solver =
      matrixFree(multiplier, problem.rows(), "method=cg graph=yes check-every=2");
  for (const int failing : {1, 2, 4}) {  // The last is in the capture.
    multiplier.calls = 0;
    multiplier.before = [&](spgpuHandle_t /*handle*/) {
      return multiplier.calls == failing ? SPGPU_IO_ERROR : SPGPU_SUCCESS;
    };
    EXPECT_TRUE(failsWith(problem.solve(solver.get(), b).status, SPGPU_IO_ERROR,
                          "operator's callback returned 5"));
    EXPECT_TRUE(isRefused(spgpuSolverGetResult(solver.get(), 0, nullptr, nullptr, nullptr, nullptr),
                          "no results"));
  }
  multiplier.before = [](spgpuHandle_t /*handle*/) { return SPGPU_NOT_CONVERGED; };
  EXPECT_TRUE(failsWith(problem.solve(solver.get(), b).status, SPGPU_UNSPECIFIED, "returned 8"));
  multiplier.before = [&](spgpuHandle_t /*handle*/) {
    EXPECT_TRUE(isRefused(spgpuSolverDestroy(solver.get()), "in the middle of a solve"));
    return SPGPU_SUCCESS;
  };
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
}

TEST_P(Callbacks, NanFromAnOperatorDoesNotReachX) {
  constexpr int probes = 5;  // Of its rows' scales.
  const Problem problem(handle(), makeDiagonal({1, 2, 3, 4, 5, 6}), type());
  const Problem spoiled(handle(), makeDiagonal({1, 2, NAN, 4, 5, 6}), type());
  const Numbers b = problem.randomColumns(1);
  for (const std::string& method : allMethods) {
    Multiplier multiplier{problem.matrix(), type()};
    multiplier.before = [&](spgpuHandle_t /*handle*/) {
      multiplier.matrix = (multiplier.calls == probes + 3 ? spoiled : problem).matrix();
      return SPGPU_SUCCESS;
    };
    const Solution solution =
        problem.solve(matrixFree(multiplier, 6, "method=" + method).get(), b, b);
    EXPECT_EQ(solution.worst.stop, SPGPU_STOP_NOT_FINITE) << method;
    EXPECT_LE(problem.residualOf(b, solution.x, 0), problem.residualOf(b, b, 0)) << method;
  }
}

TEST_P(Callbacks, TheMonitorHearsOfEveryIteration) {
  const Problem problem(handle(), makeGrid(25), type());
  const Numbers b = problem.randomColumns(2);
  for (const std::string& method : allMethods) {
    const std::string options = "rtol=1e-4 restart=3 method=" + method;
    const client::OwnedSolver solver = problem.solver(options);
    Listener listener{{{}, {}}};
    ASSERT_TRUE(succeeds(spgpuSolverSetMonitor(solver.get(), Listener::hear, &listener)));
    const Solution solution = problem.solve(solver.get(), b);
    EXPECT_EQ(solution.bits, problem.solve(options, b).bits) << method;
    for (const int column : {0, 1}) {
      const std::vector<double>& history = listener.histories[column];
      ASSERT_EQ(history.size(), solution.columns.at(column).iterations + 1) << method;
      EXPECT_EQ(history.front(), 1);
      EXPECT_NEAR(history.back(), solution.columns[column].relativeResidual, 1e-5) << method;
      EXPECT_NEAR(
          history[7],
          problem.solve(options + " max-iterations=7", b).columns.at(column).relativeResidual, 1e-4)
          << method;
    }
  }
}

TEST_P(Callbacks, TheMonitorCanCopyTheIterate) {
  const Problem problem(handle(), makeGrid(12), type());
  const Numbers b = problem.randomColumns(1);
  const Numbers guess = problem.randomColumns(1, 2);
  for (const std::string& method : allMethods) {
    const std::string options = "preconditioner=jacobi check-every=1 method=" + method;
    const client::OwnedSolver solver = problem.solver(options);
    const Columns copy = poison(problem.rows());
    struct Copier {
      spgpuSolver_t solver;
      void* target;
      spgpuStatus_t status;
    } copier{solver.get(), copy.data(), SPGPU_UNSPECIFIED};
    const auto hear = [](void* data, int64_t, int64_t iteration, double, double) {
      Copier& self = *static_cast<Copier*>(data);
      if (iteration == 4) self.status = spgpuSolverCopyIterate(self.solver, self.target);
      return 0;
    };
    ASSERT_TRUE(succeeds(spgpuSolverSetMonitor(solver.get(), hear, &copier)));
    EXPECT_EQ(problem.solve(solver.get(), b, guess).bits, problem.solve(options, b, guess).bits);
    EXPECT_TRUE(isRefused(spgpuSolverCopyIterate(solver.get(), copy.data()), "for its monitor"));
    const bool isGmres = method.find("gmres") != std::string::npos;
    EXPECT_EQ(copier.status, isGmres ? SPGPU_UNSUPPORTED : SPGPU_SUCCESS);
    if (isGmres) continue;
    EXPECT_EQ(copy.now(), problem.solve(options + " max-iterations=4", b, guess).x) << method;
  }
}

TEST_P(Callbacks, TheMonitorCanEndTheSolve) {
  const Problem problem(handle(), makeGrid(12), type());
  const Numbers b = problem.randomColumns(2);
  const client::OwnedSolver solver = problem.solver("method=gmres check-every=1");
  Listener listener{{{}, {}}, 5};
  ASSERT_TRUE(succeeds(spgpuSolverSetMonitor(solver.get(), Listener::hear, &listener)));
  const Solution solution = problem.solve(solver.get(), b);
  EXPECT_TRUE(failsWith(solution.status, SPGPU_NOT_CONVERGED, "monitor"));
  EXPECT_EQ(solution.columns.at(0).iterations, 5);
  EXPECT_NEAR(problem.residualOf(b, solution.x, 0), listener.histories[0].back(), 1e-5);
  EXPECT_EQ(solution.columns.at(1).stop, SPGPU_STOP_MONITOR);
  EXPECT_EQ(solution.columns.at(1).iterations, 5);
  ASSERT_TRUE(succeeds(spgpuSolverSetMonitor(solver.get(), nullptr, nullptr)));
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
}

INSTANTIATE_TEST_SUITE_P(, Callbacks, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
