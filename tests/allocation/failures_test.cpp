// Each allocation of a call fails in turn.
#include "io/writer.hpp"
#include "matrices/generators.hpp"
#include "tests/allocation/allocators.hpp"
#include "tests/support/eigenpairs.hpp"
#include "tests/support/systems.hpp"

namespace spgpu::test {
namespace {

constexpr Type type = Type::realDouble;

class FailedAllocations : public BackendTest {
 protected:
  /// `attempt` makes its objects, passes the call under test to `spoil`, and checks that they still
  /// work. When it returns, all that it allocated must be gone.
  template <class Attempt>
  void failEach(const Attempt& attempt) {
    attempt([](const auto& call) { return call(); });  // What is made once in a process is no leak.
    int64_t failures = 0;
    for (bool hasFailed = true; hasFailed && !HasFailure(); ++failures) {
      const std::array before{liveAllocations(), memoryTally().current};
      attempt([&](const auto& call) {
        failAllocationAfter(failures);
        const spgpuStatus_t status = call();
        hasFailed = stopFailing();
        // A sort can do without its buffer.
        EXPECT_TRUE(status == SPGPU_SUCCESS || (hasFailed && status == SPGPU_OUTOFMEMORY))
            << "allocation " << failures << ": " << spgpuErrorMessage();
        return status;
      });
      EXPECT_EQ((std::array{liveAllocations(), memoryTally().current}), before)
          << "allocation " << failures;
    }
    EXPECT_GT(failures, 2);
  }

  [[nodiscard]] client::Handle newHandle() const { return client::Handle(queue().device); }
};

TEST_P(FailedAllocations, InCreation) {
  const Triplets small = makeShape("rmat:6");
  const Triplets large = makeShape("stencil5:180+circuit:700");  // For which auto chooses.
  const Triplets grid = makeProblem("poisson5:150");
  const Triplets definite = makeProblem("stencil5:150:spd");
  for (const auto& [triplets, options] : {std::pair{&small, "format=csr updatable=yes"},
                                          {&grid, ""},
                                          {&definite, "symmetry=symmetric updatable=yes"},
                                          {&small, "format=ell"},
                                          {&small, "format=hell storage=fp32"},
                                          {&small, "format=dia"},
                                          {&small, "format=hdia updatable=yes"},
                                          {&large, "updatable=yes"}}) {
    SCOPED_TRACE(options);
    const Triplets& given = *triplets;
    const char* words = options;
    const RawBytes values = encode(type, given.values);
    std::optional<client::MatrixFacts> usual;
    failEach([&](const auto& spoil) {
      spgpuMatrix_t made = nullptr;
      const spgpuStatus_t status = spoil([&] {
        return spgpuMatrixCreateCoo(handle(), &made, SPGPU_TYPE_DOUBLE, given.rows, given.cols,
                                    given.size(), SPGPU_INDEX_32, given.rowIndices.data(),
                                    given.colIndices.data(), values.data(), 0, words);
      });
      const client::OwnedMatrix matrix(made);
      ASSERT_EQ(made != nullptr, status == SPGPU_SUCCESS);
      if (made == nullptr) return;
      const client::MatrixFacts facts = client::factsOf(made);
      if (!usual) usual = facts;
      EXPECT_EQ(std::tie(facts.reason, facts.bytes), std::tie(usual->reason, usual->bytes));
    });
  }
}

TEST_P(FailedAllocations, InPreparationUpdateAndExport) {
  const Triplets triplets = makeShape("rmat:7");
  const Trial trial{{SPGPU_OP_T, SPGPU_COL_MAJOR, 3}};
  for (const Storage& storage : {Storage{"csr", Format::csr},
                                 {"hdia", Format::hdia},
                                 {"mixed", Format::mixed},
                                 {"ranked", Format::ranked}}) {
    SCOPED_TRACE(storage.name);
    failEach([&](const auto& spoil) {
      const client::Handle own = newHandle();
      const Subject subject(own, triplets, type, storage);
      const RawBytes values = encode(type, subject.triplets().values);
      std::vector<int64_t> room(triplets.size() + triplets.rows + 1);
      spoil([&] {
        spgpuStatus_t status =
            spgpuMatrixPrepare(own, subject.matrix(), trial.op, trial.layout, trial.count);
        if (status == SPGPU_SUCCESS)
          status = spgpuMatrixSetValues(own, subject.matrix(), values.data());
        if (status == SPGPU_SUCCESS)
          status = spgpuMatrixExportCsr(own, subject.matrix(), 32, room.data(), 32, room.data(),
                                        room.data(), 0);
        return status;
      });
      EXPECT_TRUE(subject.multipliesRight(trial));
    });
  }
}

TEST_P(FailedAllocations, InClustering) {
  const Triplets triplets = makeShape("mesh:2:block2");
  failEach([&](const auto& spoil) {
    const client::Handle own = newHandle();
    const Subject subject(own, triplets, type,
                          {"", Format::mixed, 32, false, true, {}, Clustering::always});
    spoil(
        [&] { return spgpuMatrixPrepare(own, subject.matrix(), SPGPU_OP_N, SPGPU_ROW_MAJOR, 8); });
    EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_N, SPGPU_ROW_MAJOR, 8}}));
  });
}

