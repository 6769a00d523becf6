// Many systems of one pattern.
#include "tests/support/graphs.hpp"
#include "tests/support/systems.hpp"

namespace spgpu::test {
namespace {

class Batches : public TypedTest {
 protected:
  struct Outcome {
    spgpuStatus_t status;
    std::vector<spgpuBatchResult_t> results;
    std::vector<Numbers> x;
  };

  /// Each of `systems` has the pattern's entries, in its order.
  Outcome solve(const Problem& pattern, const std::vector<Triplets>& systems, const Numbers& b,
                const char* options = nullptr) {
    const auto count = static_cast<int>(systems.size());
    const Columns values =
        place(tabulate(pattern.triplets().values.size() * count,
                       [&](size_t index) { return systems[index % count].values[index / count]; }),
              count, {1, 3});
    const Columns right =
        place(tabulate(b.size() * count, [&](size_t index) { return b[index / count]; }), count);
    const Columns x = poison(pattern.rows(), count, {0, 2});
    Outcome outcome{SPGPU_SUCCESS, std::vector<spgpuBatchResult_t>(count), {}};
    typed([&](auto calls) {
      outcome.status =
          calls.solveBatch(handle(), pattern.matrix(), count, values, values.pitch(), right,
                           right.pitch(), x, x.pitch(), options, outcome.results.data());
    });
    const Numbers all = x.now();
    for (int system = 0; system < count; ++system)
      outcome.x.push_back(
          tabulate(b.size(), [&](size_t row) { return all[row * count + system]; }));
    return outcome;
  }

  std::vector<Triplets> variationsOf(const Triplets& triplets, int count) {
    std::vector<Triplets> systems(count);
    for (Triplets& system : systems) {
      system = changed(triplets, [&](int /*row*/, int /*column*/, Number value) {
        return value * (0.9 + 0.01 * static_cast<double>(random() % 21));
      });
    }
    return systems;
  }

  void expectSolved(const Triplets& triplets, const Numbers& b, const Outcome& outcome, int index) {
    SCOPED_TRACE(index);
    const Problem system(handle(), triplets, type());
    const spgpuBatchResult_t& result = outcome.results[index];
    const double residual = system.residualOf(b, outcome.x[index], 0);
    EXPECT_TRUE(result.stop == SPGPU_STOP_CONVERGED || result.stop == SPGPU_STOP_ROUNDING);
    EXPECT_LT(residual, isSingle() ? 1e-3 : 1e-11);
    EXPECT_NEAR(result.relativeResidual, residual, residual + 100 * epsilonOfType(type()));
    EXPECT_LT(result.errorEstimate, isSingle() ? 1e-4 : 1e-8);
  }

