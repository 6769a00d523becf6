// The linker's --wrap sends the library's own calls here.
#include "tests/allocation/allocators.hpp"

#include <driver_types.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

constexpr int64_t never = INT64_MAX;
std::atomic<int64_t> left{never};
std::atomic<size_t> least{0};
std::atomic<int64_t> live{0};
std::atomic<size_t> arrayBytes{0};

bool isGranted(size_t bytes) {
  return bytes < least || left-- != 0;
}

void* granted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  ++live;
  return memory;
}

}  // namespace

void spgpu::test::failAllocationAfter(int64_t count, size_t leastBytes) {
  least = leastBytes;
  left = count;
}

bool spgpu::test::stopFailing() {
  return left.exchange(never) < 0;
}

int64_t spgpu::test::liveAllocations() {
  return live;
}

int64_t spgpu::test::allocatedArrayBytes() {
  return static_cast<int64_t>(arrayBytes);
}

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names.
extern "C" {
void* __real_aligned_alloc(size_t alignment, size_t bytes);
cudaError_t __real_cudaMalloc(void** pointer, size_t bytes);
cudaError_t __real_cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                           cudaStream_t stream);
cudaError_t __real_cudaHostAlloc(void** pointer, size_t bytes, unsigned flags);

void* __wrap_aligned_alloc(size_t alignment, size_t bytes) {
  arrayBytes += bytes;
  return isGranted(bytes) ? __real_aligned_alloc(alignment, bytes) : nullptr;
}
cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  return isGranted(bytes) ? __real_cudaMalloc(pointer, bytes) : cudaErrorMemoryAllocation;
}
cudaError_t __wrap_cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                           cudaStream_t stream) {
  return isGranted(bytes) ? __real_cudaMallocFromPoolAsync(pointer, bytes, pool, stream)
                          : cudaErrorMemoryAllocation;
}
cudaError_t __wrap_cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return isGranted(bytes) ? __real_cudaHostAlloc(pointer, bytes, flags) : cudaErrorMemoryAllocation;
}
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

void* operator new(size_t bytes) {
  return granted(isGranted(bytes) ? std::malloc(bytes > 0 ? bytes : 1) : nullptr);
}

void operator delete(void* memory) noexcept {
  if (memory != nullptr) --live;
  std::free(memory);
}

void operator delete(void* memory, size_t /*bytes*/) noexcept {
  operator delete(memory);
}
