// What `auto` would choose, from profiles alone. So the choices for a GPU are tested without one.
#include <gmock/gmock.h>

#include "solvers/automatic/ladder.hpp"

namespace spgpu::solvers {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr bool onHost = true;

/// Of the Laplacian on a grid in CSR, with fixed values all around.
SystemProfile gridOf(int64_t side, int dimensions, bool isOnHost = false) {
  Traits traits;
  traits.rows = static_cast<int64_t>(std::pow(side, dimensions));
  traits.isHermitian = traits.hasEntries = true;
  traits.entries = (2 * dimensions + 1) * traits.rows;
  traits.bytes = 12 * traits.entries;
  traits.excess = 1.0 / static_cast<double>(side);
  traits.squaredExcess = traits.excess / (2 * dimensions);
  SystemProfile system{traits, Type::realDouble, isOnHost, true, Given::nothing};
  const auto rows = static_cast<double>(traits.rows);
  system.fill = direct::fillOfMesh(rows, rows / static_cast<double>(side));
  return system;
}

SystemProfile unsymmetric(SystemProfile system) {
  system.traits.isHermitian = false;
  return system;
}

std::string nameOf(const Ladder& ladder) {
  const Candidate& candidate = ladder.candidate();
  return text(candidate.method->name, '+', candidate.preconditioner->name);
}

std::string firstOf(const SystemProfile& system, int64_t columns = 1) {
  Ladder ladder({}, system);
  ladder.begin({}, columns);
  return nameOf(ladder);
}

/// At the first review, with a rate that would take so many iterations.
ColumnResult tooSlow(const Ladder& ladder, double iterations) {
  ColumnResult result;
  result.outcome = Outcome::tooSlow;
  result.iterations = result.effort.iterations = ladder.candidate().patience.firstInterval;
  result.rate = usualGain / iterations;
  result.rightSide = result.error = 1;
  return result;
}

/// Every candidate that a solve meets if all end alike.
std::vector<std::string> wayOf(const SystemProfile& system, const char* words = "",
                               Outcome outcome = Outcome::breakdown) {
  Ladder ladder(parseSolverOptions(words, system.type), system);
  ColumnResult result;
  result.outcome = outcome;
  std::vector<std::string> names{nameOf(ladder)};
  while (ladder.climbAfter(result)) names.push_back(nameOf(ladder));
  return names;
}

TEST(Policy, StartsWithWhatIsPredictedToBeSoonest) {
  EXPECT_EQ(firstOf(gridOf(48, 3)), "cg+jacobi");
  EXPECT_EQ(firstOf(gridOf(200, 3)), "cg+amg");
  EXPECT_EQ(firstOf(gridOf(700, 2)), "cg+amg");
  EXPECT_EQ(firstOf(gridOf(170, 2, onHost)), "refinement+direct");
  EXPECT_EQ(firstOf(gridOf(200, 3, onHost)), "cg+amg");
  for (const bool isOnHost : {false, true})
    EXPECT_EQ(firstOf(gridOf(15, 2, isOnHost)), "refinement+direct");

  SystemProfile timeStep = gridOf(200, 3);
  timeStep.traits.excess = 0.1;
  timeStep.traits.squaredExcess = 0.01;
  EXPECT_EQ(firstOf(timeStep), "cg+jacobi");
}

TEST(Policy, CgWithANamedPreconditionerOutlastsAPlateauAsIfItWereNamedToo) {
  const auto patienceWith = [](const char* words) {
    return Ladder(parseSolverOptions(words, Type::realDouble), gridOf(80, 3)).candidate().patience;
  };
  EXPECT_EQ(patienceWith("preconditioner=jacobi method=auto").interval,
            patienceWith("preconditioner=jacobi method=cg").interval);
}

TEST(Policy, ManyColumnsPayForAStrongerSetUp) {
  EXPECT_EQ(firstOf(gridOf(80, 3)), "cg+jacobi");
  EXPECT_EQ(firstOf(gridOf(80, 3), 16), "cg+amg");
}

TEST(Policy, EstimatesTheFillOnlyOnceFactorsSeemBest) {
  SystemProfile system = gridOf(60, 3);
  const direct::Fill fill = std::exchange(system.fill, {}).value_or(direct::Fill{});
  EXPECT_FALSE(Ladder({}, system).wantsFill());
  system.onHost = true;
  system.traits.excess /= 10;
  Ladder ladder({}, system);
  ASSERT_TRUE(ladder.wantsFill());
  ladder.learn(fill);
  EXPECT_EQ(nameOf(ladder), "cg+amg");
}

TEST(Policy, TriesEveryCandidateBeforeLeastSquares) {
  const std::vector<std::string> way = wayOf(gridOf(100, 3));
  EXPECT_THAT(way, UnorderedElementsAre("cg+jacobi", "cg+amg", "cg+ic", "refinement+direct",
                                        "fgmres+direct", "lsqr+auto"));
  EXPECT_EQ(way.back(), "lsqr+auto");
}

TEST(Policy, LeavesCgOnceTheMatrixIsIndefinite) {
  const std::vector<std::string> way = wayOf(gridOf(80, 3), "", Outcome::indefiniteMatrix);
  EXPECT_EQ(way.at(1), "minres+jacobi");
  EXPECT_THAT(way, testing::Contains(testing::StartsWith("cg+")).Times(1));
}

TEST(Policy, KeepsWhatTheUserNames) {
  const SystemProfile system = gridOf(100, 3);
  EXPECT_THAT(wayOf(system, "method=cg preconditioner=ic"), ElementsAre("cg+ic"));
  EXPECT_THAT(wayOf(system, "method=cg preconditioner=auto"),
              UnorderedElementsAre("cg+jacobi", "cg+amg", "cg+ic", "cg+direct"));
  EXPECT_EQ(wayOf(system, "method=auto preconditioner=ilu").front(), "bicgstab+ilu");
}

TEST(Policy, RefinesFirstWithAnExactPreconditioner) {
  SystemProfile system = gridOf(10, 3);
  system.hasExactPreconditioner = true;
  EXPECT_THAT(wayOf(system, "preconditioner=direct"),
              ElementsAre("refinement+direct", "cg+direct", "gmres+direct"));
}

TEST(Policy, LeavesASolverOnlyForOneThatIsPredictedSooner) {
  for (const SystemProfile& system : {gridOf(700, 2), unsymmetric(gridOf(700, 2))}) {
    const std::string multigrid = firstOf(system);
    ASSERT_THAT(multigrid, HasSubstr("amg"));
    for (const auto& [iterations, next] :
         {std::pair{200.0, multigrid}, {5000.0, "refinement+direct"}}) {
      Ladder ladder({}, system);
      ASSERT_TRUE(ladder.climbAfter(tooSlow(ladder, iterations)));
      EXPECT_EQ(nameOf(ladder), next);
    }
  }
}

TEST(Policy, ATrialCostsASmallShareOfTheRival) {
  SystemProfile system = gridOf(700, 2);
  const Ladder ladder({}, system);
  SolverOptions factors =
      parseSolverOptions("method=refinement preconditioner=direct", system.type);
  const double trial = ladder.candidate().patience.firstInterval * ladder.forecast().iteration;
  EXPECT_NEAR(trial / forecastOf(factors, system).setUp, 1.0 / 8, 0.02);
}

TEST(Policy, RunsOnWithTheBestWhereFactorsDoNotFit) {
  SystemProfile system = gridOf(400, 3);
  system.memory = 80e9;
  Ladder ladder({}, system);
  ASSERT_EQ(nameOf(ladder), "cg+amg");
  for (int turn = 0; turn < 5 && ladder.candidate().patience.isDemanding; ++turn) {
    ASSERT_TRUE(ladder.climbAfter(tooSlow(ladder, 20000)));
    EXPECT_FALSE(ladder.candidate().isDirect());
  }
  EXPECT_EQ(nameOf(ladder), "cg+amg");
  EXPECT_FALSE(ladder.candidate().patience.isDemanding);
  EXPECT_TRUE(ladder.lacksRoomForFactors());
  EXPECT_THAT(ladder.reason(), HasSubstr("its factors would take about"));
}

TEST(Policy, GivesUpOnAHopelessSystemWithinSomeSetUps) {
  SystemProfile system = unsymmetric(gridOf(400, 3));
  system.memory = 80e9;
  Ladder ladder({}, system);
  double spent = 0;
  do {
    const Candidate& candidate = ladder.candidate();
    spent +=
        ladder.forecast().iteration *
        (candidate.isFallback ? ladder.lastChanceOf(candidate) : candidate.patience.firstInterval);
  } while (ladder.climbAfter(tooSlow(ladder, INFINITY)));
  EXPECT_LT(spent, 12 * timeOfSetUp(system));
}

TEST(Policy, BuildsSomethingStrongerOnceThatWouldHavePaid) {
  const SystemProfile system = gridOf(80, 3);
  const auto solvesUntilStronger = [&](int64_t iterations, Change change) {
    Ladder ladder({}, system);
    int solves = 0;
    for (; solves < 1000 && nameOf(ladder) == "cg+jacobi"; ++solves) {
      ladder.remember({iterations, usualGain}, change);
      ladder.begin({}, 1);
    }
    return solves;
  };
  EXPECT_THAT(solvesUntilStronger(150, {}), testing::AllOf(testing::Ge(2), testing::Le(4)));
  EXPECT_GT(solvesUntilStronger(150, {true, true}), solvesUntilStronger(150, {}));
  EXPECT_EQ(solvesUntilStronger(20, {}), 1000);
}

TEST(Policy, HasAnObjectForEveryDiagonal) {
  const auto objectFor = [](const SystemProfile& system) {
    return Ladder({}, system, alone).candidate().preconditioner->name;
  };
  SystemProfile system = gridOf(100, 3);
  EXPECT_EQ(objectFor(system), "amg");
  EXPECT_EQ(objectFor(gridOf(10, 2)), "direct");
  system = gridOf(10, 2);
  system.traits.zero = 30;
  EXPECT_EQ(objectFor(system), "schur");
  system = gridOf(400, 3);
  system.traits.zero = system.traits.rows - 1;
  system.memory = 80e9;
  EXPECT_EQ(objectFor(system), "ilu");
}

}  // namespace
}  // namespace spgpu::solvers
