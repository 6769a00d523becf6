// Triangular solves, judged by multiplying their results back.
#include <atomic>
#include <thread>

#include "bench/graph.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

struct Form {
  spgpuOperation_t op = SPGPU_OP_N;
  spgpuTriangle_t triangle = SPGPU_LOWER;
  spgpuDiagonal_t diagonal = SPGPU_DIAGONAL_STORED;
  int count = 1;
};

std::vector<Form> allForms(int count = 1) {
  std::vector<Form> forms;
  for (const spgpuOperation_t op : {SPGPU_OP_N, SPGPU_OP_T, SPGPU_OP_C}) {
    for (const int choice : {0, 1, 2, 3}) forms.push_back({op, choice / 2, choice % 2, count});
  }
  return forms;
}

/// Square, with a diagonal, and with entries so small that no solution grows.
Triplets solvable(const Triplets& given) {
  const int order = std::max(given.rows, given.cols);
  std::vector<int> lengths(order, 1);
  for (int64_t entry = 0; entry < given.size(); ++entry) {
    ++lengths[given.rowIndices[entry]];
    ++lengths[given.colIndices[entry]];
  }
  Triplets triplets = changed(given, [&](int row, int column, Number value) {
    return value / (2.0 * std::max(lengths[row], lengths[column]));
  });
  triplets.rows = triplets.cols = order;
  for (int row = 0; row < order; ++row) append(triplets, row, row, {2.0 + row % 3, 1.0 - row % 2});
  return triplets;
}

/// Each row depends on the one before.
Triplets makeChain(int order) {
  Triplets chain{order, order};
  for (int row = 0; row < order; ++row) {
    if (row > 0) append(chain, row, row - 1, -1);
    append(chain, row, row, 1);
  }
  return chain;
}

class Triangular : public TypedTest {
 protected:
  spgpuStatus_t run(const Subject& a, const Form& form, Number alpha, const Columns& b,
                    const Columns& x) const {
    return client::withCalls(type(), [&](auto calls) {
      return form.count == 1
                 ? calls.spsv(handle(), form.op, form.triangle, form.diagonal, scalar(alpha),
                              a.matrix(), b, x)
                 : calls.spsm(handle(), form.op, form.triangle, form.diagonal, form.count,
                              scalar(alpha), a.matrix(), b, b.pitch(), x, x.pitch());
    });
  }
  [[nodiscard]] Numbers solve(const Subject& a, const Form& form, const Numbers& b,
                              Number alpha = 1, Placement placement = {}) const {
    const Columns x = poison(a.triplets().rows, form.count, placement);
    EXPECT_TRUE(succeeds(run(a, form, alpha, place(b, form.count, placement), x)));
    return x.now();
  }

  static testing::AssertionResult isSolution(const Triplets& a, const Form& form, Number alpha,
                                             const Numbers& b, const Numbers& x) {
    const bool isUnit = form.diagonal == SPGPU_DIAGONAL_UNIT;
    Numbers residual = tabulate(
        b.size(), [&](size_t index) { return alpha * b[index] - (isUnit ? x[index] : 0); });
    for (int64_t entry = 0; entry < a.size(); ++entry) {
      int64_t row = a.rowIndices[entry];
      int64_t column = a.colIndices[entry];
      if (row == column ? isUnit : (row < column) != (form.triangle == SPGPU_UPPER)) continue;
      if (form.op != SPGPU_OP_N) std::swap(row, column);
      const Number value = form.op == SPGPU_OP_C ? std::conj(a.values[entry]) : a.values[entry];
      for (int index = 0; index < form.count; ++index)
        residual[row * form.count + index] -= value * x[column * form.count + index];
    }
    for (size_t index = 0; index < residual.size(); ++index) {
      if (std::abs(residual[index]) < (isSingle() ? 2e-5 : 1e-13)) continue;
      return testing::AssertionFailure()
             << "op " << form.op << ", triangle " << form.triangle << ", diagonal " << form.diagonal
             << ": element " << index << " is off by " << residual[index];
    }
    return testing::AssertionSuccess();
  }

