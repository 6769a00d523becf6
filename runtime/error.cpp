#include "runtime/error.hpp"

#include <cuda_runtime_api.h>

#include <array>
#include <iomanip>

namespace spgpu {

std::string describeBytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return text(std::fixed, std::setprecision(unit == 0 ? 0 : 1), bytes, ' ', units[unit]);
}

void checkCuda(cudaError_t result, const char* action) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // Reported here, so it must not resurface in a later call.
  fail(result == cudaErrorMemoryAllocation ? Status::outOfMemory : Status::cudaError,
       "CUDA failed to ", action, ": ", cudaGetErrorString(result));
}

}  // namespace spgpu
