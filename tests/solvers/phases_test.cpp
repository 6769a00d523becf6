// The phases of each set-up, as facts.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using Phases = BackendTest;

TEST_P(Phases, AreNamedAndAddUpToTheSetUp) {
  const std::vector<std::tuple<const char*, Triplets, std::vector<std::string>>> cases{
      {"jacobi", makeGrid(9), {"inversion"}},
      {"chebyshev", makeGrid(9), {"inversion", "spectrum"}},
      {"ilu ilu-fill=1", makeGrid(9), {"fill", "levels", "factorisation"}},
      {"amg", makeGrid(40), {"coarsening", "interpolation", "galerkin", "smoother", "storage"}},
      {"schur", makeStokes(9), {"splitting", "first-block", "complement"}}};
  for (const auto& [kind, triplets, names] : cases) {
    SCOPED_TRACE(kind);
    const Problem problem(handle(), triplets, Type::realDouble);
    const OwnedPreconditioner built = problem.preconditioner(text("preconditioner=", kind));
    for (const std::string& name : names)
      EXPECT_NE(factOf(built.get(), "phase-" + name + "-microseconds"), "") << name;
    double sum = 0;
    for (const auto& [key, value] : client::factsOf(built.get()))
      sum += key.rfind("phase-", 0) == 0 ? std::stod(value) : 0;
    EXPECT_NEAR(sum, std::stod(factOf(built.get(), "setup-microseconds")), 10);
  }
}

TEST_P(Phases, ASolverAddsItsAnalysis) {
  const Problem problem(handle(), makeGrid(9), Type::realDouble);
  const client::OwnedSolver solver = problem.solver("");
  ASSERT_TRUE(succeeds(problem.solve(solver.get(), problem.randomColumns(1)).status));
  EXPECT_NE(factOf(solver.get(), "phase-analysis-microseconds"), "");
}

INSTANTIATE_TEST_SUITE_P(, Phases, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