  testing::AssertionResult solves(const Subject& a, const Form& form, Placement placement = {}) {
    const Numbers b = wholes(int64_t{a.triplets().rows} * form.count);
    const Number alpha = whole();
    return isSolution(a.triplets(), form, alpha, b, solve(a, form, b, alpha, placement));
  }
};

TEST_P(Triangular, EveryAwkwardShapeInEveryForm) {
  for (const std::string& name : smallShapeNames()) {
    const Problem a(handle(), solvable(makeShape(name)), type());
    for (const Form& form : allForms()) EXPECT_TRUE(solves(a, form)) << name;
  }
}

TEST_P(Triangular, EveryKernel) {
  const Problem a(handle(), solvable(makeShape("everyKindNarrow")), type());
  for (const Form& form : allForms(3)) EXPECT_TRUE(solves(a, form, {1, 3}));
}

TEST_P(Triangular, EveryKernelOfABlockWithWideLevels) {
  constexpr int order = 20001;
  Triplets twoLevels{order, order};
  for (int row = order / 2; row < order; ++row) append(twoLevels, row, row % 997, 1);
  const Problem a(handle(), solvable(twoLevels), type());
  EXPECT_TRUE(solves(a, {SPGPU_OP_N, SPGPU_LOWER, SPGPU_DIAGONAL_STORED, 13}, {1, 3}));
}

TEST_P(Triangular, AnyStorageServesAndFollowsNewValues) {
  const Triplets first = solvable(makeShape("holes"));
  for (const Storage& storage : allStorages()) {
    SCOPED_TRACE(storage.name);
    const Problem a(handle(), first, type(), storage);
    const Problem other(
        handle(),
        changed(first, [](int row, int, Number value) { return value * (row % 2 - 0.5); }), type(),
        storage);
    const Form form{SPGPU_OP_C, SPGPU_UPPER};
    EXPECT_TRUE(solves(a, form));
    const int64_t bytes = client::factsOf(a.matrix()).transposeBytes;
    EXPECT_GT(bytes, 0);
    a.setValuesOf(other);
    const Numbers b = wholes(a.rows());
    EXPECT_TRUE(isSolution(other.triplets(), form, 1, b, solve(a, form, b)));
    EXPECT_EQ(client::factsOf(a.matrix()).transposeBytes, bytes);
  }
}

TEST_P(Triangular, ABlockHasTheBitsOfItsColumnsInPlaceOrNot) {
  constexpr int count = 19;  // More than are taken at once.
  const Problem a(handle(), solvable(makeShape("mesh:8")), type());
  const Numbers b = a.randomColumns(count);
  const Form form{SPGPU_OP_N, SPGPU_UPPER, SPGPU_DIAGONAL_STORED, count};
  const Numbers x = solve(a, form, b);
  EXPECT_TRUE(isSolution(a.triplets(), form, 1, b, x));
  const auto last = [&](const Numbers& block) {
    return tabulate(a.rows(), [&](size_t row) { return block[row * count + count - 1]; });
  };
  EXPECT_EQ(solve(a, {SPGPU_OP_N, SPGPU_UPPER}, last(b)), last(x));
  const Columns both = place(b, count, {1, 2});
  EXPECT_TRUE(succeeds(run(a, form, 1, both, both)));
  EXPECT_EQ(both.now(), x);
}

