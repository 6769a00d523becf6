// preconditioner=direct, through the public calls.
#include <omp.h>

#include <atomic>
#include <thread>

#include "bench/graph.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/systems.hpp"

namespace spgpu::test {
namespace {

const std::string direct = "preconditioner=direct";
constexpr Type real = Type::realDouble;

class DirectSolver : public TypedTest {
 protected:
  void expectInverse(const Problem& problem, const std::string& options, int count = 1) {
    const Numbers b = problem.randomColumns(count);
    const Numbers x = applied(handle(), problem.preconditioner(options), type(), b, count);
    for (int column = 0; column < count; ++column)
      EXPECT_LT(problem.residualOf(b, x, column), isSingle() ? 1e-5 : 1e-12) << column;
  }
};

TEST_P(DirectSolver, InvertsAwkwardMatricesInEveryOrdering) {
  for (const std::string& name : awkwardGraphNames()) {
    const Problem problem(handle(), makeAwkward(name, 2100), type());
    for (const char* order : {"auto", "dissection", "minimum-degree"}) {
      SCOPED_TRACE(name + ' ' + order);
      expectInverse(problem, direct + " direct-ordering=" + order);
    }
  }
  expectInverse(Problem(handle(), makeGrid(30), type()),
                direct + " direct-kind=cholesky direct-ordering=natural");
}

TEST_P(DirectSolver, EveryKernel) {
  const Problem problem(handle(), makeAwkward("expander", 420), type());
  for (const int count : {1, 11})
    expectInverse(problem, direct + " direct-ordering=natural", count);
  const Numbers b = problem.randomColumns(2);
  EXPECT_TRUE(problem.isSolved(b, problem.solve(direct, b)));
}

TEST_P(DirectSolver, AColumnHasTheSameBitsInAnyBlock) {
  const Problem problem(handle(), makeProblem("poisson7:13"), type());
  const OwnedPreconditioner factor = problem.preconditioner(direct);
  for (const int count : {2, 8, 9, 16, 19}) {
    const Numbers b = problem.randomColumns(count);
    const auto lastOf = [&](const Numbers& block) {
      return tabulate(problem.rows(), [&](size_t row) { return block[(row + 1) * count - 1]; });
    };
    EXPECT_TRUE(lastOf(applied(handle(), factor, type(), b, count)) ==
                applied(handle(), factor, type(), lastOf(b)))
        << count;
  }
}

TEST_P(DirectSolver, ReadsEveryStorage) {
  for (const Storage& storage : allStorages()) {
    SCOPED_TRACE(storage.name);
    if (storage.symmetry == Symmetry::unknown)
      expectInverse(Problem(handle(), makeGrid(12), type(), storage), direct);
  }
}

TEST_P(DirectSolver, AutoRefinesAndEveryMethodTakesOneStep) {
  const Problem problem(handle(), makeGrid(25), type());
  const Numbers b = problem.randomColumns(19);
  const client::OwnedSolver solver = problem.solver(direct);
  const Solution solution = problem.solve(solver.get(), b);
  EXPECT_TRUE(problem.isSolved(b, solution));
  EXPECT_EQ(solution.worst.iterations, 1);
  EXPECT_EQ(factOf(solver.get(), "method"), "refinement");
  for (const std::string& method : allMethods) {
    const Numbers few = problem.randomColumns(2);
    const Solution found = problem.solve(text(direct, " method=", method), few);
    EXPECT_TRUE(problem.isSolved(few, found)) << method;
    EXPECT_EQ(found.worst.iterations, 1) << method;
  }
}

TEST_P(DirectSolver, FactorsOfOlderValuesServeAKrylovMethod) {
  const Problem problem(handle(), makeGrid(15), type());
  const Problem changed(handle(), rescaled(makeGrid(15)), type());
  const client::OwnedSolver solver = problem.solver(direct + " refresh=manual");
  const Numbers b = problem.randomColumns(3);
  ASSERT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
  problem.setValuesOf(changed);
  EXPECT_TRUE(changed.isSolved(b, problem.solve(solver.get(), b)));
  EXPECT_EQ(factOf(solver.get(), "method"), "cg");
  EXPECT_EQ(factOf(solver.get(), "builds"), "1");
}

TEST_P(DirectSolver, NewValuesRerunOnlyTheFactorisationInPlace) {
  const Problem problem(handle(), makeGrid(25), type());
  const Problem changed(handle(), rescaled(makeGrid(25)), type());
  const Numbers b = problem.randomColumns(1);
  const Numbers expected = applied(handle(), changed.preconditioner(direct), type(), b);
  const OwnedPreconditioner factor = problem.preconditioner(direct);
  EXPECT_NE(factOf(factor.get(), "phase-ordering-microseconds"), "");
  problem.setValuesOf(changed);
  const int64_t before = memoryTally().peak = memoryTally().current;
  ASSERT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), factor.get())));
  if (!queue().onHost()) {
    EXPECT_LT(memoryTally().peak - before, 100);
  }
  EXPECT_EQ(factOf(factor.get(), "phase-ordering-microseconds"), "");
  EXPECT_EQ(applied(handle(), factor, type(), b), expected);
}

