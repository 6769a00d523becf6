// Operators and preconditioners as solvers see them: shared, refreshed, and made of each other.
#include <thread>

#include "bench/graph.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/preconditioners/options.hpp"
#include "spgpu/boundary/solver_arguments.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

constexpr Type real = Type::realDouble;

class Operators : public BackendTest {
 protected:
  [[nodiscard]] solvers::Space spaceOf(int64_t rows) const {
    return {handleOf(handle()).context, real, rows, nullptr};
  }
  [[nodiscard]] Columns place(const Numbers& numbers) const {
    return {queue(), real, 1, {}, numbers};
  }
  static solvers::Columns view(const Columns& columns) { return {columns.data(), columns.pitch()}; }
};

TEST_P(Operators, AMatrixOfAnyShapeTakesAllTerms) {
  const Problem problem(handle(), {2, 3, {0, 0, 1}, {0, 2, 1}, {1, 2, 3}}, real);
  const auto matrix = solvers::makeOperator(problem.matrix()->matrix);
  EXPECT_EQ(std::pair(matrix->rows(), matrix->cols()), std::pair(2L, 3L));
  const Columns b = place({10, 20});
  const Columns x = place({1, 2, 3});
  const Columns r = place({NAN, NAN});
  matrix->apply(spaceOf(2), view(x), view(r), {Operation::plain, -1, 1, view(b)});
  EXPECT_EQ(r.now(), (Numbers{3, 14}));
  matrix->apply(spaceOf(3), view(r), view(x), {Operation::transposed, 2, 1, view(x)});
  EXPECT_EQ(x.now(), (Numbers{7, 86, 15}));
}

TEST_P(Operators, APreconditionerTakesAllTerms) {
  const Problem problem(handle(), makeDense(2, {2, 1, 1, 4}), real);
  const OwnedPreconditioner jacobi = problem.preconditioner("preconditioner=jacobi");
  const Columns b = place({7, 13});
  const Columns y = place({NAN, NAN});
  jacobi->preconditioner->apply(spaceOf(2), view(place({2, 8})), view(y),
                                {Operation::plain, -1, 2, view(b)});
  EXPECT_EQ(y.now(), (Numbers{13, 24}));
}

TEST_P(Operators, SolversShareAnObjectAndGetTheBitsOfTheirOwn) {
  const Problem problem(handle(), makeGrid(15), real);
  const Numbers b = problem.randomColumns(3);
  for (const char* kind :
       {"preconditioner=jacobi", "preconditioner=block-jacobi", "preconditioner=chebyshev"}) {
    OwnedPreconditioner shared = problem.preconditioner(kind);
    std::vector<client::OwnedSolver> users;
    for (const std::string& method : allMethods) {
      users.push_back(problem.solver("check-every=2 method=" + method));
      ASSERT_TRUE(succeeds(spgpuSolverUsePreconditioner(users.back().get(), shared.get())));
    }
    shared.reset();
    for (size_t turn = 0; turn < 2 * users.size(); ++turn) {
      const std::string options = text("method=", allMethods.at(turn % users.size()), ' ', kind);
      EXPECT_EQ(problem.solve(users[turn % users.size()].get(), b).bits,
                problem.solve(options, b).bits)
          << options;
    }
    EXPECT_EQ(factOf(users[0].get(), "builds"), "1");
    ASSERT_TRUE(succeeds(spgpuSolverUsePreconditioner(users[0].get(), nullptr)));
    EXPECT_EQ(factOf(users[0].get(), "preconditioner"), "none");
    EXPECT_EQ(problem.solve(users[0].get(), b).bits, problem.solve("method=cg", b).bits);
  }
}

