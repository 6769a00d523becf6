#include "runtime/owned.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"
#include "runtime/queue.hpp"

namespace spgpu {
namespace {

template <class Object>
void destroyOn(int device, cudaError_t (*destroy)(Object), Object object) noexcept {
  const DeviceScope scope(device);
  if (destroy(object) != cudaSuccess) cudaGetLastError();  // The device may have been reset.
}

}  // namespace

void ReleaseOn::operator()(void* pinned) const noexcept {
  destroyOn(device, cudaFreeHost, pinned);
}

void ReleaseOn::operator()(cudaStream_t stream) const noexcept {
  destroyOn(device, cudaStreamDestroy, stream);
}

void ReleaseOn::operator()(cudaEvent_t event) const noexcept {
  destroyOn(device, cudaEventDestroy, event);
}

void ReleaseOn::operator()(cudaGraph_t graph) const noexcept {
  destroyOn(device, cudaGraphDestroy, graph);
}

void ReleaseOn::operator()(cudaGraphExec_t graph) const noexcept {
  destroyOn(device, cudaGraphExecDestroy, graph);
}

void ReleaseOn::operator()(cudaMemPool_t pool) const noexcept {
  destroyOn(device, cudaMemPoolDestroy, pool);
}

Owned<cudaStream_t> createSideStream(int device) {
  cudaStream_t stream = nullptr;
  checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return {stream, ReleaseOn{device}};
}

}  // namespace spgpu