TEST_P(DirectSolver, AGraphSetsValuesFactorsAndSolves) {
  if (queue().onHost()) GTEST_SKIP() << "the host has no graphs";
  const Problem problem(handle(), makeGrid(25), type());
  const Problem changed(handle(), rescaled(makeGrid(25)), type());
  const OwnedPreconditioner factor = problem.preconditioner(direct + " refresh=manual");
  const Columns r = place(problem.randomColumns(2), 2);
  const Columns z = poison(problem.rows(), 2);
  const Numbers before = applied(handle(), factor, type(), r.first, 2);
  const Bytes values = upload(queue(), encode(type(), changed.triplets().values));
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), problem.matrix(), values.data())));
    EXPECT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), factor.get())));
    typed([&](auto calls) {
      EXPECT_TRUE(succeeds(
          calls.precondition(handle(), factor.get(), SPGPU_OP_N, 2, r, r.pitch(), z, z.pitch())));
    });
  });
  const auto replayWith = [&](const Numbers& numbers) {
    copyBytes(queue(), values.data(), encode(type(), numbers).data(), values.size());
    graph.replay();
    return z.now();
  };
  EXPECT_EQ(replayWith(changed.triplets().values),
            applied(handle(), changed.preconditioner(direct), type(), r.first, 2));
  Numbers spoilt = problem.triplets().values;
  spoilt[0] = -1;
  EXPECT_FALSE(std::isfinite(replayWith(spoilt)[0].real()));
  EXPECT_EQ(factOf(factor.get(), "inertia"), "");
  EXPECT_EQ(replayWith(problem.triplets().values), before);
}

TEST_P(DirectSolver, KnowsTheDeterminantAndTheInertiaOfEitherSign) {
  // The determinant of this chain of order n is n + 1.
  constexpr int rows = 700;
  for (const double sign : {1.0, -1.0}) {
    const Problem problem(
        handle(),
        changed(makeAwkward("chain", rows),
                [&](int row, int column, Number) { return sign * (row == column ? 2 : -1); }),
        type());
    const OwnedPreconditioner factor = problem.preconditioner(direct);
    EXPECT_NEAR(std::stod(factOf(factor.get(), "log-determinant")), std::log(rows + 1), 1e-9);
    EXPECT_EQ(factOf(factor.get(), "inertia"), sign > 0 ? "700,0,0" : "0,700,0");
    EXPECT_EQ(factOf(factor.get(), "factor-kind"), "cholesky");
    const Numbers x = problem.randomColumns(1);
    EXPECT_LT(distance(applied(handle(), factor, type(), problem.times(x)), x),
              isSingle() ? 1e-2 : 1e-10);
  }
}

INSTANTIATE_TEST_SUITE_P(, DirectSolver, TypedTest::all(), TypedTest::name);

class DirectLimits : public BackendTest {
 protected:
  spgpuStatus_t create(const Triplets& triplets,
                       const std::string& options = " direct-kind=cholesky") {
    const Problem problem(handle(), triplets, real);
    spgpuPreconditioner_t made = nullptr;
    const spgpuStatus_t status =
        spgpuPreconditionerCreate(handle(), &made, problem.matrix(), (direct + options).c_str());
    spgpuPreconditionerDestroy(made);
    return status;
  }

  static Triplets gridWith(int wantedRow, int wantedColumn, double wrong) {
    return changed(makeGrid(30), [=](int row, int column, Number value) {
      return row == wantedRow && column == wantedColumn ? wrong : value;
    });
  }
};

TEST_P(DirectLimits, AMatrixWithoutACholeskyFactorNamesARow) {
  for (const int row : {0, 517}) {
    EXPECT_TRUE(isRefused(create(gridWith(row, row, -1)), text("not definite: row ", row, " (")));
    EXPECT_TRUE(isRefused(create(gridWith(row, row, 0)), text("not definite: row ", row, " (")));
    for (const double wrong : {NAN, INFINITY})
      EXPECT_TRUE(
          isRefused(create(gridWith(row, row + 1, wrong)), text("not finite in row ", row, " (")));
    EXPECT_TRUE(
        isRefused(create(gridWith(row + 1, row, 0.01)), text("not Hermitian: row ", row, " (")));
  }
  EXPECT_TRUE(isRefused(create(makeDense(2, {2, 1, 0, 2})), "not Hermitian: row 0"));
  EXPECT_TRUE(isRefused(create(makeDense(2, {1e30, 0, 1, 2})), "not Hermitian: row 0"));
  EXPECT_TRUE(isRefused(create({3, 3}), "not definite: row"));
  EXPECT_TRUE(succeeds(create(makeDense(2, {2, 1e-17, 0, 2}))));
}

