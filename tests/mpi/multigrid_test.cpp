// Multigrid over all ranks, and what a distributed matrix can be told of its unknowns.
#include "matrices/generators.hpp"
#include "tests/mpi/divided.hpp"

namespace spgpu::test {
namespace {

const std::string multigrid = "method=cg preconditioner=amg";

using MpiMultigrid = TypedTest;

// The first is gathered at once, and the second is large enough to stay divided.
TEST_P(MpiMultigrid, ConvergesAsInOneProcessOnEveryDivision) {
  for (const auto& [side, dividedLevels] : {std::pair{30, "0"}, {230, "1"}}) {
    const Problem whole(handle(), makeGrid(side), type());
    const Numbers b = whole.randomColumns(2);
    const int64_t alone =
        whole.solve(multigrid + " amg-coarsening=aggregation", b).worst.iterations;
    for (const auto division : allDivisions) {
      const Divided divided(handle(), {whole.triplets(), type(), division});
      const client::OwnedSolver solver = divided.solver(multigrid);
      const Solution together = divided.solve(solver.get(), b, 2);
      EXPECT_TRUE(whole.isSolved(b, together));
      if (rankCount() == 1) continue;
      EXPECT_LE(together.worst.iterations, alone + 2);
      EXPECT_EQ(factOf(solver.get(), "divided-levels"), dividedLevels);
      if (division != Division::even) continue;
      EXPECT_EQ(divided.solve(divided.solver(multigrid).get(), b, 2).bits, together.bits);
    }
  }
}

TEST_P(MpiMultigrid, FollowsNewValues) {
  const Problem later(handle(), rescaled(makeGrid(230)), type());
  const OwnRows own(makeGrid(230), type(), Division::uneven);
  const Divided divided(handle(), own);
  const client::OwnedSolver solver = divided.solver(multigrid);
  const Numbers b = later.randomColumns(1);
  EXPECT_TRUE(succeeds(divided.solve(solver.get(), b).status));
  EXPECT_TRUE(succeeds(
      spgpuMpiMatrixSetValues(handle(), divided.matrix(), own.valuesOf(later.triplets()).data())));
  EXPECT_TRUE(later.isSolved(b, divided.solve(solver.get(), b)));
  // Old levels may serve a few solves first.
  for (int turn = 0; turn < 8 && factOf(solver.get(), "builds") == "1"; ++turn)
    EXPECT_TRUE(succeeds(divided.solve(solver.get(), b).status));
  const Solution found = divided.solve(solver.get(), b);
  EXPECT_TRUE(later.isSolved(b, found));
  EXPECT_LE(found.worst.iterations, 2 * later.solve(multigrid, b).worst.iterations);
}

INSTANTIATE_TEST_SUITE_P(, MpiMultigrid, TypedTest::all(), TypedTest::name);

class MpiSystems : public BackendTest {
 protected:
  static constexpr Type type = Type::realDouble;
};

TEST_P(MpiSystems, ConvectionWithEitherSmoother) {
  const Problem whole(handle(), makeProblem("convection:36"), type);
  const Divided divided(handle(), {whole.triplets(), type, Division::uneven});
  const Numbers b = whole.randomColumns(1);
  const int64_t jacobi = whole.solve("method=bicgstab preconditioner=jacobi", b).allIterations;
  for (const std::string smoother : {"", "amg-smoother=ilu"}) {
    const Solution found =
        divided.solve(divided.solver("method=bicgstab preconditioner=amg " + smoother).get(), b);
    EXPECT_TRUE(whole.isSolved(b, found));
    EXPECT_LT(3 * found.allIterations, jacobi) << smoother;
  }
}

TEST_P(MpiSystems, NearNullVectorsServeASolidWhoseNodesStraddleRanks) {
  const Problem whole(handle(), makeProblem("solid:14"), type);
  const HostArray points = generateCoordinates("solid:14").value();
  const OwnRows own(whole.triplets(), type, Division::uneven);
  std::vector<double> modes;
  for (int row = own.rows.first; row < own.rows.first + own.rows.size; ++row) {
    const auto along = [&](int axis) { return points[axis % 3 * points.rows + row / 3].real; };
    for (int axis = 0; axis < 3; ++axis) {
      const int turn = (row + 3 - axis) % 3;
      modes.push_back(turn == 0 ? 1 : 0);
      modes.push_back(turn == 0 ? 0 : turn == 1 ? -along(axis + 2) : along(axis + 1));
    }
  }
  const Divided divided(handle(), own);
  const Numbers b = whole.randomColumns(1);
  const int64_t without = divided.solve(divided.solver(multigrid).get(), b).allIterations;
  EXPECT_TRUE(succeeds(spgpuMpiMatrixSetNearNullSpace(handle(), divided.matrix(), SPGPU_ROW_MAJOR,
                                                      6, modes.data(), 6)));
  const client::OwnedSolver solver = divided.solver(multigrid);
  const Solution with = divided.solve(solver.get(), b);
  EXPECT_TRUE(whole.isSolved(b, with));
  EXPECT_LT(with.allIterations, without);
  EXPECT_EQ(factOf(solver.get(), "near-null-vectors"), "6");
}

TEST_P(MpiSystems, ANullSpaceIsProjectedOutOfAllRanks) {
  const Problem whole(handle(), makeFreeChain(40), type);
  const OwnRows own(whole.triplets(), type, Division::withEmptyRanks);
  const Divided divided(handle(), own);
  const std::vector<double> ones(40, 1);
  EXPECT_TRUE(succeeds(
      spgpuMpiMatrixSetNullSpace(handle(), divided.matrix(), SPGPU_COL_MAJOR, 1, ones.data(), 40)));
  Numbers b = whole.times(whole.randomColumns(1));
  const Numbers consistent = b;
  for (Number& element : b) element += 1;
  const Solution found = divided.solve(divided.solver("method=cg").get(), b);
  EXPECT_TRUE(succeeds(found.status));
  EXPECT_LT(distance(whole.times(found.x), consistent), 1e-7);
}

TEST_P(MpiSystems, ASaddlePointWithItsConstraintsNamed) {
  constexpr int points = 36;
  const Problem whole(handle(), makeStokes(6, -1e-3), type);
  const OwnRows own(whole.triplets(), type, Division::even);
  const Divided divided(handle(), own);
  std::vector<int> pressures;
  for (int row = 0; row < own.rows.size; ++row) {
    if ((own.rows.first + row) % 3 == 2) pressures.push_back(row);
  }
  EXPECT_TRUE(succeeds(spgpuMpiMatrixSetConstraintRows(
      handle(), divided.matrix(), static_cast<int64_t>(pressures.size()), pressures.data(), 0)));
  const Numbers b = whole.randomColumns(1);
  const client::OwnedSolver solver = divided.solver("method=minres preconditioner=schur");
  EXPECT_TRUE(whole.isSolved(b, divided.solve(solver.get(), b)));
  EXPECT_EQ(factOf(solver.get(), "constraint-rows"), text(points / rankCount()));
}

TEST_P(MpiSystems, AutoMovesOnToMultigrid) {
  const Problem whole(handle(), makeProblem("poisson5:400"), type);
  const Divided divided(handle(), {whole.triplets(), type, Division::uneven}, "");
  const client::OwnedSolver solver = divided.solver(automatic);
  const Numbers b(whole.rows(), 1);
  EXPECT_TRUE(whole.isSolved(b, divided.solve(solver.get(), b)));
  const client::OwnedSolver alone = whole.solver(automatic);
  ASSERT_TRUE(whole.isSolved(b, whole.solve(alone.get(), b)));
  EXPECT_EQ(factOf(solver.get(), "preconditioner"),
            rankCount() == 1 ? factOf(alone.get(), "preconditioner") : "amg");
}

TEST_P(MpiSystems, WithoutAnyRowsEverySolveIsOver) {
  const Divided divided(handle(), {Triplets{0, 0}, type, Division::even});
  for (const std::string& options : {multigrid, automatic})
    EXPECT_TRUE(succeeds(divided.solve(divided.solver(options).get(), {}).status));
}

INSTANTIATE_TEST_SUITE_P(, MpiSystems, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