TEST_P(FailedAllocations, InASolve) {
  const Problem problem(handle(), makeDense(3, {4, 1, 0, 1, 5, 1, 0, 1, 6}), type);
  const Numbers b = problem.randomColumns(2);
  const std::array preconditioners{"chebyshev", "block-jacobi", "jacobi", "none",
                                   "jacobi",    "jacobi",       "jacobi"};
  for (size_t method = 0; method < allMethods.size(); ++method) {
    const std::string options =
        text("method=", allMethods.at(method), " preconditioner=", preconditioners.at(method));
    SCOPED_TRACE(options);
    failEach([&](const auto& spoil) {
      const Columns right(queue(), type, 2, {}, b);
      const Columns x(queue(), type, 2, {}, Numbers(b.size()));
      spgpuSolver_t made = nullptr;
      spoil([&] {
        const spgpuStatus_t status =
            spgpuSolverCreate(handle(), &made, problem.matrix(), options.c_str());
        return status == SPGPU_SUCCESS ? spgpuDsolve(handle(), made, 2, right, 3, x, 3) : status;
      });
      const client::OwnedSolver solver(made);
      EXPECT_TRUE(made == nullptr || problem.isSolved(b, problem.solve(made, b)));
    });
  }
}

TEST_P(FailedAllocations, InAnEigensolver) {
  const Pencil pencil(handle(), type, makeDense(2, {-1e-3, 0, 0, 1}), makeDiagonal({1, 2}));
  failEach([&](const auto& spoil) {
    const client::Handle own = newHandle();
    spgpuEigensolver_t made = nullptr;
    double value = 0;
    spoil([&] {
      const spgpuStatus_t status =
          spgpuEigensolverCreate(own, &made, pencil.a.matrix(), pencil.b.value().matrix(), nullptr);
      return status == SPGPU_SUCCESS ? spgpuDeigen(own, made, 1, &value, nullptr, 0, 0) : status;
    });
    const client::OwnedEigensolver solver(made, spgpuEigensolverDestroy);
    EXPECT_TRUE(made == nullptr || pencil.has(findPairs(own, made, type, 2, 1), {-1e-3, 0.5}));
  });
}

