// A preconditioner as an object, applied alone.
#include "bench/graph.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

const std::array<std::string, 10> allKinds{"preconditioner=none",
                                           "preconditioner=jacobi",
                                           "preconditioner=block-jacobi jacobi-block=3",
                                           "preconditioner=chebyshev",
                                           "preconditioner=amg",
                                           "preconditioner=ilu",
                                           "preconditioner=ilu ilu-fill=1 ilu-sweeps=2",
                                           "preconditioner=ic",
                                           "preconditioner=direct",
                                           "preconditioner=auto"};

class Preconditioners : public TypedTest {
 protected:
  spgpuStatus_t run(const OwnedPreconditioner& made, spgpuOperation_t op, int count,
                    const Columns& r, const Columns& z) const {
    return client::withCalls(type(), [&](auto calls) {
      return calls.precondition(handle(), made.get(), op, count, r, r.pitch(), z, z.pitch());
    });
  }

  [[nodiscard]] Numbers apply(const OwnedPreconditioner& made, const Numbers& r, int count = 1,
                              spgpuOperation_t op = SPGPU_OP_N, Placement placement = {}) const {
    const Columns z = poison(static_cast<int>(r.size()) / count, count, placement);
    EXPECT_TRUE(succeeds(run(made, op, count, place(r, count, placement), z)));
    return z.now();
  }

  static void expectNear(const Numbers& found, const Numbers& expected) {
    ASSERT_EQ(found.size(), expected.size());
    for (size_t index = 0; index < found.size(); ++index)
      ASSERT_LT(std::abs(found[index] - expected[index]), isSingle() ? 1e-5 : 1e-13) << index;
  }

  void expectTransposes(const OwnedPreconditioner& made, int order) const {
    const Numbers plain = apply(made, identity(order), order);
    const auto mirrored = [&](size_t index) {
      return plain[index % order * order + index / order];
    };
    expectNear(apply(made, identity(order), order, SPGPU_OP_T), tabulate(plain.size(), mirrored));
    expectNear(apply(made, identity(order), order, SPGPU_OP_C),
               tabulate(plain.size(), [&](size_t index) { return std::conj(mirrored(index)); }));
  }

  static Numbers identity(size_t order) {
    return tabulate(order * order, [&](size_t index) { return index % (order + 1) == 0 ? 1 : 0; });
  }
};

TEST_P(Preconditioners, JacobiInvertsTheBlocksOnTheDiagonal) {
  const Problem problem(handle(), makeDense(3, {1, 2, 7, 0, 4, 7, 7, 7, 8}), type());
  EXPECT_EQ(apply(problem.preconditioner("preconditioner=none"), {1, 2, 3}), (Numbers{1, 2, 3}));
  EXPECT_EQ(apply(problem.preconditioner("preconditioner=jacobi"), {1, 2, 4}),
            (Numbers{1, 0.5, 0.5}));
  EXPECT_EQ(
      apply(problem.preconditioner("preconditioner=block-jacobi jacobi-block=2"), identity(3), 3),
      (Numbers{1, -0.5, 0, 0, 0.25, 0, 0, 0, 0.125}));
}

TEST_P(Preconditioners, ChebyshevShrinksAResidualAtLowAndHighDegrees) {
  const Problem problem(handle(), makeGrid(6), type());
  const Numbers b = problem.randomColumns(1);
  const auto residualWith = [&](int degree) {
    return problem.residualOf(
        b,
        apply(problem.preconditioner(text("preconditioner=chebyshev chebyshev-degree=", degree)),
              b),
        0);
  };
  EXPECT_LT(residualWith(4), 0.7);
  EXPECT_LT(residualWith(30), 0.7);
  const double largest = std::stod(
      factOf(problem.preconditioner("preconditioner=chebyshev").get(), "largest-eigenvalue"));
  EXPECT_THAT(largest, testing::AllOf(testing::Gt(1), testing::Lt(2)));
}

TEST_P(Preconditioners, EachKindHasItsTransposeAndItsAdjoint) {
  constexpr int order = 25;  // More columns than are taken at once.
  Triplets triplets = makeGrid(5, false);
  for (Number& value : triplets.values) value *= roundTo(type(), {1, 0.25});
  const Problem general(handle(), triplets, type());
  const Problem definite(handle(), makeGrid(5), type());
  for (const std::string& kind : allKinds) {
    SCOPED_TRACE(kind);
    expectTransposes((kind == "preconditioner=ic" ? definite : general).preconditioner(kind),
                     order);
  }
  const Problem saddle(handle(), makeStokes(2), type());
  for (const char* form : {"diagonal", "triangular"})
    expectTransposes(saddle.preconditioner(text("preconditioner=schur schur-form=", form)), 12);
}

