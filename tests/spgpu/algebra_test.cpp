// Products, sums and transposes of matrices, against maps of their entries.
#include <omp.h>

#include "tests/support/host_matrices.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using client::OwnedMatrix;
using Entries = std::map<std::pair<int, int>, Number>;

constexpr std::array allOps{SPGPU_OP_N, SPGPU_OP_T, SPGPU_OP_C};

Entries entriesOf(const Triplets& triplets, spgpuOperation_t op = SPGPU_OP_N) {
  Entries entries;
  for (int64_t entry = 0; entry < triplets.size(); ++entry) {
    std::pair place{triplets.rowIndices[entry], triplets.colIndices[entry]};
    if (op != SPGPU_OP_N) std::swap(place.first, place.second);
    entries[place] += op == SPGPU_OP_C ? std::conj(triplets.values[entry]) : triplets.values[entry];
  }
  return entries;
}

Entries operator*(const Entries& a, const Entries& b) {
  Entries product;
  for (const auto& [place, left] : a) {
    for (auto right = b.lower_bound({place.second, 0});
         right != b.end() && right->first.first == place.second; ++right)
      product[{place.first, right->first.second}] += left * right->second;
  }
  return product;
}

Entries sumOf(Number alpha, const Entries& a, Number beta, const Entries& b) {
  Entries sum;
  for (const auto& [place, value] : a) sum[place] += alpha * value;
  for (const auto& [place, value] : b) sum[place] += beta * value;
  return sum;
}

/// Row i has lengths[i] entries, so far apart, from the column i on.
Triplets makeRows(const std::vector<int>& lengths, int gap, int cols) {
  Triplets triplets{static_cast<int>(lengths.size()), cols};
  for (int row = 0; row < triplets.rows; ++row) {
    for (int entry = 0; entry < lengths[row]; ++entry) {
      triplets.rowIndices.push_back(row);
      triplets.colIndices.push_back(static_cast<int>((row + int64_t{entry} * gap) % cols));
      triplets.values.emplace_back(1);
    }
  }
  return triplets;
}

class Algebra : public TypedTest {
 protected:
  Subject make(Triplets triplets, const Storage& storage = allStorages().front()) {
    triplets.values = wholes(triplets.size());
    return {handle(), std::move(triplets), type(), storage};
  }

  /// call(&c) must make one.
  template <class Call>
  static OwnedMatrix made(const Call& call) {
    spgpuMatrix_t c = nullptr;
    client::check(call(&c));
    return OwnedMatrix(c);
  }
  OwnedMatrix multiply(spgpuOperation_t opA, const Subject& a, spgpuOperation_t opB,
                       const Subject& b, const char* options = nullptr) const {
    return made([&](spgpuMatrix_t* c) {
      return spgpuMatrixMultiply(handle(), c, opA, a.matrix(), opB, b.matrix(), options);
    });
  }
  OwnedMatrix add(Number alpha, spgpuOperation_t opA, const Subject& a, Number beta,
                  spgpuOperation_t opB, const Subject& b, const char* options = nullptr) const {
    return made([&](spgpuMatrix_t* c) {
      return client::withCalls(type(), [&](auto calls) {
        return calls.matrixAdd(handle(), c, scalar(alpha), opA, a.matrix(), scalar(beta), opB,
                               b.matrix(), options);
      });
    });
  }
  OwnedMatrix transpose(spgpuOperation_t op, const Subject& a,
                        const char* options = nullptr) const {
    return made([&](spgpuMatrix_t* c) {
      return spgpuMatrixTranspose(handle(), c, op, a.matrix(), options);
    });
  }

