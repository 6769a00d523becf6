// The updates that read their scalars on the device, and the loop that they are for.
#include "bench/graph.hpp"
#include "tests/support/laid_out.hpp"
#include "tests/support/typed.hpp"

namespace spgpu::test {
namespace {

class DeviceScalars : public TypedTest {};

TEST_P(DeviceScalars, AxpbyTakesRatiosForEachColumn) {
  constexpr int n = 2500;
  // Division by these is exact.
  const Numbers bottoms =
      isComplexType(type()) ? Numbers{{1, 1}, {0, -2}, {-4, 0}} : Numbers{2, -1, 4};
  for (const int count : {1, 3}) {
    const Columns x = draw(n, count, {0, 1});
    const Columns y = draw(n, count, {0, 1});
    const Columns tops = draw(count);
    const Columns bottom = place(bottoms);
    const Number alpha = whole();
    const Number beta = whole();
    typed([&](auto calls) {
      client::check(count == 1
                        ? calls.axpbyDevice(handle(), y, n, scalar(beta), none, bottom, y,
                                            scalar(alpha), tops, bottom, x)
                        : calls.maxpbyDevice(handle(), y, n, scalar(beta), none, bottom, y,
                                             scalar(alpha), tops, bottom, x, count, x.pitch()));
    });
    EXPECT_EQ(
        y.now(), tabulate(x.first.size(), [&](size_t index) {
          return (beta * y.first[index] + alpha * tops.first[index % count] * x.first[index]) /
                 bottoms[index % count];
        }));
  }
}

TEST_P(DeviceScalars, AZeroTopReadsNeitherItsBottomNorItsVector) {
  const Columns zero = place({0});
  const Columns x = draw(5);
  const Columns bad = poison(5);
  const Columns first = poison(5);
  const Columns second = poison(5);
  const Scalar one{1};
  typed([&](auto calls) {
    EXPECT_TRUE(
        succeeds(calls.axpbyDevice(handle(), first, 5, one, zero, zero, bad, one, none, none, x)));
    EXPECT_TRUE(succeeds(
        calls.axpbyDevice(handle(), second, 5, one, none, none, x, Scalar{0}, bad, none, none)));
    EXPECT_TRUE(
        isRefused(calls.axpbyDevice(handle(), first, 5, one, zero, none, none, one, none, none, x),
                  "y is NULL"));
  });
  EXPECT_EQ(first.now(), x.first);
  EXPECT_EQ(second.now(), x.first);
}

TEST_P(DeviceScalars, RscalDividesAndTurnsADivisorOfZeroIntoZeros) {
  const Columns divisors(queue(), realType(), 1, {}, {4, 0});
  const Columns x = draw(3000, 2);
  const Columns single = draw(3, 1, {1, 0});
  typed([&](auto calls) {
    EXPECT_TRUE(succeeds(calls.mrscalDevice(handle(), x, 3000, divisors, x, 2, 3000)));
    EXPECT_TRUE(succeeds(calls.rscalDevice(handle(), single, 3, divisors, single)));
  });
  EXPECT_EQ(x.now(), tabulate(6000, [&](size_t index) {
              return index % 2 == 0 ? x.first[index] / 4.0 : 0;
            }));
  EXPECT_EQ(single.now(), tabulate(3, [&](size_t index) { return single.first[index] / 4.0; }));
}

// On a GPU, two steps are captured on a new handle, and replayed with no wait between them.
TEST_P(DeviceScalars, ConjugateGradientsNeverWait) {
  constexpr int n = 9000;
  Triplets triplets{n, n};
  for (int row = 0; row < n; ++row) {
    for (int column = std::max(row - 1, 0); column < std::min(row + 2, n); ++column) {
      triplets.rowIndices.push_back(row);
      triplets.colIndices.push_back(column);
      triplets.values.emplace_back(row == column ? 4 : -1);
    }
  }
  const LaidOut matrix(queue(), type(), triplets, {Format::csr});
  const Columns r = draw(n);
  const Columns p = place(r.first);
  const Columns q = poison(n);
  const Columns x = place(Numbers(n));
  Number squares = 0;
  for (const Number element : r.first) squares += std::norm(element);
  const std::array rho{place({squares}), poison(1)};
  const Columns curvature = poison(1);
  const Scalar one{1};

  const auto twoSteps = [&] {
    typed([&](auto calls) {
      for (const int now : {0, 1}) {
        client::check(client::multiply(handle(), matrix.arrays, {{}, p.data()}, q.data(), n));
        client::check(calls.dotDevice(handle(), curvature, n, p, q));
        client::check(
            calls.axpbyDevice(handle(), x, n, one, none, none, x, one, rho[now], curvature, p));
        client::check(calls.axpbyDevice(handle(), r, n, one, none, none, r, Scalar{-1}, rho[now],
                                        curvature, q));
        client::check(calls.dotDevice(handle(), rho[1 - now], n, r, r));
        client::check(
            calls.axpbyDevice(handle(), p, n, one, rho[1 - now], rho[now], p, one, none, none, r));
      }
    });
  };
  std::optional<bench::Graph> graph;
  if (!queue().onHost()) graph.emplace(queue(), twoSteps);
  for (int pair = 0; pair < 15; ++pair) graph ? graph->replay() : twoSteps();

  const Numbers solution = x.now();
  Numbers residual = r.first;
  for (int64_t entry = 0; entry < triplets.size(); ++entry) {
    residual[triplets.rowIndices[entry]] -=
        triplets.values[entry] * solution[triplets.colIndices[entry]];
  }
  for (const Number element : residual) ASSERT_LT(std::abs(element), isSingle() ? 1e-5 : 1e-13);
}

INSTANTIATE_TEST_SUITE_P(, DeviceScalars, TypedTest::all(), TypedTest::name);

class GpuScalars : public GpuTest {};

TEST_F(GpuScalars, WhatWouldWaitOrFaultIsRefused) {
  const auto x = Buffer<double>::filled(queue(), 4, 0);
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(std::isnan(spgpuDnrm2(handle(), 4, x.data())));
    EXPECT_TRUE(isRefused(spgpuGetLastStatus(handle()), "being captured"));
    spgpuDsetscal(handle(), 0, 3, 0, 2, x.data());
  });
  graph.replay();
  EXPECT_EQ(spgpuDnrm2(handle(), 4, x.data()), 4);
  const client::Handle host(SPGPU_DEVICE_HOST);
  double result = 0;
  EXPECT_TRUE(isRefused(spgpuDnrm2Device(host, &result, 4, x.data()), "cannot reach"));
}

}  // namespace
}  // namespace spgpu::test