TEST_P(Preconditioners, KluIsTheInverse) {
  const Problem problem(
      handle(), makeDense(4, {0, 2, {1, 1}, 0, 1, 0, 3, 0, 0, 0, 0, 8, 4, 1, 0, 1}), type());
  spgpuPreconditioner_t refused = nullptr;
  EXPECT_TRUE(failsWith(
      spgpuPreconditionerCreate(handle(), &refused, problem.matrix(), "preconditioner=klu"),
      SPGPU_UNSUPPORTED, "spgpuEnableKlu"));
  if (!handle().enableKlu()) GTEST_SKIP() << "this build has no KLU";
  const OwnedPreconditioner made = problem.preconditioner("preconditioner=klu");
  const Numbers x = problem.randomColumns(1);
  expectNear(apply(made, problem.times(x)), x);
  expectTransposes(made, 4);

  const Problem other(handle(), rescaled(problem.triplets()), type());
  problem.setValuesOf(other);
  expectNear(apply(made, other.times(x)), x);
  for (const auto& [singular, words] : {std::pair{Numbers{1, 2, 2, 4}, "met a zero pivot"},
                                        {Numbers{1, 0, 2, 0}, "no rank above 1 of 2"}}) {
    EXPECT_TRUE(isRefused(Problem(handle(), makeDense(2, singular), type())
                              .solve("preconditioner=klu", {1, 1})
                              .status,
                          words));
  }
}

TEST_P(Preconditioners, PlacementChangesNoBit) {
  for (const int side : {8, 9}) {
    const Problem problem(handle(), makeGrid(side), type());
    const Numbers r = problem.randomColumns(3);
    for (const std::string& kind : allKinds) {
      const OwnedPreconditioner made = problem.preconditioner(kind);
      const Numbers expected = apply(made, r, 3);
      EXPECT_EQ(apply(made, r, 3, SPGPU_OP_N, {1, 3}), expected) << kind;
      const Columns both = place(r, 3);
      EXPECT_TRUE(succeeds(run(made, SPGPU_OP_N, 3, both, both)));
      EXPECT_EQ(both.now(), expected) << kind;
    }
  }
}

TEST_P(Preconditioners, NewValuesAreFollowedUnlessRefreshIsManual) {
  const Problem changed(handle(), rescaled(makeGrid(7)), type());
  const Numbers r = changed.randomColumns(1);
  for (const std::string& kind : allKinds) {
    if (kind == "preconditioner=none") continue;
    SCOPED_TRACE(kind);
    const Problem problem(handle(), makeGrid(7), type());
    const OwnedPreconditioner following = problem.preconditioner(kind);
    const OwnedPreconditioner kept = problem.preconditioner(kind + " refresh=manual");
    const Numbers before = apply(kept, r);
    const Numbers after = apply(changed.preconditioner(kind), r);
    problem.setValuesOf(changed);
    for (int turn = 0; turn < 2; ++turn) EXPECT_EQ(apply(following, r), after);
    EXPECT_EQ(factOf(following.get(), "builds"), "2");
    // Chebyshev's polynomial is kept, but it is one in the matrix as that is now.
    EXPECT_EQ(apply(kept, r) == before, kind != allKinds[3]);
    EXPECT_EQ(factOf(kept.get(), "builds"), "1");
    EXPECT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), kept.get())));
    EXPECT_EQ(apply(kept, r), after);
  }
}

TEST_P(Preconditioners, ASecondRefreshOfAFixedMatrixChangesNothing) {
  const std::array indices{0, 1};
  spgpuMatrix_t matrix = nullptr;
  ASSERT_TRUE(succeeds(spgpuMatrixCreateCoo(handle(), &matrix, static_cast<int>(type()), 2, 2, 2,
                                            SPGPU_INDEX_32, indices.data(), indices.data(),
                                            encode(type(), {2, 4}).data(), 0, nullptr)));
  spgpuPreconditioner_t created = nullptr;
  ASSERT_TRUE(
      succeeds(spgpuPreconditionerCreate(handle(), &created, matrix, "preconditioner=jacobi")));
  const OwnedPreconditioner made(created, spgpuPreconditionerDestroy);
  spgpuMatrixDestroy(matrix);
  EXPECT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), created)));
  EXPECT_EQ(apply(made, {1, 1}), (Numbers{0.5, 0.25}));
}

