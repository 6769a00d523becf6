// The eigensolver as an object: its preconditioners, callbacks, endings and refusals.
#include <thread>

#include "tests/support/eigenpairs.hpp"

namespace spgpu::test {
namespace {

struct Callback {
  static spgpuStatus_t apply(void* data, spgpuHandle_t handle, int64_t count, const void* x,
                             int64_t ldx, void* y, int64_t ldy) {
    Callback& self = *static_cast<Callback*>(data);
    if (self.callsLeft-- == 0) return SPGPU_IO_ERROR;
    return client::multiply(handle, self.type, self.matrix,
                            {{SPGPU_OP_N, SPGPU_COL_MAJOR, count}, x, ldx, y, ldy});
  }

  Type type;
  spgpuMatrix_t matrix;
  int callsLeft = INT32_MAX;
};

class Eigensolvers : public TypedTest {
 protected:
  static constexpr int side = 16;
  static constexpr int rows = side * side;
  static Triplets grid() { return makeProblem("poisson5:16"); }
};

TEST_P(Eigensolvers, TakeAnyPreconditioner) {
  const Pencil pencil(handle(), type(), grid());
  const client::OwnedEigensolver solver = pencil.solver("preconditioner=none");
  const int64_t without = pencil.solve(solver.get(), 3).worst.iterations;
  for (const std::string name : {"amg", "ic", "ilu ilu-fill=1", "chebyshev", "block-jacobi"}) {
    const Eigenpairs named = pencil.solve(3, "preconditioner=" + name);
    EXPECT_TRUE(pencil.has(named, gridSpectrum(side, 2))) << name;
    EXPECT_LT(named.worst.iterations, without) << name;
    EXPECT_TRUE(succeeds(spgpuEigensolverUsePreconditioner(
        solver.get(), pencil.a.preconditioner("preconditioner=" + name).get())));
    EXPECT_EQ(pencil.solve(solver.get(), 3).bits, named.bits) << name;
  }
  EXPECT_EQ(factOf(solver.get(), "preconditioner"), "block-jacobi");
  EXPECT_TRUE(succeeds(spgpuEigensolverUsePreconditioner(solver.get(), nullptr)));
  EXPECT_EQ(pencil.solve(solver.get(), 3).worst.iterations, without);
}

TEST_P(Eigensolvers, WorkFromCallbacks) {
  const Pencil pencil(handle(), type(), grid(), makeDiagonal(Numbers(rows, 0.5)));
  std::vector<double> expected = gridSpectrum(side, 2);
  for (double& value : expected) value *= 2;
  Callback a{type(), pencil.a.matrix()};
  Callback b{type(), pencil.b.value().matrix()};
  Callback m = b;
  spgpuEigensolver_t made = nullptr;
  ASSERT_TRUE(succeeds(
      spgpuEigensolverCreateMatrixFree(handle(), &made, static_cast<spgpuType_t>(type()), rows,
                                       Callback::apply, &a, Callback::apply, &b, {})));
  const client::OwnedEigensolver solver(made, spgpuEigensolverDestroy);
  EXPECT_TRUE(succeeds(spgpuEigensolverSetPreconditioner(made, Callback::apply, &m)));
  for (Callback* failing : {&a, &b, &m}) {
    failing->callsLeft = failing == &m ? 2 : 55;
    EXPECT_TRUE(failsWith(pencil.solve(made, 3).status, SPGPU_IO_ERROR, "callback returned"));
  }
  const Eigenpairs pairs = pencil.solve(made, 3);
  EXPECT_EQ(factOf(made, "preconditioner"), "callback");
  ASSERT_TRUE(succeeds(pairs.status));
  for (size_t pair = 0; pair < 3; ++pair) EXPECT_NEAR(pairs.values[pair], expected[pair], 1e-5);
}

TEST_P(Eigensolvers, FollowNewValues) {
  const Pencil pencil(handle(), type(), makeGrid(side));
  const Pencil later(handle(), type(), rescaled(makeGrid(side)));
  const client::OwnedEigensolver solver = pencil.solver();
  EXPECT_TRUE(succeeds(pencil.solve(solver.get(), 3).status));
  pencil.a.setValuesOf(later.a);
  EXPECT_EQ(pencil.solve(solver.get(), 3).bits, later.solve(3).bits);
  pencil.a.setValuesOf(Problem(handle(), makeGrid(side, false), type()));
  EXPECT_TRUE(isRefused(pencil.solve(solver.get(), 3).status, "A is not"));
}

TEST_P(Eigensolvers, SayWhyTheyStopWithTrueResiduals) {
  const Pencil pencil(handle(), type(), grid());
  const client::OwnedEigensolver solver = pencil.solver("preconditioner=none max-iterations=5");
  const Eigenpairs pairs = pencil.solve(solver.get(), 2);
  EXPECT_TRUE(failsWith(pairs.status, SPGPU_NOT_CONVERGED, "raise max-iterations"));
  EXPECT_EQ(pairs.worst.stop, SPGPU_STOP_ITERATIONS);
  EXPECT_EQ(pairs.worst.iterations, 5);
  const Numbers& x = pairs.vectors.at(1);
  const Numbers lambdaX = tabulate(rows, [&](size_t row) { return pairs.values[1] * x[row]; });
  EXPECT_NEAR(pairs.columns[1].relativeResidual, pencil.a.residualOf(lambdaX, x, 0), 1e-4);

  std::vector<int64_t> heard;
  const auto monitor = [](void* data, int64_t pair, int64_t iteration, double, double) {
    static_cast<std::vector<int64_t>*>(data)->push_back(10 * iteration + pair);
    return iteration == 2 ? 1 : 0;
  };
  EXPECT_TRUE(succeeds(spgpuEigensolverSetMonitor(solver.get(), monitor, &heard)));
  EXPECT_EQ(pencil.solve(solver.get(), 2).worst.stop, SPGPU_STOP_MONITOR);
  EXPECT_THAT(heard, testing::ElementsAre(0, 1, 10, 11, 20));

  const Problem zero(handle(), makeDiagonal(Numbers(rows)), type());
  Callback useless{type(), zero.matrix()};
  const client::OwnedEigensolver stuck = pencil.solver();
  EXPECT_TRUE(succeeds(spgpuEigensolverSetPreconditioner(stuck.get(), Callback::apply, &useless)));
  EXPECT_EQ(pencil.solve(stuck.get(), 2).worst.stop, SPGPU_STOP_STAGNATION);
}

TEST_P(Eigensolvers, ReachRoundingAndStopThere) {
  const Pencil pencil(handle(), type(), grid());
  const Eigenpairs exact = pencil.solve(4, "rtol=0");
  EXPECT_TRUE(pencil.has(exact, gridSpectrum(side, 2)));
  EXPECT_LT(exact.worst.relativeResidual, 3000 * epsilonOfType(type()));
  EXPECT_LT(pencil.solve(4, "rtol=0 atol=0.01").worst.iterations, exact.worst.iterations);
}

TEST_P(Eigensolvers, RefusePencilsThatAreNotHermitianAndDefinite) {
  const auto statusOf = [&](const Triplets& a, const std::optional<Triplets>& b) {
    return Pencil(handle(), type(), a, b).solve(2).status;
  };
  const auto withLast = [](Number last) {
    return changed(grid(), [=](int row, int column, Number value) {
      return row == rows - 1 && column == row ? last : value;
    });
  };
  const Triplets indefinite = changed(
      grid(), [](int row, int column, Number value) { return row == column ? 3.8 : value; });
  EXPECT_TRUE(isRefused(statusOf(makeGrid(side, false), {}), "A is not"));
  EXPECT_TRUE(isRefused(statusOf(grid(), makeGrid(side, false)), "B is not"));
  EXPECT_TRUE(isRefused(statusOf(withLast(NAN), {}), "A has a value that is not finite"));
  for (const Triplets& b : {indefinite, withLast(-1), withLast(0), makeDiagonal(Numbers(rows, -1))})
    EXPECT_TRUE(isRefused(statusOf(grid(), b), "B is indefinite or singular"));
  const Pencil pencil(handle(), type(), grid());
  EXPECT_TRUE(failsWith(pencil.solve(pencil.solver().get(), 2, {Numbers(rows, NAN)}).status,
                        SPGPU_BREAKDOWN, "start vectors"));
}

INSTANTIATE_TEST_SUITE_P(, Eigensolvers, TypedTest::all(), TypedTest::name);

using EigenArguments = BackendTest;

TEST_P(EigenArguments, AreChecked) {
  const Pencil pencil(handle(), Type::realDouble, makeGrid(3));
  const Problem small(handle(), makeGrid(2), Type::realDouble);
  const Problem single(handle(), makeGrid(3), Type::realFloat);
  const Problem oblong(handle(), makeOblong(9, 4), Type::realDouble);
  spgpuEigensolver_t made = nullptr;
  const auto create = [&](spgpuMatrix_t a, spgpuMatrix_t b, const char* options = nullptr) {
    return spgpuEigensolverCreate(handle(), &made, a, b, options);
  };
  EXPECT_TRUE(isRefused(create(nullptr, nullptr), "A is NULL"));
  EXPECT_TRUE(isRefused(create(oblong.matrix(), nullptr), "must be square"));
  EXPECT_TRUE(isRefused(create(pencil.a.matrix(), small.matrix()), "B has 4 rows"));
  EXPECT_TRUE(isRefused(create(pencil.a.matrix(), single.matrix()), "B has float"));
  EXPECT_TRUE(isRefused(create(pencil.a.matrix(), nullptr, "which=middle"), "middle"));
  EXPECT_TRUE(isRefused(spgpuEigensolverCreateMatrixFree(handle(), &made, SPGPU_TYPE_DOUBLE, 9,
                                                         nullptr, {}, {}, {}, {}),
                        "applyA is NULL"));
  EXPECT_TRUE(
      isRefused(spgpuEigensolverCreateMatrixFree(handle(), &made, SPGPU_TYPE_DOUBLE, 9,
                                                 Callback::apply, {}, {}, {}, "preconditioner=amg"),
                "entries"));
  EXPECT_EQ(made, nullptr);

  const client::OwnedEigensolver owned = pencil.solver();
  spgpuEigensolver_t solver = owned.get();
  std::array<double, 2> values{};
  const auto x = upload(queue(), std::vector<double>(18));
  EXPECT_TRUE(isRefused(spgpuEigensolverGetResult(solver, 0, {}, {}, {}, {}), "no results"));
  EXPECT_TRUE(isRefused(spgpuDeigen(handle(), nullptr, 2, values.data(), {}, 0, 0), "E is NULL"));
  EXPECT_TRUE(isRefused(spgpuSeigen(handle(), solver, 0, {}, {}, 0, 0), "double"));
  EXPECT_TRUE(isRefused(spgpuDeigen(handle(), solver, 10, values.data(), {}, 0, 0), "count is 10"));
  EXPECT_TRUE(isRefused(spgpuDeigen(handle(), solver, 2, {}, {}, 0, 0), "values is NULL"));
  EXPECT_TRUE(isRefused(spgpuDeigen(handle(), solver, 2, values.data(), {}, 9, 1), "X is NULL"));
  EXPECT_TRUE(isRefused(spgpuDeigen(handle(), solver, 2, values.data(), x.data(), 8, 0), "ldx"));
  EXPECT_TRUE(isRefused(spgpuDeigen(handle(), solver, 2, values.data(), x.data(), 9, 3), "starts"));
  EXPECT_TRUE(isRefused(spgpuEigensolverUsePreconditioner(
                            solver, small.preconditioner("preconditioner=jacobi").get()),
                        "M has 4 rows"));
  EXPECT_TRUE(succeeds(spgpuDeigen(handle(), solver, 0, {}, {}, 0, 0)));
  EXPECT_TRUE(succeeds(spgpuDeigen(handle(), solver, 2, values.data(), nullptr, 0, 0)));
  EXPECT_THAT(values, testing::ElementsAreArray(pencil.solve(2).values));
  EXPECT_TRUE(isRefused(spgpuEigensolverGetResult(solver, 2, {}, {}, {}, {}), "pair is 2"));

  const auto destroy = [](void* data, int64_t, int64_t, double, double) {
    EXPECT_TRUE(
        isRefused(spgpuEigensolverDestroy(static_cast<spgpuEigensolver_t>(data)), "middle"));
    return 0;
  };
  spgpuEigensolverSetMonitor(solver, destroy, solver);
  EXPECT_TRUE(succeeds(pencil.solve(solver, 2).status));
}

TEST_P(EigenArguments, ThreadsMayShareTheMatrixAndThePreconditioner) {
  const Pencil pencil(handle(), Type::realDouble, makeProblem("poisson5:30"));
  const OwnedPreconditioner shared = pencil.a.preconditioner("preconditioner=amg");
  std::array<RawBytes, 3> found;
  std::vector<std::thread> threads;
  threads.reserve(found.size());
  for (RawBytes& bits : found) {
    threads.emplace_back([&] {
      const client::Handle own(queue().device);
      const auto solver = client::createEigensolver(own, pencil.a.matrix(), nullptr, "");
      spgpuEigensolverUsePreconditioner(solver.get(), shared.get());
      bits = findPairs(own, solver.get(), Type::realDouble, 900, 3).bits;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(found, testing::Each(pencil.solve(3, "preconditioner=amg").bits));
}

INSTANTIATE_TEST_SUITE_P(, EigenArguments, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
