#include <core.h>
#include <vector.h>

int main(void) {
  spgpuHandle_t handle = NULL;
  double x[] = {3, 4};
  if (spgpuCreate(&handle, SPGPU_DEVICE_HOST) != SPGPU_SUCCESS) return 1;
  const double norm = spgpuDnrm2(handle, 2, x);
  spgpuDestroy(handle);
  return norm == 5 ? 0 : 1;
}