TEST_P(Preconditioners, OneThatCannotBeRebuiltIsNotApplied) {
  const Problem problem(handle(), makeDiagonal({2, 4}), type());
  const OwnedPreconditioner made = problem.preconditioner("preconditioner=jacobi refresh=manual");
  problem.setValuesOf(Problem(handle(), makeDiagonal({2, 0}), type()));
  EXPECT_TRUE(isRefused(spgpuPreconditionerRefresh(handle(), made.get()), "diagonal in row 1"));
  const Columns z = place({5, 5});
  EXPECT_TRUE(isRefused(run(made, SPGPU_OP_N, 1, place({1, 1}), z), "diagonal in row 1"));
  EXPECT_EQ(z.now(), z.first);
  problem.setValuesOf(Problem(handle(), makeDiagonal({2, 8}), type()));
  EXPECT_EQ(apply(made, {1, 1}), (Numbers{0.5, 0.125}));
}

TEST_P(Preconditioners, AGraphAppliesWhatTheLastRefreshBuilt) {
  if (queue().onHost()) GTEST_SKIP() << "the host has no graphs";
  const Problem changed(handle(), rescaled(makeGrid(7)), type());
  const Columns r = place(changed.randomColumns(2), 2);
  for (const std::string& kind : allKinds) {
    SCOPED_TRACE(kind);
    const Problem problem(handle(), makeGrid(7), type());
    const OwnedPreconditioner made = problem.preconditioner(kind);
    const Numbers before = apply(made, r.first, 2);
    const Columns z = poison(49, 2);
    const bench::Graph graph(queue(),
                             [&] { EXPECT_TRUE(succeeds(run(made, SPGPU_OP_N, 2, r, z))); });
    static_cast<void>(apply(made, changed.randomColumns(9), 9));  // Its work columns grow.
    graph.replay();
    EXPECT_EQ(z.now(), before);

    problem.setValuesOf(changed);
    const bench::Graph stale(queue(), [&] {
      EXPECT_TRUE(failsWith(run(made, SPGPU_OP_N, 2, r, z), SPGPU_NOT_PREPARED,
                            "spgpuPreconditionerRefresh"));
    });
    EXPECT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), made.get())));
    graph.replay();
    EXPECT_EQ(z.now(), apply(changed.preconditioner(kind), r.first, 2));
  }
}

TEST_P(Preconditioners, AGraphOutlivesARefreshThatMovesTheArrays) {
  if (queue().onHost()) GTEST_SKIP() << "the host has no graphs";
  std::vector<std::pair<Triplets, std::string>> cases{{makeGrid(30), "amg amg-reuse=no"},
                                                      {makeStokes(12), "schur"}};
  if (handle().enableKlu()) cases.emplace_back(makeGrid(12), "klu");
  for (const auto& [triplets, kind] : cases) {
    const Problem problem(handle(), triplets, type());
    const OwnedPreconditioner made = problem.preconditioner("preconditioner=" + kind);
    const Columns r = place(problem.randomColumns(1), 1);
    const Numbers before = apply(made, r.first);
    const Columns z = poison(problem.rows(), 1);
    const bench::Graph graph(queue(),
                             [&] { EXPECT_TRUE(succeeds(run(made, SPGPU_OP_N, 1, r, z))); });
    const Problem other(handle(), changed(triplets, [](int, int, Number a) { return 2.0 * a; }),
                        type());
    problem.setValuesOf(other);
    const Numbers after = apply(made, r.first);
    const OwnedPreconditioner squatter = other.preconditioner("preconditioner=ilu ilu-fill=2");
    graph.replay();
    EXPECT_THAT(z.now(), testing::AnyOf(before, after)) << kind;
  }
}

/// PETSc's methods test M⁻¹·r, and would call the first iterate converged.
TEST_P(Preconditioners, AnAutomaticOneHidesNoResidualOfASingularMatrix) {
  const Problem problem(handle(), makeDense(3, {2, 1, 0, 1, 3, 0, 3, 4, 0}), type());
  const OwnedPreconditioner made = problem.preconditioner("preconditioner=auto");
  ASSERT_EQ(factOf(made.get(), "preconditioner"), "direct");
  Numbers r{1, 1, 5};
  const Numbers product = problem.times(apply(made, r));
  for (size_t row = 0; row < r.size(); ++row) r[row] -= product[row];
  const Numbers z = apply(made, r);
  EXPECT_GT(std::abs(z[0]) + std::abs(z[1]) + std::abs(z[2]), 0.1);
}

