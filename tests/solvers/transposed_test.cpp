// Solves with Aᵀ and Aᴴ on the set-up for A, and a solver as an operator.
#include "solvers/automatic/solver.hpp"
#include "spgpu/boundary/solver_arguments.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

class TransposedSolves : public TypedTest {
 protected:
  /// Between two plain solves, which they must not disturb.
  void expectAllSides(const Triplets& triplets, const std::string& options, int count = 1) {
    SCOPED_TRACE(options);
    const Problem problem(handle(), triplets, type());
    const client::OwnedSolver solver = problem.solver(options);
    const Numbers b = problem.randomColumns(count);
    const Solution plain = problem.solve(solver.get(), b);
    const std::string builds = factOf(solver.get(), "builds");
    for (const spgpuOperation_t op : {SPGPU_OP_T, SPGPU_OP_C}) {
      const Solution found = problem.solve(solver.get(), op, b);
      EXPECT_TRUE(Problem(handle(), operated(triplets, op), type()).isSolved(b, found)) << op;
      EXPECT_LE(found.worst.iterations, 2 * plain.worst.iterations + 2);
    }
    EXPECT_EQ(factOf(solver.get(), "builds"), builds);
    EXPECT_EQ(problem.solve(solver.get(), SPGPU_OP_N, b).bits, plain.bits);
  }
};

TEST_P(TransposedSolves, EveryPreconditionerServesWithoutANewBuild) {
  for (const char* kind :
       {"none", "jacobi", "block-jacobi", "amg", "amg amg-smoother=ilu", "ilu", "ilu ilu-sweeps=3"})
    expectAllSides(makeGrid(20, false), text("method=gmres preconditioner=", kind));
  for (const char* kind : {"chebyshev", "ic", "amg", "direct"})
    expectAllSides(makeGrid(20), text("method=cg preconditioner=", kind));
  expectAllSides(makeStokes(8, -0.1), "method=gmres restart=200 preconditioner=schur");
  expectAllSides(makeGrid(20, false), "");
  expectAllSides(makeGrid(20), "preconditioner=direct", 2);
  expectAllSides(makeGrid(20, false), "preconditioner=direct", 2);
}

TEST_P(TransposedSolves, EveryMethodTakesThem) {
  for (const std::string& method : allMethods) {
    expectAllSides(makeGrid(9, needsDefinite(method)), "preconditioner=jacobi method=" + method, 3);
  }
}

TEST_P(TransposedSolves, LeastSquaresSwapsTheSides) {
  const Problem problem(handle(), makeOblong(12, 40), type());
  const Problem tall(handle(), operated(problem.triplets(), SPGPU_OP_T), type());
  const Numbers b = tall.randomColumns(1);
  const Solution found = problem.solve(problem.solver("").get(), SPGPU_OP_T, b);
  ASSERT_TRUE(succeeds(found.status));
  EXPECT_LT(distance(found.x, tall.solve("", b).x), isSingle() ? 1e-3 : 1e-6);
}

TEST_P(TransposedSolves, FollowNewValues) {
  const Problem problem(handle(), makeGrid(9, false), type());
  const Problem changed(handle(), rescaled(makeGrid(9, false)), type());
  const client::OwnedSolver solver = problem.solver("method=gmres preconditioner=ilu");
  const Numbers b = problem.randomColumns(1);
  ASSERT_TRUE(succeeds(problem.solve(solver.get(), SPGPU_OP_C, b).status));
  problem.setValuesOf(changed);
  EXPECT_TRUE(Problem(handle(), operated(changed.triplets(), SPGPU_OP_C), type())
                  .isSolved(b, problem.solve(solver.get(), SPGPU_OP_C, b)));
}

TEST_P(TransposedSolves, RefuseACallbackAndAnUnknownOperation) {
  const Problem problem(handle(), makeGrid(4, false), type());
  const client::OwnedSolver solver = problem.solver("method=gmres");
  const Numbers b = problem.randomColumns(1);
  EXPECT_TRUE(isRefused(problem.solve(solver.get(), 7, b).status, "op"));
  const spgpuSolverApply_t never = [](void*, spgpuHandle_t, int64_t, const void*, int64_t, void*,
                                      int64_t) -> spgpuStatus_t { return SPGPU_UNSPECIFIED; };
  ASSERT_TRUE(succeeds(spgpuSolverSetPreconditioner(solver.get(), never, nullptr)));
  EXPECT_TRUE(failsWith(problem.solve(solver.get(), SPGPU_OP_T, b).status, SPGPU_UNSUPPORTED,
                        "the preconditioner is a callback"));
  spgpuGetLastStatus(handle());
}

TEST_P(TransposedSolves, AsAnOperatorASolverIsTheInverse) {
  const Problem problem(handle(), makeGrid(6, false), type());
  const solvers::Space space{handleOf(handle()).context, type(), problem.rows(), nullptr};
  solvers::AutomaticSolver inverse(space, solvers::makeOperator(problem.matrix()->matrix),
                                   solvers::parseSolverOptions("", type()));
  const Numbers x = problem.randomColumns(1);
  const Numbers z = problem.randomColumns(1, 2);
  const Numbers expected = tabulate(x.size(), [&](size_t row) { return 2.0 * x[row] - z[row]; });
  const auto view = [](const Columns& columns) {
    return solvers::Columns{columns.data(), columns.pitch()};
  };
  for (const auto& [op, operation] :
       {std::pair{SPGPU_OP_N, Operation::plain}, {SPGPU_OP_C, Operation::adjoint}}) {
    const Columns y = poison(problem.rows());
    inverse.apply(space, view(place(problem.times(x, op))), view(y),
                  {operation, 2, -1, view(place(z))});
    EXPECT_LT(distance(y.now(), expected), isSingle() ? 1e-3 : 1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(, TransposedSolves, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