TEST_P(Triangular, NoNumberCanBeTakenForAMissingOne) {
  const Problem chain(handle(), makeChain(100), type());
  for (const int byte : {0xff, 0x7f}) {  // A NaN of all ones, and numbers whose sum overflows.
    const Columns x = place(Numbers(100, 1));
    const int64_t size = sizeOf(type());
    fillBytes(queue(), static_cast<char*>(x.data()) + 50 * size, byte, 50 * size);
    EXPECT_TRUE(succeeds(run(chain, {}, 1000, x, x)));
    EXPECT_EQ(x.now()[49], 50000.0);
    EXPECT_FALSE(std::isfinite(x.now()[99].real()));
  }
  for (const double wrong : {NAN, INFINITY}) {
    const Problem poisoned(handle(),
                           changed(makeChain(100),
                                   [=](int row, int column, Number value) {
                                     return row == 50 && column == 49 ? wrong : value;
                                   }),
                           type());
    const Numbers x = solve(poisoned, {}, Numbers(100, 1));
    EXPECT_EQ(x[49], 50.0);
    EXPECT_FALSE(std::isfinite(x[99].real()));
  }
}

TEST_P(Triangular, AZeroOnTheDiagonalIsNamedAndChangesNothing) {
  const Problem missing(handle(), makeDense(3, {1, 2, 3, 4, 0, 5, 6, 7, 0}), type());
  const Columns x = place({1, 1, 1});
  for (const Form& form : allForms()) {
    if (form.diagonal == SPGPU_DIAGONAL_UNIT) continue;
    EXPECT_TRUE(isRefused(run(missing, form, 1, x, x), "diagonal in row 1"));
  }
  EXPECT_EQ(x.now(), x.first);
  EXPECT_EQ(solve(missing, {SPGPU_OP_N, SPGPU_LOWER, SPGPU_DIAGONAL_UNIT}, {1, 5, 13}),
            (Numbers{1, 1, 0}));
  EXPECT_EQ(solve(missing, {}, {NAN, NAN, NAN}, 0), Numbers(3));

  const Problem later(handle(), makeDiagonal({1, 2, 4}), type());
  EXPECT_EQ(solve(later, {}, {4, 4, 4}), (Numbers{4, 2, 1}));
  later.setValuesOf(Problem(handle(), makeDiagonal({1, 2, 0}), type()));
  EXPECT_TRUE(isRefused(run(later, {}, 1, x, x), "diagonal in row 2"));
}

TEST_P(Triangular, AGraphSetsValuesAndSolves) {
  if (queue().onHost()) GTEST_SKIP() << "the host has no graphs";
  const Problem a(handle(), solvable(makeShape("stencil5:20")), type());
  const Problem other(handle(),
                      changed(a.triplets(), [](int, int, Number value) { return -value; }), type());
  const Form form{SPGPU_OP_T, SPGPU_LOWER, SPGPU_DIAGONAL_STORED, 2};
  const Columns b = place(a.randomColumns(2), 2);
  const Columns x = poison(a.rows(), 2);
  const Columns values = place(other.triplets().values);
  const bench::Graph early(queue(), [&] {
    EXPECT_TRUE(failsWith(run(a, form, 1, b, x), SPGPU_NOT_PREPARED, "once before"));
  });
  EXPECT_TRUE(solves(a, form));
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), a.matrix(), values.data())));
    EXPECT_TRUE(succeeds(run(a, form, 1, b, x)));
  });
  for (int turn = 0; turn < 2; ++turn) graph.replay();
  EXPECT_EQ(x.now(), solve(other, form, b.first));
  EXPECT_TRUE(isRefused(run(a, {SPGPU_OP_N, SPGPU_UPPER}, 1, b, x), "would not update a triangle"));
}

INSTANTIATE_TEST_SUITE_P(, Triangular, TypedTest::all(), TypedTest::name);

class TriangularCalls : public BackendTest {
 protected:
  static constexpr Type real = Type::realDouble;

  [[nodiscard]] Numbers solveForOnes(const Problem& a, spgpuOperation_t op = SPGPU_OP_N) const {
    const Columns x(queue(), real, 1, {}, Numbers(a.rows(), 1));
    EXPECT_TRUE(succeeds(
        spgpuDspsv(handle(), op, SPGPU_LOWER, SPGPU_DIAGONAL_STORED, 1, a.matrix(), x, x)));
    return x.now();
  }
};

