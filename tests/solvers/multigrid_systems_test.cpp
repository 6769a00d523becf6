// What multigrid makes of model problems, and of the awkward systems that users have.
#include <numeric>

#include "matrices/generators.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using testing::Each;
using testing::Le;

constexpr Type real = Type::realDouble;
const std::array<std::string, 2> coarsenings{"amg-coarsening=classical ",
                                             "amg-coarsening=aggregation "};

/// The diagonal becomes what makes each row's sum zero.
Triplets floating(const Triplets& triplets) {
  Numbers sums(triplets.rows);
  for (int64_t entry = 0; entry < triplets.size(); ++entry) {
    if (triplets.rowIndices[entry] != triplets.colIndices[entry])
      sums[triplets.rowIndices[entry]] -= triplets.values[entry];
  }
  return changed(triplets, [&](int row, int column, Number value) {
    return row == column ? sums[row] : value;
  });
}

Triplets times(const Triplets& triplets, double factor) {
  return changed(triplets, [&](int, int, Number value) { return factor * value; });
}

/// A graph's Laplacian, with so much more on the diagonal.
Triplets laplacianOf(const Triplets& graph, double shift = 1e-3) {
  Triplets laplacian{graph.rows, graph.rows};
  for (int row = 0; row < graph.rows; ++row) append(laplacian, row, row, shift);
  for (int64_t edge = 0; edge < graph.size(); ++edge) {
    for (const int from : {graph.rowIndices[edge], graph.colIndices[edge]}) {
      append(laplacian, from, from, 1);
      append(laplacian, from, graph.rowIndices[edge] + graph.colIndices[edge] - from, -1);
    }
  }
  return laplacian;
}

class MultigridSystems : public BackendTest {
 protected:
  /// With a right-hand side in A's range. It leaves the solver for `fact`.
  int64_t iterationsOn(const Problem& problem, const std::string& options = "",
                       double tolerance = 1e-8) {
    const Numbers x = problem.randomColumns(1);
    const Triplets& a = problem.triplets();
    Numbers b(x.size());
    for (int64_t entry = 0; entry < a.size(); ++entry)
      b[a.rowIndices[entry]] += a.values[entry] * (x[a.colIndices[entry]] + 1.0);
    solver_ = problem.solver(
        text("method=cg preconditioner=amg max-iterations=200 rtol=", tolerance, ' ', options));
    const Solution solution = problem.solve(solver_.get(), b);
    EXPECT_TRUE(problem.isSolved(b, solution, tolerance)) << options;
    return solution.worst.iterations;
  }
  int64_t iterationsOn(const Triplets& triplets, const std::string& options = "") {
    return iterationsOn(Problem(handle(), triplets, real), options);
  }
  /// With each coarsening.
  std::array<int64_t, 2> bothOn(const Triplets& triplets, const std::string& options = "") {
    return {iterationsOn(triplets, coarsenings[0] + options),
            iterationsOn(triplets, coarsenings[1] + options)};
  }
  [[nodiscard]] std::string fact(const char* key) const { return factOf(solver_.get(), key); }

  [[nodiscard]] spgpuStatus_t create(const Problem& problem,
                                     const std::string& options = "") const {
    spgpuPreconditioner_t made = nullptr;
    const spgpuStatus_t status = spgpuPreconditionerCreate(
        handle(), &made, problem.matrix(), ("preconditioner=amg " + options).c_str());
    spgpuPreconditionerDestroy(made);
    return status;
  }

 private:
  client::OwnedSolver solver_;
};

TEST_P(MultigridSystems, ScalarProblemsTakeFewIterationsAtAnySize) {
  for (const char* name : {"poisson7:10", "poisson7:30", "poisson5:150", "poisson27:16",
                           "anisotropic:24", "jumps:24", "lognormal:24", "convection:24"}) {
    EXPECT_LE(iterationsOn(makeProblem(name), name[0] == 'c' ? "method=bicgstab" : ""), 13) << name;
    EXPECT_EQ(fact("coarsening") + fact("level-precision") + fact("coarsest"),
              "classicalfp32dense");
  }
}

