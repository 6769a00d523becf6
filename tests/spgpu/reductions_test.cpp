// The reductions, with their results on the host and on the device.
#include <omp.h>

#include "tests/support/typed.hpp"

namespace spgpu::test {
namespace {

enum Kind { dot, nrm2, asum, amax };
constexpr std::array kinds{dot, nrm2, asum, amax};

class Reductions : public TypedTest {
 protected:
  static Type resultType(Kind kind) { return kind == dot ? type() : realType(); }

  /// By the single form for one column, and otherwise by the m form.
  Numbers reduce(Kind kind, int n, const Columns& a, const Columns& b, int count = 1) {
    RawBytes bytes(count * sizeOf(resultType(kind)), 0x55);
    const Untyped y{bytes.data()};
    typed([&](auto calls) {
      using Calls = decltype(calls);
      const std::array singles{calls.nrm2, calls.asum, calls.amax};
      const std::array multiples{calls.mnrm2, calls.masum, calls.mamax};
      if (count > 1) {
        return kind == dot ? calls.mdot(handle(), y, n, a, b, count, a.pitch())
                           : multiples[kind - 1](handle(), y, n, a, count, a.pitch());
      }
      if (kind == dot) {
        *static_cast<typename Calls::Value*>(y) = calls.dot(handle(), n, a, b);
      } else {
        *static_cast<typename Calls::Real*>(y) = singles[kind - 1](handle(), n, a);
      }
    });
    return decode(resultType(kind), bytes);
  }
  double reduce(Kind kind, const Numbers& numbers) {
    const Columns x = place(numbers);
    return reduce(kind, static_cast<int>(numbers.size()), x, x)[0].real();
  }

  Numbers reduceOnDevice(Kind kind, int n, const Columns& a, const Columns& b, int count) {
    const Columns results(queue(), resultType(kind), 1, {}, Numbers(count, NAN));
    typed([&](auto calls) {
      if (count == 1) {
        client::check(kind == dot ? calls.dotDevice(handle(), results, n, a, b)
                                  : calls.nrm2Device(handle(), results, n, a));
      } else {
        client::check(kind == dot ? calls.mdotDevice(handle(), results, n, a, b, count, a.pitch())
                                  : calls.mnrm2Device(handle(), results, n, a, count, a.pitch()));
      }
    });
    return results.now();
  }

  static Number expected(Kind kind, const Columns& a, const Columns& b, int column, int count) {
    std::complex<long double> sum = 0;
    for (size_t index = column; index < a.first.size(); index += count) {
      const Number value = a.first[index];
      if (kind == dot) sum += std::conj(value) * b.first[index];
      if (kind == nrm2) sum += std::norm(value);
      if (kind == asum) sum += std::abs(value);
      if (kind == amax) sum = std::max<long double>(sum.real(), std::abs(value));
    }
    return Number(kind == nrm2 ? std::sqrt(sum) : sum);
  }

  static double tolerance() { return isSingle() ? 2e-5 : 4e-14; }