TEST_P(Operators, ThreadsShareAnObject) {
  const Problem problem(handle(), makeGrid(20), real);
  const Numbers b = problem.randomColumns(1);
  const OwnedPreconditioner shared = problem.preconditioner("preconditioner=chebyshev");
  const RawBytes expected = problem.solve("method=cg preconditioner=chebyshev", b).bits;
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      const client::Handle own(queue().device);
      const Problem copy(own, makeGrid(20), real);
      const client::OwnedSolver solver = copy.solver("method=cg");
      EXPECT_TRUE(succeeds(spgpuSolverUsePreconditioner(solver.get(), shared.get())));
      for (int turn = 0; turn < 5; ++turn)
        EXPECT_TRUE(copy.solve(solver.get(), b).bits == expected);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_P(Operators, ASolverKeepsAnOldPreconditionerUntilItIsRefreshed) {
  const Problem problem(handle(), makeGrid(15), real);
  const Problem changed(handle(), rescaled(makeGrid(15)), real);
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver =
      problem.solver("method=cg preconditioner=jacobi refresh=manual");
  EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
  problem.setValuesOf(changed);
  const Solution fresh = changed.solve("method=cg preconditioner=jacobi", b);
  const Solution stale = problem.solve(solver.get(), b);
  EXPECT_TRUE(changed.isSolved(b, stale));
  EXPECT_GT(stale.allIterations, 2 * fresh.allIterations);
  ASSERT_TRUE(succeeds(spgpuSolverRefresh(handle(), solver.get())));
  EXPECT_EQ(problem.solve(solver.get(), b).bits, fresh.bits);
  EXPECT_EQ(factOf(solver.get(), "builds"), "2");
}

/// Jacobi, in new arrays after every build. It spoils the old ones, which a stale graph would read.
class Restless : public solvers::Preconditioner {
 public:
  using Preconditioner::Preconditioner;
  [[nodiscard]] const void* diagonal() const override { return copies_.back().data(); }
  [[nodiscard]] int64_t bytes() const override { return 0; }

 private:
  Arrays build(const solvers::Space& space) override {
    for (const auto& old : copies_) fillBytes(space.queue(), old.data(), 0xff, old.bytes());
    copies_.push_back(upload(space.queue(), std::vector<double>(space.rows + 16, 0.5)));
    return Arrays::moved;
  }
  void multiply(const solvers::Space& space, Operation /*operation*/, const solvers::Columns& r,
                const solvers::Columns& z) override {
    solvers::combine(space, 0.5, r, 0, z);
  }

  std::vector<Buffer<double>> copies_;
};

TEST_P(Operators, ASolverDropsItsGraphsWhenARefreshMovesArrays) {
  const Problem problem(handle(), makeGrid(15), real);
  const Numbers b = problem.randomColumns(1);
  spgpuPreconditionerStruct object{queue().device,
                                   real,
                                   {},
                                   {},
                                   std::make_shared<Restless>(Restless::Origin{
                                       solvers::makeOperator(problem.matrix()->matrix)})};
  const client::OwnedSolver solver = problem.solver("method=cg check-every=2");
  ASSERT_TRUE(succeeds(spgpuSolverUsePreconditioner(solver.get(), &object)));
  const Solution first = problem.solve(solver.get(), b);
  EXPECT_TRUE(problem.isSolved(b, first));
  ASSERT_TRUE(succeeds(spgpuPreconditionerRefresh(handle(), &object)));
  EXPECT_EQ(problem.solve(solver.get(), b).bits, first.bits);
}

INSTANTIATE_TEST_SUITE_P(, Operators, bothBackends, backendName);

using GpuOperators = GpuTest;

TEST_F(GpuOperators, ACapturedUpdateCostsARebuildOnlyWhenItHasRun) {
  const Problem problem(handle(), makeGrid(15), real);
  const Numbers b = problem.randomColumns(1);
  const client::OwnedSolver solver = problem.solver("method=cg preconditioner=jacobi");
  const OwnedPreconditioner following = problem.preconditioner("preconditioner=jacobi");
  const OwnedPreconditioner kept = problem.preconditioner("preconditioner=jacobi refresh=manual");
  const auto values = upload(queue(), encode(real, problem.triplets().values));
  const Columns r(queue(), real, 1, {}, b);
  const auto apply = [&](const OwnedPreconditioner& made) {
    return spgpuDprecondition(handle(), made.get(), SPGPU_OP_N, 1, r, 225, r, 225);
  };
  const bench::Graph update(queue(), [&] {
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), problem.matrix(), values.data())));
    EXPECT_TRUE(failsWith(apply(following), SPGPU_NOT_PREPARED, "refresh=manual"));
    EXPECT_TRUE(succeeds(apply(kept)));
  });
  for (const char* builds : {"1", "2"}) {
    for (int turn = 0; turn < 3; ++turn) {
      EXPECT_TRUE(problem.isSolved(b, problem.solve(solver.get(), b)));
      EXPECT_TRUE(succeeds(apply(following)));
    }
    EXPECT_EQ(factOf(solver.get(), "builds"), builds);
    EXPECT_EQ(factOf(following.get(), "builds"), builds);
    update.replay();
  }
  queue().wait();
}

}  // namespace
}  // namespace spgpu::test
