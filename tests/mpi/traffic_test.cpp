// The formulas of docs/mpi.md, against what MPI's profiling interface counts.
#include "tests/mpi/divided.hpp"

namespace {

enum Counter { messages, messageBytes, reductions, reducedBytes };
using Traffic = std::array<int64_t, 4>;
Traffic counted;

int64_t bytesOf(int count, MPI_Datatype type) {
  int size = 0;
  MPI_Type_size(type, &size);
  return int64_t{count} * size;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own.
int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  ++counted[messages];
  counted[messageBytes] += bytesOf(count, type);
  return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

int MPI_Allreduce(const void* shares, void* result, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  ++counted[reductions];
  counted[reducedBytes] += bytesOf(count, type);
  return PMPI_Allreduce(shares, result, count, type, operation, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace spgpu::test {
namespace {

/// Twelve lines of a grid divide evenly among up to four ranks, and each neighbour gets one.
class MpiTraffic : public BackendTest {
 protected:
  static constexpr int64_t side = 12;
  int64_t neighbours = (ownRank() > 0 ? 1 : 0) + (isLastRank() ? 0 : 1);
  int64_t halo = neighbours * side;
  OwnRows own{makeGrid(side), Type::realDouble, Division::even};
};

TEST_P(MpiTraffic, AProductSendsOneMessageToEachNeighbour) {
  const Divided divided(handle(), own);
  std::array<int64_t, 2> told{};
  EXPECT_TRUE(succeeds(spgpuMpiMatrixGetHalo(divided.matrix(), told.data(), &told[1], nullptr)));
  EXPECT_THAT(told, testing::ElementsAre(neighbours, halo));
  for (const int count : {1, 7}) {
    const Numbers block(side * side * count);
    counted = {};
    EXPECT_EQ(divided.multiply({{SPGPU_OP_N, SPGPU_COL_MAJOR, count}}, block, block),
              encode(own.type, block));
    EXPECT_EQ(counted, (Traffic{neighbours, 8 * halo * count, 1, 24}));
  }
}

TEST_P(MpiTraffic, AnIterationFollowsTheFormulas) {
  const Problem whole(handle(), makeGrid(side), Type::realDouble);
  const Divided divided(handle(), own);
  constexpr int j = 4;
  constexpr int k = 3;
  for (const auto& [method, count, products, sums, bytes] :
       {std::tuple{"cg", 1, 1, 2, 32},
        {"bicgstab", 1, 2, 3, 48},
        {"gmres", 1, 1, 2, 16 * (j + 1)},
        {"block-cg", k, 1, 2, 24 * k * k},
        {"block-gmres", k, 1, 3, 8 * k * k * (2 * j + 3)}}) {
    for (const auto& [preconditioner, factor] :
         {std::pair{"jacobi", 1}, {"chebyshev chebyshev-degree=2", 3}}) {
      const std::string options =
          text("rtol=0 method=", method, " preconditioner=", preconditioner, " max-iterations=");
      Traffic step{};
      for (const int iterations : {j - 1, j}) {
        const client::OwnedSolver solver = divided.solver(text(options, iterations));
        counted = {};
        EXPECT_EQ(divided.solve(solver.get(), whole.randomColumns(count), count).worst.iterations,
                  iterations);
        for (size_t counter = 0; counter < step.size(); ++counter)
          step.at(counter) = counted.at(counter) - step.at(counter);
      }
      EXPECT_EQ(step[messages], products * factor * neighbours) << options;
      EXPECT_EQ(step[messageBytes], products * factor * 8 * halo * count) << options;
      EXPECT_EQ(step[reductions], rankCount() > 1 ? sums : 0) << options;
      EXPECT_EQ(step[reducedBytes], rankCount() > 1 ? bytes : 0) << options;
    }
  }
}

TEST_P(MpiTraffic, ACycleOfMultigridHasSixHalosALevelAndOneReduction) {
  const Triplets grid = makeProblem("poisson5:240");
  const Divided divided(handle(), {grid, Type::realDouble, Division::even}, "");
  Traffic step{};
  for (const int iterations : {3, 4}) {
    const client::OwnedSolver solver =
        divided.solver(text("method=cg preconditioner=amg max-iterations=", iterations));
    counted = {};
    EXPECT_EQ(divided.solve(solver.get(), Numbers(grid.rows, 1)).worst.iterations, iterations);
    for (size_t counter = 0; counter < step.size(); ++counter)
      step.at(counter) = counted.at(counter) - step.at(counter);
  }
  EXPECT_EQ(step[messages], (1 + 6) * neighbours);
  EXPECT_EQ(step[reductions], rankCount() > 1 ? 2 + 1 : 0);
}

INSTANTIATE_TEST_SUITE_P(, MpiTraffic, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
