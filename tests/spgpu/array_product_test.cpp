// The products on a caller's own arrays, classic and new, against their formula.
#include <algorithm>
#include <numeric>
#include <set>

#include "bench/graph.hpp"
#include "tests/support/laid_out.hpp"
#include "tests/support/typed.hpp"

namespace spgpu::test {
namespace {

std::vector<Arrangement> arrangements(std::initializer_list<int> hackSizes) {
  std::vector<Arrangement> all{{Format::csr},
                               {Format::csr, 0, true, 0, true},
                               {Format::ell, 0, true, 0},
                               {Format::ell, 0, false},
                               {Format::dia}};
  for (const int hackSize : hackSizes) {
    all.push_back({Format::hell, hackSize, true, hackSize % 2 == 0 ? 1 : 0});
    all.push_back({Format::hdia, hackSize});
  }
  return all;
}

class ArrayProducts : public TypedTest {
 protected:
  /// Without duplicates, and with whole values.
  Triplets shape(const Triplets& given) {
    Triplets distinct{given.rows, given.cols};
    std::set<std::pair<int, int>> seen;
    for (int64_t entry = 0; entry < given.size(); ++entry) {
      if (!seen.emplace(given.rowIndices[entry], given.colIndices[entry]).second) continue;
      distinct.rowIndices.push_back(given.rowIndices[entry]);
      distinct.colIndices.push_back(given.colIndices[entry]);
      distinct.values.push_back(whole());
    }
    return distinct;
  }

  static client::Call callOf(int count, Number alpha, const Columns& x, Number beta,
                             const Columns* y) {
    return {{SPGPU_OP_N, SPGPU_COL_MAJOR, count},
            x.data(),
            x.leading(),
            y != nullptr ? y->data() : nullptr,
            y != nullptr ? y->leading() : 0,
            {alpha.real(), alpha.imag()},
            {beta.real(), beta.imag()}};
  }

