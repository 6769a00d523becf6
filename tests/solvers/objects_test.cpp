// A solver as an object: its arguments, its lifetime, and new values in its matrix.
#include "bench/graph.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

constexpr Type real = Type::realDouble;

using SolverObjects = BackendTest;

TEST_P(SolverObjects, NewValuesRefreshThePreconditioner) {
  const Problem changed(handle(), rescaled(makeGrid(15)), real);
  const Numbers b = changed.randomColumns(1);
  for (const char* preconditioner : {"jacobi", "block-jacobi", "chebyshev"}) {
    const std::string options = text("method=cg check-every=2 preconditioner=", preconditioner);
    const Problem problem(handle(), makeGrid(15), real);
    const client::OwnedSolver solver = problem.solver(options);
    EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
    ASSERT_TRUE(succeeds(spgpuMatrixSetValues(handle(), problem.matrix(),
                                              encode(real, changed.triplets().values).data())));
    EXPECT_EQ(problem.solve(solver.get(), b).bits, changed.solve(options, b).bits) << options;
  }
}

TEST_P(SolverObjects, ASolverOutlivesItsMatrixAndItsHandle) {
  const Problem problem(handle(), makeGrid(20), real);
  const Numbers b = problem.randomColumns(2);
  const char* options = "method=block-cg preconditioner=chebyshev check-every=2";
  client::OwnedSolver solver;
  {
    const client::Handle other(queue().device);
    const Problem copy(other, makeGrid(20), real);
    solver = copy.solver(options);
    EXPECT_TRUE(copy.isSolved(b, copy.solve(solver.get(), b)));
  }
  EXPECT_EQ(problem.solve(solver.get(), b).bits, problem.solve(options, b).bits);
}

TEST_P(SolverObjects, ThousandsLiveAtOnce) {
  const Problem problem(handle(), makeGrid(30), real);
  std::vector<OwnedPreconditioner> all;
  while (all.size() < 2000) {
    for (const std::string kind : {"amg", "ilu", "ic"})
      all.push_back(problem.preconditioner("preconditioner=" + kind));
  }
  const client::OwnedSolver solver = problem.solver("method=cg");
  const Numbers b = problem.randomColumns(1);
  for (const OwnedPreconditioner* one : {&all.front(), &all.back()}) {
    ASSERT_TRUE(succeeds(spgpuSolverUsePreconditioner(solver.get(), one->get())));
    EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
  }
}

TEST_P(SolverObjects, TakeNewTolerances) {
  const Problem problem(handle(), makeGrid(15), real);
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver("method=cg rtol=0.5");
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b), 0.5));
  ASSERT_TRUE(succeeds(spgpuSolverSetTolerances(solver.get(), 1e-3, 0, 500)));
  EXPECT_EQ(problem.solve(solver.get(), b).bits, problem.solve("method=cg rtol=1e-3", b).bits);
  ASSERT_TRUE(succeeds(spgpuSolverSetTolerances(solver.get(), 0, 1e-9, 4)));
  EXPECT_EQ(problem.solve(solver.get(), b).allIterations, 4);
}

TEST_P(SolverObjects, ColumnsOfBAndXMayAlternate) {
  const Problem problem(handle(), makeDiagonal({2, 2}), real);
  const Columns both(queue(), real, 1, {}, {2, 2, 0, 0, 8, 8, 0, 0});
  ASSERT_TRUE(succeeds(spgpuDsolve(handle(), problem.solver("method=cg").get(), 2, both, 4,
                                   static_cast<double*>(both) + 2, 4)));
  EXPECT_EQ(both.now(), (Numbers{2, 2, 1, 1, 8, 8, 4, 4}));
}

TEST_P(SolverObjects, ALongRestartOfASmallSystemTakesLittleMemory) {
  const Problem problem(handle(), makeGrid(5), real);
  const Numbers b = problem.randomColumns(16);
  MemoryTally& tally = memoryTally();
  const int64_t before = tally.peak = tally.current;
  EXPECT_TRUE(problem.isSolved(b, problem.solve("method=block-gmres restart=2000", b)));
  EXPECT_LT(tally.peak - before, 10000000);
}