  /// Exactly these entries, zeros included, in ascending order.
  [[nodiscard]] testing::AssertionResult holds(const OwnedMatrix& matrix,
                                               const Entries& expected) const {
    const Csr found = client::exportMatrix(handle(), matrix.get());
    if (found.shape().entries != static_cast<int64_t>(expected.size()))
      return testing::AssertionFailure()
             << found.shape().entries << " entries, not " << expected.size();
    int64_t entry = 0;
    for (const auto& [place, value] : expected) {
      const auto [row, column] = place;
      if (entry < found.pattern.offsets[row] || entry >= found.pattern.offsets[row + 1] ||
          found.pattern.columns[entry] != column ||
          Number(found.value(entry).real, found.value(entry).imaginary) != value)
        return testing::AssertionFailure() << "row " << row << ", column " << column << " differs";
      ++entry;
    }
    return testing::AssertionSuccess();
  }
};

TEST_P(Algebra, EveryAwkwardShapeWithItself) {
  for (const std::string& name : smallShapeNames()) {
    SCOPED_TRACE(name);
    const Subject a = make(makeShape(name));
    const Entries plain = entriesOf(a.triplets());
    const Entries adjoint = entriesOf(a.triplets(), SPGPU_OP_C);
    const Entries transposed = entriesOf(a.triplets(), SPGPU_OP_T);
    if (name != "oneFullColumn") {  // Its square is only large.
      EXPECT_TRUE(holds(multiply(SPGPU_OP_N, a, SPGPU_OP_C, a), plain * adjoint));
    }
    if (name != "oneFullRow") {
      EXPECT_TRUE(holds(multiply(SPGPU_OP_T, a, SPGPU_OP_N, a), transposed * plain));
    }
    EXPECT_TRUE(holds(add(2, SPGPU_OP_T, a, -1, SPGPU_OP_C, a), sumOf(2, transposed, -1, adjoint)));
    for (const spgpuOperation_t op : allOps)
      EXPECT_TRUE(holds(transpose(op, a), entriesOf(a.triplets(), op)));
  }
}

TEST_P(Algebra, EveryKernel) {
  // Rows for each table, for pieces, and for one window of the bitmap or several with gaps between.
  std::vector<int> lengths(400, 2);
  for (const int length : {0, 9, 30, 100, 400, 512, 513, 1500, 2049, 5000})
    lengths.push_back(length);
  const auto rows = static_cast<int>(lengths.size());
  const Subject picker = make(makeRows(std::vector(rows, 2), 1, rows));
  const Subject identity = make(makeRows(std::vector(rows, 1), 1, rows));
  // The widest has its columns in a few clusters, since each window takes racecheck long.
  Triplets widest = makeRows(lengths, 97, INT32_MAX);
  for (int& column : widest.colIndices)
    column = INT32_MAX - 1 - column - column / 100000 * 500000000;
  for (const Triplets& rowsOfB :
       {makeRows(lengths, 1, 6000), makeRows(lengths, 97, 1100003), widest}) {
    const Subject b = make(rowsOfB, allStorages()[1]);
    for (const Subject* a : {&picker, &identity}) {
      EXPECT_TRUE(holds(multiply(SPGPU_OP_N, *a, SPGPU_OP_N, b, "format=csr"),
                        entriesOf(a->triplets()) * entriesOf(b.triplets())))
          << rowsOfB.cols;
    }
  }
  const Subject blocks = make(makeShape("blocks"));
  const Subject holes = make(makeRows(std::vector(105, 4), 3, 105));
  const Entries left = entriesOf(holes.triplets());
  const Entries right = entriesOf(blocks.triplets(), SPGPU_OP_C);
  EXPECT_TRUE(holds(multiply(SPGPU_OP_N, holes, SPGPU_OP_C, blocks), left * right));
  EXPECT_TRUE(holds(multiply(SPGPU_OP_C, blocks, SPGPU_OP_C, blocks), right * right));
  const Number alpha = whole();
  EXPECT_TRUE(
      holds(add(alpha, SPGPU_OP_N, holes, 3, SPGPU_OP_C, blocks), sumOf(alpha, left, 3, right)));
}