  /// The second system is singular, and the fourth not finite.
  void expectFailuresSpoilNoOthers(const Triplets& triplets) {
    const Problem pattern(handle(), triplets, type());
    std::vector<Triplets> systems = variationsOf(triplets, 5);
    const Numbers b = pattern.randomColumns(1);
    const Outcome before = solve(pattern, systems, b);
    EXPECT_TRUE(succeeds(before.status));
    systems[1] = changed(
        systems[1], [](int row, int /*column*/, Number value) { return row == 2 ? 0 : value; });
    systems[3].values[4] = NAN;
    const Outcome after = solve(pattern, systems, b);
    EXPECT_TRUE(failsWith(after.status, SPGPU_BREAKDOWN, "2 of 5 systems failed. In system 1 ("));
    EXPECT_EQ(after.results[1].stop, SPGPU_STOP_SINGULAR);
    EXPECT_EQ(after.results[3].stop, SPGPU_STOP_NOT_FINITE);
    for (const int index : {1, 3}) EXPECT_TRUE(std::isnan(after.x[index][0].real()));
    for (const int index : {0, 2, 4}) {
      expectSolved(systems[index], b, after, index);
      EXPECT_LT(distance(after.x[index], before.x[index]), 100 * epsilonOfType(type()));
    }
  }
};

TEST_P(Batches, EveryKernel) {
  // A narrow band, one that needs another order, and a full matrix with duplicates and no diagonal.
  for (const Triplets& triplets : {makeGrid(8, false), makeStokes(4, -0.1), makeDense(1, {3}),
                                   RandomSystem{40, Form::general, 2, 6, 1}.make()}) {
    const Problem pattern(handle(), triplets, type());
    const std::vector<Triplets> systems = variationsOf(triplets, 7);
    const Numbers b = pattern.randomColumns(1);
    const Outcome outcome = solve(pattern, systems, b);
    EXPECT_TRUE(succeeds(outcome.status));
    for (int index = 0; index < 7; ++index) expectSolved(systems[index], b, outcome, index);
    EXPECT_EQ(solve(pattern, {systems[5]}, b).x[0], outcome.x[5]);
  }
}

TEST_P(Batches, AConstantNullVectorIsSingularAtAnySize) {
  for (const int rows : {50, 20002}) {
    const Problem chain(handle(), makeFreeChain(rows), type());
    EXPECT_EQ(solve(chain, {chain.triplets()}, chain.times(wholes(rows))).results[0].stop,
              SPGPU_STOP_SINGULAR);
  }
}

TEST_P(Batches, FailuresSpoilNoOtherSmallSystem) {
  expectFailuresSpoilNoOthers(makeGrid(6, false));
}

TEST_P(Batches, FailuresSpoilNoOtherLargeSystem) {
  expectFailuresSpoilNoOthers(makeAwkward("star", 700));  // It has no narrow band.
}

TEST_P(Batches, ASystemThatIsSingularWithinRoundingIsNamed) {
  if (isSingle()) GTEST_SKIP() << "rounded to single precision, the matrix is regular";
  constexpr int count = 500;
  std::vector<Triplets> systems(count);
  for (Triplets& system : systems) {
    Numbers elements = tabulate(9, [&](size_t /*index*/) { return randomNumber(random).real(); });
    for (int column = 0; column < 3; ++column)
      elements[column] = 0.3 * elements[3 + column] + 0.7 * elements[6 + column];
    system = makeDense(3, elements);
  }
  const Problem pattern(handle(), systems[0], type());
  for (const Numbers& b : {Numbers{1, 0, 0}, Numbers{1, 1, 1}}) {  // The second has solutions.
    int named = 0;
    for (const spgpuBatchResult_t& result : solve(pattern, systems, b).results) {
      const bool isNamed = result.stop == SPGPU_STOP_SINGULAR;
      named += isNamed ? 1 : 0;
      EXPECT_TRUE(isNamed || result.errorEstimate > 1e-3) << result.errorEstimate;
    }
    EXPECT_GT(named, 0.9 * count);
  }
}

TEST_P(Batches, AToleranceIsAPromiseAndOtherOptionsAreRefused) {
  const Problem pattern(handle(), makeGrid(5), type());
  const Numbers b = pattern.randomColumns(1);
  const Outcome outcome = solve(pattern, {pattern.triplets()}, b, "rtol=1e-30");
  EXPECT_TRUE(failsWith(outcome.status, SPGPU_NOT_CONVERGED, "loosen rtol"));
  EXPECT_EQ(outcome.results[0].stop, SPGPU_STOP_STAGNATION);
  EXPECT_TRUE(isRefused(solve(pattern, {pattern.triplets()}, b, "method=cg").status, "method"));
  const Problem fixed(handle(), makeGrid(5), type(),
                      {"fixed", Format::automatic, 32, false, false});
  EXPECT_TRUE(isRefused(solve(fixed, {fixed.triplets()}, b).status, "updatable=yes"));
}

TEST_P(Batches, ThePatternMayHaveAnyStorage) {
  for (const Storage& storage : allStorages()) {
    if (!storage.updatable || storage.symmetry != Symmetry::unknown) continue;
    SCOPED_TRACE(storage.name);
    const Problem pattern(handle(), makeGrid(6), type(), storage);
    const std::vector<Triplets> systems = variationsOf(makeGrid(6), 2);
    const Numbers b = pattern.randomColumns(1);
    expectSolved(systems[1], b, solve(pattern, systems, b), 1);
  }
}

INSTANTIATE_TEST_SUITE_P(, Batches, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
