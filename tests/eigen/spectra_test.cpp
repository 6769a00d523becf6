// The eigensolver against closed forms and LAPACK, on the spectra that are known to be hard.
#include "tests/support/eigenpairs.hpp"

extern "C" void zhegv_(  // NOLINT(readability-identifier-naming): LAPACK's.
    const int*, const char*, const char*, const int*, void*, const int*, void*, const int*, double*,
    void*, const int*, double*, int*, size_t, size_t);

namespace spgpu::test {
namespace {

Numbers denseOf(const Triplets& triplets) {
  Numbers dense(int64_t{triplets.rows} * triplets.rows);
  for (int64_t entry = 0; entry < triplets.size(); ++entry) {
    dense[int64_t{triplets.colIndices[entry]} * triplets.rows + triplets.rowIndices[entry]] +=
        triplets.values[entry];
  }
  return dense;
}

/// In ascending order.
std::vector<double> lapackSpectrum(const Pencil& pencil) {
  const int order = pencil.a.rows();
  Numbers a = denseOf(pencil.a.triplets());
  Numbers b = denseOf(pencil.b ? pencil.b->triplets() : makeDiagonal(Numbers(order, 1)));
  const int kind = 1;
  const int room = 66 * order;
  Numbers work(room);
  std::vector<double> realWork(3 * size_t{1} * order);
  std::vector<double> values(order);
  int failure = 0;
  zhegv_(&kind, "N", "L", &order, a.data(), &order, b.data(), &order, values.data(), work.data(),
         &room, realWork.data(), &failure, 1, 1);
  EXPECT_EQ(failure, 0);
  return values;
}

std::vector<double> reversed(std::vector<double> values) {
  std::reverse(values.begin(), values.end());
  return values;
}

Triplets plusDiagonal(const Triplets& triplets, const std::function<double(int)>& addend) {
  return changed(triplets, [&](int row, int column, Number value) {
    return row == column ? value + addend(row) : value;
  });
}

/// Trusses between all neighbours of a cubic lattice, which make it rigid. Nothing holds it.
Triplets makeFreeSolid(int side, std::vector<double>& coordinates) {
  const int nodes = side * side * side;
  for (int node = 0; node < nodes; ++node) {
    for (const int stride : {1, side, side * side}) coordinates.push_back(node / stride % side);
  }
  Triplets solid{3 * nodes, 3 * nodes};
  for (int pair = 0; pair < nodes * nodes; ++pair) {
    const int from = 3 * (pair / nodes);
    const int to = 3 * (pair % nodes);
    const auto along = [&](int axis) { return coordinates[to + axis] - coordinates[from + axis]; };
    if (std::max({std::abs(along(0)), std::abs(along(1)), std::abs(along(2))}) != 1) continue;
    for (int place = 0; place < 9; ++place) {
      const double stiffness = along(place / 3) * along(place % 3);
      append(solid, from + place / 3, from + place % 3, stiffness);
      append(solid, from + place / 3, to + place % 3, -stiffness);
    }
  }
  return solid;
}

using Spectra = TypedTest;

TEST_P(Spectra, EveryKernelOfLobpcg) {
  const Pencil pencil(handle(), type(), makeGrid(6), rescaled(makeGrid(6)));
  EXPECT_TRUE(pencil.has(pencil.solve(2, "preconditioner=jacobi"), lapackSpectrum(pencil)));
}

// The 16th value is one of six equal ones.
TEST_P(Spectra, RepeatedValuesAtBothEnds) {
  const Pencil pencil(handle(), type(), makeProblem("poisson7:12"));
  const Eigenpairs lowest = pencil.solve(16);
  EXPECT_TRUE(pencil.has(lowest, gridSpectrum(12, 3)));
  EXPECT_LT(lowest.worst.iterations, 30);
  EXPECT_TRUE(pencil.has(pencil.solve(5, "which=largest"), reversed(gridSpectrum(12, 3))));
  EXPECT_EQ(pencil.solve(16).bits, lowest.bits);
}

TEST_P(Spectra, AClusterThatIsWiderThanTheBlock) {
  const Numbers diagonal =
      tabulate(400, [](size_t row) { return row % 20 == 7 ? 1 + 1e-7 * row : 2 + 0.1 * row; });
  const Pencil pencil(handle(), type(), makeDiagonal(diagonal));
  for (const std::string preconditioner : {"auto", "none"})
    EXPECT_TRUE(
        pencil.has(pencil.solve(5, "preconditioner=" + preconditioner), lapackSpectrum(pencil)));
}

TEST_P(Spectra, MultiplesOfTheIdentityNeedNoIteration) {
  for (const double value : {1.0, 0.01, 0.0, -3.0}) {
    const Pencil pencil(handle(), type(), makeDiagonal(Numbers(300, value)));
    const Eigenpairs pairs = pencil.solve(7);
    EXPECT_TRUE(pencil.has(pairs, std::vector(300, value)));
    EXPECT_EQ(pairs.worst.iterations, 0);
  }
}

TEST_P(Spectra, ASingularLaplacian) {
  for (const int order : {60, 700}) {
    const Pencil pencil(handle(), type(), makeFreeChain(order));
    const Eigenpairs pairs = pencil.solve(4);
    EXPECT_TRUE(pencil.has(pairs, lapackSpectrum(pencil)));
    EXPECT_LT(pairs.worst.iterations, 40);
    EXPECT_LT(pairs.columns.at(0).relativeResidual, 1e-5);
  }
}

TEST_P(Spectra, AFreeSolidHasSixZeroModes) {
  std::vector<double> coordinates;
  const Pencil pencil(handle(), type(), makeFreeSolid(6, coordinates));
  const std::vector<double> expected = lapackSpectrum(pencil);
  ASSERT_LT(std::abs(expected[5]), 1e-12 * expected[6]);
  EXPECT_TRUE(pencil.has(pencil.solve(8), expected));
  EXPECT_TRUE(succeeds(spgpuMatrixSetCoordinates(handle(), pencil.a.matrix(), SPGPU_ROW_MAJOR, 216,
                                                 3, coordinates.data(), 3)));
  for (const int count : {1, 6, 8}) EXPECT_TRUE(pencil.has(pencil.solve(count), expected));
}

TEST_P(Spectra, AGeneralisedProblemAtBothEnds) {
  const Pencil pencil(handle(), type(), makeGrid(18), rescaled(makeGrid(18)));
  EXPECT_TRUE(pencil.has(pencil.solve(9), lapackSpectrum(pencil)));
  EXPECT_TRUE(pencil.has(pencil.solve(9, "which=largest"), reversed(lapackSpectrum(pencil))));
}

// An unshifted preconditioner would lead to the values nearest 0.
TEST_P(Spectra, ValuesBelowZeroShiftThePreconditioner) {
  for (const double depth : {0.1, 2.5, 50.0}) {
    const auto well = [&](int row) { return depth < 1 || row == 210 ? -depth : 0; };
    const Pencil pencil(handle(), type(), plusDiagonal(makeProblem("poisson5:20"), well));
    const client::OwnedEigensolver solver = pencil.solver();
    const Eigenpairs pairs = pencil.solve(solver.get(), 4);
    EXPECT_TRUE(pencil.has(pairs, lapackSpectrum(pencil))) << depth;
    EXPECT_EQ(factOf(solver.get(), "eigen-shift").empty(), depth == 50);
    EXPECT_EQ(pencil.solve(solver.get(), 4).bits, pairs.bits);
  }
}

TEST_P(Spectra, TheLargestOfANegativeMatrixGetMultigridToo) {
  const Pencil pencil(
      handle(), type(),
      changed(makeProblem("poisson5:30"), [](int, int, Number value) { return -value; }));
  std::vector<double> expected = gridSpectrum(30, 2);
  for (double& value : expected) value = -value;
  const Eigenpairs pairs = pencil.solve(3, "which=largest");
  EXPECT_TRUE(pencil.has(pairs, expected));
  EXPECT_LT(pairs.worst.iterations, 25);
}

TEST_P(Spectra, TheScaleOfTheMatricesChangesNothing) {
  for (const double scale : {0x1p-50, 0x1p50}) {
    const auto times = [&](int, int, Number value) { return scale * value; };
    const Pencil pencil(handle(), type(), changed(makeGrid(12), times),
                        changed(makeDiagonal(Numbers(144, 3)), times));
    EXPECT_TRUE(pencil.has(pencil.solve(3), lapackSpectrum(pencil)));
  }
}

TEST_P(Spectra, CountsUpToTheOrder) {
  for (const auto& [side, count] : {std::pair{1, 1}, {2, 3}, {7, 13}, {7, 30}, {7, 44}, {7, 49}}) {
    const Pencil pencil(handle(), type(), makeGrid(side), rescaled(makeGrid(side)));
    EXPECT_TRUE(pencil.has(pencil.solve(count, "preconditioner=none"), lapackSpectrum(pencil)))
        << count;
  }
}

TEST_P(Spectra, StartVectorsMayBeDependentOrWrong) {
  const Pencil pencil(handle(), type(), makeProblem("poisson5:24"));
  const client::OwnedEigensolver solver = pencil.solver();
  const Eigenpairs cold = pencil.solve(solver.get(), 12);
  const Numbers ones(576, 1);
  for (const std::vector<Numbers>& starts : {std::vector{ones, ones, Numbers(576)},
                                             {cold.vectors[3], cold.vectors[4], cold.vectors[10]}})
    EXPECT_TRUE(pencil.has(pencil.solve(solver.get(), 3, starts), gridSpectrum(24, 2)));
  const Eigenpairs warm = pencil.solve(solver.get(), 12, cold.vectors);
  EXPECT_TRUE(pencil.has(warm, gridSpectrum(24, 2)));
  EXPECT_LT(warm.worst.iterations, cold.worst.iterations);
}

INSTANTIATE_TEST_SUITE_P(, Spectra, TypedTest::all(), TypedTest::name);

using LargeSpectra = BackendTest;

TEST_P(LargeSpectra, AHundredPairs) {
  const Pencil pencil(handle(), Type::realDouble, makeProblem("poisson5:36"));
  EXPECT_TRUE(pencil.has(pencil.solve(100), gridSpectrum(36, 2)));
}

// Such rows fix the unknowns at a boundary. By the norm of A, any vector would have converged.
TEST_P(LargeSpectra, HugeRowsDoNotPassForConvergence) {
  constexpr int order = 402;
  Triplets chain{order, order};
  for (int row = 0; row < order; ++row) {
    append(chain, row, row, row % (order - 1) == 0 ? 1e30 : 2);
    if (row > 0) append(chain, row, row - 1, -1);
    if (row > 0) append(chain, row - 1, row, -1);
  }
  const Pencil pencil(handle(), Type::realDouble, chain);
  EXPECT_TRUE(pencil.has(pencil.solve(3), gridSpectrum(order - 2, 1)));
}

TEST_P(LargeSpectra, TheSmallRealMatricesHaveLapacksValues) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  int solved = 0;
  for (const Record& record : readTable(folder / "index.tsv")) {
    if (record.at("spd") != "yes" || std::stoi(record.at("rows")) > 1500) continue;
    const Type type = record.at("field") == "complex" ? Type::complexDouble : Type::realDouble;
    const Pencil pencil(handle(), type, readTriplets(folder / record.at("file")));
    const std::vector<double> expected = lapackSpectrum(pencil);
    const Eigenpairs lowest = pencil.solve(5);
    // LAPACK's own errors are relative to the largest value.
    EXPECT_TRUE(pencil.has(lowest, lowest.values)) << record.at("file");
    for (size_t pair = 0; pair < 5; ++pair)
      EXPECT_NEAR(lowest.values[pair], expected[pair],
                  1e-8 * expected[pair] + 1e-15 * expected.back());
    EXPECT_TRUE(pencil.has(pencil.solve(5, "which=largest"), reversed(expected)));
    ++solved;
  }
  EXPECT_GE(solved, 3);
}

INSTANTIATE_TEST_SUITE_P(, LargeSpectra, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
