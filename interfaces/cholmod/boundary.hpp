// This library stands on the public interface alone, and reports its failures through it.
#pragma once

#include <new>

#include "runtime/error.hpp"
#include "spgpu/boundary/relay.hpp"
#include "spgpu/cholmod.h"

namespace spgpu::cholmod {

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
