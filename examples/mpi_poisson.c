/* Solves the 3-D Poisson problem by CG on 1, 2, 4, ... ranks, and prints how an iteration's time
 * scales: on one grid (strong), and on a grid that grows with the ranks (weak).
 * usage: mpiexec -n RANKS example_mpi_poisson [SIDE] */
#include <math.h>
#include <spgpu/mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void quit(const char* message) {
  fprintf(stderr, "%s\n", message);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  exit(EXIT_FAILURE);
}

static void check(spgpuStatus_t status) {
  if (status != SPGPU_SUCCESS) quit(spgpuErrorMessage());
}

static void* allocate(int64_t count) {
  void* memory = calloc(count + 1, 8);
  if (memory == NULL) quit("out of memory");
  return memory;
}

/* Each rank assembles its own planes of the 7-point stencil on side x side x depth points. */
static spgpuMpiMatrix_t assemble(spgpuHandle_t handle, MPI_Comm comm, int64_t side, int64_t depth) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  const int64_t first = depth * rank / ranks * side * side;
  const int64_t rows = depth * (rank + 1) / ranks * side * side - first;
  const int64_t strides[] = {1, side, side * side};
  const int64_t extents[] = {side, side, depth};
  int64_t* offsets = allocate(rows);
  int64_t* columns = allocate(7 * rows);
  double* values = allocate(7 * rows);
  int64_t nnz = 0;
  for (int64_t row = first; row < first + rows; ++row) {
    for (int step = -3; step <= 3; ++step) {
      const int axis = step == 0 ? 0 : abs(step) - 1;
      const int sign = (step > 0) - (step < 0);
      const int64_t place = row / strides[axis] % extents[axis] + sign;
      if (place < 0 || place >= extents[axis]) continue;
      columns[nnz] = row + sign * strides[axis];
      values[nnz++] = step == 0 ? 6 : -1;
    }
    offsets[row - first + 1] = nnz;
  }
  spgpuMpiMatrix_t A = NULL;
  check(spgpuMpiMatrixCreateCsr(handle, &A, comm, SPGPU_TYPE_DOUBLE, rows, rows, nnz,
                                SPGPU_INDEX_64, offsets, columns, values, 0, NULL));
  free(offsets);
  free(columns);
  free(values);
  return A;
}

/* Solves for a solution of ones, and returns the microseconds of an iteration. */
static double solve(spgpuHandle_t handle, MPI_Comm comm, int64_t side, int64_t depth,
                    int64_t* iterations) {
  spgpuMpiMatrix_t A = assemble(handle, comm, side, depth);
  spgpuSolver_t S = NULL;
  int64_t rows = 0;
  void* b = NULL;
  void* x = NULL;
  check(spgpuMpiSolverCreate(handle, &S, A, "method=cg rtol=1e-8"));
  check(spgpuMpiMatrixGetRange(A, NULL, &rows, NULL, NULL));
  const int64_t bytes = rows * (int64_t)sizeof(double);
  check(spgpuMalloc(handle, &b, bytes));
  check(spgpuMalloc(handle, &x, bytes));
  double* zeros = allocate(rows);
  double* u = allocate(rows);
  for (int64_t row = 0; row < rows; ++row) u[row] = 1;
  check(spgpuMemcpy(handle, x, u, bytes));
  check(spgpuMpiDspmv(handle, SPGPU_OP_N, 1, A, x, 0, b));

  double seconds = 0;
  for (int run = 0; run < 2; ++run) { /* The first warms up. */
    check(spgpuMemcpy(handle, x, zeros, bytes));
    MPI_Barrier(comm);
    const double start = MPI_Wtime();
    check(spgpuDsolve(handle, S, 1, b, rows, x, rows));
    seconds = MPI_Wtime() - start;
  }
  check(spgpuSolverGetResult(S, 0, NULL, iterations, NULL, NULL));
  check(spgpuMemcpy(handle, u, x, bytes));
  for (int64_t row = 0; row < rows; ++row) {
    if (!(fabs(u[row] - 1) < 1e-4)) quit("the solution is wrong");
  }

  free(zeros);
  free(u);
  check(spgpuFree(handle, b));
  check(spgpuFree(handle, x));
  check(spgpuSolverDestroy(S));
  check(spgpuMpiMatrixDestroy(A));
  return 1e6 * seconds / (double)*iterations;
}

static void printScaling(spgpuHandle_t handle, int64_t side, int isWeak) {
  int rank = 0;
  int all = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &all);
  if (rank == 0)
    printf("\n%s scaling\nranks        rows  iterations  us each  efficiency\n",
           isWeak ? "Weak" : "Strong");
  double alone = 0;
  for (int ranks = 1; ranks <= all; ranks = ranks < all && 2 * ranks > all ? all : 2 * ranks) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &comm);
    if (comm == MPI_COMM_NULL) continue;
    const int64_t depth = isWeak ? side * ranks : side;
    int64_t iterations = 0;
    const double each = solve(handle, comm, side, depth, &iterations);
    MPI_Comm_free(&comm);
    if (rank != 0) continue;
    if (ranks == 1) alone = each;
    printf("%5d %11.0f %11d %8.1f %10.0f%%\n", ranks, (double)(side * side * depth),
           (int)iterations, each, 100 * alone / each / (isWeak ? 1 : ranks));
  }
}

int main(int count, char** words) {
  int level = 0; /* The host back end has threads, but only this one calls MPI. */
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &level);
  const int64_t side = count > 1 ? strtol(words[1], NULL, 10) : 40;
  if (side < 1 || side > 1000) quit("SIDE must be a number from 1 to 1000");
  int device = 0;
  int rank = 0;
  spgpuHandle_t handle = NULL;
  const char* name = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  check(spgpuMpiChooseDevice(MPI_COMM_WORLD, &device));
  check(spgpuCreate(&handle, device));
  check(spgpuGetDeviceName(handle, &name, NULL));
  if (rank == 0) printf("Rank 0 runs on: %s\n", name);
  printScaling(handle, side, 0);
  printScaling(handle, side, 1);
  spgpuDestroy(handle);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
