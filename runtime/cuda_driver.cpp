#include "runtime/cuda_driver.hpp"

#include <dlfcn.h>

namespace spgpu {

const CudaDriver& cudaDriver() {
  static const CudaDriver driver = [] {
    CudaDriver calls{};
    void* library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (library == nullptr) return calls;
    const auto find = [&](auto& call, const char* name) {
      call = reinterpret_cast<decltype(+call)>(dlsym(library, name));
    };
    find(calls.getPointerAttributes, "cuPointerGetAttributes");
    find(calls.retainPrimaryContext, "cuDevicePrimaryCtxRetain");
    find(calls.releasePrimaryContext, "cuDevicePrimaryCtxRelease_v2");
    find(calls.pushContext, "cuCtxPushCurrent_v2");
    find(calls.popContext, "cuCtxPopCurrent_v2");
    find(calls.exchangeCaptureMode, "cuThreadExchangeStreamCaptureMode");
    find(calls.destroyStream, "cuStreamDestroy_v2");
    find(calls.totalMemory, "cuDeviceTotalMem_v2");
    return calls;
  }();
  return driver;
}

}  // namespace spgpu
