// Where a pointer lies, and who can reach it.
#include <cuda_runtime_api.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "runtime/cuda_driver.hpp"
#include "runtime/error.hpp"
#include "runtime/memory.hpp"

namespace spgpu {
namespace {

/// The kernel reads it for us, and answers with an error where a load would fault.
bool hostCanRead(const void* pointer) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  const bool wasRead = write(ends[1], pointer, 1) == 1;
  for (const int end : ends) close(end);
  return wasRead;
}

}  // namespace

Residence residenceOf(const void* pointer) {
  // The runtime's own query would start CUDA, which a host handle must not do.
  const auto query = cudaDriver().getPointerAttributes;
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

// Until its graph is launched, such memory is a bare address that the driver does not know.
Residence residenceOf(const Queue& queue, const void* pointer) {
  const Residence known = residenceOf(pointer);
  const bool isPromised =
      known.kind == Residence::Kind::pageable && queue.isCapturing() && !hostCanRead(pointer);
  return isPromised ? Residence{Residence::Kind::device, queue.device} : known;
}

bool isLocal(const Queue& queue, const void* pointer) {
  return residenceOf(queue, pointer).device == queue.device;
}

bool reaches(const Queue& queue, bool reachesPageableMemory, const void* pointer) {
  const Residence residence = residenceOf(queue, pointer);
  if (residence.kind == Residence::Kind::pageable) return reachesPageableMemory;
  if (residence.kind == Residence::Kind::shared || residence.device == queue.device) return true;
  if (queue.onHost()) return false;
  cudaPointerAttributes attributes{};  // Another GPU's memory has an address here only as a peer.
  checkCuda(cudaPointerGetAttributes(&attributes, pointer), "describe a pointer");
  return attributes.devicePointer != nullptr;
}

}  // namespace spgpu