TEST_P(Algebra, EveryKernelOfMerges) {
  std::vector<int> lengths(60, 3);
  for (const int length : {0, 5, 17, 40, 100, 256}) lengths.push_back(length);
  // One row too long for any merge, and then enough rows for several tiers.
  for (const auto& [longest, rows] : {std::pair{4, 70}, {257, 70}, {300, 11000}}) {
    lengths.resize(rows, 2);
    lengths.back() = longest;
    const Subject a = make(makeRows(lengths, 1, 400));
    const Subject b = make(makeRows(std::vector(400, 5), 2, 401));
    EXPECT_TRUE(holds(multiply(SPGPU_OP_N, a, SPGPU_OP_N, b, "format=csr"),
                      entriesOf(a.triplets()) * entriesOf(b.triplets())))
        << rows;
  }
}

TEST_P(Algebra, EveryKernelOfBlocks) {
  const auto inBlocks = [&](const Triplets& nodes, int height, int width) {
    Triplets blocks{nodes.rows * height, nodes.cols * width};
    for (int64_t entry = 0; entry < nodes.size() * height * width; ++entry) {
      const int64_t node = entry / height / width;
      blocks.rowIndices.push_back(nodes.rowIndices[node] * height + entry / width % height);
      blocks.colIndices.push_back(nodes.colIndices[node] * width + entry % width);
    }
    return make(blocks);
  };
  // The last row of C is cut into pieces.
  const Triplets left = makeRows({1, 0, 4, 2, 13}, 2, 27);
  const Triplets right = makeRows(std::vector(27, 12), 27, 400);
  for (const auto& [height, depth, width] :
       {std::array{3, 3, 6}, {6, 3, 3}, {1, 2, 2}, {4, 5, 1}, {2, 7, 5}}) {
    const Subject a = inBlocks(left, height, depth);
    const Subject b = inBlocks(right, depth, width);
    EXPECT_TRUE(holds(multiply(SPGPU_OP_N, a, SPGPU_OP_N, b, "format=csr"),
                      entriesOf(a.triplets()) * entriesOf(b.triplets())))
        << height << depth << width;
  }
}

TEST_P(Algebra, RowsThatOnlyLookAlikeAreAllTaken) {
  Triplets alike{64, 200};
  for (int row = 0; row < alike.rows; ++row) {
    alike.rowIndices.insert(alike.rowIndices.end(), 3, row);
    alike.colIndices.insert(alike.colIndices.end(), {0, 1 + row / 2, 199});
  }
  alike.values.resize(alike.rowIndices.size());
  const Subject a = make(makeRows({64, 5, 1}, 1, 64));
  const Subject b = make(alike);
  EXPECT_TRUE(holds(multiply(SPGPU_OP_N, a, SPGPU_OP_N, b),
                    entriesOf(a.triplets()) * entriesOf(b.triplets())));
}

TEST_P(Algebra, OperandsAndResultsMayHaveAnyStorage) {
  const Triplets shape = makeShape("holes");
  for (const Storage& storage : allStorages()) {
    SCOPED_TRACE(storage.name);
    const Subject a = make(shape, storage);
    const Entries expected = entriesOf(a.triplets()) * entriesOf(a.triplets(), SPGPU_OP_T);
    for (const char* options : {"format=hell", "format=hdia storage=fp32"})
      EXPECT_TRUE(holds(multiply(SPGPU_OP_N, a, SPGPU_OP_T, a, options), expected));
  }
}

TEST_P(Algebra, ThePatternIgnoresTheValues) {
  const Subject a(handle(), makeDense(2, {1, 1, 1, -1}), type(), allStorages().front());
  const Subject poisoned(handle(), {2, 2, {0}, {1}, {NAN}}, type(), allStorages().front());
  const Subject diagonal(handle(), makeDiagonal({1, 2}), type(), allStorages().front());
  EXPECT_TRUE(holds(multiply(SPGPU_OP_N, a, SPGPU_OP_N, a),
                    {{{0, 0}, 2}, {{0, 1}, 0}, {{1, 0}, 0}, {{1, 1}, 2}}));
  EXPECT_TRUE(holds(add(0, SPGPU_OP_N, poisoned, 3, SPGPU_OP_N, diagonal),
                    {{{0, 0}, 3}, {{0, 1}, 0}, {{1, 1}, 6}}));
}