TEST_P(SolverObjects, EmptySystemsAreSolved) {
  const Problem problem(handle(), {}, real);
  for (const std::string& method : allMethods) {
    const client::OwnedSolver solver = problem.solver("preconditioner=chebyshev method=" + method);
    EXPECT_TRUE(succeeds(spgpuDsolve(handle(), solver.get(), 0, nullptr, 0, nullptr, 0)));
    EXPECT_TRUE(succeeds(spgpuDsolve(handle(), solver.get(), 2, nullptr, 0, nullptr, 0)));
    EXPECT_EQ(client::summarize(solver.get(), 2).worst.stop, SPGPU_STOP_CONVERGED);
  }
}

TEST_P(SolverObjects, CreationNamesWhatIsWrong) {
  const Problem square(handle(), makeGrid(2), real);
  const Problem wide(handle(), {2, 3}, real);
  const auto create = [&](spgpuMatrix_t matrix, const char* options) {
    spgpuSolver_t solver = nullptr;
    const spgpuStatus_t status = spgpuSolverCreate(handle(), &solver, matrix, options);
    EXPECT_EQ(solver == nullptr, status != SPGPU_SUCCESS);
    spgpuSolverDestroy(solver);
    return status;
  };
  EXPECT_TRUE(succeeds(create(square.matrix(), nullptr)));
  EXPECT_TRUE(isRefused(create(nullptr, ""), "A is NULL"));
  EXPECT_TRUE(
      isRefused(create(wide.matrix(), "method=gmres"), "2 rows and 3 columns, but must be square"));
  EXPECT_TRUE(isRefused(spgpuSolverCreate(handle(), nullptr, square.matrix(), ""), "S is NULL"));
  for (const auto& [options, words] :
       {std::pair{"solver=cg", "known are method, preconditioner, rtol"},
        {"method=lu", "known are cg, bicgstab, gmres, block-cg, block-gmres"},
        {"rtol", "has no value"},
        {"rtol=-1", "rtol is '-1'"},
        {"atol=nan", "atol is 'nan'"},
        {"rtol=1e-8x", "rtol is"},
        {"max-iterations=", "iterations is ''"},
        {"max-iterations=99999999999", "iterations is"},
        {"restart=0", "restart is '0'"},
        {"jacobi-block=33", "from 1 to 32"}}) {
    EXPECT_TRUE(isRefused(create(square.matrix(), options), words));
  }

  spgpuMatrix_t matrix = nullptr;
  ASSERT_TRUE(
      succeeds(spgpuMatrixCreateCoo(handle(), &matrix, SPGPU_TYPE_DOUBLE, 2, 2, 0, SPGPU_INDEX_32,
                                    nullptr, nullptr, nullptr, 0, nullptr)));
  const client::OwnedMatrix zero(matrix);
  EXPECT_TRUE(isRefused(create(matrix, "preconditioner=jacobi"), "zero on the diagonal in row 0"));
}

TEST_P(SolverObjects, CreationWithoutAMatrixNamesWhatIsWrong) {
  const spgpuSolverApply_t apply = [](void*, spgpuHandle_t, int64_t, const void*, int64_t, void*,
                                      int64_t) { return SPGPU_UNSUPPORTED; };
  spgpuSolver_t solver = nullptr;
  const auto create = [&](spgpuType_t type, int64_t rows, spgpuSolverApply_t function,
                          const char* options) {
    return spgpuSolverCreateMatrixFree(handle(), &solver, type, rows, function, nullptr, options);
  };
  EXPECT_TRUE(isRefused(create(SPGPU_TYPE_INT, 1, apply, ""), "type is 0"));
  EXPECT_TRUE(isRefused(create(SPGPU_TYPE_FLOAT, -1, apply, ""), "rows is -1"));
  EXPECT_TRUE(isRefused(create(SPGPU_TYPE_FLOAT, 1, nullptr, ""), "apply is NULL"));
  EXPECT_TRUE(
      isRefused(create(SPGPU_TYPE_FLOAT, 1, apply, "preconditioner=jacobi"), "need the entries"));
}

