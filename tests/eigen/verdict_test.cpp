// Pencils whose residuals are no guide: success must mean right values, and right values success.
#include "tests/support/eigenpairs.hpp"

namespace spgpu::test {
namespace {

using Verdicts = BackendTest;

/// Of length 1, from elements whose matrix is given for a length of 1 and grows by a power of it.
Triplets assembleCantilever(int elements, const std::array<double, 16>& element, int power) {
  const double length = 1.0 / elements;
  Triplets beam{2 * elements, 2 * elements};
  for (int first = -2; first + 2 < beam.rows; first += 2) {
    for (int place = 0; place < 16; ++place) {
      const int row = first + place / 4;
      const int column = first + place % 4;
      if (row < 0 || column < 0) continue;
      append(beam, row, column, element.at(place) * std::pow(length, power + row % 2 + column % 2));
    }
  }
  return beam;
}

Triplets stiffness(int elements) {
  return assembleCantilever(elements, {12, 6, -12, 6, 6, 4, -6, 2, -12, -6, 12, -6, 6, 2, -6, 4},
                            -3);
}

Triplets mass(int elements) {
  return changed(
      assembleCantilever(elements,
                         {156, 22, 54, -13, 22, 4, 13, -3, 54, 13, 156, -22, -13, -3, -22, 4}, 1),
      [](int, int, Number value) { return value / 420.0; });
}

TEST_P(Verdicts, NoiseInSinglePrecisionIsNotCalledAValue) {
  constexpr double lowest = 12.3624;
  int successes = 0;
  for (const int elements : {4, 8, 16, 32, 64, 128}) {
    const Eigenpairs pairs =
        Pencil(handle(), Type::realFloat, stiffness(elements), mass(elements)).solve(2);
    if (pairs.status != SPGPU_SUCCESS) continue;
    ++successes;
    EXPECT_NEAR(pairs.values[0], lowest, 0.01 * lowest) << elements;
  }
  EXPECT_GE(successes, 2);
}

TEST_P(Verdicts, ATokenMassChangesNoValue) {
  const auto lowest = [&](double token) {
    const Numbers lumped =
        tabulate(24, [=](size_t row) { return row % 2 == 0 ? 1.0 / 12 : token; });
    const Eigenpairs pairs =
        Pencil(handle(), Type::realDouble, stiffness(12), makeDiagonal(lumped)).solve(4);
    EXPECT_TRUE(succeeds(pairs.status)) << token;
    return Numbers(pairs.values.begin(), pairs.values.end());
  };
  const Numbers expected = lowest(1e-10);
  for (const double token : {1e-14, 1e-20, 1e-30})
    EXPECT_LT(distance(lowest(token), expected), 1e-5) << token;
}

TEST_P(Verdicts, EveryKernelWithAPenaltyOnTheEdge) {
  constexpr int side = 10;
  const auto isEdge = [](int place) { return place % (side - 1) == 0; };
  const Triplets membrane =
      changed(makeProblem(text("poisson5:", side)), [&](int row, int column, Number value) {
        return row == column && (isEdge(row % side) || isEdge(row / side)) ? 1e30 : value;
      });
  for (const Type type : {Type::realDouble, Type::complexFloat}) {
    const Eigenpairs pairs = Pencil(handle(), type, membrane).solve(4);
    ASSERT_TRUE(succeeds(pairs.status));
    for (size_t pair = 0; pair < 4; ++pair)
      EXPECT_NEAR(pairs.values[pair], gridSpectrum(side - 2, 2)[pair], 1e-4);
  }
}

TEST_P(Verdicts, AStartThatPassesByChanceStillFindsTheExtreme) {
  Numbers diagonal(300000, 1);
  diagonal.back() = 0.97;
  const Eigenpairs pairs = Pencil(handle(), Type::realFloat, makeDiagonal(diagonal)).solve(1);
  ASSERT_TRUE(succeeds(pairs.status));
  EXPECT_NEAR(pairs.values[0], 0.97, 1e-3);
}

INSTANTIATE_TEST_SUITE_P(, Verdicts, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
