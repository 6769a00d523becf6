#include "runtime/pinned_buffer.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"

namespace spgpu {

void* PinnedBuffer::reserve(int64_t bytes) {
  constexpr int64_t pageBytes = 4096;
  if (bytes > bytes_) {
    const int64_t larger = roundUp(greater(bytes, 2 * bytes_), pageBytes);
    int device = 0;
    checkCuda(cudaGetDevice(&device), "name the current GPU");
    void* memory = nullptr;
    checkCuda(cudaHostAlloc(&memory, larger, cudaHostAllocMapped), "allocate pinned memory");
    memory_ = {memory, ReleaseOn{device}};
    bytes_ = larger;
  }
  return memory_.get();
}

}  // namespace spgpu
