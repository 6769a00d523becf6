/* Solves -laplace(u) = f on the unit square, with u = 0 on its edge, by CG with a multigrid
 * preconditioner. The 5-point stencil is exact for u = x(1-x) y(1-y), so the error is the solver's.
 */
#include <math.h>
#include <spgpu/spgpu.h>
#include <stdio.h>
#include <stdlib.h>

enum { side = 100, size = side * side };

static int offsets[size + 1];
static int columns[5 * size];
static double values[5 * size];
static double f[size];
static double exact[size];
static double u[size]; /* The first guess: zeros. */

static void check(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return;
  fprintf(stderr, "%s\n", spgpuErrorMessage());
  exit(EXIT_FAILURE);
}

static void append(int row, int column, double value) {
  columns[offsets[row + 1]] = column;
  values[offsets[row + 1]++] = value;
}

static void assemble(void) {
  const double h = 1.0 / (side + 1);
  for (int row = 0; row < size; ++row) {
    const int i = row % side;
    const int j = row / side;
    const double alongX = (i + 1) * h * (1 - (i + 1) * h);
    const double alongY = (j + 1) * h * (1 - (j + 1) * h);
    offsets[row + 1] = offsets[row];
    append(row, row, 4);
    if (i > 0) append(row, row - 1, -1);
    if (j > 0) append(row, row - side, -1);
    if (i < side - 1) append(row, row + 1, -1);
    if (j < side - 1) append(row, row + side, -1);
    f[row] = 2 * (alongX + alongY) * h * h;
    exact[row] = alongX * alongY;
  }
}

int main(void) {
  spgpuHandle_t handle;
  spgpuMatrix_t A;
  spgpuSolver_t S;
  void* b;
  void* x;
  assemble();
  check(spgpuCreate(&handle, SPGPU_DEVICE_AUTO));
  check(spgpuMatrixCreateCsr(handle, &A, SPGPU_TYPE_DOUBLE, size, size, offsets[size],
                             SPGPU_INDEX_32, offsets, SPGPU_INDEX_32, columns, values, 0, NULL));
  check(spgpuMalloc(handle, &b, sizeof f));
  check(spgpuMalloc(handle, &x, sizeof u));
  check(spgpuMemcpy(handle, b, f, sizeof f));
  check(spgpuMemcpy(handle, x, u, sizeof u));

  int64_t iterations;
  check(spgpuSolverCreate(handle, &S, A, "method=cg preconditioner=amg rtol=1e-10"));
  check(spgpuDsolve(handle, S, 1, b, size, x, size));
  check(spgpuSolverGetResult(S, 0, NULL, &iterations, NULL, NULL));

  double error = 0;
  check(spgpuMemcpy(handle, u, x, sizeof u));
  for (int row = 0; row < size; ++row) error += fabs(u[row] - exact[row]) / size;
  printf("%d iterations, mean error %.1e\n", (int)iterations, error);

  spgpuFree(handle, b);
  spgpuFree(handle, x);
  spgpuSolverDestroy(S);
  spgpuMatrixDestroy(A);
  spgpuDestroy(handle);
  return error < 1e-10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
