// A fault that only Fortran can see must not keep a rank out of a collective call. It is left with
// the handle instead, and that call then fails on all ranks.
#include "spgpu/boundary.hpp"

extern "C" void spgpuFortranObject(spgpuHandle_t handle, const char* cause) noexcept {
  if (handle != nullptr) static_cast<const spgpu::Handle*>(handle)->objection = cause;
}
