// Multigrid's iterations must not grow with the ranks.
#include <iostream>

#include "matrices/generators.hpp"
#include "tests/mpi/divided.hpp"

namespace spgpu::test {
namespace {

class MpiGrowth : public BackendTest {
 protected:
  /// Of CG with multigrid for a b of ones, where this rank of `comm` has these nodes.
  [[nodiscard]] int64_t iterationsOn(MPI_Comm comm, const Csr& whole,
                                     const std::optional<HostArray>& coordinates,
                                     const Share& nodes) const {
    const int unknowns = coordinates ? whole.pattern.rows / coordinates->rows : 1;
    const int rows = nodes.size * unknowns;
    const int64_t* start = whole.pattern.offsets.data() + int64_t{nodes.first} * unknowns;
    std::vector<int64_t> offsets(start, start + rows + 1);
    for (int64_t& offset : offsets) offset -= start[0];
    const std::vector<int64_t> columns(whole.pattern.columns.data() + start[0],
                                       whole.pattern.columns.data() + start[rows]);
    spgpuMpiMatrix_t matrix = nullptr;
    client::check(spgpuMpiMatrixCreateCsr(
        handle(), &matrix, comm, SPGPU_TYPE_DOUBLE, rows, rows, offsets.back(), SPGPU_INDEX_64,
        offsets.data(), columns.data(), elementsOf<double>(whole.values) + start[0], 0, nullptr));
    if (coordinates) {
      client::check(spgpuMpiMatrixSetCoordinates(
          handle(), matrix, SPGPU_COL_MAJOR, nodes.size, coordinates->cols,
          elementsOf<double>(coordinates->values) + nodes.first, coordinates->rows));
    }
    spgpuSolver_t made = nullptr;
    client::check(spgpuMpiSolverCreate(handle(), &made, matrix, "method=cg preconditioner=amg"));
    const client::OwnedSolver solver(made);
    const auto b = upload(queue(), std::vector<double>(rows, 1));
    const auto x = upload(queue(), std::vector<double>(rows));
    EXPECT_TRUE(succeeds(spgpuDsolve(handle(), made, 1, b.data(), rows, x.data(), rows)));
    spgpuMpiMatrixDestroy(matrix);
    return client::summarize(made, 1).worst.iterations;
  }
};

TEST_P(MpiGrowth, CgTakesAtMostTwiceTheIterationsOfOneRank) {
  for (const char* name : {"poisson7:96", "jumps:64", "solid:24"}) {
    const Csr whole = generateMatrix(name);
    const std::optional<HostArray> coordinates = generateCoordinates(name);
    const Share own(coordinates ? coordinates->rows : whole.pattern.rows, Division::even);
    const int64_t together = iterationsOn(MPI_COMM_WORLD, whole, coordinates, own);
    if (ownRank() > 0) continue;
    Share all = own;
    all.size = coordinates ? coordinates->rows : whole.pattern.rows;
    const int64_t alone = iterationsOn(MPI_COMM_SELF, whole, coordinates, all);
    EXPECT_LE(together, 2 * alone) << name;
    std::cout << name << ": " << together << " iterations on " << rankCount() << " ranks, " << alone
              << " on one\n";
  }
}

INSTANTIATE_TEST_SUITE_P(, MpiGrowth, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
