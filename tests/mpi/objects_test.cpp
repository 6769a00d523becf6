// Preconditioner objects across the ranks.
#include "tests/mpi/divided.hpp"

namespace spgpu::test {
namespace {

using MpiObjects = TypedTest;

Number dotOf(const Numbers& left, const Numbers& right) {
  Number sum = 0;
  for (size_t row = 0; row < left.size(); ++row) sum += std::conj(left[row]) * right[row];
  return sum;
}

TEST_P(MpiObjects, ActAsInOneProcessWhereTheDivisionPlaysNoPart) {
  const Problem whole(handle(), makeGrid(9), type());
  const Numbers r = whole.randomColumns(3);
  for (const auto division : allDivisions) {
    const Divided divided(handle(), {whole.triplets(), type(), division});
    // Multigrid inverts so small a matrix.
    EXPECT_LT(distance(divided.apply(divided.preconditioner("preconditioner=amg").get(), r, 3),
                       whole.solve("", r).x),
              1e-4);
    const Numbers b = whole.randomColumns(1);
    const Numbers z = divided.apply(divided.preconditioner("preconditioner=chebyshev").get(), b);
    EXPECT_LT(whole.residualOf(b, z, 0), 0.7);
  }
}

TEST_P(MpiObjects, MultigridAloneReducesASmoothErrorOnAllRanks) {
  const Problem whole(handle(), makeProblem("poisson5:240"), type());
  const Numbers x(whole.rows(), 1);
  for (const char* kind : {"amg", "auto"}) {
    const Divided divided(handle(), {whole.triplets(), type(), Division::withEmptyRanks});
    const OwnedPreconditioner object = divided.preconditioner(text("preconditioner=", kind));
    const Numbers z = divided.apply(object.get(), whole.times(x));
    EXPECT_GT(z[whole.rows() / 2 + 120].real(), 0.3) << kind;
  }
}

TEST_P(MpiObjects, HaveAnAdjoint) {
  const Problem whole(handle(), makeGrid(30, false), type());
  const Divided divided(handle(), {whole.triplets(), type(), Division::uneven});
  const Numbers x = whole.randomColumns(1, 1);
  const Numbers y = whole.randomColumns(1, 2);
  for (const char* kind : {"jacobi", "amg", "ilu", "direct"}) {
    const OwnedPreconditioner object = divided.preconditioner(text("preconditioner=", kind));
    const Number forth = dotOf(y, divided.apply(object.get(), x));
    const Number back = dotOf(divided.apply(object.get(), y, 1, SPGPU_OP_C), x);
    EXPECT_LT(std::abs(forth - back), 1e-3 * std::abs(forth)) << kind;
  }
}

TEST_P(MpiObjects, FollowNewValuesAndOutliveTheirMatrix) {
  const Triplets grid = makeGrid(20);
  const OwnRows own(grid, type(), Division::uneven);
  const Numbers r = Problem(handle(), grid, type()).randomColumns(1);
  const Divided later(handle(), {rescaled(grid), type(), Division::uneven});
  const Numbers expected = later.apply(later.preconditioner("preconditioner=ilu").get(), r);
  for (const bool isManual : {false, true}) {
    Divided divided(handle(), own);
    const OwnedPreconditioner object =
        divided.preconditioner(text("preconditioner=ilu refresh=", isManual ? "manual" : "auto"));
    ASSERT_TRUE(succeeds(
        spgpuMpiMatrixSetValues(handle(), divided.matrix(), own.valuesOf(rescaled(grid)).data())));
    divided.destroy();
    EXPECT_EQ(distance(divided.apply(object.get(), r), expected) < 1e-5, !isManual);
    ASSERT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), object.get())));
    EXPECT_LT(distance(divided.apply(object.get(), r), expected), 1e-5);
  }
}

TEST_P(MpiObjects, OneRanksFaultFailsOnAll) {
  const Triplets grid = makeGrid(6);
  const Divided divided(handle(), {grid, type(), Division::even});
  const Divided spoilt(
      handle(), {changed(grid, [](int row, int column,
                                  Number value) { return row == 35 && column == 35 ? 0 : value; }),
                 type(), Division::even});
  spgpuPreconditioner_t made = nullptr;
  EXPECT_TRUE(isRefused(
      spgpuMpiPreconditionerCreate(handle(), &made, spoilt.matrix(), "preconditioner=jacobi"),
      "zero"));
  EXPECT_TRUE(
      isRefused(spgpuMpiPreconditionerCreate(handle(), &made, divided.matrix(),
                                             isLastRank() ? nullptr : "preconditioner=jacobi"),
                "say which"));
  if (rankCount() == 1) return;
  EXPECT_TRUE(isRefused(
      spgpuMpiPreconditionerCreate(handle(), &made, divided.matrix(),
                                   isLastRank() ? "preconditioner=ilu" : "preconditioner=jacobi"),
      "ilu"));
  const OwnedPreconditioner object = divided.preconditioner("preconditioner=jacobi");
  EXPECT_THROW(static_cast<void>(divided.apply(object.get(), Numbers(36, 1), 1,
                                               isLastRank() ? SPGPU_OP_T : SPGPU_OP_N)),
               std::exception);
  EXPECT_TRUE(isRefused(spgpuSolverUsePreconditioner(divided.solver("").get(), object.get()),
                        "spans several ranks"));
}

INSTANTIATE_TEST_SUITE_P(, MpiObjects, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
