// The linker's --wrap sends the library's own calls here.
#include "tests/devices/twin.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "runtime/cuda_driver.hpp"

using spgpu::CudaDriver;
using spgpu::test::twinGpu;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names.
#if CUDART_VERSION < 13000
#define __real_cudaGetDeviceProperties __real_cudaGetDeviceProperties_v2
#define __wrap_cudaGetDeviceProperties __wrap_cudaGetDeviceProperties_v2
#define __real_cudaGraphAddDependencies __real_cudaGraphAddDependencies_v2
#define __wrap_cudaGraphAddDependencies __wrap_cudaGraphAddDependencies_v2
#endif

extern "C" {
decltype(cudaGetDeviceCount) __real_cudaGetDeviceCount;
decltype(cudaGetDevice) __real_cudaGetDevice;
decltype(cudaInitDevice) __real_cudaInitDevice;
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
decltype(cudaGetDeviceProperties) __real_cudaGetDeviceProperties;
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaRuntimeGetVersion) __real_cudaRuntimeGetVersion;
decltype(cudaDriverGetVersion) __real_cudaDriverGetVersion;
const CudaDriver* __real__ZN5spgpu10cudaDriverEv();
}

namespace {

thread_local int allocator = -1;
int pretendedVersion = 0;
int pretendedDriver = 0;
CUcontext twinContext = nullptr;

template <class... Arguments>
void callDriver(const char* name, Arguments... arguments) {
  reinterpret_cast<CUresult (*)(Arguments...)>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name))(
      arguments...);
}

int realGpu(int device) {
  return device == twinGpu() ? 0 : device;
}

CUresult retainPrimaryContext(CUcontext* context, CUdevice device) {
  if (device != twinGpu())
    return __real__ZN5spgpu10cudaDriverEv()->retainPrimaryContext(context, device);
  if (twinContext == nullptr) {
    callDriver("cuCtxCreate_v2", &twinContext, 0U, 0);
    callDriver("cuCtxPopCurrent_v2", context);
  }
  *context = twinContext;
  return CUDA_SUCCESS;
}

CUresult releasePrimaryContext(CUdevice device) {
  return device == twinGpu() ? CUDA_SUCCESS
                             : __real__ZN5spgpu10cudaDriverEv()->releasePrimaryContext(device);
}

}  // namespace

extern "C" {
cudaError_t __wrap_cudaGetDeviceCount(int* count) {
  const cudaError_t result = __real_cudaGetDeviceCount(count);
  if (result == cudaSuccess) ++*count;
  return result;
}
cudaError_t __wrap_cudaGetDevice(int* device) {
  const cudaError_t result = __real_cudaGetDevice(device);
  if (twinContext != nullptr && spgpu::test::currentContext() == twinContext) *device = twinGpu();
  return result;
}
cudaError_t __wrap_cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return device == twinGpu() ? cudaSuccess : __real_cudaInitDevice(device, deviceFlags, flags);
}
cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return __real_cudaDeviceGetAttribute(value, attribute, realGpu(device));
}
cudaError_t __wrap_cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  const cudaError_t result = __real_cudaGetDeviceProperties(properties, realGpu(device));
  if (device == twinGpu()) properties->pageableMemoryAccess = 1;
  return result;
}
cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  __wrap_cudaGetDevice(&allocator);
  return __real_cudaMalloc(pointer, bytes);
}
cudaError_t __wrap_cudaRuntimeGetVersion(int* version) {
  *version = pretendedVersion;
  return pretendedVersion != 0 ? cudaSuccess : __real_cudaRuntimeGetVersion(version);
}
cudaError_t __wrap_cudaDriverGetVersion(int* version) {
  *version = pretendedDriver;
  return pretendedDriver != 0 ? cudaSuccess : __real_cudaDriverGetVersion(version);
}
#if CUDART_VERSION >= 12030
cudaError_t __real_cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t*,
                                            const cudaGraphNode_t*, const cudaGraphEdgeData*,
                                            size_t);
cudaError_t __wrap_cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to,
                                            const cudaGraphEdgeData* edges, size_t count) {
  return pretendedDriver != 0 ? cudaErrorCallRequiresNewerDriver
                              : __real_cudaGraphAddDependencies(graph, from, to, edges, count);
}
#endif
const CudaDriver* __wrap__ZN5spgpu10cudaDriverEv() {
  static const CudaDriver driver = [] {
    CudaDriver calls = *__real__ZN5spgpu10cudaDriverEv();
    calls.retainPrimaryContext = retainPrimaryContext;
    calls.releasePrimaryContext = releasePrimaryContext;
    calls.totalMemory = [](size_t* bytes, CUdevice /*device*/) {
      return __real__ZN5spgpu10cudaDriverEv()->totalMemory(bytes, 0);
    };
    return calls;
  }();
  return &driver;
}
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

namespace spgpu::test {

int twinGpu() {
  int count = 0;
  __real_cudaGetDeviceCount(&count);
  return count;
}

int gpuOfLatestAllocation() {
  return allocator;
}

void pretendRuntimeVersion(int version) {
  pretendedVersion = version;
}

void pretendOldDriver(bool pretends) {
  pretendedDriver = pretends ? 12020 : 0;
}

OwnContext::OwnContext() {
  callDriver("cuCtxCreate_v2", &context_, 0U, 0);
}

OwnContext::~OwnContext() {
  callDriver("cuCtxDestroy_v2", context_);
}

CUcontext currentContext() {
  CUcontext context = nullptr;
  callDriver("cuCtxGetCurrent", &context);
  return context;
}

bool gpu0HasItsPrimaryContext() {
  unsigned flags = 0;
  int isActive = 0;
  callDriver("cuDevicePrimaryCtxGetState", 0, &flags, &isActive);
  return isActive != 0;
}

}  // namespace spgpu::test