TEST_P(FailedAllocations, InAutoAndItsSpecialSystems) {
  const bool hasKlu = handle().enableKlu();
  const Triplets tall{3, 2, {0, 1, 2, 2}, {0, 1, 0, 1}, {1, 1e4, 1, 1}};
  for (const auto& [triplets, options] :
       {std::pair{makeDense(3, {1e9, 1, 0, 1, 5, 1, 0, 1, 6}), automatic},
        {makeFreeChain(3), automatic},
        {tall, automatic + " lsqr-damping=1"},
        {makeStokes(1), "method=minres preconditioner=schur"},
        {makeDense(2, {0, 1, 2, 0}), hasKlu ? "preconditioner=klu" : ""}}) {
    SCOPED_TRACE(options);
    const Problem problem(handle(), triplets, type);
    const int rows = triplets.rows;
    const int cols = triplets.cols;
    const std::string words = options;
    const Numbers b = problem.times(tabulate(cols, [](size_t row) { return row; }));
    EXPECT_TRUE(succeeds(problem.solve(words, b).status));  // The matrix keeps what this builds.
    failEach([&](const auto& spoil) {
      const Columns right(queue(), type, 1, {}, b);
      const Columns x(queue(), type, 1, {}, Numbers(cols));
      const client::OwnedSolver solver = problem.solver(words);
      spoil([&] { return spgpuDsolve(handle(), solver.get(), 1, right, rows, x, cols); });
      EXPECT_TRUE(succeeds(problem.solve(solver.get(), b).status));
    });
  }
}

TEST_P(FailedAllocations, InTheDirectSolver) {
  // The first is large enough to be dissected. The others are matched, and have pivots delayed.
  for (const Triplets& triplets : {makeGrid(21), RandomSystem{90, Form::hermitian, 1, 2}.make(),
                                   RandomSystem{30, Form::general, 1, 3, 1}.make()}) {
    const Problem problem(handle(), triplets, type);
    failEach([&](const auto& spoil) {
      const client::Handle own = newHandle();
      spgpuPreconditioner_t made = nullptr;
      const spgpuStatus_t status = spoil([&] {
        return spgpuPreconditionerCreate(own, &made, problem.matrix(), "preconditioner=direct");
      });
      EXPECT_EQ(made != nullptr, status == SPGPU_SUCCESS);
      spgpuPreconditionerDestroy(made);
    });
  }
}

TEST_P(FailedAllocations, InABatch) {
  const Problem problem(handle(), makeGrid(3), type);
  const Columns values(queue(), type, 1, {}, problem.triplets().values);
  const Columns b(queue(), type, 1, {}, problem.randomColumns(1));
  const Columns x(queue(), type, 1, {}, Numbers(9));
  failEach([&](const auto& spoil) {
    const client::Handle own = newHandle();
    spoil([&] {
      return spgpuDsolveBatch(own, problem.matrix(), 1, values, values.pitch(), b, 9, x, 9, nullptr,
                              nullptr);
    });
  });
}

TEST_P(FailedAllocations, InAPreconditioner) {
  const Problem problem(handle(), makeGrid(3), type);
  for (const char* options : {"preconditioner=block-jacobi", "preconditioner=chebyshev"}) {
    failEach([&](const auto& spoil) {
      const client::Handle own = newHandle();
      const Columns r(queue(), type, 2, {}, problem.randomColumns(2));
      spgpuPreconditioner_t made = nullptr;
      const auto apply = [&] { return spgpuDprecondition(own, made, SPGPU_OP_N, 2, r, 9, r, 9); };
      spoil([&] {
        const spgpuStatus_t status =
            spgpuPreconditionerCreate(own, &made, problem.matrix(), options);
        return status == SPGPU_SUCCESS ? apply() : status;
      });
      EXPECT_TRUE(made == nullptr || succeeds(apply()));
      spgpuPreconditionerDestroy(made);
    });
  }
}

TEST_P(FailedAllocations, InMultigridAndItsUpdate) {
  const Problem problem(handle(), makeProblem("poisson5:12"), type);
  const Numbers b = problem.randomColumns(1);
  for (const char* coarsening : {"classical", "aggregation"}) {
    const std::string options = text("method=cg preconditioner=amg amg-coarsening=", coarsening);
    const RawBytes usual = problem.solve(options, b).bits;
    failEach([&](const auto& spoil) {
      const client::OwnedSolver solver = problem.solver(options);
      spoil([&] {
        const spgpuStatus_t status = spgpuSolverRefresh(handle(), solver.get());
        return status == SPGPU_SUCCESS ? spgpuSolverRefresh(handle(), solver.get()) : status;
      });
      EXPECT_EQ(problem.solve(solver.get(), b).bits, usual);
    });
  }
}

