// Solves across the ranks, against the same solves in one process.
#include "tests/mpi/divided.hpp"

namespace spgpu::test {
namespace {

void expectAsAlone(const Problem& whole, const Divided& divided, const std::string& options,
                   int count, double slack) {
  SCOPED_TRACE(options);
  const Numbers b = whole.randomColumns(count);
  const Solution together = divided.solve(divided.solver(options).get(), b, count);
  EXPECT_TRUE(whole.isSolved(b, together));
  const auto alone = static_cast<double>(whole.solve(options, b).worst.iterations);
  EXPECT_NEAR(static_cast<double>(together.worst.iterations), alone, 2 + slack * alone);
}

using MpiSolves = TypedTest;

TEST_P(MpiSolves, FactorsActOnEachRanksOwnRows) {
  const Problem whole(handle(), makeProblem("poisson5:30"), type());
  const Numbers b = whole.randomColumns(1);
  for (const auto division : allDivisions) {
    const Divided divided(handle(), {whole.triplets(), type(), division});
    for (const std::string factors : {"ic", "ilu ilu-fill=1", "direct"}) {
      const Solution together =
          divided.solve(divided.solver("method=cg preconditioner=" + factors).get(), b, 1);
      EXPECT_TRUE(whole.isSolved(b, together));
      EXPECT_LT(2 * together.worst.iterations, whole.solve("method=cg", b).worst.iterations);
    }
  }
}

TEST_P(MpiSolves, AHistoryImprovesTheGuessOnAllRanks) {
  const Problem whole(handle(), makeGrid(12), type());
  for (const auto division : allDivisions) {
    const Divided divided(handle(), {whole.triplets(), type(), division});
    const client::OwnedSolver solver = divided.solver("guess-history=2");
    for (const unsigned seed : {1, 2, 3})
      EXPECT_GT(divided.solve(solver.get(), whole.randomColumns(1, seed)).allIterations, 0);
    const Numbers b = whole.randomColumns(1, 2);
    const Solution again = divided.solve(solver.get(), b);
    EXPECT_TRUE(whole.isSolved(b, again));
    EXPECT_LE(again.allIterations, 1);
  }
}

TEST_P(MpiSolves, TheDirectSolverPivotsInEachRanksBlock) {
  for (const Triplets& triplets : {makeGrid(12, false), makeStokes(5, -0.1)}) {
    const Problem whole(handle(), triplets, type());
    const Numbers b = whole.randomColumns(1);
    for (const auto division : allDivisions) {
      const Divided divided(handle(), {whole.triplets(), type(), division});
      const auto solver = divided.solver("method=gmres restart=100 preconditioner=direct");
      EXPECT_TRUE(whole.isSolved(b, divided.solve(solver.get(), b, 1)));
    }
  }
}

TEST_P(MpiSolves, EveryMethodAndPreconditionerDoesAsInOneProcess) {
  const Problem whole(handle(), makeGrid(7), type());
  int turn = 0;
  for (const std::string& method : allMethods) {
    for (const char* preconditioner : {"none", "jacobi", "block-jacobi", "chebyshev"}) {
      ++turn;
      const Divided divided(handle(), {whole.triplets(), type(), allDivisions.at(turn % 3)},
                            turn % 2 == 0 ? "" : "updatable=yes");
      expectAsAlone(whole, divided,
                    text("restart=9 method=", method, " preconditioner=", preconditioner),
                    method.rfind("block", 0) == 0 ? 3 : 1, 0.25);
    }
  }
}

TEST_P(MpiSolves, SolveTransposedWithTheSameSetUp) {
  const Problem whole(handle(), makeGrid(30, false), type());
  const Numbers b = whole.randomColumns(1);
  int turn = 0;
  for (const char* kind : {"jacobi", "ilu", "amg"}) {
    const Divided divided(handle(), {whole.triplets(), type(), allDivisions.at(turn++)});
    const client::OwnedSolver solver = divided.solver(text("method=gmres preconditioner=", kind));
    const int64_t plain = divided.solve(solver.get(), b).worst.iterations;
    for (const spgpuOperation_t op : {SPGPU_OP_T, SPGPU_OP_C}) {
      const Solution found = divided.solve(solver.get(), b, 1, op);
      EXPECT_TRUE(Problem(handle(), operated(whole.triplets(), op), type()).isSolved(b, found));
      EXPECT_LE(found.worst.iterations, plain + 3) << kind;
    }
    EXPECT_EQ(factOf(solver.get(), "builds"), "1");
  }
}

TEST_P(MpiSolves, AutoChoosesAlikeOnAllRanks) {
  const Triplets penalised = changed(makeGrid(7), [](int row, int column, Number value) {
    return row == 48 && column == 48 ? 1e6 : value;
  });
  int turn = 0;
  for (const auto& [triplets, method] : {std::pair{makeGrid(7), "cg"},
                                         {makeGrid(7, false), "bicgstab"},
                                         {penalised, "cg"},
                                         {makeFreeChain(20), "cg"},
                                         {makeDiagonal({1, 2, 3, 4, -5}), "minres"}}) {
    const Problem whole(handle(), triplets, type());
    const Divided divided(handle(), {whole.triplets(), type(), allDivisions.at(++turn % 3)});
    const Numbers b = decode(type(), encode(type(), whole.times(whole.randomColumns(1))));
    const client::OwnedSolver solver = divided.solver(automatic);
    EXPECT_TRUE(whole.isSolved(b, divided.solve(solver.get(), b))) << turn;
    // A single rank has the whole matrix, and factors it.
    EXPECT_EQ(factOf(solver.get(), "method"), rankCount() == 1 ? "refinement" : method);
  }
}

TEST_P(MpiSolves, APenaltyOnOneRankHidesNothingOnTheOthers) {
  const Problem whole(
      handle(),
      changed(makeGrid(12), [](int row, int column,
                               Number value) { return row == column && row < 12 ? 1e12 : value; }),
      type());
  const Numbers x = tabulate(whole.rows(), [](size_t row) { return 1 + row % 3; });
  const Numbers b = decode(type(), encode(type(), whole.times(x)));
  int turn = 0;
  for (const char* options : {"", "method=gmres", "method=cg preconditioner=amg"}) {
    const Divided divided(handle(), {whole.triplets(), type(), allDivisions.at(++turn % 3)});
    const Solution solution = divided.solve(divided.solver(options).get(), b);
    EXPECT_TRUE(succeeds(solution.status));
    EXPECT_LT(distance(solution.x, x), isSingle() ? 5e-3 : 5e-6) << options;
  }
}

TEST_P(MpiSolves, AllRanksStopAtTheFloorOfRounding) {
  const double hold = isSingle() ? 0x1p-8 : 0x1p-32;
  const Problem whole(handle(),
                      changed(makeFreeChain(24),
                              [=](int row, int column, Number value) {
                                return row == column && row % 23 == 0 ? value + hold : value;
                              }),
                      type());
  const Numbers b(24, roundTo(type(), 0.1));
  const Numbers alone = whole.solve("", b).x;
  for (const auto division : allDivisions) {
    const Divided divided(handle(), {whole.triplets(), type(), division});
    const Solution solution = divided.solve(divided.solver("").get(), b);
    EXPECT_EQ(solution.worst.stop, SPGPU_STOP_ROUNDING);
    EXPECT_LT(distance(solution.x, alone), isSingle() ? 2e-2 : 2e-4);
  }
}

TEST_P(MpiSolves, LeastSquaresFindTheSameSolution) {
  int turn = 0;
  for (const auto& [rows, cols] : {std::pair{90, 25}, {25, 90}}) {
    const Problem whole(handle(), makeOblong(rows, cols), type());
    const Numbers b = whole.randomColumns(1);
    for (const char* options :
         {"method=lsqr", "method=lsqr preconditioner=jacobi lsqr-damping=0.5"}) {
      const Divided divided(handle(), {whole.triplets(), type(), allDivisions.at(++turn % 3)});
      const Solution together = divided.solve(divided.solver(options).get(), b);
      EXPECT_TRUE(succeeds(together.status)) << options;
      EXPECT_LT(distance(together.x, whole.solve(options, b).x), isSingle() ? 2e-3 : 1e-6);
    }
  }
}

TEST_P(MpiSolves, ChebyshevSeesAnEigenvectorInWhichTheRanksDifferOnlyBySign) {
  constexpr int half = 60;
  Triplets fields{2 * half, 2 * half};
  const auto add = [&](int row, int column, double value) {
    fields.rowIndices.push_back(row);
    fields.colIndices.push_back(column);
    fields.values.emplace_back(value);
  };
  for (int row = 0; row < 2 * half; ++row) {
    add(row, row, 5.1);
    add(row, (row + half) % (2 * half), -3);
    if (row % half > 0) add(row, row - 1, -1);
    if (row % half < half - 1) add(row, row + 1, -1);
  }
  const Problem whole(handle(), fields, type());
  expectAsAlone(whole, Divided(handle(), {whole.triplets(), type(), Division::even}),
                "method=cg preconditioner=chebyshev chebyshev-degree=3", 1, 0.1);
}

TEST_P(MpiSolves, MayHaveFewerRowsThanRanks) {
  const Problem whole(handle(), makeDense(2, {2, 1, 1, 3}), type());
  const Divided divided(handle(), {whole.triplets(), type(), Division::even});
  for (const std::string& method : allMethods)
    expectAsAlone(whole, divided, "method=" + method, 3, 0);
}

TEST_P(MpiSolves, SeeNewValuesAndKeepTheirMatrixAlive) {
  Triplets triplets = makeGrid(6);
  const OwnRows own(triplets, type(), Division::uneven);
  Divided divided(handle(), own);
  const client::OwnedSolver solver = divided.solver("method=cg preconditioner=chebyshev");
  const Numbers b = wholes(36);
  const Solution before = divided.solve(solver.get(), b);
  for (Number& value : triplets.values) value *= 4;
  EXPECT_TRUE(
      succeeds(spgpuMpiMatrixSetValues(handle(), divided.matrix(), own.valuesOf(triplets).data())));
  divided.destroy();
  const Solution after = divided.solve(solver.get(), b);
  EXPECT_TRUE(Problem(handle(), triplets, type()).isSolved(b, after));
  EXPECT_EQ(tabulate(36, [&](size_t row) { return 4.0 * after.x[row]; }), before.x);
}

TEST_P(MpiSolves, AnObjectActsOnEachRanksRows) {
  const Problem whole(handle(), makeGrid(7), type());
  const OwnRows own(whole.triplets(), type(), Division::withEmptyRanks);
  const Divided divided(handle(), own);
  Triplets block{own.rows.size, own.rows.size};
  for (int64_t entry = 0; entry < whole.triplets().size(); ++entry) {
    const int row = whole.triplets().rowIndices[entry] - own.rows.first;
    const int column = whole.triplets().colIndices[entry] - own.rows.first;
    if (std::min(row, column) < 0 || std::max(row, column) >= block.rows) continue;
    block.rowIndices.push_back(row);
    block.colIndices.push_back(column);
    block.values.push_back(whole.triplets().values[entry]);
  }
  const Problem local(handle(), block, type());
  const Numbers b = whole.randomColumns(1);
  const client::OwnedSolver solver = divided.solver("method=cg");
  const int64_t without = divided.solve(solver.get(), b).allIterations;
  EXPECT_TRUE(succeeds(spgpuSolverUsePreconditioner(
      solver.get(), local.preconditioner("preconditioner=chebyshev").get())));
  EXPECT_TRUE(succeeds(spgpuSolverRefresh(handle(), solver.get())));
  const Solution with = divided.solve(solver.get(), b);
  EXPECT_TRUE(whole.isSolved(b, with));
  EXPECT_LT(with.allIterations, without);
  EXPECT_EQ(factOf(solver.get(), "builds"), "2");
}

INSTANTIATE_TEST_SUITE_P(, MpiSolves, TypedTest::all(), TypedTest::name);

using MpiCollection = BackendTest;

TEST_P(MpiCollection, RealMatricesGiveTheSameProductsAndSolves) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  int solved = 0;
  for (const Record& record : readTable(folder / "index.tsv")) {
    SCOPED_TRACE(record.at("file"));
    const Type type = record.at("field") == "complex" ? Type::complexDouble : Type::realDouble;
    const Problem whole(handle(), readTriplets(folder / record.at("file")), type);
    const Divided divided(handle(), {whole.triplets(), type, Division::even});
    for (const Trial& trial : {Trial{}, Trial{{SPGPU_OP_C, SPGPU_COL_MAJOR, 2}}}) {
      const Numbers x = whole.input(trial);
      EXPECT_TRUE(whole.isProduct(trial, x, divided.multiply(trial, x, whole.oldOutput(trial))));
    }
    const std::string options = "method=cg preconditioner=jacobi max-iterations=";
    if (record.at("spd") != "yes" ||
        whole.solve(options + "400", whole.randomColumns(1)).status != SPGPU_SUCCESS)
      continue;
    expectAsAlone(whole, divided, options + "500", 1, 0.1);
    ++solved;
  }
  EXPECT_GT(solved, 1);
}

INSTANTIATE_TEST_SUITE_P(, MpiCollection, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
