#include "runtime/error.hpp"

#include <cuda_runtime_api.h>

#include "runtime/scalar.hpp"

namespace spgpu {

void refuseTypeThatIsNotBuilt() {
  fail(Status::unsupported, "this build has SPGPU_DOUBLE_ONLY, and so computes in double alone");
}

void checkCuda(cudaError_t result, const char* action) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // Reported here, so it must not resurface in a later call.
  fail(result == cudaErrorMemoryAllocation ? Status::outOfMemory : Status::cudaError,
       "CUDA failed to ", action, ": ", cudaGetErrorString(result));
}

}  // namespace spgpu
