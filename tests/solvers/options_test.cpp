// Options of the parts within a preconditioner.
#include "solvers/krylov/options.hpp"

#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

solvers::PreconditionerOptions parse(const char* words) {
  return solvers::parseSolverOptions(words, Type::realDouble).preconditioner;
}

TEST(NestedOptions, APrefixReachesItsOwnPartAlone) {
  const solvers::PreconditionerOptions options = parse("schur-amg-sweeps=3 schur-amg-ilu-fill=2");
  EXPECT_EQ(options.schur.amg.sweeps, 3);
  EXPECT_EQ(options.schur.amg.ilu.fill, 2);
  EXPECT_EQ(options.amg.sweeps + options.amg.ilu.fill + options.ilu.fill, 0);
}

TEST(NestedOptions, TheSmootherFollowsIluUnlessItHasItsOwn) {
  EXPECT_EQ(parse("ilu-fill=1").amg.ilu.fill, 1);
  for (const char* words : {"ilu-fill=1 amg-ilu-fill=2", "amg-ilu-fill=2 ilu-fill=1"}) {
    EXPECT_EQ(parse(words).amg.ilu.fill, 2);
    EXPECT_EQ(parse(words).ilu.fill, 1);
  }
}

using InnerParts = BackendTest;

TEST_P(InnerParts, TheComplementOfSchurTakesItsOptions) {
  const Problem problem(handle(), makeStokes(30), Type::realDouble);
  const auto bytesWith = [&](const std::string& words) {
    return std::stoll(
        factOf(problem.preconditioner("preconditioner=schur " + words).get(), "bytes"));
  };
  EXPECT_GT(bytesWith("schur-amg-smoother=ilu"), bytesWith(""));
  EXPECT_GT(bytesWith("schur-amg-smoother=ilu schur-amg-ilu-fill=2"),
            bytesWith("schur-amg-smoother=ilu"));
}

INSTANTIATE_TEST_SUITE_P(, InnerParts, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
