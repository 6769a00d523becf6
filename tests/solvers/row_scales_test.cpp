// Rows of very different scales, whose residuals hide each other.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

class UnevenRows : public TypedTest {
 protected:
  static constexpr int side = 12;

  /// One edge is held by a penalty.
  static Triplets penalised(double penalty, bool definite = true) {
    return changed(makeGrid(side, definite), [=](int row, int column, Number value) {
      return row == column && row < side ? penalty : value;
    });
  }

  static Numbers solution() {
    return tabulate(size_t{side} * side, [](size_t row) { return 1 + row % 3; });
  }
  static Numbers rightSideOf(const Problem& problem) {
    return decode(type(), encode(type(), problem.times(solution())));
  }
  static void expectRight(const Solution& found) {
    EXPECT_TRUE(succeeds(found.status));
    EXPECT_LT(distance(found.x, solution()), isSingle() ? 5e-3 : 5e-6);
  }

  /// It multiplies with whatever matrix `*matrix` is at the time.
  client::OwnedSolver callbackSolver(spgpuMatrix_t* matrix, const std::string& options) {
    const auto apply = [](void* data, spgpuHandle_t handle, int64_t count, const void* x,
                          int64_t ldx, void* y, int64_t ldy) {
      client::Call call{{SPGPU_OP_N, SPGPU_COL_MAJOR, count}};
      call.x = x;
      call.ldx = ldx;
      call.y = y;
      call.ldy = ldy;
      return client::multiply(handle, type(), *static_cast<spgpuMatrix_t*>(data), call);
    };
    spgpuSolver_t solver = nullptr;
    client::check(spgpuSolverCreateMatrixFree(handle(), &solver, static_cast<spgpuType_t>(type()),
                                              int64_t{side} * side, apply, matrix,
                                              options.c_str()));
    return client::OwnedSolver(solver);
  }
};

TEST_P(UnevenRows, EveryKernelOfTheWeights) {
  const Problem problem(handle(), penalised(0x1p40, false), type());
  spgpuMatrix_t matrix = problem.matrix();
  expectRight(problem.solve(callbackSolver(&matrix, "").get(), rightSideOf(problem)));
}

TEST_P(UnevenRows, NoMethodIsFooledByAPenalty) {
  for (const double penalty : {0x1p40, 0x1p100}) {
    const Problem problem(handle(), penalised(penalty), type());
    for (const std::string& method : allMethods) {
      for (const char* preconditioner : {"jacobi", "amg", "ic"}) {
        SCOPED_TRACE(text(penalty, ' ', method, ' ', preconditioner));
        expectRight(problem.solve(text("method=", method, " preconditioner=", preconditioner),
                                  rightSideOf(problem)));
      }
    }
    for (const char* options : {"", "method=gmres", "method=bicgstab", "method=auto"}) {
      SCOPED_TRACE(text(penalty, ' ', options));
      expectRight(problem.solve(options, rightSideOf(problem)));
    }
  }
}

TEST_P(UnevenRows, ACallbackIsProbedAgainWhenItChanges) {
  const Problem even(handle(), makeGrid(side), type());
  const Problem held(handle(), penalised(0x1p40), type());
  for (const char* options : {"", "method=gmres"}) {
    SCOPED_TRACE(options);
    spgpuMatrix_t matrix = nullptr;
    const client::OwnedSolver solver = callbackSolver(&matrix, options);
    for (const Problem* problem : {&even, &held, &held, &even}) {
      matrix = problem->matrix();
      expectRight(problem->solve(solver.get(), rightSideOf(*problem)));
    }
  }
}

TEST_P(UnevenRows, ANamedSolverNoticesAPenaltyInNewValues) {
  const Problem problem(handle(), makeGrid(side), type());
  const Problem held(handle(), penalised(0x1p40), type());
  const client::OwnedSolver solver = problem.solver("method=cg preconditioner=jacobi");
  expectRight(problem.solve(solver.get(), rightSideOf(problem)));
  problem.setValuesOf(held);
  expectRight(problem.solve(solver.get(), rightSideOf(held)));
}

INSTANTIATE_TEST_SUITE_P(, UnevenRows, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
