// Systems whose residual rounding keeps above the tolerance.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

class Rounding : public TypedTest {
 protected:
  /// A chain whose ends are held so weakly that the floor is far above the default tolerance. The
  /// solution for a load of ones is known.
  static Triplets weaklyHeld(double hold) {
    return changed(makeFreeChain(order), [=](int row, int column, Number value) {
      return row == column && (row == 0 || row == order - 1) ? value + hold : value;
    });
  }
  static Numbers solutionFor(double hold, double load) {
    return tabulate(order, [=](size_t row) {
      const auto place = static_cast<double>(row);
      return load * (order / 2.0 / hold + place * (order - 1 - place) / 2);
    });
  }
  static double hold() { return isSingle() ? 0x1p-8 : 0x1p-32; }
  static double load() { return roundTo(type(), 0.1).real(); }
  static double accuracy() { return isSingle() ? 1e-2 : 1e-4; }

  static constexpr int order = 24;
  const Numbers b = Numbers(order, load());
};

TEST_P(Rounding, EveryKernelOfTheRefinement) {
  const Problem problem(handle(), weaklyHeld(hold()), type());
  const client::OwnedSolver solver = problem.solver("");
  const Solution solution = problem.solve(solver.get(), b);
  EXPECT_TRUE(succeeds(solution.status));
  EXPECT_EQ(solution.worst.stop, SPGPU_STOP_ROUNDING);
  EXPECT_LT(distance(solution.x, solutionFor(hold(), load())), accuracy());
  EXPECT_LT(std::stod(factOf(solver.get(), "error-estimate")), accuracy());
  EXPECT_STREQ(spgpuSolverStopString(SPGPU_STOP_ROUNDING), "rounding");
}

TEST_P(Rounding, EveryMethodStopsThereSoonWithSuccess) {
  const Problem problem(handle(), weaklyHeld(hold()), type());
  for (const std::string& method : allMethods) {
    const Solution solution = problem.solve("preconditioner=jacobi method=" + method, b);
    EXPECT_EQ(solution.worst.stop, SPGPU_STOP_ROUNDING) << method;
    EXPECT_LT(distance(solution.x, solutionFor(hold(), load())), accuracy()) << method;
    EXPECT_LT(solution.allIterations, 10 * order) << method;
  }
}

TEST_P(Rounding, InABlockOnlyTheColumnsAtTheFloorAreRefined) {
  const Problem problem(handle(), weaklyHeld(hold()), type());
  const Numbers block = tabulate(size_t{2} * order, [&](size_t index) {
    return index % 2 == 0 ? load() : index / 2 % 2 == 0 ? 1.0 : -1.0;
  });
  const Solution solution = problem.solve("method=block-cg preconditioner=ic", block);
  EXPECT_TRUE(succeeds(solution.status));
  EXPECT_EQ(solution.columns.at(0).stop, SPGPU_STOP_ROUNDING);
  EXPECT_EQ(solution.columns.at(1).stop, SPGPU_STOP_CONVERGED);
}

TEST_P(Rounding, AToleranceThatIsGivenStaysAPromise) {
  const Problem problem(handle(), weaklyHeld(hold()), type());
  const double tolerance = isSingle() ? 1e-5 : 1e-8;
  const client::OwnedSolver later = problem.solver("");
  ASSERT_TRUE(succeeds(spgpuSolverSetTolerances(later.get(), tolerance, 0, 10000)));
  for (const Solution& solution : {problem.solve(text("rtol=", tolerance), b),
                                   problem.solve("atol=1e-20", b), problem.solve(later.get(), b)}) {
    EXPECT_TRUE(endsWith(solution, SPGPU_STOP_STAGNATION, "loosen rtol"));
    EXPECT_LT(distance(solution.x, solutionFor(hold(), load())), accuracy());
    EXPECT_LT(solution.allIterations, 10 * order);
  }
}

TEST_P(Rounding, SuccessMeansAnAccurateSolution) {
  for (int bits = 0; bits < 16; ++bits) {
    const double weaker = std::ldexp(hold(), -bits - (isSingle() ? 0 : 5));
    const Problem problem(handle(), weaklyHeld(weaker), type());
    for (const char* options : {"", "method=cg", "method=gmres preconditioner=ilu"}) {
      const Solution solution = problem.solve(options, b);
      if (solution.status != SPGPU_SUCCESS) continue;
      EXPECT_LT(distance(solution.x, solutionFor(weaker, load())), 3 * accuracy())
          << bits << options;
    }
  }
}

TEST_P(Rounding, AMonitorHearsOfTheRefinementAndCanEndIt) {
  const Problem problem(handle(), weaklyHeld(hold()), type());
  const client::OwnedSolver solver = problem.solver("method=cg check-every=1");
  const int64_t all = problem.solve(solver.get(), b).allIterations;
  std::pair<int64_t, int64_t> heardAndLast{0, all - 1};
  const auto hear = [](void* data, int64_t, int64_t iteration, double, double) {
    auto& [heard, last] = *static_cast<std::pair<int64_t, int64_t>*>(data);
    EXPECT_EQ(iteration, heard++);
    return iteration == last ? 1 : 0;
  };
  ASSERT_TRUE(succeeds(spgpuSolverSetMonitor(solver.get(), hear, &heardAndLast)));
  const Solution solution = problem.solve(solver.get(), b);
  EXPECT_EQ(solution.worst.stop, SPGPU_STOP_MONITOR);
  EXPECT_EQ(heardAndLast.first, all);
}

INSTANTIATE_TEST_SUITE_P(, Rounding, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