TEST_P(SolverObjects, ASolveNamesWhatIsWrong) {
  const Problem problem(handle(), makeGrid(2), real);
  const client::OwnedSolver owned = problem.solver("");
  spgpuSolver_t solver = owned.get();
  const Columns b(queue(), real, 2, {}, problem.randomColumns(2));
  const Columns x(queue(), real, 2, {}, problem.randomColumns(2, 2));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), nullptr, 2, b, 4, x, 4), "S is NULL"));
  EXPECT_TRUE(isRefused(spgpuSsolve(handle(), solver, 2, b, 4, x, 4), "S is for double"));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), solver, -1, b, 4, x, 4), "count is -1"));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), solver, 2, nullptr, 4, x, 4), "B is NULL"));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), solver, 2, b, 4, nullptr, 4), "X is NULL"));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), solver, 2, b, 3, x, 4), "ldb is 3"));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), solver, 1, b, 4, x, 3), "ldx is 3"));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), solver, 2, x, 4, x, 4), "B and X overlap"));
  EXPECT_TRUE(isRefused(spgpuDsolve(handle(), solver, 1, x, 4, static_cast<double*>(x) + 3, 4),
                        "B and X overlap"));
  EXPECT_TRUE(isRefused(spgpuSolverSetTolerances(solver, 0, -1, 5), "atol is -1"));
  EXPECT_EQ(x.now(), x.first);
  ASSERT_TRUE(succeeds(spgpuDsolve(handle(), solver, 2, b, 4, x, 4)));
  EXPECT_TRUE(isRefused(spgpuSolverGetResult(solver, 2, nullptr, nullptr, nullptr, nullptr),
                        "column is 2"));
}

INSTANTIATE_TEST_SUITE_P(, SolverObjects, bothBackends, backendName);

using SolversOnAGpu = GpuTest;

TEST_F(SolversOnAGpu, SeeValuesThatAGraphHasSet) {
  const Problem problem(handle(), makeGrid(15), real);
  const Problem changed(handle(), rescaled(makeGrid(15)), real);
  const Numbers b = problem.randomColumns(1);
  const char* options = "method=cg preconditioner=jacobi";
  const client::OwnedSolver solver = problem.solver(options);
  const auto values = upload(queue(), encode(real, changed.triplets().values));
  const bench::Graph update(queue(), [&] {
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), problem.matrix(), values.data())));
    const Untyped any{values.data()};
    EXPECT_TRUE(isRefused(
        spgpuDsolve(handle(), solver.get(), 1, any, 225, static_cast<double*>(any) + 225, 225),
        "captured"));
  });
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
  update.replay();
  EXPECT_EQ(problem.solve(solver.get(), b).bits, changed.solve(options, b).bits);
}

TEST_F(SolversOnAGpu, RunOnAStreamThatCannotBeCaptured) {
  const Problem problem(handle(), makeGrid(30), real);
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver("method=cg");
  spgpuSetStream(handle(), cudaStreamLegacy);
  const Solution legacy = problem.solve(solver.get(), b);
  EXPECT_TRUE(problem.isSolved(b, legacy));
  spgpuSetStream(handle(), nullptr);
  EXPECT_EQ(problem.solve(solver.get(), b).bits, legacy.bits);
}

TEST_F(SolversOnAGpu, RefuseAHandleOfTheHost) {
  const Problem problem(handle(), makeGrid(2), real);
  const client::Handle host(SPGPU_DEVICE_HOST);
  EXPECT_TRUE(isRefused(spgpuDsolve(host, problem.solver("").get(), 0, nullptr, 4, nullptr, 4),
                        "S lives on GPU"));
}

}  // namespace
}  // namespace spgpu::test