TEST_P(TriangularCalls, AChainOfAMillionLevelsEnds) {
  constexpr int order = 1000000;
  EXPECT_EQ(solveForOnes(Problem(handle(), makeChain(order), real)),
            tabulate(order, [](size_t row) { return row + 1.0; }));
}

TEST_P(TriangularCalls, OneDenseRowOrColumnEnds) {
  constexpr int order = 200000;
  Triplets arrow = makeDiagonal(Numbers(order, 1));
  for (int column = 0; column < order - 1; ++column) append(arrow, order - 1, column, -1);
  const Problem a(handle(), arrow, real);
  EXPECT_EQ(solveForOnes(a).back(), 1.0 * order);
  EXPECT_EQ(solveForOnes(a, SPGPU_OP_T).front(), 2.0);
}

TEST_P(TriangularCalls, ItEndsBesideOtherWorkThatFillsTheDevice) {
  const Problem a(handle(), makeProblem("poisson7:40"), real);
  const Numbers alone = solveForOnes(a);
  std::atomic<bool> isDone{false};
  const auto keepBusy = [&](bool solves) {
    const client::Handle own(queue().device);
    const int length = queue().onHost() ? a.rows() : 1 << 24;
    const auto x = Buffer<double>::filled(own.queue(), length, 0);
    while (!isDone) {
      if (solves) {
        spgpuDspsv(own, SPGPU_OP_N, SPGPU_LOWER, SPGPU_DIAGONAL_STORED, 1, a.matrix(), x.data(),
                   x.data());
      } else {
        spgpuDscal(own, x.data(), length, 2, x.data());
      }
      spgpuSynchronize(own);
    }
  };
  std::array rivals{std::thread(keepBusy, true), std::thread(keepBusy, true),
                    std::thread(keepBusy, false)};
  for (int turn = 0; turn < 20; ++turn) EXPECT_EQ(solveForOnes(a), alone);
  isDone = true;
  for (std::thread& rival : rivals) rival.join();
}

TEST_P(TriangularCalls, NameWhatIsWrong) {
  const Problem a(handle(), makeChain(4), real);
  const Columns b(queue(), real, 2, {}, a.randomColumns(2));
  const auto call = [&](const Form& form, spgpuMatrix_t matrix, const double* from, double* to,
                        int ldx = 4) {
    return spgpuDspsm(handle(), form.op, form.triangle, form.diagonal, form.count, 1, matrix, from,
                      4, to, ldx);
  };
  EXPECT_TRUE(isRefused(call({3}, a.matrix(), b, b), "op is 3"));
  EXPECT_TRUE(isRefused(call({0, 2}, a.matrix(), b, b), "triangle is 2"));
  EXPECT_TRUE(isRefused(call({0, 0, 2}, a.matrix(), b, b), "diagonal is 2"));
  EXPECT_TRUE(isRefused(call({0, 0, 0, -1}, a.matrix(), b, b), "count is -1"));
  EXPECT_TRUE(isRefused(call({}, nullptr, b, b), "A is NULL"));
  EXPECT_TRUE(
      isRefused(call({}, Problem(handle(), {4, 5}, real).matrix(), b, b), "must be square"));
  EXPECT_TRUE(isRefused(call({}, Problem(handle(), makeChain(4), Type::realFloat).matrix(), b, b),
                        "A holds float"));
  EXPECT_TRUE(isRefused(call({}, a.matrix(), nullptr, b), "B is NULL"));
  EXPECT_TRUE(isRefused(call({}, a.matrix(), b, b, 3), "ldx is 3"));
  EXPECT_TRUE(isRefused(call({}, a.matrix(), b, static_cast<double*>(b) + 1), "B and X overlap"));
  EXPECT_TRUE(succeeds(call({0, 0, 0, 0}, a.matrix(), nullptr, nullptr)));
  EXPECT_EQ(b.now(), b.first);
}

INSTANTIATE_TEST_SUITE_P(, TriangularCalls, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