  void check(int n, int count, Placement placement) {
    const Columns a = draw(n, count, placement);
    const Columns b = draw(n, count, placement);
    for (const Kind kind : kinds) {
      const Numbers found = reduce(kind, n, a, b, count);
      for (int column = 0; column < count; ++column) {
        const Number wanted = expected(kind, a, b, column, count);
        ASSERT_LE(std::abs(found[column] - wanted),
                  kind == dot ? 0 : tolerance() * std::abs(wanted))
            << "kind " << kind << ", " << n << " elements, column " << column << " of " << count;
      }
      if (kind == dot || kind == nrm2) {
        ASSERT_EQ(reduceOnDevice(kind, n, a, b, count), found);
      }
    }
  }
};

// Part of the small set for compute-sanitizer.
TEST_P(Reductions, EveryKernel) {
  for (const int n : {0, 1, 33, 9001}) {
    check(n, 1, {});
    check(n, 3, {1, 1});
  }
}

TEST_P(Reductions, LongVectorsAndManyColumns) {
  check(2300001, 1, {});
  check(2, 70000, {});
}

TEST_P(Reductions, EveryElementCounts) {
  for (const int place : {0, 2, 31, 300, 4095, 4096, 9000}) {
    Numbers numbers(9001);
    numbers[place] = -(1 + (isSingle() ? 0x1p-20 : 0x1p-50));  // A double must not pass as a float.
    for (const Kind kind : {nrm2, asum, amax})
      EXPECT_EQ(reduce(kind, numbers), -numbers[place].real()) << place;
    numbers[place] = isComplexType(type()) ? Number(INFINITY, NAN) : NAN;
    numbers[17] = INFINITY;
    for (const Kind kind : kinds) EXPECT_TRUE(std::isnan(reduce(kind, numbers))) << place;
  }
  EXPECT_EQ(reduce(nrm2, {1, -INFINITY, INFINITY}), INFINITY);
}

TEST_P(Reductions, NormsHoldAcrossTheExponentRange) {
  const int least = isSingle() ? -149 : -1074;
  const int most = isSingle() ? 125 : 1021;
  for (int exponent = least; exponent <= most; exponent += exponent > most - 8 ? 1 : 7) {
    const double unit = std::ldexp(1, exponent);
    EXPECT_NEAR(reduce(nrm2, {3 * unit, 0, -4 * unit}) / unit, 5, 5 * tolerance()) << exponent;
    if (isComplexType(type())) {
      EXPECT_NEAR(reduce(amax, {{3 * unit, 4 * unit}}) / unit, 5, 5 * tolerance()) << exponent;
    }
  }
  for (const double unit :
       {0x1p484 * 1.125, 0x1p-513 * 1.125}) {  // 3 and 4 on either side of a limit.
    if (isSingle()) break;
    EXPECT_NEAR(reduce(nrm2, {3 * unit, 4 * unit}) / unit, 5, 5 * tolerance());
  }
}

TEST_P(Reductions, AlignmentThreadsAndColumnsChangeNoBit) {
  constexpr int n = 50003;
  const int threads = omp_get_max_threads();
  const Numbers numbers = tabulate(n, [&](size_t) { return randomNumber(random); });
  const Columns aligned = place(numbers);
  const Columns shifted = place(numbers, 1, {1, 0});
  const Columns twice = place(tabulate(2 * n, [&](size_t index) { return numbers[index / 2]; }), 2);
  for (const Kind kind : kinds) {
    omp_set_num_threads(3);
    const Number first = reduce(kind, n, aligned, aligned)[0];
    omp_set_num_threads(1);
    EXPECT_EQ(reduce(kind, n, shifted, aligned)[0], first);
    EXPECT_EQ(reduce(kind, n, twice, twice, 2), Numbers(2, first));
  }
  omp_set_num_threads(threads);
}

TEST_P(Reductions, AFailureGivesNanOrAStatus) {
  const Columns x = draw(4);
  typed([&](auto calls) {
    EXPECT_EQ(calls.asum(handle(), -3, none), 0);
    EXPECT_TRUE(std::isnan(calls.nrm2(handle(), 4, none)));
    EXPECT_TRUE(lastFailed("nrm2: x is NULL"));
    calls.mdot(handle(), none, 2, x, x, 2, 2);
    EXPECT_TRUE(lastFailed("y is NULL"));
    EXPECT_TRUE(isRefused(calls.dotDevice(handle(), none, 4, x, x), "result is NULL"));
    EXPECT_TRUE(isRefused(calls.nrm2Device(handle(), x, -1, x), "n is -1"));
    EXPECT_TRUE(isRefused(calls.mdotDevice(handle(), x, 2, x, x, 2, 1), "pitch is 1"));
  });
}

INSTANTIATE_TEST_SUITE_P(, Reductions, TypedTest::all(), TypedTest::name);

class OtherDots : public BackendTest {};

TEST_P(OtherDots, DotuDoesNotConjugate) {
  const Columns singles(queue(), Type::complexFloat, 1, {}, {{1, 2}, {0, 1}});
  const Columns doubles(queue(), Type::complexDouble, 1, {}, singles.first);
  const cuFloatComplex single = spgpuCdotu(handle(), 2, singles, singles);
  const cuDoubleComplex twice = spgpuZdotu(handle(), 2, doubles, doubles);
  EXPECT_EQ(Number(single.x, single.y), Number(-4, 4));
  EXPECT_EQ(Number(twice.x, twice.y), Number(-4, 4));
}

TEST_P(OtherDots, GramGivesEveryPair) {
  const Columns a(queue(), Type::realDouble, 2, {0, 1}, {1, 2, 3, 4});
  const Columns b(queue(), Type::realDouble, 2, {0, 1}, {5, 6, 7, 9});
  std::array<double, 4> gram{};
  spgpuDmdotGram(handle(), gram.data(), 2, a, b, 2, 3);
  EXPECT_THAT(gram, testing::ElementsAre(26, 38, 33, 48));
}

INSTANTIATE_TEST_SUITE_P(, OtherDots, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
