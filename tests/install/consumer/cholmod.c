#include <spgpu/cholmod.h>

int main(void) {
  cholmod_common common;
  cholmod_start(&common);
  return spgpuMatrixExportCholmodSparse(NULL, NULL, NULL, &common);
}
