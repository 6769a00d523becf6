/* The program of docs/tutorial.md: the temperature of a heated square plate. */
#include <spgpu/spgpu.h>
#include <stdio.h>
#include <stdlib.h>

static void check(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return;
  fprintf(stderr, "%s\n", spgpuErrorMessage());
  exit(EXIT_FAILURE);
}

enum { side = 99, size = side * side };
static int rows[5 * size], columns[5 * size], entries;
static double values[5 * size];

static void add(int row, int column, double value) {
  rows[entries] = row;
  columns[entries] = column;
  values[entries++] = value;
}

static void assemble(void) {
  for (int row = 0; row < size; ++row) {
    add(row, row, 4);
    if (row % side > 0) add(row, row - 1, -1);
    if (row % side < side - 1) add(row, row + 1, -1);
    if (row >= side) add(row, row - side, -1);
    if (row < size - side) add(row, row + side, -1);
  }
}

int main(void) {
  spgpuHandle_t handle;
  spgpuMatrix_t A;
  assemble();
  check(spgpuCreate(&handle, SPGPU_DEVICE_AUTO));
  check(spgpuMatrixCreateCoo(handle, &A, SPGPU_TYPE_DOUBLE, size, size, entries, SPGPU_INDEX_32,
                             rows, columns, values, 0, "updatable=yes"));

  static double host[size];
  void* x;
  void* b;
  check(spgpuMalloc(handle, &x, sizeof host));
  check(spgpuMalloc(handle, &b, sizeof host));
  for (int i = 0; i < size; ++i) host[i] = 1;
  check(spgpuMemcpy(handle, x, host, sizeof host));

  check(spgpuDspmv(handle, SPGPU_OP_N, 1.0, A, x, 0.0, b)); /* b = 1 * A x + 0 * b */
  check(spgpuMemcpy(handle, host, b, sizeof host));
  printf("corner %g, edge %g, centre %g\n", host[0], host[1], host[size / 2]);

  spgpuSolver_t S;
  for (int i = 0; i < size; ++i) host[i] = 0.01 * 0.01;
  check(spgpuMemcpy(handle, b, host, sizeof host));
  check(spgpuSolverCreate(handle, &S, A, "method=cg preconditioner=amg"));
  check(spgpuDsolve(handle, S, 1, b, size, x, size));

  int64_t iterations;
  check(spgpuSolverGetResult(S, 0, NULL, &iterations, NULL, NULL));
  check(spgpuMemcpy(handle, host, x, sizeof host));
  printf("%.4f after %d iterations\n", host[size / 2], (int)iterations);

  for (int i = 0; i < entries; ++i) values[i] *= 2;
  check(spgpuMatrixSetValues(handle, A, values));
  check(spgpuDsolve(handle, S, 1, b, size, x, size));
  check(spgpuMemcpy(handle, host, x, sizeof host));
  printf("%.4f with twice the conductivity\n", host[size / 2]);

  spgpuFree(handle, x);
  spgpuFree(handle, b);
  spgpuSolverDestroy(S);
  spgpuMatrixDestroy(A);
  spgpuDestroy(handle);
  return EXIT_SUCCESS;
}
