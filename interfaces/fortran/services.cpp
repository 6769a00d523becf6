// The Fortran module's use of libspgpu's private services.
#include "spgpu/boundary/services.hpp"

extern "C" {

/// Every handle passes this at its creation.
spgpuStatus_t spgpuFortranCheckRelease(spgpuHandle_t handle) noexcept {
  if (spgpu::findServices(handle) != nullptr) return SPGPU_SUCCESS;
  return spgpuReportFailure(SPGPU_UNSUPPORTED, "spgpu_create", spgpu::mixedReleases);
}

/// A fault that only Fortran can see must not keep a rank out of a collective call. It is left with
/// the handle instead, and that call then fails on all ranks.
void spgpuFortranRejectNextCall(spgpuHandle_t handle, const char* cause) noexcept {
  if (handle != nullptr) spgpu::findServices(handle)->rejectNextCall(handle, cause);
}
}