TEST_P(DirectLimits, ASingularMatrixIsRefusedWhateverTheRounding) {
  for (int rows = 600; rows < 620; ++rows) {
    Triplets laplacian = changed(makeAwkward("grid", rows), [](int row, int column, Number value) {
      return row == column ? 0 : -std::abs(value);
    });
    for (int64_t entry = laplacian.size() - 1; entry >= 0; --entry)
      append(laplacian, laplacian.rowIndices[entry], laplacian.rowIndices[entry],
             -laplacian.values[entry]);
    EXPECT_TRUE(isRefused(create(laplacian), "not definite")) << rows;
    EXPECT_TRUE(isRefused(create(laplacian, ""), "singular within rounding")) << rows;
    append(laplacian, 0, 0, 1e-9);
    EXPECT_TRUE(succeeds(create(laplacian))) << rows;
  }
}

TEST_P(DirectLimits, AnIllConditionedMatrixLosesNoMoreDigitsThanItMust) {
  for (const double least : {1e-8, 1e-10, 1e-12}) {
    const Problem problem(handle(), makeSmoothKernel(1500, least), real);
    const Numbers ones(problem.rows(), 1);
    const Numbers b = problem.times(ones);
    const Numbers x = applied(handle(), problem.preconditioner(direct), real, b);
    EXPECT_LT(problem.residualOf(b, x, 0), 2e-15) << least;
    EXPECT_LT(distance(x, ones), 3e-14 / least) << least;
  }
}

TEST_P(DirectLimits, ManySmallFrontsUnderOneBorderShareTheirMemory) {
  const Problem problem(handle(), makeAwkward("border", 20000), real);
  EXPECT_LT(std::stod(factOf(problem.preconditioner(direct).get(), "bytes")), 200e6);
}

TEST_P(DirectLimits, GoodValuesMendAFactorThatHasFailed) {
  const Problem problem(handle(), makeGrid(30), real);
  const OwnedPreconditioner factor = problem.preconditioner(direct);
  const Numbers b = problem.randomColumns(1);
  const Numbers before = applied(handle(), factor, real, b);
  problem.setValuesOf(Problem(handle(), gridWith(3, 3, NAN), real));
  EXPECT_TRUE(isRefused(spgpuPreconditionerRefresh(handle(), factor.get()), "row 3"));
  problem.setValuesOf(Problem(handle(), makeGrid(30), real));
  EXPECT_EQ(applied(handle(), factor, real, b), before);
}

TEST_P(DirectLimits, AFactorThatDoesNotFitIsRefusedWithItsSize) {
  // With its centre first, a star fills completely.
  EXPECT_TRUE(failsWith(create(makeAwkward("star", 400000), " direct-ordering=natural"),
                        SPGPU_OUTOFMEMORY,
                        "would have 80000200000 entries, and finding it needs 640.0 GB"));
}

TEST_P(DirectLimits, TheBitsDependNeitherOnThreadsNorOnOtherWork) {
  // Its update matrices go round their ring several times.
  const Problem problem(handle(), makeProblem("poisson7:22"), real);
  const Numbers b = problem.randomColumns(1);
  const int usual = omp_get_max_threads();
  omp_set_num_threads(1);
  const OwnedPreconditioner factor = problem.preconditioner(direct);
  const Numbers alone = applied(handle(), factor, real, b);
  EXPECT_LT(problem.residualOf(b, alone, 0), 1e-13);

  std::atomic<bool> isDone{false};
  const auto keepBusy = [&](bool factors) {
    const client::Handle own(queue().device);
    const int length = queue().onHost() ? 1000 : 1 << 24;
    const auto x = Buffer<double>::filled(own.queue(), length, 0);
    const OwnedPreconditioner rival = client::createPreconditioner(own, problem.matrix(), direct);
    while (!isDone) {
      factors ? static_cast<void>(spgpuPreconditionerRefresh(own, rival.get()))
              : spgpuDscal(own, x.data(), length, 2, x.data());
      spgpuSynchronize(own);
    }
  };
  std::array rivals{std::thread(keepBusy, true), std::thread(keepBusy, false)};
  for (int turn = 0; turn < (queue().onHost() ? 3 : 30); ++turn) {
    omp_set_num_threads(2 + turn % 3);
    EXPECT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), factor.get())));
    EXPECT_TRUE(applied(handle(), factor, real, b) == alone);
  }
  isDone = true;
  for (std::thread& rival : rivals) rival.join();
  omp_set_num_threads(usual);
}

INSTANTIATE_TEST_SUITE_P(, DirectLimits, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
