// Stands in for the libspgpu of another release, ahead of the real one.
#include "spgpu/boundary/services.hpp"

spgpuStatus_t spgpuCreate(spgpuHandle_t* pHandle, int /*device*/) {
  static spgpu::Services services{};
  static const spgpu::HandleHead handle{{}, &services};
  services.version = spgpu::Services::currentVersion + 1;
  *pHandle = &handle;
  return SPGPU_SUCCESS;
}

void spgpuDestroy(spgpuHandle_t /*pHandle*/) {}
