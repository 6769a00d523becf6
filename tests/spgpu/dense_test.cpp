// GER, GEMV and GEMM against their definitions, and against OpenBLAS.
#include <cblas.h>
#include <omp.h>

#include "bench/graph.hpp"
#include "kernels/dense/gemm.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/dense_case.hpp"

namespace spgpu::test {
namespace {

class Dense : public TypedTest {
 protected:
  struct Operands {
    spgpuOperation_t opA;
    spgpuOperation_t opB;
    Sizes sizes;
    Number alpha;
    Number beta;
    Columns a;
    Columns b;
    Columns c;
  };

  Placement somePlacement() {
    return random() % 2 == 0
               ? Placement{}
               : Placement{static_cast<int>(random() % 3), static_cast<int>(random() % 5)};
  }

  Operands operands(spgpuOperation_t opA, spgpuOperation_t opB, Sizes sizes, bool aligned = false) {
    const auto [m, n, k] = sizes;
    const auto placement = [&] { return aligned ? Placement{} : somePlacement(); };
    const Number beta = random() % 2 == 0 ? 0 : whole();
    return {opA,
            opB,
            sizes,
            whole(),
            beta,
            opA == SPGPU_OP_N ? draw(m, k, placement()) : draw(k, m, placement()),
            opB == SPGPU_OP_N ? draw(k, n, placement()) : draw(n, k, placement()),
            beta == 0.0 ? poison(m, n, placement()) : draw(m, n, placement())};
  }

  void gemm(const Operands& o) {
    typed([&](auto calls) {
      client::check(calls.gemm(handle(), o.opA, o.opB, o.sizes.m, o.sizes.n, o.sizes.k,
                               scalar(o.alpha), o.a, o.a.pitch(), o.b, o.b.pitch(), scalar(o.beta),
                               o.c, o.c.pitch()));
    });
  }

  static testing::AssertionResult isRight(const Operands& o) {
    if (o.c.now() ==
        plainGemm(o.opA, o.opB, o.sizes, o.alpha, o.a.first, o.b.first, o.beta, o.c.first))
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << o.sizes << ", ops " << o.opA << " and " << o.opB << ", pitches " << o.a.pitch() << ' '
           << o.b.pitch() << ' ' << o.c.pitch();
  }

  testing::AssertionResult multipliesRight(spgpuOperation_t opA, spgpuOperation_t opB, Sizes sizes,
                                           bool aligned = false) {
    const Operands given = operands(opA, opB, sizes, aligned);
    gemm(given);
    return isRight(given);
  }