TEST_P(MultigridSystems, ASolidIsRecognisedAndGainsFromItsCoordinates) {
  const Problem solid(handle(), makeProblem("solid:14"), real);
  const int64_t without = iterationsOn(solid);
  EXPECT_EQ(fact("coarsening") + fact("unknowns-per-node") + fact("near-null-vectors"),
            "aggregation33");
  client::Geometry geometry{generateCoordinates("solid:14"), {}};
  const HostArray& points = geometry.coordinates.value();
  for (int node = 0; node < points.rows; ++node) elementsOf<double>(points.values)[node] += 1e6;
  geometry.giveTo(handle(), solid.matrix());
  const int64_t with = iterationsOn(solid);
  EXPECT_EQ(fact("near-null-vectors"), "6");
  EXPECT_LE(with, 15);
  EXPECT_LT(with, 0.8 * without);

  // On a line of nodes, one rotation vanishes in every aggregate.
  std::fill_n(elementsOf<double>(points.values) + points.rows, 2 * points.rows, 0);
  geometry.giveTo(handle(), solid.matrix());
  EXPECT_LE(iterationsOn(solid), without);
  EXPECT_TRUE(succeeds(
      spgpuMatrixSetCoordinates(handle(), solid.matrix(), SPGPU_COL_MAJOR, 0, 0, nullptr, 0)));
  EXPECT_EQ(iterationsOn(solid), without);
  iterationsOn(solid, "amg-block=1");
  EXPECT_EQ(fact("coarsening"), "classical");
}

TEST_P(MultigridSystems, UnknownsOfUnequalScalesAreAggregated) {
  const Triplets uneven = rescaled(makeProblem("poisson5:40"));
  const int64_t chosen = iterationsOn(uneven);
  EXPECT_EQ(fact("coarsening"), "aggregation");
  EXPECT_LT(chosen, iterationsOn(uneven, coarsenings[0]));
}

TEST_P(MultigridSystems, ABandIsNoSystemOfEquations) {
  Triplets band{600, 600};
  for (int row = 0; row < band.rows; ++row) {
    for (int column = std::max(row - 4, 0); column < row; ++column) {
      band.rowIndices.push_back(row);
      band.colIndices.push_back(column);
      band.values.emplace_back(1);
    }
  }
  EXPECT_LE(iterationsOn(laplacianOf(band)), 12);
  EXPECT_EQ(fact("unknowns-per-node"), "1");
}

TEST_P(MultigridSystems, DirichletAndPenaltyRowsDoNoHarm) {
  constexpr int side = 40;
  const auto isFixed = [](int row) { return row < side || row % 97 == 0; };
  const Triplets free = floating(makeProblem("poisson5:40"));
  const Triplets eliminated = changed(free, [&](int row, int column, Number value) {
    return isFixed(row) || isFixed(column) ? row == column ? 1 : 0 : value;
  });
  EXPECT_THAT(bothOn(eliminated), Each(Le(16)));
  for (const double scale : {1.0, 1e12}) {
    const Triplets replaced = changed(free, [&](int row, int column, Number value) {
      return isFixed(row) ? row == column ? 1 : 0 : scale * value;
    });
    EXPECT_THAT(bothOn(replaced, "method=gmres"), Each(Le(16))) << scale;
  }
  // The penalties would drown the rest of a right-hand side from a known solution.
  const Problem penalised(
      handle(),
      changed(free, [&](int row, int column,
                        Number value) { return isFixed(row) && row == column ? 1e30 : value; }),
      real);
  const Numbers b(penalised.rows(), 1);
  for (const std::string& options : coarsenings) {
    const Solution solution = penalised.solve(options + "method=cg preconditioner=amg", b);
    EXPECT_TRUE(penalised.isSolved(b, solution));
    EXPECT_LE(solution.worst.iterations, 18) << options;
  }
}

TEST_P(MultigridSystems, SingularAndDisconnectedSystemsAreSolved) {
  for (const char* name :
       {"poisson5:40", "poisson5:3", "poisson7:8+poisson5:20+poisson5:2+poisson5:1+poisson5:3"}) {
    SCOPED_TRACE(name);
    EXPECT_THAT(bothOn(makeProblem(name)), Each(Le(16)));
    EXPECT_THAT(bothOn(floating(makeProblem(name))), Each(Le(16)));
  }
  std::string islands = "poisson5:4";
  for (int island = 1; island < 200; ++island) islands += "+poisson5:4";
  EXPECT_THAT(bothOn(floating(times(makeProblem(islands), 0.1))), Each(Le(16)));
  const Problem single(handle(), floating(times(makeProblem("poisson5:40"), 0.1)), Type::realFloat);
  for (const std::string& options : coarsenings) EXPECT_LE(iterationsOn(single, options, 1e-4), 8);
}

