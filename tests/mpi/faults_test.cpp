// The last rank alone is at fault. Every rank must hear of it, and all must then work as before.
#include "tests/allocation/allocators.hpp"
#include "tests/mpi/divided.hpp"

namespace spgpu::test {
namespace {

template <class T>
T spoilt(T good, T bad) {
  return isLastRank() ? bad : good;
}

testing::AssertionResult isBlamed(spgpuStatus_t status, const std::string& words,
                                  spgpuStatus_t expected = SPGPU_INVALID_ARGUMENT) {
  testing::AssertionResult result = failsWith(status, expected, words);
  return result ? failsWith(status, expected, text(": rank ", rankCount() - 1, ": ")) : result;
}

class MpiFaults : public BackendTest {
 protected:
  Triplets triplets = makeGrid(6);
  OwnRows own{triplets, Type::realDouble, Division::even};
  Numbers b = Numbers(36, 1);
};

TEST_P(MpiFaults, InCreation) {
  spgpuMpiMatrix_t matrix = nullptr;
  const auto createAfter = [&](const auto& spoil) {
    OwnRows rows = own;
    if (isLastRank()) spoil(rows);
    return rows.create(handle(), &matrix);
  };
  EXPECT_TRUE(
      isBlamed(createAfter([](OwnRows& rows) { rows.columns[3] = 36; }), "colIndices[3] is 36"));
  EXPECT_TRUE(
      isBlamed(createAfter([](OwnRows& rows) { rows.columns[0] = INT64_MIN; }), "colIndices[0]"));
  EXPECT_TRUE(
      isBlamed(createAfter([](OwnRows& rows) { rows.offsets[2] = 0; }), "rowOffsets[2] is 0"));
  EXPECT_TRUE(isBlamed(createAfter([](OwnRows& rows) { rows.columns.pop_back(); }), "but nnz is"));
  EXPECT_TRUE(isBlamed(createAfter([](OwnRows& rows) { rows.rows.size = -1; }), "rows is -1"));
  EXPECT_TRUE(
      isBlamed(createAfter([](OwnRows& rows) { rows.values = RawBytes(); }), "values is NULL"));
  EXPECT_TRUE(isBlamed(own.create(handle(), &matrix, spoilt("", "format=coo")), "coo"));
  EXPECT_TRUE(
      isBlamed(own.create(spoilt<spgpuHandle_t>(handle(), nullptr), &matrix), "handle is NULL"));
  EXPECT_TRUE(
      isBlamed(own.create(handle(), spoilt<spgpuMpiMatrix_t*>(&matrix, nullptr)), "A is NULL"));
  if (rankCount() > 1) {
    EXPECT_TRUE(
        isBlamed(createAfter([](OwnRows& rows) { rows.type = Type::realFloat; }), "of float"));
    EXPECT_TRUE(
        isBlamed(own.create(handle(), &matrix, spoilt("", "updatable=yes")), "updatable=yes"));
  }
  EXPECT_EQ(matrix, nullptr);
  int device = 0;
  EXPECT_TRUE(isRefused(spgpuMpiChooseDevice(MPI_COMM_NULL, &device), "comm is null"));
}

TEST_P(MpiFaults, InProductsAndUpdates) {
  const Divided divided(handle(), own, "updatable=yes storage=fp32");
  const int rows = own.rows.size;
  const auto x = upload(queue(), std::vector<double>(2 * rows, 1));
  const auto y = upload(queue(), std::vector<double>(2 * rows, 7));
  const auto spmm = [&](int64_t count, double alpha, const double* input, int64_t ldx) {
    return spgpuMpiDspmm(handle(), SPGPU_OP_N, SPGPU_COL_MAJOR, count, alpha, divided.matrix(),
                         input, ldx, 0, y.data(), rows);
  };
  EXPECT_TRUE(isBlamed(spmm(2, 1, spoilt<double*>(x.data(), nullptr), rows), "X is NULL"));
  EXPECT_TRUE(isBlamed(spmm(2, 1, spoilt(x.data(), y.data()), rows), "the same array"));
  EXPECT_TRUE(isBlamed(spmm(2, 1, x.data(), spoilt(rows, 1)), "ldx is 1"));
  if (rankCount() > 1) {
    EXPECT_TRUE(isBlamed(spmm(spoilt(2, 1), 1, x.data(), rows), "count 1"));
    EXPECT_TRUE(isBlamed(spmm(2, spoilt(1, 0), x.data(), rows), "alpha 0"));
    EXPECT_TRUE(isBlamed(
        isLastRank() ? spgpuMpiMatrixSetValues(handle(), divided.matrix(), own.values.data())
                     : spmm(2, 1, x.data(), rows),
        "new values"));
  }
  EXPECT_THAT(download(queue(), y), testing::Each(7));
  const std::vector<double> huge(own.columns.size(), spoilt(1.0, 1e300));
  EXPECT_TRUE(isBlamed(spgpuMpiMatrixSetValues(handle(), divided.matrix(), huge.data()),
                       "single precision"));
  EXPECT_TRUE(isBlamed(spgpuMpiMatrixSetValues(handle(), divided.matrix(),
                                               spoilt<const void*>(huge.data(), nullptr)),
                       "values is NULL"));
  EXPECT_TRUE(succeeds(spmm(2, 1, x.data(), rows)));
}

// The matrix has run this product before, but with the scratch of another handle.
TEST_P(MpiFaults, InTheGrowthOfScratch) {
  constexpr int count = 32;
  const OwnRows scattered(makeShape("uniform:120000"), Type::realDouble, Division::even);
  const Divided divided(handle(), scattered);
  const int rows = scattered.rows.size;
  const auto x = upload(queue(), std::vector<double>(count * rows, 1));
  const auto y = upload(queue(), std::vector<double>(count * rows));
  const auto multiplyOn = [&](spgpuHandle_t given) {
    return spgpuMpiDspmm(given, SPGPU_OP_N, SPGPU_COL_MAJOR, count, 1, divided.matrix(), x.data(),
                         rows, 0, y.data(), rows);
  };
  const client::Handle second(queue().device);
  for (const client::Handle* each : {&handle(), &second}) spgpuSetStream(*each, cudaStreamLegacy);
  ASSERT_TRUE(succeeds(multiplyOn(handle())));
  if (isLastRank()) failAllocationAfter(0, x.bytes());
  EXPECT_TRUE(isBlamed(multiplyOn(second), "allocate", SPGPU_OUTOFMEMORY));
  EXPECT_EQ(stopFailing(), isLastRank());
  EXPECT_TRUE(succeeds(multiplyOn(second)));
}

TEST_P(MpiFaults, InSolvers) {
  const Divided divided(handle(), own);
  spgpuSolver_t refused = nullptr;
  EXPECT_TRUE(isBlamed(
      spgpuMpiSolverCreate(handle(), &refused, divided.matrix(), spoilt("method=cg", "method=lu")),
      "lu"));
  if (rankCount() == 1) return;  // All that follows is then the ordinary solver's.

  const client::OwnedSolver solver = divided.solver("method=cg preconditioner=chebyshev");
  EXPECT_TRUE(
      isBlamed(spgpuMpiSolverCreate(handle(), &refused, divided.matrix(), spoilt("", "method=cg")),
               "method=cg"));
  EXPECT_TRUE(
      isBlamed(divided.solve(spoilt(solver.get(), divided.solver("method=cg").get()), b).status,
               "preconditioner=none"));
  const auto x = upload(queue(), std::vector<double>(own.rows.size));
  const auto right = upload(queue(), std::vector<double>(own.rows.size));
  const auto solve = [&](int count, const double* given) {
    return spgpuDsolve(handle(), solver.get(), count, given, 36, x.data(), 36);
  };
  EXPECT_TRUE(isBlamed(solve(1, spoilt<double*>(right.data(), nullptr)), "B is NULL"));
  EXPECT_TRUE(isBlamed(solve(spoilt(1, 0), right.data()), "0 column(s)"));
  spgpuSolverSetTolerances(solver.get(), spoilt(1e-8, 0.5), 0, 100);
  EXPECT_TRUE(isBlamed(solve(1, right.data()), "rtol=0.5"));
  spgpuSolverSetTolerances(solver.get(), 1e-8, 0, 100);

  const std::vector<double> zeros(own.columns.size());
  spgpuMpiMatrixSetValues(handle(), divided.matrix(),
                          spoilt<const void*>(own.values.data(), zeros.data()));
  for (int turn = 0; turn < 2; ++turn)
    EXPECT_TRUE(isBlamed(solve(1, right.data()), "zero on the diagonal"));
  spgpuMpiMatrixSetValues(handle(), divided.matrix(), own.values.data());
  b.back() = NAN;
  EXPECT_EQ(divided.solve(solver.get(), b).worst.stop, SPGPU_STOP_NOT_FINITE);
  b.back() = 1;
  EXPECT_TRUE(succeeds(divided.solve(solver.get(), b).status));
}

TEST_P(MpiFaults, WhereColsIsTheWholeMatrixs) {
  if (rankCount() == 1) return;
  own.cols.size = 36;
  const Divided divided(handle(), own);
  spgpuSolver_t refused = nullptr;
  EXPECT_TRUE(isRefused(spgpuMpiSolverCreate(handle(), &refused, divided.matrix(), "method=cg"),
                        "cols is the rank's share"));
}

TEST_P(MpiFaults, InHints) {
  const Divided divided(handle(), own);
  const std::vector<double> good(72, 1);
  const std::vector<double> bad(72, NAN);
  const auto setVectors = [&](int count, const std::vector<double>& vectors) {
    return spgpuMpiMatrixSetNearNullSpace(handle(), divided.matrix(), SPGPU_COL_MAJOR, count,
                                          vectors.data(), 36);
  };
  EXPECT_TRUE(isBlamed(setVectors(2, spoilt(good, bad)), "finite"));
  if (rankCount() > 1) {
    EXPECT_TRUE(isBlamed(setVectors(spoilt(1, 2), good), "2 column(s)"));
  }
  const int row = spoilt(0, 36);
  EXPECT_TRUE(
      isBlamed(spgpuMpiMatrixSetConstraintRows(handle(), divided.matrix(), 1, &row, 0), "is 36"));
  const client::OwnedSolver solver = divided.solver("method=cg preconditioner=amg");
  EXPECT_TRUE(succeeds(divided.solve(solver.get(), b).status));
  EXPECT_EQ(factOf(solver.get(), "near-null-vectors"), "1");
}

TEST_P(MpiFaults, InTheSetUpOfPreconditioners) {
  if (rankCount() == 1) return;
  const Triplets large = makeGrid(230);
  const Triplets broken = changed(large, [&](int row, int column, Number value) {
    return row == large.rows - 1 && column == row ? NAN : value;
  });
  const Divided divided(handle(), {broken, Type::realDouble, Division::even}, "");
  spgpuSolver_t refused = nullptr;
  for (const std::string name : {"amg", "ilu", "ic"}) {
    const std::string options = "preconditioner=" + name;
    EXPECT_TRUE(isBlamed(
        spgpuMpiSolverCreate(handle(), &refused, divided.matrix(), options.c_str()), "finite"));
  }
  EXPECT_TRUE(
      isRefused(spgpuMpiSolverCreate(handle(), &refused, Divided(handle(), own, "").matrix(),
                                     "preconditioner=amg amg-coarsening=classical"),
                "on several ranks"));
}

// A set-up makes thousands of allocations, so only some fail.
TEST_P(MpiFaults, InTheAllocationsOfMultigrid) {
  if (rankCount() == 1) return;
  const Divided divided(handle(), {makeGrid(230), Type::realDouble, Division::even}, "");
  int failures = 0;
  for (spgpuStatus_t status = SPGPU_OUTOFMEMORY; status != SPGPU_SUCCESS; ++failures) {
    spgpuSolver_t solver = nullptr;
    if (isLastRank()) failAllocationAfter(int64_t{failures} * 13);
    status = spgpuMpiSolverCreate(handle(), &solver, divided.matrix(), "preconditioner=amg");
    stopFailing();
    ASSERT_TRUE(status == SPGPU_SUCCESS || isBlamed(status, "", SPGPU_OUTOFMEMORY))
        << failures << ": " << spgpuErrorMessage();
    spgpuSolverDestroy(solver);
  }
  EXPECT_GT(failures, 10);
}

TEST_P(MpiFaults, InCallbacks) {
  const Divided divided(handle(), own);
  struct Identity {
    int64_t bytes;
    int callsLeft;
  };
  const auto copy = [](void* data, spgpuHandle_t handle, int64_t, const void* x, int64_t, void* y,
                       int64_t) {
    auto& identity = *static_cast<Identity*>(data);
    return identity.callsLeft-- > 0 ? spgpuMemcpy(handle, y, x, identity.bytes) : SPGPU_IO_ERROR;
  };
  for (const std::string& method : allMethods) {
    const client::OwnedSolver solver = divided.solver("check-every=1 method=" + method);
    Identity identity{own.rows.size * int64_t{sizeof(double)}, spoilt(1000, 3)};
    spgpuSolverSetPreconditioner(solver.get(), copy, &identity);
    EXPECT_TRUE(failsWith(divided.solve(solver.get(), b).status, SPGPU_IO_ERROR,
                          "the preconditioner's callback"));
    identity.callsLeft = 1000;
    EXPECT_TRUE(succeeds(divided.solve(solver.get(), b).status));

    const auto stopAtTwo = [](void*, int64_t, int64_t iteration, double, double) {
      return iteration == 2 ? 1 : 0;
    };
    if (isLastRank()) spgpuSolverSetMonitor(solver.get(), stopAtTwo, nullptr);
    const client::ColumnFacts facts = divided.solve(solver.get(), b).worst;
    EXPECT_EQ(facts.stop, SPGPU_STOP_MONITOR);
    EXPECT_EQ(facts.iterations, 2);
  }
}

INSTANTIATE_TEST_SUITE_P(, MpiFaults, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
