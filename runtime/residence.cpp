// Where a pointer lies, and who can reach it.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "runtime/context.hpp"
#include "runtime/error.hpp"

namespace spgpu {
namespace {

// The runtime's own pointer query would start CUDA, which a host handle must not do.
decltype(&cuPointerGetAttributes) driverPointerQuery() {
  static const auto query = [] {
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
    void* symbol = driver != nullptr ? dlsym(driver, "cuPointerGetAttributes") : nullptr;
    return reinterpret_cast<decltype(&cuPointerGetAttributes)>(symbol);
  }();
  return query;
}

}  // namespace

Residence residenceOf(const void* pointer) {
  const auto query = driverPointerQuery();
  if (query == nullptr) return {};
  unsigned memoryType = 0;
  unsigned managed = 0;
  int device = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> answers{&memoryType, &managed, &device};
  const CUresult result = query(attributes.size(), attributes.data(), answers.data(),
                                reinterpret_cast<CUdeviceptr>(pointer));
  if (result != CUDA_SUCCESS || memoryType == 0) return {};
  if (managed != 0 || memoryType == CU_MEMORYTYPE_HOST) return {Residence::Kind::shared};
  return {Residence::Kind::device, device};
}

bool isLocal(int device, const void* pointer) {
  return residenceOf(pointer).device == device;
}

bool Context::reaches(const void* pointer) const {
  const Residence residence = residenceOf(pointer);
  if (residence.kind == Residence::Kind::pageable) return properties_.reachesPageableMemory;
  if (residence.kind == Residence::Kind::shared || residence.device == queue_.device) return true;
  if (queue_.onHost()) return false;
  cudaPointerAttributes attributes{};  // Another GPU's memory has an address here only as a peer.
  checkCuda(cudaPointerGetAttributes(&attributes, pointer), "describe a pointer");
  return attributes.devicePointer != nullptr;
}

}  // namespace spgpu