TEST_P(MultigridSystems, NeitherTheSignNorTheScaleMatters) {
  for (const char* name : {"jumps:12", "solid:6"}) {
    const Triplets a = makeProblem(name);
    const int64_t usual = iterationsOn(a, "method=gmres");
    for (const double factor : {-1.0, 1e30, 1e-30, -1e140, 1e-140}) {
      EXPECT_NEAR(iterationsOn(times(a, factor), "method=gmres"), usual, 1)
          << name << ' ' << factor;
      EXPECT_EQ(fact("level-precision"), "fp32");
    }
  }
  for (const double factor : {1e25, 1e-25})
    EXPECT_LE(
        iterationsOn(Problem(handle(), times(makeProblem("poisson7:12"), factor), Type::realFloat),
                     "", 1e-4),
        6);
}

TEST_P(MultigridSystems, LevelsStayInDoubleWhereTheScalesAreFarApart) {
  const Triplets parts =
      changed(makeProblem("poisson5:20+poisson5:20"),
              [](int row, int, Number value) { return value * (row < 400 ? 1e30 : 1e-30); });
  EXPECT_THAT(bothOn(parts), Each(Le(14)));
  EXPECT_EQ(fact("level-precision"), "fp64");
  iterationsOn(makeProblem("poisson5:20"), "amg-storage=native");
  EXPECT_EQ(fact("level-precision"), "fp64");
}

TEST_P(MultigridSystems, PositiveEntriesOffTheDiagonalAreSmoothed) {
  const auto withCorners = [](double corner) {
    return changed(makeProblem("poisson27:12"), [=](int row, int column, Number) -> Number {
      const int steps = (row % 12 != column % 12) + (row / 12 % 12 != column / 12 % 12) +
                        (row / 144 != column / 144);
      return std::array{6 - 8 * corner + 1e-2, -1.0, 0.0, corner}.at(steps);
    });
  };
  EXPECT_THAT(bothOn(withCorners(0.1)), Each(Le(16)));
  const Triplets mass = changed(makeProblem("poisson5:30"),
                                [](int row, int column, Number) { return row == column ? 6 : 1; });
  EXPECT_LE(iterationsOn(mass), 12);
  EXPECT_EQ(fact("levels") + fact("coarsest"), "1smoothed");
}

TEST_P(MultigridSystems, ATinyMatrixIsInverted) {
  for (const Triplets& tiny :
       {makeDiagonal({-3}), makeDense(2, {0, 1, 2, 0}), makeProblem("convection:5"),
        makeDense(3, {1, 0, 0, -1e30, 2e30, -1e30, 0, -1e30, 2e30})}) {
    EXPECT_EQ(iterationsOn(tiny, "method=gmres"), 1);
    EXPECT_EQ(fact("levels") + fact("coarsest"), "1dense");
  }
}

TEST_P(MultigridSystems, GraphsThatWouldFillOrStallStayCheap) {
  Triplets star{3000, 3000, std::vector(2999, 0), std::vector<int>(2999), Numbers(2999)};
  std::iota(star.colIndices.begin(), star.colIndices.end(), 1);
  for (const Triplets& graph : {makeShape("rmat:12"), makeShape("uniform:8000"), star}) {
    for (const std::string& options : coarsenings) {
      EXPECT_LE(iterationsOn(laplacianOf(graph), options), 30) << graph.rows;
      EXPECT_LE(std::stod(fact("operator-complexity")), 6) << graph.rows;
    }
  }
  EXPECT_LE(iterationsOn(makeDiagonal(Numbers(500, 2))), 1);
}

TEST_P(MultigridSystems, ACoarseningThatNoLongerSuitsIsNotReused) {
  const Problem actual(handle(), makeProblem("convection:12"), real);
  const Numbers b = actual.randomColumns(1);
  const auto withDiagonal = [&](double diagonal, double others) {
    return changed(actual.triplets(),
                   [=](int row, int column, Number) { return row == column ? diagonal : others; });
  };
  // A placeholder, a very short time step, and a Hermitian start for a nonlinear iteration.
  for (const auto& [first, coarsening] : {std::pair{withDiagonal(1, 0), 0},
                                          {withDiagonal(1, 0), 1},
                                          {withDiagonal(26, -1), 0},
                                          {withDiagonal(6, -1), 1}}) {
    const Problem problem(handle(), first, real);
    const std::string options = "method=gmres preconditioner=amg " + coarsenings.at(coarsening);
    const client::OwnedSolver solver = problem.solver(options);
    EXPECT_TRUE(succeeds(spgpuSolverRefresh(handle(), solver.get())));
    problem.setValuesOf(actual);
    EXPECT_EQ(problem.solve(solver.get(), b).bits, actual.solve(options, b).bits);
    EXPECT_EQ(factOf(solver.get(), "setups"), "2");
  }
}

