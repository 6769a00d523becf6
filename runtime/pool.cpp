#include "runtime/pool.hpp"

#include <cuda_runtime_api.h>

#include <utility>

#include "runtime/cuda_driver.hpp"
#include "runtime/error.hpp"
#include "runtime/memory.hpp"

namespace spgpu {
namespace {

thread_local const Pool::Scope* scope = nullptr;
thread_local bool hasWaited = false;

bool isInScope(int device) {
  return scope != nullptr && scope->pool != nullptr && scope->queue.device == device;
}

cudaMemPool_t poolOf(void* pointer) {
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE;
  cudaMemPool_t pool = nullptr;
  void* answer = &pool;
  cudaDriver().getPointerAttributes(1, &wanted, &answer, reinterpret_cast<CUdeviceptr>(pointer));
  return pool;
}

/// cudaFree waits for the device as well, and does not ruin another stream's capture.
void awaitDevice() noexcept {
  void* token = nullptr;
  if (cudaMalloc(&token, 1) == cudaSuccess && cudaFree(token) == cudaSuccess) return;
  cudaDeviceSynchronize();
  cudaGetLastError();
}

/// Beyond so many bytes, a pool gives back what it does not use whenever the host synchronises.
cudaError_t letKeep(cudaMemPool_t pool, uint64_t bytes) {
  return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes);
}

}  // namespace

uint64_t Pool::warmBytes(int device) {
  return memoryBytesOf(device) / 16;
}

Pool::Pool(int device, Readback::Kernel readback) : device_(device), readback_(readback) {
  if (device == hostDevice) return;
  int hasPools = 0;
  checkCuda(cudaDeviceGetAttribute(&hasPools, cudaDevAttrMemoryPoolsSupported, device),
            "describe the device");
  if (hasPools == 0) return;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  cudaMemPool_t pool = nullptr;
  checkCuda(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
  pool_ = {pool, ReleaseOn{device}};
}

// What outlives it would otherwise keep the spare memory too.
Pool::~Pool() {
  if (!pool_) return;
  const DeviceScope current(device_);
  if (letKeep(pool_.get(), 0) != cudaSuccess || cudaMemPoolTrimTo(pool_.get(), 0) != cudaSuccess)
    cudaGetLastError();
}

Pool::Scope::Scope(const Pool& pool, const Queue& queue)
    : pool(pool.pool_.get()), queue(queue), readback(pool.readback_), outer_(scope) {
  if (this->pool != nullptr) {
    kept_ = warmBytes(queue.device);
    checkCuda(letKeep(this->pool, UINT64_MAX), "set up a memory pool");
  }
  scope = this;
}

Pool::Scope::~Scope() {
  scope = outer_;
  if (pool == nullptr || (outer_ != nullptr && outer_->pool == pool)) return;
  if (cudaStreamSynchronize(queue.stream) != cudaSuccess || letKeep(pool, kept_) != cudaSuccess ||
      cudaMemPoolTrimTo(pool, kept_) != cudaSuccess)
    cudaGetLastError();
}

Pool::Clearance::Clearance(int device) noexcept : outer_(std::exchange(hasWaited, true)) {
  if (device == hostDevice || outer_) return;
  const DeviceScope current(device);
  awaitDevice();
}

Pool::Clearance::~Clearance() {
  hasWaited = outer_;
}

cudaError_t allocateOnGpu(const Queue& queue, void** pointer, int64_t bytes) {
  if (!isInScope(queue.device) || queue.stream != scope->queue.stream)
    return cudaMalloc(pointer, bytes);
  return cudaMallocFromPoolAsync(pointer, bytes, scope->pool, queue.stream);
}

cudaError_t releaseOnGpu(int device, void* pointer) noexcept {
  if (cudaMemPool_t pool = poolOf(pointer)) {
    if (isInScope(device) && pool == scope->pool)
      return cudaFreeAsync(pointer, scope->queue.stream);
    if (!hasWaited) awaitDevice();  // For a pool's memory, cudaFree does not wait.
  }
  return cudaFree(pointer);
}

bool readBackInScope(const Queue& queue, void* destination, const void* source, int64_t bytes) {
  return isInScope(queue.device) && queue.stream == scope->queue.stream &&
         scope->readback.copy(queue, destination, source, bytes);
}

uint64_t spareBytesInPool() {
  if (scope == nullptr || scope->pool == nullptr) return 0;
  const auto bytes = [](cudaMemPoolAttr attribute) {
    uint64_t value = 0;
    checkCuda(cudaMemPoolGetAttribute(scope->pool, attribute, &value), "describe a memory pool");
    return value;
  };
  return bytes(cudaMemPoolAttrReservedMemCurrent) - bytes(cudaMemPoolAttrUsedMemCurrent);
}

}  // namespace spgpu