TEST_P(Algebra, RecomputingFollowsNewValuesAndOutlivesTheOperands) {
  for (const char* options : {"updatable=yes", "updatable=yes format=hell"}) {
    std::optional<Subject> a(make(makeShape("rows257"), allStorages()[2]));
    const Subject b = make(makeShape("rows257"));
    const std::array results{multiply(SPGPU_OP_C, *a, SPGPU_OP_N, b, options),
                             add(2, SPGPU_OP_N, *a, -3, SPGPU_OP_T, b, options),
                             transpose(SPGPU_OP_C, *a, options)};
    ASSERT_TRUE(
        succeeds(spgpuMatrixPrepare(handle(), results[2].get(), SPGPU_OP_T, SPGPU_COL_MAJOR, 1)));
    Triplets renewed = a->triplets();
    renewed.values = wholes(renewed.size());
    ASSERT_TRUE(succeeds(
        spgpuMatrixSetValues(handle(), a->matrix(), encode(type(), renewed.values).data())));
    a.reset();
    for (const OwnedMatrix& result : results)
      EXPECT_TRUE(succeeds(spgpuMatrixRecompute(handle(), result.get())));
    EXPECT_TRUE(holds(results[0], entriesOf(renewed, SPGPU_OP_C) * entriesOf(b.triplets())));
    EXPECT_TRUE(
        holds(results[1], sumOf(2, entriesOf(renewed), -3, entriesOf(b.triplets(), SPGPU_OP_T))));
    EXPECT_TRUE(holds(results[2], entriesOf(renewed, SPGPU_OP_C)));

    const Subject fresh(handle(), renewed, type(), allStorages().front());
    const Numbers x = wholes(renewed.cols);
    const Columns y = poison(renewed.rows);
    const Columns input = place(x);
    EXPECT_TRUE(succeeds(
        client::multiply(handle(), type(), results[2].get(), callOf({{SPGPU_OP_C}}, input, y))));
    EXPECT_TRUE(fresh.isProduct({}, x, y.elements()));
  }
}

INSTANTIATE_TEST_SUITE_P(, Algebra, TypedTest::all(), TypedTest::name);

class AlgebraCalls : public BackendTest {
 protected:
  [[nodiscard]] Problem make(Triplets triplets, Type type = Type::realDouble) const {
    return {handle(), std::move(triplets), type, allStorages()[1]};
  }
  [[nodiscard]] OwnedMatrix square(const Problem& a, const char* options = "format=csr") const {
    return client::multiplyMatrices(handle(), SPGPU_OP_N, a.matrix(), a.matrix(), options);
  }
};

TEST_P(AlgebraCalls, TheBitsDependOnNeitherTheRunNorTheThreads) {
  const Problem a = make(makeShape("rmat:10"));
  const Csr first = client::exportMatrix(handle(), square(a).get());
  const int threads = omp_get_max_threads();
  for (const int others : {1, 3}) {
    omp_set_num_threads(others);
    const OwnedMatrix again = square(a, "updatable=yes");
    EXPECT_TRUE(areIdentical(client::exportMatrix(handle(), again.get()), first));
    EXPECT_TRUE(succeeds(spgpuMatrixRecompute(handle(), again.get())));
    EXPECT_TRUE(areIdentical(client::exportMatrix(handle(), again.get()), first));
  }
  omp_set_num_threads(threads);
}

TEST_P(AlgebraCalls, WorkingMemoryFollowsTheResultAndNotTheProducts) {
  const Problem dense = make(makeRows(std::vector(150, 150), 1, 150));
  MemoryTally& tally = memoryTally();
  const int64_t before = tally.peak = tally.current;
  const OwnedMatrix c = square(dense);
  EXPECT_LT(tally.peak - before, 1.1 * client::factsOf(c.get()).bytes);
}

