// This library stands on the public interface alone, and reports its failures through it.
#pragma once

#include <cstring>
#include <new>

#include "runtime/error.hpp"
#include "spgpu/cholmod.h"

namespace spgpu::cholmod {

/// Throws the cause that libspgpu gave, less the name of its call.
inline void check(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return;
  const char* cause = std::strstr(spgpuErrorMessage(), ": ");
  throw Error(static_cast<Status>(status), cause != nullptr ? cause + 2 : "");
}

template <class Body>
spgpuStatus_t guard(const char* call, const Body& body) noexcept {
  try {
    body();
    return SPGPU_SUCCESS;
  } catch (const Error& error) {
    return spgpuReportFailure(static_cast<spgpuStatus_t>(error.status()), call, error.what());
  } catch (const std::exception&) {  // From a vector that is too long, or finds no room.
    return spgpuReportFailure(SPGPU_OUTOFMEMORY, call, "the host is out of memory");
  }
}

}  // namespace spgpu::cholmod
