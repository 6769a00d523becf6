// For the libraries that make public calls inside their own.
#pragma once

#include <cstring>

#include "runtime/error.hpp"
#include "spgpu/spgpu.h"

namespace spgpu {

/// Throws the cause that libspgpu gave, less the name of its call.
inline void relay(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return;
  const char* cause = std::strstr(spgpuErrorMessage(), ": ");
  throw Error(static_cast<Status>(status), cause != nullptr ? cause + 2 : "");
}

}  // namespace spgpu