TEST_P(Preconditioners, ARefusalInACaptureQueuesNothing) {
  if (queue().onHost()) GTEST_SKIP() << "the host has no graphs";
  const Problem problem(handle(), makeGrid(8), type());
  const OwnedPreconditioner made = problem.preconditioner("preconditioner=chebyshev");
  const Columns r = draw(64);
  const Columns z = draw(64);
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(
        failsWith(run(made, SPGPU_OP_T, 1, r, z), SPGPU_NOT_PREPARED, "transpose is not built"));
  });
  graph.replay();
  EXPECT_EQ(z.now(), z.first);
}

INSTANTIATE_TEST_SUITE_P(, Preconditioners, TypedTest::all(), TypedTest::name);

using PreconditionerCalls = BackendTest;

TEST_P(PreconditionerCalls, NameWhatIsWrong) {
  constexpr Type real = Type::realDouble;
  const Problem problem(handle(), makeGrid(2), real);
  const auto create = [&](spgpuMatrix_t matrix, const char* options) {
    spgpuPreconditioner_t made = nullptr;
    const spgpuStatus_t status = spgpuPreconditionerCreate(handle(), &made, matrix, options);
    EXPECT_EQ(made, nullptr);
    return status;
  };
  const char* jacobi = "preconditioner=jacobi";
  EXPECT_TRUE(isRefused(create(nullptr, jacobi), "A is NULL"));
  EXPECT_TRUE(
      isRefused(create(Problem(handle(), {2, 3}, real).matrix(), jacobi), "must be square"));
  EXPECT_TRUE(
      isRefused(create(Problem(handle(), {2, 2}, real).matrix(), jacobi), "diagonal in row 0"));
  EXPECT_TRUE(isRefused(create(problem.matrix(), nullptr), "as in preconditioner=jacobi"));
  EXPECT_TRUE(
      isRefused(create(problem.matrix(), "method=cg"), "known are preconditioner, jacobi-block"));
  EXPECT_TRUE(isRefused(spgpuPreconditionerCreate(handle(), nullptr, problem.matrix(), jacobi),
                        "M is NULL"));

  const OwnedPreconditioner owned = problem.preconditioner(jacobi);
  spgpuPreconditioner_t made = owned.get();
  const Columns r(queue(), real, 2, {}, problem.randomColumns(2));
  const Columns z(queue(), real, 2, {}, problem.randomColumns(2, 2));
  EXPECT_TRUE(
      isRefused(spgpuDprecondition(handle(), nullptr, SPGPU_OP_N, 2, r, 4, z, 4), "M is NULL"));
  EXPECT_TRUE(
      isRefused(spgpuSprecondition(handle(), made, SPGPU_OP_N, 2, r, 4, z, 4), "M is for double"));
  EXPECT_TRUE(isRefused(spgpuDprecondition(handle(), made, 3, 2, r, 4, z, 4), "op is 3"));
  EXPECT_TRUE(
      isRefused(spgpuDprecondition(handle(), made, SPGPU_OP_N, -1, r, 4, z, 4), "count is -1"));
  EXPECT_TRUE(
      isRefused(spgpuDprecondition(handle(), made, SPGPU_OP_N, 2, nullptr, 4, z, 4), "R is NULL"));
  EXPECT_TRUE(isRefused(spgpuDprecondition(handle(), made, SPGPU_OP_N, 2, r, 4, z, 3), "ldz is 3"));
  EXPECT_TRUE(isRefused(
      spgpuDprecondition(handle(), made, SPGPU_OP_N, 1, z, 4, static_cast<double*>(z) + 1, 4),
      "R and Z overlap"));
  EXPECT_TRUE(succeeds(spgpuDprecondition(handle(), made, SPGPU_OP_N, 0, nullptr, 4, nullptr, 4)));
  EXPECT_EQ(z.now(), z.first);
  EXPECT_TRUE(isRefused(spgpuPreconditionerDescribe(made, nullptr), "facts is NULL"));
  EXPECT_TRUE(succeeds(spgpuPreconditionerDestroy(nullptr)));

  const auto give = [&](const Problem& other) {
    return spgpuSolverUsePreconditioner(other.solver("").get(), made);
  };
  EXPECT_TRUE(isRefused(give(Problem(handle(), makeGrid(3), real)), "M has 4 rows, but S has 9"));
  EXPECT_TRUE(isRefused(give(Problem(handle(), makeGrid(2), Type::realFloat)), "M is for double"));
  for (const std::string& kind : allKinds) {
    const OwnedPreconditioner empty = Problem(handle(), {}, real).preconditioner(kind);
    EXPECT_TRUE(
        succeeds(spgpuDprecondition(handle(), empty.get(), SPGPU_OP_N, 2, nullptr, 0, nullptr, 0)));
  }
}

INSTANTIATE_TEST_SUITE_P(, PreconditionerCalls, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