TEST_P(MultigridSystems, StretchedBilinearElementsAreCoarsenedOneWay) {
  constexpr int side = 60;
  constexpr double weak = 1e-4;
  Triplets stretched{side * side, side * side};
  for (int row = 0; row < stretched.rows; ++row) {
    for (int step = 0; step < 9; ++step) {
      const int x = row % side + step % 3 - 1;
      const int y = row / side + step / 3 - 1;
      if (std::min(x, y) < 0 || std::max(x, y) >= side) continue;
      const auto stiffness = [](int place) { return place == 1 ? 2 : -1; };
      const auto mass = [](int place) { return place == 1 ? 4 : 1; };
      stretched.rowIndices.push_back(row);
      stretched.colIndices.push_back(x + side * y);
      stretched.values.emplace_back(stiffness(step % 3) * mass(step / 3) +
                                    weak * mass(step % 3) * stiffness(step / 3));
    }
  }
  EXPECT_LE(iterationsOn(stretched), 18);
}

TEST_P(MultigridSystems, RowsMayDifferInSign) {
  const Triplets poisson = makeProblem("poisson5:30");
  const Triplets mixed =
      changed(poisson, [](int row, int, Number value) { return row % 7 < 3 ? -value : value; });
  EXPECT_NEAR(iterationsOn(mixed, "method=gmres"), iterationsOn(poisson, "method=gmres"), 1);
  EXPECT_NEAR(iterationsOn(Problem(handle(), mixed, Type::complexDouble), "method=gmres"),
              iterationsOn(poisson, "method=gmres"), 1);
}

TEST_P(MultigridSystems, AFewScaledRowsAreFound) {
  const Triplets even = makeProblem("poisson5:120");
  const Triplets scaled = changed(
      even, [](int row, int, Number value) { return row % 2000 == 77 ? 1e6 * value : value; });
  EXPECT_LE(iterationsOn(scaled, "method=gmres"), 2 * iterationsOn(even, "method=gmres"));
}

TEST_P(MultigridSystems, ConvectionIsNotTakenForScaledRows) {
  // Each line is symmetric after a scaling of its own, but the lines are joined one way.
  const Triplets lines =
      changed(makeProblem("poisson5:64"), [](int row, int column, Number /*value*/) {
        const int line = row / 64;
        if (row == column) return Number(3);
        if (column / 64 != line) return Number(column < row ? -1 : 0);
        return Number(-1 + 0.1 * std::sin(line) * (column - row));
      });
  EXPECT_LE(iterationsOn(lines, "method=gmres"), 25);
}

TEST_P(MultigridSystems, EveryKernelOfUndoingScaledRows) {
  // Rows in another order make many trees, which must be joined in several rounds.
  for (const int stride : {1, 343}) {
    Triplets even = makeProblem("poisson5:30");
    for (auto* indices : {&even.rowIndices, &even.colIndices}) {
      for (int& index : *indices) index = index * stride % even.rows;
    }
    const Triplets scaled = changed(
        even, [](int row, int, Number value) { return value * std::exp(7 * std::sin(row * 0.7)); });
    for (const std::string& coarsening : coarsenings) {
      const std::string options = coarsening + "method=bicgstab";
      EXPECT_LE(iterationsOn(scaled, options), iterationsOn(even, options) + 2) << options;
    }
  }
}

TEST_P(MultigridSystems, ARealProblemTakesNoMoreIterationsInAComplexType) {
  const Triplets jumps = makeProblem("jumps:20");
  const int64_t inReal = iterationsOn(jumps);
  EXPECT_LE(iterationsOn(Problem(handle(), jumps, Type::complexDouble)), inReal + 1);
  EXPECT_EQ(fact("coarsening"), "classical");
}

