// Every sum over rows must pass the seam. Four ranks that hold the same block of a block-diagonal
// system each have a quarter of every sum; a power of 2 changes no rounding, so a solver that is
// told so must find the same bits, and twice the norms.
#include "solvers/automatic/solver.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/core/halo.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

struct EqualRanks : solvers::Ranks {
  explicit EqualRanks(Context& context) : context(context) {}

  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 4; }
  void sum(const Queue& /*queue*/, Type type, void* numbers, int64_t count) override {
    solvers::combine({context, type, count, nullptr}, 0, {}, 4, {numbers, 0});
    ++sums;
  }
  bool any(bool holds) override { return holds; }
  void agree(const std::exception_ptr& failure, const std::string& /*terms*/) override {
    if (failure) std::rethrow_exception(failure);
  }
  std::vector<std::string> exchange(const std::vector<std::string_view>& messages) override {
    return {messages.size(), std::string(messages.front())};
  }
  std::unique_ptr<solvers::Halo> planHalo(const Queue& /*queue*/, Type /*type*/,
                                          const std::vector<int64_t>& /*bounds*/,
                                          const std::vector<int64_t>& /*ghosts*/) override {
    fail(Status::unsupported, "these ranks have no ghosts");
  }

  Context& context;
  int64_t sums = 0;
};

using Seam = TypedTest;

TEST_P(Seam, CarriesEverySumAndNoMoreThanEachMethodNeeds) {
  const Problem problem(handle(), makeGrid(14), type());
  Context& context = handleOf(handle()).context;
  for (const auto& [method, count, sumsPerIteration] : {std::tuple{"cg", 1, 2},
                                                        {"bicgstab", 1, 3},
                                                        {"gmres", 1, 2},
                                                        {"block-cg", 3, 2},
                                                        {"block-gmres", 3, 3}}) {
    for (const char* preconditioner : {"none", "jacobi", "chebyshev"}) {
      const Numbers b = problem.randomColumns(count);
      const auto optionsFor = [&, method = method](int iterations) {
        return text("rtol=0 method=", method, " preconditioner=", preconditioner,
                    " max-iterations=", iterations);
      };
      const auto sumsFor = [&, count = count](int iterations) {
        EqualRanks ranks(context);
        solvers::AutomaticSolver solver(
            {context, type(), problem.rows(), &ranks},
            solvers::makeOperator(problem.matrix()->matrix),
            solvers::parseSolverOptions(optionsFor(iterations), type()));
        const Columns right = place(b, count);
        const Columns x = place(Numbers(b.size()), count);
        solver.solve(context, Operation::plain, {right.data(), right.pitch(), count},
                     {x.data(), x.pitch(), count});
        const Solution alone = problem.solve(optionsFor(iterations), b);
        EXPECT_EQ(x.elements(), alone.bits) << optionsFor(iterations);
        EXPECT_EQ(solver.results().at(0).relativeResidual(), alone.columns.at(0).relativeResidual);
        return ranks.sums;
      };
      EXPECT_EQ(sumsFor(4) - sumsFor(3), sumsPerIteration) << optionsFor(4);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Seam, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
