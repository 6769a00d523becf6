/* A CG of your own from the public calls. Its scalars stay on the device, so ten iterations can be
 * captured once in a CUDA graph and replayed. On the host the same calls simply run. */
#include <cuda_runtime_api.h>
#include <math.h>
#include <spgpu/spgpu.h>
#include <stdio.h>
#include <stdlib.h>

enum { size = 20000, iterationsPerLook = 10, mostLooks = 100 };

static int rows[3 * size];
static int columns[3 * size];
static double values[3 * size];
static double vector[size];

static spgpuHandle_t handle;
static spgpuMatrix_t A;
static double *x, *r, *p, *q;
static double* dots; /* r.r of even and odd iterations, and p.q. */

static void check(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return;
  fprintf(stderr, "%s\n", spgpuErrorMessage());
  exit(EXIT_FAILURE);
}

static void checkCuda(cudaError_t result) {
  if (result == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(result));
  exit(EXIT_FAILURE);
}

static double* upload(int count) {
  void* copy;
  check(spgpuMalloc(handle, &copy, count * (int64_t)sizeof(double)));
  check(spgpuMemcpy(handle, copy, vector, count * (int64_t)sizeof(double)));
  return copy;
}

/* A is a ring of springs, and b is A times this. */
static double solutionAt(int row) {
  return 1 + row % 100 / 100.0;
}

static void setUp(void) {
  x = upload(size);
  q = upload(size);
  dots = upload(3);
  for (int entry = 0; entry < 3 * size; ++entry) {
    rows[entry] = entry / 3;
    columns[entry] = (entry / 3 + entry % 3 - 1 + size) % size;
    values[entry] = entry % 3 == 1 ? 2.01 : -1;
    vector[rows[entry]] += values[entry] * solutionAt(columns[entry]);
  }
  r = upload(size);
  p = upload(size);
  check(spgpuMatrixCreateCoo(handle, &A, SPGPU_TYPE_DOUBLE, size, size, 3L * size, SPGPU_INDEX_32,
                             rows, columns, values, 0, NULL));
  check(spgpuMatrixPrepare(handle, A, SPGPU_OP_N, SPGPU_COL_MAJOR, 1));
  check(spgpuDdotDevice(handle, dots, size, r, r));
}

static void iterate(void) {
  for (int step = 0; step < iterationsPerLook; ++step) {
    const double* rho = dots + step % 2;
    double* nextRho = dots + (step + 1) % 2;
    double* pq = dots + 2;
    check(spgpuDspmv(handle, SPGPU_OP_N, 1, A, p, 0, q));
    check(spgpuDdotDevice(handle, pq, size, p, q));
    check(spgpuDaxpbyDevice(handle, x, size, 1, NULL, NULL, x, 1, rho, pq, p));
    check(spgpuDaxpbyDevice(handle, r, size, 1, NULL, NULL, r, -1, rho, pq, q));
    check(spgpuDdotDevice(handle, nextRho, size, r, r));
    check(spgpuDaxpbyDevice(handle, p, size, 1, nextRho, rho, p, 1, NULL, NULL, r));
  }
}

static cudaGraphExec_t capture(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  checkCuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  iterate();
  checkCuda(cudaStreamEndCapture(stream, &graph));
  checkCuda(cudaGraphInstantiate(&executable, graph, 0));
  checkCuda(cudaGraphDestroy(graph));
  return executable;
}

int main(void) {
  check(spgpuCreate(&handle, SPGPU_DEVICE_AUTO));
  setUp();
  cudaStream_t stream = spgpuGetStream(handle);
  cudaGraphExec_t graph = handle->device != SPGPU_DEVICE_HOST ? capture(stream) : NULL;

  int looks = 0;
  for (double squares = 1; squares > 1e-20 && looks < mostLooks; ++looks) {
    if (graph != NULL) {
      checkCuda(cudaGraphLaunch(graph, stream));
    } else {
      iterate();
    }
    check(spgpuMemcpy(handle, &squares, dots, sizeof squares));
  }

  double error = 0;
  check(spgpuMemcpy(handle, vector, x, sizeof vector));
  for (int row = 0; row < size; ++row) error += fabs(vector[row] - solutionAt(row)) / size;
  printf("%d iterations %s, mean error %.1e\n", looks * iterationsPerLook,
         graph != NULL ? "in a graph" : "on the host", error);

  if (graph != NULL) checkCuda(cudaGraphExecDestroy(graph));
  double* arrays[] = {x, r, p, q, dots};
  for (size_t index = 0; index < sizeof arrays / sizeof *arrays; ++index)
    spgpuFree(handle, arrays[index]);
  spgpuMatrixDestroy(A);
  spgpuDestroy(handle);
  return error < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
