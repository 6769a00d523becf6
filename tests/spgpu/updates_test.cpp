// The classic calls that work element by element, against their formulas.
#include "tests/support/typed.hpp"

namespace spgpu::test {
namespace {

class Updates : public TypedTest {
 protected:
  /// Lengths around a packet and beyond a tile, aligned and not.
  void forEachExtent(const std::function<void(int, Placement)>& body) {
    for (const int length : {1, 7, 4096, 20001}) {
      for (const Placement placement : {Placement{}, {1, 1}}) {
        SCOPED_TRACE(text(length, " elements, shift ", placement.shift));
        body(length, placement);
      }
    }
  }

  /// alpha·x + beta·y
  static Numbers mix(Number alpha, const Numbers& x, Number beta, const Numbers& y) {
    return tabulate(x.size(), [&](size_t index) {
      return alpha * x[index] + (beta != 0.0 ? beta * y[index] : 0);
    });
  }
  static Numbers times(const Numbers& x, const Numbers& y) {
    return tabulate(x.size(), [&](size_t index) { return x[index] * y[index]; });
  }
};

TEST_P(Updates, ScalAndAbs) {
  forEachExtent([&](int n, Placement placement) {
    const Number alpha = whole();
    const Columns x = draw(n, 1, placement);
    const Columns y = poison(n);
    typed([&](auto calls) { calls.scal(handle(), y, n, scalar(alpha), x); });
    EXPECT_EQ(y.now(), mix(alpha, x.first, 0, {}));

    const Number side = isComplexType(type()) ? Number(-3, 4) : -5;  // Its modulus is exact.
    const Columns sides = place(
        tabulate(n, [&](size_t index) { return side * x.first[index].real(); }), 1, placement);
    typed([&](auto calls) { calls.abs(handle(), sides, n, scalar(alpha), sides); });
    const Numbers found = sides.now();
    for (int index = 0; index < n; ++index) {
      ASSERT_LT(std::abs(found[index] - alpha * std::abs(sides.first[index])),
                isSingle() ? 1e-4 : 1e-13);
    }
  });
}

TEST_P(Updates, AxpbyAxyAndAxypbz) {
  forEachExtent([&](int n, Placement placement) {
    for (const int count : {1, 3}) {
      const Number alpha = whole();
      const Number beta = whole();
      const Scalar a = scalar(alpha);
      const Scalar b = scalar(beta);
      const Columns x = draw(n, count, placement);
      const Columns y = draw(n, count, placement);
      const Columns z = poison(n, count, placement);
      const Columns w = poison(n, count, placement);
      typed([&](auto calls) {
        count == 1 ? calls.axy(handle(), z, n, a, x, y)
                   : calls.maxy(handle(), z, n, a, x, y, count, x.pitch());
        count == 1 ? calls.axypbz(handle(), w, n, b, z, a, x, x)
                   : calls.maxypbz(handle(), w, n, b, z, a, x, x, count, x.pitch());
        count == 1 ? calls.axpby(handle(), y, n, b, y, a, x)
                   : calls.maxpby(handle(), y, n, b, y, a, x, count, x.pitch());
      });
      EXPECT_EQ(z.now(), mix(alpha, times(x.first, y.first), 0, {}));
      EXPECT_EQ(w.now(), mix(alpha, times(x.first, x.first), beta, z.now()));
      EXPECT_EQ(y.now(), mix(alpha, x.first, beta, y.first));
    }
  });
}

TEST_P(Updates, ChainsUseTheNewValues) {
  forEachExtent([&](int n, Placement placement) {
    const Numbers k = wholes(6);
    const Columns x = draw(n);
    for (int variant = 0; variant < 3; ++variant) {
      const Columns y = draw(n);
      const Columns z = draw(n, 1, placement);
      const Columns w = draw(n);
      typed([&](auto calls) {
        const auto two = variant == 0 ? calls.upd_xyz : calls.abgdxyz;
        if (variant < 2)
          return two(handle(), n, scalar(k[0]), scalar(k[1]), scalar(k[2]), scalar(k[3]), x, y, z);
        calls.xyzw(handle(), n, scalar(k[0]), scalar(k[1]), scalar(k[2]), scalar(k[3]),
                   scalar(k[4]), scalar(k[5]), x, y, z, w);
      });
      EXPECT_EQ(y.now(), mix(k[0], x.first, k[1], y.first));
      EXPECT_EQ(z.now(), mix(k[2], y.now(), k[3], z.first));
      EXPECT_EQ(w.now(), variant < 2 ? w.first : mix(k[4], z.now(), k[5], w.first));
    }
  });
}

TEST_P(Updates, ZeroCoefficientsSpareOnlyTheOperandsThatArePromised) {
  const Scalar zero{0};
  const Scalar one{1};
  const Columns x = draw(9);
  const Columns bad = poison(9);
  const auto result = [&](const std::function<void(const Columns&)>& call) {
    const Columns output = poison(9);
    call(output);
    return output.now();
  };
  const auto isNan = [](const Numbers& numbers) { return std::isnan(numbers[0].real()); };
  typed([&](auto calls) {
    EXPECT_EQ(result([&](auto& z) { calls.axpby(handle(), z, 9, zero, none, one, x); }), x.first);
    EXPECT_EQ(result([&](auto& w) { calls.axypbz(handle(), w, 9, one, x, zero, none, bad); }),
              x.first);
    EXPECT_EQ(result([&](auto& w) { calls.axypbz(handle(), w, 9, zero, w, zero, bad, none); }),
              Numbers(9));
    EXPECT_EQ(
        result([&](auto& z) { calls.upd_xyz(handle(), 9, one, zero, one, zero, x, poison(9), z); }),
        x.first);
    EXPECT_TRUE(isNan(result([&](auto& y) { calls.scal(handle(), y, 9, zero, bad); })));
    EXPECT_TRUE(isNan(result([&](auto& z) { calls.axpby(handle(), z, 9, one, x, zero, bad); })));
    EXPECT_TRUE(isNan(result([&](auto& z) { calls.axy(handle(), z, 9, zero, x, bad); })));
  });
}

TEST_P(Updates, SetscalIncludesBothEnds) {
  const Columns y = draw(5000);
  const Number value = roundTo(type(), {7, 9});
  typed([&](auto calls) {
    calls.setscal(handle(), 4, 4999, 1, scalar(value), y);
    calls.setscal(handle(), 2, 1, 0, scalar(value), y);
  });
  EXPECT_EQ(y.now(), tabulate(5000, [&](size_t index) {
              return index >= 3 && index <= 4998 ? value : y.first[index];
            }));
}

TEST_P(Updates, GathAndScatSkipIndicesBelowTheBase) {
  const Buffer<int> indices = upload(queue(), std::vector{4, 0, 1, -5});
  const Columns y = draw(5);
  const Columns values = draw(4, 1, {1, 0});
  typed([&](auto calls) { calls.gath(handle(), values, 4, indices.data(), 1, y); });
  EXPECT_EQ(values.now(), (Numbers{y.first[3], values.first[1], y.first[0], values.first[3]}));

  const Numbers v = wholes(4);
  const Number beta = 2.0 * whole();
  const Columns unread = place({NAN, 8, 8, NAN, 8});
  typed([&](auto calls) {
    calls.scat(handle(), y, 4, place(v), indices.data(), 1, scalar(beta));
    calls.scat(handle(), unread, 4, place(v), indices.data(), 1, Scalar{0});
  });
  EXPECT_EQ(y.now(), (Numbers{beta * y.first[0] + v[2], y.first[1], y.first[2],
                              beta * y.first[3] + v[0], y.first[4]}));
  EXPECT_EQ(unread.now(), (Numbers{v[2], 8, 8, v[0], 8}));
}

TEST_P(Updates, ScatWithRepeatedIndicesAddsThemAllOrLetsOneWinWhole) {
  constexpr int count = 3000;
  const auto indices = Buffer<int>::filled(queue(), count, 0);
  const Columns values = place(tabulate(
      count, [](size_t index) { return Number(1, -1) * static_cast<double>(index % 100); }));
  const Columns sum = place({5});
  const Columns winner = poison(1);
  typed([&](auto calls) {
    calls.scat(handle(), sum, count, values, indices.data(), 0, Scalar{1});
    calls.scat(handle(), winner, count, values, indices.data(), 0, Scalar{0});
  });
  EXPECT_EQ(sum.now()[0], roundTo(type(), Number(1, -1) * (30.0 * 4950) + 5.0));
  EXPECT_THAT(values.now(), testing::Contains(winner.now()[0]));
}

TEST_P(Updates, KeepSubnormalsAndTheSignOfZero) {
  const Columns y = place({0x1p-140, -0.0});
  const auto first = Buffer<int>::filled(queue(), 1, 0);
  typed([&](auto calls) {
    calls.scat(handle(), y, 1, place({0x1p-141}), first.data(), 0, Scalar{1});
    calls.scal(handle(), y, 2, Scalar{1}, y);
  });
  EXPECT_EQ(y.now()[0], 0x1.8p-140);
  EXPECT_TRUE(std::signbit(y.now()[1].real()));
}

TEST_P(Updates, NoElementsIsNoWorkAndAFailureIsKept) {
  const Columns x = draw(4);
  const Scalar two{2};
  typed([&](auto calls) {
    calls.scal(handle(), none, 0, two, none);
    calls.maxpby(handle(), x, 4, two, x, two, x, -1, 4);
    calls.gath(handle(), none, -1, nullptr, 0, none);
    calls.scat(handle(), none, 0, none, nullptr, 0, two);
    EXPECT_TRUE(succeeds(spgpuGetLastStatus(handle())));
    calls.axpby(handle(), x, 4, two, none, two, x);
    EXPECT_TRUE(lastFailed("axpby: y is NULL"));
    calls.maxy(handle(), x, 2, two, x, x, 2, 1);
    EXPECT_TRUE(lastFailed("pitch is 1"));
    calls.scal(nullptr, x, 4, two, x);
    EXPECT_TRUE(isRefused(spgpuGetLastStatus(nullptr), "handle is NULL"));
  });
  EXPECT_EQ(x.now(), x.first);
}

INSTANTIATE_TEST_SUITE_P(, Updates, TypedTest::all(), TypedTest::name);

class IntegerUpdates : public BackendTest {};

TEST_P(IntegerUpdates, SetGatherAndScatter) {
  const Buffer<int> y = upload(queue(), std::vector{1, 2, 3, 4, INT32_MAX - 1});
  const Buffer<int> values = upload(queue(), std::vector{0, 9, 0});
  const Buffer<int> indices = upload(queue(), std::vector{4, -1, 0});
  spgpuIsetscal(handle(), 1, 2, 0, -7, y.data());
  spgpuIgath(handle(), values.data(), 3, indices.data(), 0, y.data());
  EXPECT_THAT(download(queue(), values), testing::ElementsAre(INT32_MAX - 1, 9, 1));
  spgpuIscat(handle(), y.data(), 2, values.data() + 1, indices.data() + 1, -1, 3);
  spgpuIscat(handle(), y.data(), 1, values.data() + 2, indices.data(), 0, 1);
  EXPECT_THAT(download(queue(), y), testing::ElementsAre(12, -20, -7, 4, INT32_MAX));
}

INSTANTIATE_TEST_SUITE_P(, IntegerUpdates, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
