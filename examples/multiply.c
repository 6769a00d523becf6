/* y = A x for a small CSR matrix, on the GPU if there is one and otherwise on the host. */
#include <spgpu/spgpu.h>
#include <stdio.h>
#include <stdlib.h>

static void check(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return;
  fprintf(stderr, "%s\n", spgpuErrorMessage());
  exit(EXIT_FAILURE);
}

int main(void) {
  const int offsets[] = {0, 2, 5, 7};
  const int columns[] = {0, 1, 0, 1, 2, 1, 2};
  const double values[] = {2, -1, -1, 2, -1, -1, 2};
  double vector[] = {1, 4, 9};

  spgpuHandle_t handle;
  spgpuMatrix_t A;
  void* x;
  void* y;
  check(spgpuCreate(&handle, SPGPU_DEVICE_AUTO));
  check(spgpuMatrixCreateCsr(handle, &A, SPGPU_TYPE_DOUBLE, 3, 3, 7, SPGPU_INDEX_32, offsets,
                             SPGPU_INDEX_32, columns, values, 0, NULL));
  check(spgpuMalloc(handle, &x, sizeof vector));
  check(spgpuMalloc(handle, &y, sizeof vector));

  check(spgpuMemcpy(handle, x, vector, sizeof vector));
  check(spgpuDspmv(handle, SPGPU_OP_N, 1.0, A, x, 0.0, y));
  check(spgpuMemcpy(handle, vector, y, sizeof vector));
  printf("y = %g %g %g\n", vector[0], vector[1], vector[2]);

  spgpuFree(handle, x);
  spgpuFree(handle, y);
  spgpuMatrixDestroy(A);
  spgpuDestroy(handle);
  return EXIT_SUCCESS;
}
