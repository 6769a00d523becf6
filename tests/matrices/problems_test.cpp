// The generators that have values of their own.
#include <set>

#include "client/system.hpp"
#include "client/traits.hpp"
#include "io/array.hpp"
#include "matrices/generators.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

std::vector<double> rowOf(const Csr& matrix, int row) {
  std::vector<double> values;
  for (int64_t entry = matrix.pattern.offsets[row]; entry < matrix.pattern.offsets[row + 1];
       ++entry)
    values.push_back(matrix.value(entry).real);
  return values;
}

auto isNear(const std::vector<double>& values) {
  return Pointwise(DoubleNear(1e-12), values);
}

TEST(Problems, ADiagonalCountsTheNeighboursBeyondTheBoundary) {
  EXPECT_THAT(rowOf(generateMatrix("poisson5:3"), 0), ElementsAre(4, -1, -1));
  EXPECT_THAT(rowOf(generateMatrix("poisson7:3"), 0), ElementsAre(6, -1, -1, -1));
  EXPECT_THAT(rowOf(generateMatrix("poisson27:1"), 0), ElementsAre(26));
  EXPECT_THAT(rowOf(generateMatrix("anisotropic:3"), 0), isNear({2.202, -1, -0.1, -0.001}));
}

TEST(Problems, JumpsTakeTheHarmonicMean) {
  // The point (7, 0, 0) has k = 1, and its next in x has k = 10.
  EXPECT_THAT(rowOf(generateMatrix("jumps:9"), 7), isNear({-1, 5 + 20 / 11.0, -20 / 11.0, -1, -1}));
}

TEST(Problems, ConvectionIsUpwind) {
  // The point (1, 2, 1) lies at x = 0 and y = 0.5, where v = (10, 0, 2).
  EXPECT_THAT(rowOf(generateMatrix("convection:3"), 16), isNear({-3, -1, -11, 18, -1, -1}));
}

TEST(Problems, RandomCoefficientsMakeEveryRowDifferent) {
  const Csr lognormal = generateMatrix("lognormal:6");
  EXPECT_TRUE(client::looksDefinite(lognormal));
  std::set<std::vector<double>> rows;
  for (int row = 0; row < 216; ++row) rows.insert(rowOf(lognormal, row));
  EXPECT_EQ(rows.size(), 216);
}

TEST(Problems, ARandomWindNeitherFillsNorDrainsACell) {
  const Csr wind = generateMatrix("wind:5");
  constexpr int centre = 62;
  double inflow = 0;
  for (int64_t entry = 0; entry < wind.shape().entries; ++entry)
    inflow += wind.pattern.columns[entry] == centre ? wind.value(entry).real : 0;
  EXPECT_NEAR(inflow, 0, 1e-12);
  EXPECT_GT(rowOf(wind, centre).at(3), 7);
}

TEST(Problems, ASolidStoresNoEnergyInRigidMotionsAndTheRightAmountInAStretch) {
  constexpr int side = 4;
  const Csr matrix = generateMatrix("solid:4");
  ASSERT_EQ(matrix.pattern.rows, 3 * 3 * side * side);
  EXPECT_TRUE(client::looksDefinite(matrix));
  const auto placeOf = [](int row) {
    return std::array{row / 3 % 3 + 1, row / 9 % side, row / 9 / side};
  };
  const auto forceAt = [&](int row, const auto& displacement) {
    double force = 0;
    for (int64_t entry = matrix.pattern.offsets[row]; entry < matrix.pattern.offsets[row + 1];
         ++entry)
      force += matrix.value(entry).real * displacement(matrix.pattern.columns[entry]);
    return force;
  };
  const auto rotation = [&](int row) {
    return std::array{-placeOf(row)[1], placeOf(row)[0], 5}[row % 3];
  };
  const auto stretch = [&](int row) { return row % 3 == 0 ? placeOf(row)[0] : 0; };
  double energy = 0;
  for (int row = 0; row < matrix.pattern.rows; ++row) {
    energy += stretch(row) * forceAt(row, stretch);
    if (placeOf(row)[0] == 1) continue;  // Next to the fixed face.
    EXPECT_NEAR(forceAt(row, rotation), 0, 1e-13) << row;
  }
  EXPECT_NEAR(energy, 27 * 0.7 / (1.3 * 0.4), 1e-11);  // The volume times lambda + 2 mu.
}

using ProblemSolves = BackendTest;

TEST_P(ProblemSolves, CgWithJacobiTakesTheKnownIterations) {
  const Csr matrix = generateMatrix("poisson7:48");
  const client::UploadedCsr uploaded(queue(), matrix, matrix.type, false);
  const client::OwnedSolver solver = client::createSolver(
      handle(), uploaded.create(handle(), "").get(), "method=cg preconditioner=jacobi");
  EXPECT_TRUE(succeeds(
      client::LinearSystem(uploaded, client::onesFor(uploaded)).solve(handle(), solver.get())));
  EXPECT_NEAR(client::summarize(solver.get(), 1).allIterations, 119, 2);
}

INSTANTIATE_TEST_SUITE_P(, ProblemSolves, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