  /// As a block of one row, so that the gaps between its elements are watched.
  [[nodiscard]] Columns strided(Numbers numbers, int increment) const {
    if (increment < 0) std::reverse(numbers.begin(), numbers.end());
    return place(numbers, static_cast<int>(numbers.size()), {1, std::abs(increment) - 1});
  }
  static Numbers inOrder(Numbers numbers, int increment) {
    if (increment < 0) std::reverse(numbers.begin(), numbers.end());
    return numbers;
  }
  int someIncrement() { return std::array{1, 1, -1, 3, -2}[random() % 5]; }
};

const std::vector<std::pair<int, int>> vectorShapes{{1, 1},    {1, 70},    {70, 1},    {8, 3001},
                                                    {3001, 8}, {257, 263}, {20011, 3}, {2, 20011}};

TEST_P(Dense, Ger) {
  for (const auto& [m, n] : vectorShapes) {
    for (const bool conjugates : {false, true}) {
      const Numbers x = wholes(m);
      const Numbers y = wholes(n);
      const int incx = someIncrement();
      const int incy = someIncrement();
      const Number alpha = whole();
      const Columns a = draw(m, n, somePlacement());
      typed([&, m = m, n = n](auto calls) {
        client::check((conjugates ? calls.gerc : calls.geru)(handle(), m, n, scalar(alpha),
                                                             strided(x, incx), incx,
                                                             strided(y, incy), incy, a, a.pitch()));
      });
      ASSERT_TRUE(a.now() == plainGemm(SPGPU_OP_N, conjugates ? SPGPU_OP_C : SPGPU_OP_T, {m, n, 1},
                                       alpha, x, y, 1, a.first))
          << m << " by " << n;
    }
  }
}

TEST_P(Dense, Gemv) {
  for (const auto& [m, n] : vectorShapes) {
    for (const spgpuOperation_t op : allOperations) {
      const Sizes sizes{op == SPGPU_OP_N ? m : n, 1, op == SPGPU_OP_N ? n : m};
      const Number alpha = whole();
      const Number beta = random() % 2 == 0 ? 0 : whole();
      const Numbers x = wholes(sizes.k);
      const Numbers old = beta == 0.0 ? Numbers(sizes.m, NAN) : wholes(sizes.m);
      const int incx = someIncrement();
      const int incy = someIncrement();
      const Columns a = draw(m, n, somePlacement());
      const Columns y = strided(old, incy);
      typed([&, m = m, n = n](auto calls) {
        client::check(calls.gemv(handle(), op, m, n, scalar(alpha), a, a.pitch(), strided(x, incx),
                                 incx, scalar(beta), y, incy));
      });
      ASSERT_TRUE(inOrder(y.now(), incy) ==
                  plainGemm(op, SPGPU_OP_N, sizes, alpha, a.first, x, beta, old))
          << sizes << ", op " << op;
    }
  }
}

TEST_P(Dense, GemmInEveryTranspositionOnRaggedSizes) {
  for (const Sizes sizes : {Sizes{1, 1, 1},
                            {5, 7, 1},
                            {1, 9, 40},
                            {9, 1, 40},
                            {3, 2, 5},
                            {33, 17, 65},
                            {48, 48, 70},
                            {51, 44, 70},
                            {65, 66, 7},
                            {131, 70, 150},
                            {20, 70, 1500}}) {
    for (const spgpuOperation_t opA : allOperations) {
      for (const spgpuOperation_t opB : allOperations)
        ASSERT_TRUE(multipliesRight(opA, opB, sizes));
    }
  }
}

TEST_P(Dense, GemmOnFullTilesAndTheirEdges) {
  for (const spgpuOperation_t opA : {SPGPU_OP_N, SPGPU_OP_C}) {
    for (const spgpuOperation_t opB : {SPGPU_OP_N, SPGPU_OP_T}) {
      ASSERT_TRUE(multipliesRight(opA, opB, {260, 264, 52}, true));
      ASSERT_TRUE(multipliesRight(opA, opB, {259, 131, 100}));
    }
  }
  ASSERT_TRUE(
      multipliesRight(SPGPU_OP_N, SPGPU_OP_N, {2400, 300, 3}, true));  // More than one band.
}

TEST_P(Dense, TallAndThinInEveryWidth) {
  for (int width = 1; width <= 64; ++width) {
    const auto other = static_cast<int>(1 + random() % (random() % 2 == 0 ? width : 64));
    const auto rows = static_cast<int>(1 + random() % 1500);
    ASSERT_TRUE(multipliesRight(SPGPU_OP_C, SPGPU_OP_N, {width, other, rows}));
    ASSERT_TRUE(multipliesRight(SPGPU_OP_N, allOperations[width % 3], {rows, width, other}));
  }
  for (const int width : {2, 4, 9}) {  // Long enough for every block to take several turns.
    ASSERT_TRUE(multipliesRight(SPGPU_OP_C, SPGPU_OP_N, {width, 2, 1200000 / width}, true));
  }
}

// Part of the small set for compute-sanitizer.
TEST_P(Dense, EveryKernel) {
  for (const int width : {1, 2, 4, 8, 16, 19, 33, 50}) {
    ASSERT_TRUE(multipliesRight(SPGPU_OP_C, SPGPU_OP_N, {width, width, 1204}, true));
    ASSERT_TRUE(multipliesRight(SPGPU_OP_N, SPGPU_OP_N, {601, width, width}));
  }
  ASSERT_TRUE(multipliesRight(SPGPU_OP_T, SPGPU_OP_N, {3, 1, 20001}));
  ASSERT_TRUE(multipliesRight(SPGPU_OP_N, SPGPU_OP_N, {260, 132, 40}, true));
  ASSERT_TRUE(multipliesRight(SPGPU_OP_T, SPGPU_OP_T, {67, 65, 300}));
}

TEST_P(Dense, AgreesWithOpenBlasAndKeepsItsBits) {
  const int threads = omp_get_max_threads();
  const auto noise = [&](int count) {
    return tabulate(count, [&](size_t) { return roundTo(type(), randomNumber(random)); });
  };
  for (const Sizes sizes : {Sizes{70, 67, 131},
                            {12, 7, 20004},
                            {3, 4, 20004},
                            {2004, 20, 9},
                            {40, 1, 9000},
                            {90, 80, 1}}) {
    const auto [m, n, k] = sizes;
    const spgpuOperation_t opA = k > 1000   ? SPGPU_OP_C
                                 : m > 1000 ? SPGPU_OP_N
                                            : allOperations[random() % 3];
    const spgpuOperation_t opB = k > 1000 ? SPGPU_OP_N : allOperations[random() % 3];
    const int columnsOfA = opA == SPGPU_OP_N ? k : m;
    const int columnsOfB = opB == SPGPU_OP_N ? n : k;
    const Numbers scalars = noise(2);
    const Numbers a = noise(m * k);
    const Numbers b = noise(k * n);
    const Numbers c = noise(m * n);
    const auto result = [&](Placement placement) {
      const Operands given{opA,
                           opB,
                           sizes,
                           scalars[0],
                           scalars[1],
                           place(a, columnsOfA, placement),
                           place(b, columnsOfB, placement),
                           place(c, sizes.n, placement)};
      omp_set_num_threads(1 + placement.gap);
      gemm(given);
      return given.c.now();
    };
    const Numbers found = result({});
    EXPECT_TRUE(result({1, 3}) == found) << sizes;

    constexpr std::array names{CblasNoTrans, CblasTrans, CblasConjTrans};
    Numbers expected = c;
    cblas_zgemm(CblasRowMajor, names[opA], names[opB], m, n, k, &scalars[0], a.data(), columnsOfA,
                b.data(), columnsOfB, &scalars[1], expected.data(), n);
    // TF32 would miss this by far.
    for (int index = 0; index < m * n; ++index)
      ASSERT_LT(std::abs(found[index] - expected[index]), (k + 4) * (isSingle() ? 5e-7 : 1e-15))
          << sizes;
  }
  omp_set_num_threads(threads);
}

TEST_P(Dense, IncrementsMeanWhatTheyDoInOpenBlas) {
  const Number alpha = whole();
  const Number beta = whole();
  const Columns a = draw(7, 5);
  const Columns x = draw(13);
  const Columns y = draw(13);
  typed([&](auto calls) {
    client::check(
        calls.gemv(handle(), SPGPU_OP_C, 7, 5, scalar(alpha), a, 7, x, -2, scalar(beta), y, -3));
    client::check(calls.gerc(handle(), 7, 5, scalar(alpha), x, -2, y, 3, a, 7));
  });
  Numbers matrix = a.first;
  Numbers vector = y.first;
  cblas_zgemv(CblasRowMajor, CblasConjTrans, 7, 5, &alpha, matrix.data(), 5, x.first.data(), -2,
              &beta, vector.data(), -3);
  cblas_zgerc(CblasRowMajor, 7, 5, &alpha, x.first.data(), -2, vector.data(), 3, matrix.data(), 5);
  EXPECT_EQ(y.now(), vector);
  EXPECT_EQ(a.now(), matrix);
}

TEST_P(Dense, ZeroSizesAndAZeroAlphaReadNoFactor) {
  const Scalar one{1};
  const Columns c = draw(3, 2, {0, 1});
  const Columns cleared = poison(3, 2);
  const Columns y = draw(3);
  typed([&](auto calls) {
    EXPECT_TRUE(succeeds(calls.gemm(handle(), SPGPU_OP_N, SPGPU_OP_N, 0, 2, 5, one, none, 1, none,
                                    5, one, none, 1)));
    EXPECT_TRUE(succeeds(calls.gemm(handle(), SPGPU_OP_N, SPGPU_OP_N, 3, 2, 0, one, none, 3, none,
                                    1, Scalar{-2}, c, 4)));
    EXPECT_TRUE(succeeds(calls.gemm(handle(), SPGPU_OP_N, SPGPU_OP_N, 3, 2, 5, Scalar{0}, none, 3,
                                    none, 5, Scalar{0}, cleared, 3)));
    EXPECT_TRUE(succeeds(calls.gerc(handle(), 3, 2, Scalar{0}, none, 1, none, 1, c, 4)));
    EXPECT_TRUE(
        succeeds(calls.gemv(handle(), SPGPU_OP_N, 3, 0, one, none, 3, none, 1, Scalar{0}, y, 1)));
    EXPECT_TRUE(succeeds(
        calls.gemv(handle(), SPGPU_OP_N, 2, 4, Scalar{0}, none, 2, none, 1, Scalar{2}, y, -2)));
  });
  EXPECT_EQ(c.now(), tabulate(6, [&](size_t index) { return -2.0 * c.first[index]; }));
  EXPECT_EQ(cleared.now(), Numbers(6));
  EXPECT_EQ(y.now(), (Numbers{2.0 * y.first[0], y.first[1], 2.0 * y.first[2]}));
}

TEST_P(Dense, ABetaOfOneKeepsBothPartsOfAnInfinity) {
  const Number infinite = roundTo(type(), {INFINITY, 1});
  for (const auto& [width, depth] : {std::pair{1, 3}, {3, 1}, {3, 3}, {20, 3}, {70, 3}}) {
    const Columns zeros = place(Numbers(300));
    const Columns c = place(Numbers(size_t{4} * width, infinite), width);
    typed([&, width = width, depth = depth](auto calls) {
      EXPECT_TRUE(succeeds(calls.gemm(handle(), SPGPU_OP_N, SPGPU_OP_N, 4, width, depth, Scalar{1},
                                      zeros, 4, zeros, depth, Scalar{1}, c, 4)));
    });
    EXPECT_EQ(c.now(), c.first) << width << ' ' << depth;
  }
}

TEST_P(Dense, BadArgumentsAreNamedAndTheOutputStays) {
  const Scalar one{1};
  const Columns a = draw(4, 4);
  const Columns c = draw(4, 4);
  typed([&](auto calls) {
    const auto gemm = [&](int opA, int opB, int64_t k, int64_t lda, int64_t ldb, int64_t ldc) {
      return calls.gemm(handle(), opA, opB, 4, 3, k, one, a, lda, a, ldb, one, c, ldc);
    };
    EXPECT_TRUE(isRefused(gemm(3, 0, 2, 4, 4, 4), "gemm: opA is 3"));
    EXPECT_TRUE(isRefused(gemm(0, -1, 2, 4, 4, 4), "opB is -1"));
    EXPECT_TRUE(isRefused(gemm(0, 0, -2, 4, 4, 4), "k is -2"));
    EXPECT_TRUE(isRefused(gemm(0, 0, 2, 3, 4, 4), "lda is 3"));
    EXPECT_TRUE(isRefused(gemm(1, 1, 2, 2, 2, 4), "ldb is 2"));
    EXPECT_TRUE(isRefused(gemm(0, 0, 2, 4, 4, 3), "ldc is 3"));
    EXPECT_TRUE(isRefused(gemm(0, 0, 2, INT64_MAX, 4, 4), "no memory can hold"));
    EXPECT_TRUE(
        isRefused(calls.gemm(handle(), 0, 0, 4, 4, 4, one, a, 4, none, 4, one, c, 4), "B is NULL"));
    EXPECT_TRUE(isRefused(calls.gemm(handle(), 0, 0, 4, 4, 4, one, c, 4, a, 4, one, c, 4),
                          "A and C are the same"));
    EXPECT_TRUE(isRefused(calls.gemv(handle(), 0, 4, 4, one, a, 4, a, 0, one, c, 1), "incx is 0"));
    EXPECT_TRUE(isRefused(calls.gemv(handle(), 1, 4, 2, one, a, 3, a, 1, one, c, 1), "lda is 3"));
    EXPECT_TRUE(isRefused(calls.geru(handle(), 4, 4, one, a, 1, a, 0, c, 4), "incy is 0"));
    EXPECT_TRUE(isRefused(calls.geru(handle(), -4, 4, one, a, 1, a, 1, c, 4), "m is -4"));
  });
  EXPECT_EQ(c.now(), c.first);
}

INSTANTIATE_TEST_SUITE_P(, Dense, TypedTest::all(), TypedTest::name);

class GpuDense : public Dense {};

// As on a GPU whose doubles are slow, and whose shared memory is small.
TEST_P(GpuDense, EveryKernel) {
  for (const Sizes sizes : {Sizes{9, 6, 1204}, {132, 130, 40}, {67, 65, 300}, {301, 40, 44}}) {
    const bool turns = sizes.m < 300;
    const Operands o = operands(turns ? SPGPU_OP_C : SPGPU_OP_N, SPGPU_OP_N, sizes);
    withType(type(), [&](auto zero) {
      using T = decltype(zero);
      const Gemm<T> job{sizes.m,
                        sizes.n,
                        sizes.k,
                        {o.a, turns ? o.a.pitch() : 1, turns ? 1 : o.a.pitch(), turns, turns},
                        {o.b, o.b.pitch(), 1, true},
                        fromParts<T>(o.alpha.real(), o.alpha.imag()),
                        fromParts<T>(o.beta.real(), o.beta.imag()),
                        {o.c, 1, o.c.pitch()}};
      cuda::gemm(handleOf(handle()).context, job, {false, cuda::Abilities::Narrow::plain});
    });
    EXPECT_TRUE(isRight(o));
  }
}

TEST_P(GpuDense, EveryKernelForLargeFactorsTurnsThem) {
  EXPECT_TRUE(
      multipliesRight(SPGPU_OP_T, SPGPU_OP_N, {2050, 2049, isComplexType(type()) ? 2 : 67}));
}

TEST_P(GpuDense, IsCapturedWithoutPreparation) {
  for (const Sizes sizes : {Sizes{9, 6, 5000}, {67, 65, 900}}) {
    const Operands given = operands(SPGPU_OP_C, SPGPU_OP_N, sizes);
    bench::Graph(queue(), [&] { gemm(given); }).replay();
    EXPECT_TRUE(isRight(given));
  }
}

INSTANTIATE_TEST_SUITE_P(, GpuDense,
                         testing::Combine(testing::Values(Backend::gpu),
                                          testing::ValuesIn(allTypes)),
                         TypedTest::name);

}  // namespace
}  // namespace spgpu::test
