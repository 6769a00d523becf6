// What `auto` would choose, from profiles alone. So the choices for a GPU are tested without one.
#include <gmock/gmock.h>

#include "solvers/automatic/ladder.hpp"

namespace spgpu::solvers {
namespace {

using testing::ElementsAre;

/// Like a 7-point stencil in CSR.
SystemProfile profileOf(int64_t rows, bool isHermitian, bool onHost = false) {
  Traits traits;
  traits.rows = rows;
  traits.isHermitian = isHermitian;
  traits.hasEntries = true;
  traits.entries = 7 * rows;
  traits.bytes = 12 * traits.entries;
  return {traits, Type::realDouble, onHost, true, Given::nothing};
}

std::string nameOf(const Candidate& candidate) {
  return text(candidate.method->name, '+', candidate.preconditioner->name);
}

/// Every candidate that a solve meets if all end alike.
std::vector<std::string> wayOf(const SystemProfile& system, const char* words = "",
                               Outcome outcome = Outcome::breakdown) {
  Ladder ladder(parseSolverOptions(words, system.type), system);
  ColumnResult result;
  result.outcome = outcome;
  std::vector<std::string> names{nameOf(ladder.candidate())};
  while (ladder.climbAfter(result)) names.push_back(nameOf(ladder.candidate()));
  return names;
}

TEST(Policy, GoesFromTheCheapestToTheStrongest) {
  EXPECT_THAT(wayOf(profileOf(1000, true)),
              ElementsAre("cg+jacobi", "cg+amg", "cg+ic", "lsqr+auto"));
  EXPECT_THAT(wayOf(profileOf(1000, false)), ElementsAre("bicgstab+jacobi", "bicgstab+amg",
                                                         "bicgstab+ilu", "gmres+ilu", "lsqr+auto"));
}

TEST(Policy, LeavesCgOnceTheMatrixIsIndefinite) {
  EXPECT_THAT(wayOf(profileOf(1000, true), "", Outcome::indefiniteMatrix),
              ElementsAre("cg+jacobi", "minres+jacobi", "bicgstab+ilu", "gmres+ilu", "lsqr+auto"));
}

TEST(Policy, KeepsWhatTheUserNames) {
  const SystemProfile system = profileOf(1000, true);
  EXPECT_THAT(wayOf(system, "method=cg preconditioner=ic"), ElementsAre("cg+ic"));
  EXPECT_THAT(wayOf(system, "method=gmres preconditioner=auto"),
              ElementsAre("gmres+jacobi", "gmres+amg", "gmres+ic"));
  EXPECT_EQ(wayOf(system, "method=auto preconditioner=ilu").front(), "bicgstab+ilu");
}

TEST(Policy, RefinesFirstWithAnExactPreconditioner) {
  SystemProfile system = profileOf(1000, true);
  system.hasExactPreconditioner = true;
  EXPECT_THAT(wayOf(system, "preconditioner=direct"),
              ElementsAre("refinement+direct", "cg+direct", "gmres+direct"));
}

TEST(Policy, ReturnsToTheFastestOfThoseThatWereTooSlow) {
  Ladder ladder({}, profileOf(1000, true));
  ColumnResult result;
  result.outcome = Outcome::tooSlow;
  for (const double rate : {1.0, 3.0, 2.0}) {
    result.rate = rate;
    ASSERT_TRUE(ladder.climbAfter(result));
  }
  EXPECT_EQ(nameOf(ladder.candidate()), "cg+amg");
}

TEST(Policy, GivesJacobiLongerWhereLaunchesDominateMultigrid) {
  const int onHost = trialOfJacobi(profileOf(1000, true, true));
  EXPECT_EQ(trialOfJacobi(profileOf(10'000'000, true, true)), onHost);
  EXPECT_GT(trialOfJacobi(profileOf(1000, true)), 4 * onHost);
  EXPECT_NEAR(trialOfJacobi(profileOf(100'000'000, true)), onHost, 1);
}

TEST(Policy, HasAnObjectForEveryDiagonal) {
  Traits traits = profileOf(1000, false).traits;
  EXPECT_EQ(preconditionerFor(alone, traits).name, "amg");
  traits.zero = 700;
  EXPECT_EQ(preconditionerFor(alone, traits).name, "ilu");
  traits.hasNamedConstraints = true;
  EXPECT_EQ(preconditionerFor(alone, traits).name, "schur");
}

}  // namespace
}  // namespace spgpu::solvers