  /// Draws the scalars, whether z is y, the placement, and for ELL and HELL a map of the rows.
  testing::AssertionResult multipliesRight(const Triplets& triplets, client::Arrays arrays,
                                           int count) {
    const auto placement = [&] {
      return Placement{static_cast<int>(random() % 3), static_cast<int>(random() % 3)};
    };
    const Number alpha = whole();
    const Number beta = random() % 3 == 0 ? 0 : whole();
    const Columns x = draw(triplets.cols, count, placement());
    const Columns y =
        beta != 0.0 ? draw(triplets.rows, count, placement()) : poison(triplets.rows, count);
    const Columns apart = poison(triplets.rows, count, placement());
    const Columns& z = random() % 2 == 0 ? y : apart;
    std::vector<int> targets(triplets.rows);
    std::iota(targets.begin(), targets.end(), 0);
    Buffer<int> rowMap;
    if ((arrays.format == Format::ell || arrays.format == Format::hell) && random() % 2 == 0) {
      std::shuffle(targets.begin(), targets.end(), random);
      rowMap = upload(queue(), targets);
      arrays.rowMap = rowMap.data();
    }

    const Columns* given = beta != 0.0 || &z == &y ? &y : nullptr;
    client::check(client::multiply(handle(), arrays, callOf(count, alpha, x, beta, given), z.data(),
                                   z.leading()));
    Numbers expected = tabulate(
        y.first.size(), [&](size_t index) { return beta != 0.0 ? beta * y.first[index] : 0; });
    for (int64_t entry = 0; entry < triplets.size(); ++entry) {
      for (int column = 0; column < count; ++column) {
        expected[targets[triplets.rowIndices[entry]] * count + column] +=
            alpha * triplets.values[entry] * x.first[triplets.colIndices[entry] * count + column];
      }
    }
    if (z.now() == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << nameOf(arrays.format) << ", pitch " << arrays.pitch << ", " << count << " columns";
  }

  //  1 . . 2 .
  //  . 3 . . .
  //  4 . 5 6 .
  //  . . . . .
  //  . . 7 . 8
  const Triplets example{
      5, 5, {0, 0, 1, 2, 2, 2, 4, 4}, {0, 3, 1, 0, 2, 3, 2, 4}, {1, 2, 3, 4, 5, 6, 7, 8}};
};

TEST_P(ArrayProducts, AwkwardShapes) {
  for (const std::string& name : smallShapeNames()) {
    const Triplets triplets = shape(makeShape(name));
    for (const Arrangement& arrangement : arrangements({1, 5, 32, 64})) {
      const LaidOut matrix(queue(), type(), triplets, arrangement);
      ASSERT_TRUE(multipliesRight(triplets, matrix.arrays, 1)) << name;
      ASSERT_TRUE(multipliesRight(triplets, matrix.arrays, static_cast<int>(2 + random() % 9)))
          << name;
    }
  }
}

// Part of the small set for compute-sanitizer.
TEST_P(ArrayProducts, EveryKernel) {
  const Triplets triplets = shape(makeShape("everyKindNarrow"));
  for (const Arrangement& arrangement : arrangements({32})) {
    const LaidOut matrix(queue(), type(), triplets, arrangement);
    for (const int count : {1, 2, 3, 8, 67})
      ASSERT_TRUE(multipliesRight(triplets, matrix.arrays, count));
  }
}

TEST_P(ArrayProducts, CsrCutsLongRowsWhereverTheyLieAndWhateverNnzSays) {
  Triplets given{3000, 1500};
  for (int row = 0; row < given.rows; ++row) {
    const int length = row < 6        ? 256 + row % 2
                       : row % 97 < 3 ? static_cast<int>(random() % 1500)
                                      : row % 2;
    for (int column = 0; column < length; ++column) {
      given.rowIndices.push_back(row);
      given.colIndices.push_back(column);
      given.values.emplace_back(1);
    }
  }
  const Triplets triplets = shape(given);
  LaidOut matrix(queue(), type(), triplets, {Format::csr});
  for (const int64_t nnz :
       {triplets.size(), triplets.size() / 2, int64_t{0}, int64_t{1}, triplets.size() * 3}) {
    matrix.arrays.extent = nnz;
    EXPECT_TRUE(multipliesRight(triplets, matrix.arrays, 1)) << nnz;
    EXPECT_TRUE(multipliesRight(triplets, matrix.arrays, 11)) << nnz;
  }
}

TEST_P(ArrayProducts, EveryKernelForTallHacks) {
  // The long rows are in the first hack, in the last, which is cut short, and in one that is tall
  // for some of these hack sizes only.
  Triplets given{333, 900};
  for (int row = 0; row < given.rows; ++row) {
    const int length = row == 2 ? 900 : row == 332 ? 500 : row == 150 ? 200 : 1;
    for (int column = 0; column < length; ++column) {
      given.rowIndices.push_back(row);
      given.colIndices.push_back(length > 1 ? column : row);
      given.values.emplace_back(1);
    }
  }
  const Triplets triplets = shape(given);
  for (const int hackSize : {1, 32, 80}) {
    const LaidOut matrix(queue(), type(), triplets, {Format::hdia, hackSize});
    for (const int count : {1, 2, 3, 11})
      EXPECT_TRUE(multipliesRight(triplets, matrix.arrays, count));
  }
}

TEST_P(ArrayProducts, TheWorkedExample) {
  const Number p = NAN;
  const Columns x = place({1, 2, 3, 4, 5});
  const Numbers product{9, 6, 43, 0, 61};
  const auto ints = [&](const std::vector<int>& numbers) { return upload(queue(), numbers); };
  typed([&](auto calls) {
    const Columns z = poison(5);
    calls.hellspmv(handle(), z, none, Scalar{1}, place({1, 3, 2, p, 4, p, 5, p, 6, p, 7, p, 8, p}),
                   ints({1, 2, 4, 0, 1, 0, 3, 0, 4, 0, 3, 0, 5, 0}).data(), 2,
                   ints({0, 4, 10}).data(), ints({2, 1, 3, 0, 2}).data(), nullptr, -7, 5, x,
                   Scalar{0}, 1);
    EXPECT_EQ(z.now(), product);
    const Columns fromDia = poison(5);
    calls.diaspmv(handle(), fromDia, none, Scalar{1},
                  place({0, 0, 4, 0, 7, 1, 3, 5, 0, 8, 0, 0, 6, 0, 0, 2, 0, 0, 0, 0}),
                  ints({-2, 0, 1, 3}).data(), 5, 5, 5, 4, x, Scalar{0});
    EXPECT_EQ(fromDia.now(), product);
    const Columns fromHdia = poison(5);
    calls.hdiaspmv(
        handle(), fromHdia, none, Scalar{1}, place({1, 3, 2, 0, 4, 0, 5, 0, 6, 0, 7, p, 8, p}),
        ints({0, 3, -2, 0, 1, -2, 0}).data(), 2, ints({0, 2, 5, 7}).data(), 5, 5, x, Scalar{0});
    EXPECT_EQ(fromHdia.now(), product);
  });
}

TEST_P(ArrayProducts, ZeroAlphaIsSpecialOnlyInTheNewCalls) {
  for (const Arrangement& arrangement : arrangements({32})) {
    const LaidOut matrix(queue(), type(), example, arrangement);
    const Columns y = draw(5, 2);
    client::check(client::multiply(handle(), matrix.arrays, callOf(2, 0, poison(5, 2), 1, &y),
                                   y.data(), y.leading()));
    const bool isNew = arrangement.format == Format::csr || arrangement.format == Format::dia;
    EXPECT_EQ(y.now() == y.first, isNew) << nameOf(arrangement.format);
  }
}

TEST_P(ArrayProducts, PaddingCarriesNoInfinity) {
  for (const Arrangement& arrangement : arrangements({2})) {
    const LaidOut matrix(queue(), type(), example, arrangement);
    const Columns z = poison(5);
    client::check(client::multiply(handle(), matrix.arrays,
                                   callOf(1, 1, place({INFINITY, 2, 3, INFINITY, 5}), 0, nullptr),
                                   z.data(), 5));
    EXPECT_THAT(z.now(), testing::ElementsAre(testing::_, 6., testing::_, 0., 61.))
        << nameOf(arrangement.format);
  }
}

TEST_P(ArrayProducts, NameTheArgumentAtFaultAndWriteNothing) {
  const Columns x = draw(5, 2);
  const Columns z = draw(5, 2);
  const auto attempt = [&](const Arrangement& arrangement,
                           const std::function<void(client::Arrays&, client::Call&)>& spoil) {
    LaidOut matrix(queue(), type(), example, arrangement);
    client::Call call = callOf(2, 1, x, 1, &z);
    spoil(matrix.arrays, call);
    return client::multiply(handle(), matrix.arrays, call, z.data(), call.ldy);
  };
  for (const Arrangement& arrangement : arrangements({2})) {
    EXPECT_TRUE(
        isRefused(attempt(arrangement, [](auto& a, auto&) { a.values = nullptr; }), " is NULL"));
    EXPECT_TRUE(
        isRefused(attempt(arrangement, [](auto&, auto& call) { call.x = nullptr; }), "x is NULL"));
    EXPECT_TRUE(
        isRefused(attempt(arrangement, [](auto&, auto& call) { call.y = nullptr; }), "y is NULL"));
    EXPECT_TRUE(isRefused(attempt(arrangement, [](auto&, auto& call) { call.x = call.y; }),
                          "the same array"));
    EXPECT_TRUE(
        isRefused(attempt(arrangement, [](auto&, auto& call) { call.ldy = 4; }), "zpitch is 4"));
  }
  EXPECT_TRUE(isRefused(attempt({Format::hell, 2}, [](auto& a, auto&) { a.pitch = 0; }),
                        "hellspmm: hackSize is 0"));
  EXPECT_TRUE(isRefused(attempt({Format::hell, 2}, [](auto& a, auto&) { a.lengths = nullptr; }),
                        "rS is NULL"));
  EXPECT_TRUE(
      isRefused(attempt({Format::ell}, [](auto& a, auto&) { a.indexPitch = 4; }), "rPPitch is 4"));
  EXPECT_TRUE(
      isRefused(attempt({Format::dia}, [](auto& a, auto&) { a.pitch = 4; }), "dMPitch is 4"));
  EXPECT_TRUE(
      isRefused(attempt({Format::csr}, [](auto& a, auto&) { a.base = 2; }), "baseIndex is 2"));
  EXPECT_TRUE(isRefused(attempt({Format::csr}, [](auto& a, auto&) { a.rows = -1; }), "rows is -1"));
  EXPECT_TRUE(succeeds(attempt({Format::hdia, 2}, [](auto& a, auto&) { a.rows = -1; })));
  EXPECT_EQ(z.now(), z.first);
}

TEST_P(ArrayProducts, EllcsputOverwritesTheEntriesThatExist) {
  const LaidOut matrix(queue(), type(), example, {Format::ell});
  const Buffer<int> rows = upload(queue(), std::vector{3, 3, 0, 4, 1, 5, 1});
  const Buffer<int> columns = upload(queue(), std::vector{1, 4, 1, 1, 2, 3, 4});
  const Columns values = draw(7);
  const Number alpha = whole();
  const client::Arrays& a = matrix.arrays;
  typed([&](auto calls) {
    calls.ellcsput(handle(), scalar(alpha), Untyped{a.values}, a.indices, a.pitch, a.indexPitch,
                   a.lengths, 7, rows.data(), columns.data(), values, 1);
  });
  Triplets changed = example;
  for (const auto& [entry, given] : {std::pair{3, 0}, {5, 1}, {6, 5}, {1, 6}})
    changed.values[entry] = alpha * values.first[given];
  EXPECT_TRUE(multipliesRight(changed, a, 5));
}

INSTANTIATE_TEST_SUITE_P(, ArrayProducts, TypedTest::all(), TypedTest::name);

class GpuArrayProducts : public ArrayProducts {};

TEST_P(GpuArrayProducts, AreCapturedWithoutPreparation) {
  const Triplets triplets = shape(makeShape("everyKindNarrow"));
  for (const Arrangement& arrangement : arrangements({32})) {
    const LaidOut matrix(queue(), type(), triplets, arrangement);
    const Columns x = draw(triplets.cols);
    const auto multiplyInto = [&](const Columns& z) {
      EXPECT_TRUE(succeeds(
          client::multiply(handle(), matrix.arrays, callOf(1, 1, x, 0, nullptr), z.data(), 0)));
    };
    const Columns replayed = poison(triplets.rows);
    const Columns direct = poison(triplets.rows);
    const bench::Graph graph(queue(), [&] { multiplyInto(replayed); });
    graph.replay();
    graph.replay();
    multiplyInto(direct);
    EXPECT_EQ(replayed.now(), direct.now());
  }
}

INSTANTIATE_TEST_SUITE_P(, GpuArrayProducts,
                         testing::Combine(testing::Values(Backend::gpu),
                                          testing::Values(Type::realDouble)),
                         TypedTest::name);

}  // namespace
}  // namespace spgpu::test