TEST_P(FailedAllocations, InFactorsAndTriangles) {
  const Problem problem(handle(), makeGrid(3), type);
  const Numbers b = problem.randomColumns(1);
  for (const char* options : {"preconditioner=ilu ilu-fill=1", "preconditioner=ic"}) {
    const RawBytes usual = problem.solve(options, b).bits;
    failEach([&](const auto& spoil) {
      const client::OwnedSolver solver = problem.solver(options);
      spoil([&] { return spgpuSolverRefresh(handle(), solver.get()); });
      EXPECT_EQ(problem.solve(solver.get(), b).bits, usual);
    });
  }
  failEach([&](const auto& spoil) {
    const client::Handle own = newHandle();
    const Problem fresh(own, makeDense(2, {2, 0, 4, 1}), type);
    const Columns right(queue(), type, 1, {}, {6, 1});
    const Columns x(queue(), type, 1, {}, {0, 0});
    const auto solve = [&] {
      return spgpuDspsv(own, SPGPU_OP_T, SPGPU_LOWER, SPGPU_DIAGONAL_STORED, 1, fresh.matrix(),
                        right, x);
    };
    spoil(solve);
    EXPECT_TRUE(succeeds(solve()) && succeeds(spgpuSynchronize(own)));
    EXPECT_EQ(x.now(), (Numbers{1, 1}));
  });
}

TEST_P(FailedAllocations, InSparseAlgebra) {
  const Problem problem(handle(), makeShape("oneFullRow"), type, allStorages()[3]);
  spgpuMatrix_t a = problem.matrix();
  const char* options = "updatable=yes format=hell";
  failEach([&](const auto& spoil) {
    std::array<spgpuMatrix_t, 3> made{};
    spoil([&] {
      spgpuStatus_t status =
          spgpuMatrixMultiply(handle(), made.data(), SPGPU_OP_N, a, SPGPU_OP_T, a, options);
      if (status == SPGPU_SUCCESS) status = spgpuMatrixRecompute(handle(), made[0]);
      if (status == SPGPU_SUCCESS)
        status = spgpuDmatrixAdd(handle(), &made[1], 1, SPGPU_OP_N, a, 2, SPGPU_OP_N, a, options);
      return status == SPGPU_SUCCESS
                 ? spgpuMatrixTranspose(handle(), &made[2], SPGPU_OP_T, a, options)
                 : status;
    });
    for (spgpuMatrix_t matrix : made) spgpuMatrixDestroy(matrix);
  });
}

TEST_P(FailedAllocations, InFilesAndANewHandle) {
  const TemporaryFolder folder;
  const std::string from = folder.path() / "from.mtx";
  const std::string to = folder.path() / "to.mtx";
  const Csr original = generateMatrix("circuit:1000");
  Output output(from);
  writeMatrixMarket(output, original.pattern.view(), {type, original.values.data()});
  failEach([&](const auto& spoil) {
    spgpuHandle_t own = nullptr;
    spgpuMatrix_t made = nullptr;
    const spgpuStatus_t last = spoil([&] {
      spgpuStatus_t status = spgpuCreate(&own, queue().device);
      if (status == SPGPU_SUCCESS)
        status = spgpuMatrixRead(own, &made, SPGPU_TYPE_DOUBLE, from.c_str(), nullptr);
      return status == SPGPU_SUCCESS ? spgpuMatrixWrite(own, made, to.c_str()) : status;
    });
    spgpuMatrixDestroy(made);
    spgpuDestroy(own);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}),
              last == SPGPU_SUCCESS ? 2 : 1);
    if (last != SPGPU_SUCCESS) return;
    EXPECT_EQ(std::filesystem::file_size(to), std::filesystem::file_size(from));
    std::filesystem::remove(to);
  });
}

INSTANTIATE_TEST_SUITE_P(, FailedAllocations, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
