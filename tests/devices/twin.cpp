// The linker's --wrap sends the library's own calls here.
#include "tests/devices/twin.hpp"

#include <cuda_runtime_api.h>

using spgpu::test::twinGpu;

namespace {

thread_local int current = 0;
thread_local int allocator = -1;

int realGpu(int device) {
  return device == twinGpu() ? 0 : device;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
#if CUDART_VERSION < 13000
#define __real_cudaGetDeviceProperties __real_cudaGetDeviceProperties_v2
#define __wrap_cudaGetDeviceProperties __wrap_cudaGetDeviceProperties_v2
#endif

extern "C" {
decltype(cudaGetDeviceCount) __real_cudaGetDeviceCount;
decltype(cudaSetDevice) __real_cudaSetDevice;
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
decltype(cudaGetDeviceProperties) __real_cudaGetDeviceProperties;
decltype(cudaMalloc) __real_cudaMalloc;

cudaError_t __wrap_cudaGetDeviceCount(int* count) {
  const cudaError_t result = __real_cudaGetDeviceCount(count);
  if (result == cudaSuccess) ++*count;
  return result;
}
cudaError_t __wrap_cudaGetDevice(int* device) {
  *device = current;
  return cudaSuccess;
}
cudaError_t __wrap_cudaSetDevice(int device) {
  current = device;
  return __real_cudaSetDevice(realGpu(device));
}
cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return __real_cudaDeviceGetAttribute(value, attribute, realGpu(device));
}
cudaError_t __wrap_cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return __real_cudaGetDeviceProperties(properties, realGpu(device));
}
cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  allocator = current;
  return __real_cudaMalloc(pointer, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)

int spgpu::test::twinGpu() {
  int count = 0;
  __real_cudaGetDeviceCount(&count);
  return count;
}

int spgpu::test::gpuOfLatestAllocation() {
  return allocator;
}