TEST_P(AlgebraCalls, AResultThatCannotFitIsRefusedWithItsSize) {
  const Problem row = make(makeRows({1000000}, 1, 1000000));
  spgpuMatrix_t c = nullptr;
  EXPECT_TRUE(failsWith(spgpuMatrixMultiply(handle(), &c, SPGPU_OP_T, row.matrix(), SPGPU_OP_N,
                                            row.matrix(), nullptr),
                        SPGPU_OUTOFMEMORY, "at least 1000000000000 entries, and needs 12.0 TB"));
  EXPECT_EQ(c, nullptr);
}

TEST_P(AlgebraCalls, ARecomputedMatrixRefreshesItsSolver) {
  const Problem a = make(makeDiagonal({1, 2}));
  const OwnedMatrix c = square(a, "updatable=yes");
  const client::OwnedSolver solver =
      client::createSolver(handle(), c.get(), "preconditioner=jacobi");
  EXPECT_NEAR(a.solve(solver.get(), {4, 4}).x[1].real(), 1, 1e-14);
  a.setValuesOf(make(makeDiagonal({2, 4})));
  EXPECT_TRUE(succeeds(spgpuMatrixRecompute(handle(), c.get())));
  EXPECT_EQ(a.solve(solver.get(), {4, 4}).worst.iterations, 1);
  EXPECT_EQ(factOf(solver.get(), "builds"), "2");
}

TEST_P(AlgebraCalls, NameWhatIsWrong) {
  const Problem wide = make({2, 3});
  const Problem single = make({3, 3}, Type::realFloat);
  spgpuMatrix_t a = wide.matrix();
  spgpuMatrix_t c = a;
  constexpr spgpuOperation_t n = SPGPU_OP_N;
  constexpr spgpuOperation_t t = SPGPU_OP_T;
  EXPECT_TRUE(isRefused(spgpuMatrixMultiply(handle(), &c, n, a, n, a, ""),
                        "opA(A) is 2 by 3 and opB(B) is 2 by 3"));
  EXPECT_EQ(c, nullptr);
  EXPECT_TRUE(isRefused(spgpuMatrixMultiply(handle(), nullptr, n, a, t, a, ""), "C is NULL"));
  EXPECT_TRUE(isRefused(spgpuMatrixMultiply(handle(), &c, n, a, t, nullptr, ""), "B is NULL"));
  EXPECT_TRUE(isRefused(spgpuMatrixMultiply(handle(), &c, n, a, 7, a, ""), "opB is 7"));
  EXPECT_TRUE(isRefused(spgpuMatrixMultiply(handle(), &c, n, a, t, a, "form=csr"), "form"));
  EXPECT_TRUE(
      isRefused(spgpuMatrixMultiply(handle(), &c, n, a, n, single.matrix(), ""), "B holds float"));
  EXPECT_TRUE(isRefused(spgpuDmatrixAdd(handle(), &c, 1, n, a, 1, t, a, ""), "equal shapes"));
  EXPECT_TRUE(
      isRefused(spgpuSmatrixAdd(handle(), &c, 1, n, a, 1, n, a, ""), "this call is for float"));
  EXPECT_TRUE(isRefused(spgpuMatrixTranspose(handle(), &c, t, nullptr, ""), "A is NULL"));
  EXPECT_TRUE(isRefused(spgpuMatrixRecompute(handle(), nullptr), "C is NULL"));
  EXPECT_TRUE(isRefused(spgpuMatrixRecompute(handle(), a), "not a product, sum or transpose"));
  EXPECT_TRUE(isRefused(spgpuMatrixRecompute(handle(), square(single).get()), "updatable=yes"));
}

INSTANTIATE_TEST_SUITE_P(, AlgebraCalls, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