TEST_P(MultigridSystems, TheRoundingInALongRowIsNotTakenForAMode) {
  Triplets star{5000, 5000, std::vector(4999, 0), std::vector<int>(4999), Numbers(4999)};
  std::iota(star.colIndices.begin(), star.colIndices.end(), 1);
  EXPECT_THAT(bothOn(times(laplacianOf(star, 0), 0.1)), Each(Le(10)));
}

TEST_P(MultigridSystems, ItReportsItsLevelsAndAllItsBytes) {
  const Problem problem(handle(), makeProblem("poisson7:20"), real);
  for (const char* options : {"preconditioner=amg", "preconditioner=amg amg-reuse=no",
                              "preconditioner=amg amg-coarsening=aggregation"}) {
    static_cast<void>(problem.preconditioner(options));  // The handle's scratch grows once.
    const int64_t before = memoryTally().current;
    const OwnedPreconditioner made = problem.preconditioner(options);
    EXPECT_EQ(factOf(made.get(), "bytes"), text(memoryTally().current - before)) << options;
    const std::string entries = factOf(made.get(), "level-entries");
    EXPECT_THAT(factOf(made.get(), "level-rows"), testing::StartsWith("8000,"));
    EXPECT_EQ(factOf(made.get(), "levels"),
              text(1 + std::count(entries.begin(), entries.end(), ',')));
    double sum = 0;
    std::istringstream list(entries);
    for (std::string word; std::getline(list, word, ',');) sum += std::stod(word);
    EXPECT_NEAR(std::stod(factOf(made.get(), "operator-complexity")), sum / 53600, 0.005);
  }
}

TEST_P(MultigridSystems, WhereItCannotWorkItSaysWhy) {
  const auto withDiagonal = [&](double wrong) {
    return Problem(handle(),
                   changed(makeProblem("poisson5:15"),
                           [=](int row, int column, Number value) {
                             return row == column && row >= 77 ? wrong : value;
                           }),
                   real);
  };
  EXPECT_TRUE(isRefused(create(withDiagonal(0)), "zero on the diagonal in row 77"));
  EXPECT_TRUE(isRefused(create(withDiagonal(NAN)), "not finite in row 77"));
  EXPECT_TRUE(isRefused(create(withDiagonal(INFINITY)), "not finite in row 77"));

  const Problem problem = withDiagonal(4);
  EXPECT_TRUE(isRefused(create(problem, "amg-block=2"), "does not divide the 225 rows"));
  Numbers points(75 * 2, 1);
  const auto setCoordinates = [&](spgpuLayout_t layout, int nodes, int dimensions, int ld) {
    return spgpuMatrixSetCoordinates(handle(), problem.matrix(), layout, nodes, dimensions,
                                     reinterpret_cast<const double*>(encode(real, points).data()),
                                     ld);
  };
  EXPECT_TRUE(
      isRefused(setCoordinates(SPGPU_COL_MAJOR, 74, 2, 75), "74 nodes, but A has 225 rows"));
  EXPECT_TRUE(isRefused(setCoordinates(SPGPU_COL_MAJOR, 0, 2, 75), "0 nodes"));
  EXPECT_TRUE(isRefused(setCoordinates(SPGPU_COL_MAJOR, 75, 4, 75), "dimensions is 4"));
  EXPECT_TRUE(isRefused(setCoordinates(SPGPU_COL_MAJOR, 75, 2, 2), "ld is 2"));
  EXPECT_TRUE(isRefused(setCoordinates(5, 75, 2, 75), "layout is 5"));
  EXPECT_TRUE(succeeds(setCoordinates(SPGPU_ROW_MAJOR, 75, 2, 2)));
  points[7] = NAN;
  EXPECT_TRUE(
      isRefused(setCoordinates(SPGPU_ROW_MAJOR, 75, 2, 2), "not finite in row 3, column 1"));
  EXPECT_TRUE(isRefused(create(problem, "amg-block=5"), "by its coordinates A has 3"));
  const auto setVectors = [&](int count) {
    return spgpuMatrixSetNearNullSpace(handle(), problem.matrix(), SPGPU_COL_MAJOR, count, nullptr,
                                       225);
  };
  EXPECT_TRUE(isRefused(setVectors(33), "count is 33"));
  EXPECT_TRUE(isRefused(setVectors(1), "vectors is NULL"));
}

INSTANTIATE_TEST_SUITE_P(, MultigridSystems, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
