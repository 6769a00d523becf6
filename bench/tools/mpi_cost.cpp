// What the distributed solver costs a CG iteration. It prints one JSON object, with rank 0's time
// alone in the ordinary solver, and that of all ranks together in the distributed one.
// usage: mpiexec -n RANKS spgpu_mpi_cost GENERATOR...
#include <iostream>

#include "bench/timer.hpp"
#include "client/system.hpp"
#include "matrices/generators.hpp"
#include "mpi/boundary.hpp"

using namespace spgpu;
using client::check;

namespace {

constexpr int iterations = 200;
constexpr int runs = 5;

/// Of an iteration.
double timeSolves(const client::Handle& handle, spgpuSolver_t solver, const double* b,
                  int64_t rows) {
  const Queue queue = handle.queue();
  const auto right = Buffer<double>::copyOf(queue, b, rows);
  const Buffer<double> x(queue, rows);
  check(spgpuSolverSetTolerances(solver, 0, 0, iterations));
  std::vector<double> times(runs);
  for (double& time : times) {
    fillBytes(queue, x.data(), 0, x.bytes());
    spgpuStatus_t status = SPGPU_SUCCESS;
    time = timeOnce(queue, [&] {
      status = spgpuDsolve(handle, solver, 1, right.data(), rows, x.data(), rows);
    });
    if (status != SPGPU_NOT_CONVERGED) check(status);
  }
  return bench::median(times) / static_cast<double>(client::summarize(solver, 1).allIterations);
}

double timeTogether(const client::Handle& handle, const Csr& matrix, const double* b, int rank,
                    int ranks) {
  const PatternView whole = matrix.pattern.view();
  const int64_t first = int64_t{whole.rows} * rank / ranks;
  const int64_t rows = int64_t{whole.rows} * (rank + 1) / ranks - first;
  const int64_t start = whole.offsets[first];
  std::vector<int64_t> offsets(whole.offsets + first, whole.offsets + first + rows + 1);
  for (int64_t& offset : offsets) offset -= start;
  const std::vector<int64_t> columns(whole.columns + start, whole.columns + start + offsets.back());
  spgpuMpiMatrix_t divided = nullptr;
  check(spgpuMpiMatrixCreateCsr(handle, &divided, MPI_COMM_WORLD, SPGPU_TYPE_DOUBLE, rows, rows,
                                offsets.back(), SPGPU_INDEX_64, offsets.data(), columns.data(),
                                &matrix.values[start * 8], 0, nullptr));
  // The public call would give a lone rank the ordinary solver.
  const client::OwnedSolver solver(mpi::createSolver(handle, divided, "method=cg"));
  check(spgpuMpiMatrixDestroy(divided));
  return timeSolves(handle, solver.get(), b + first, rows);
}

/// As a JSON object; empty on all ranks but the first.
std::string measure(const client::Handle& handle, const std::string& name, int rank, int ranks) {
  const Csr matrix = generateMatrix(name);
  std::vector<double> b(matrix.pattern.rows);
  for (size_t row = 0; row < b.size(); ++row) b[row] = static_cast<double>(1 + row % 7);

  const double together = timeTogether(handle, matrix, b.data(), rank, ranks);
  if (rank != 0) return {};
  const client::UploadedCsr workload(handle.queue(), matrix, matrix.type, false);
  const client::OwnedSolver solver =
      client::createSolver(handle, workload.create(handle, "").get(), "method=cg");
  return text(R"({"matrix": ")", name, R"(", "rows": )", matrix.pattern.rows,
              R"(, "distributed_microseconds": )", together, R"(, "ordinary_microseconds": )",
              timeSolves(handle, solver.get(), b.data(), matrix.pattern.rows), '}');
}

void measureAll(const std::vector<std::string>& names) {
  int rank = 0;
  int ranks = 0;
  int device = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  check(spgpuMpiChooseDevice(MPI_COMM_WORLD, &device));
  const client::Handle handle(device);
  const DeviceScope scope(device);
  std::string list;
  for (const std::string& name : names)
    list += (list.empty() ? "\n " : ",\n ") + measure(handle, name, rank, ranks);
  if (rank != 0) return;
  std::cout << R"({"device": ")" << handle.deviceName() << R"(", "ranks": )" << ranks
            << R"(, "iterations": [)" << list << "]}\n";
}

}  // namespace

int main(int count, char** words) {
  int level = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &level);
  try {
    require(count > 1, "usage: mpiexec -n RANKS spgpu_mpi_cost GENERATOR...");
    measureAll({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
