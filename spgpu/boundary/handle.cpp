// Entry points for the handle, its streams and its memory.
#include "runtime/cuda_driver.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

static_assert(hostDevice == SPGPU_DEVICE_HOST && automaticDevice == SPGPU_DEVICE_AUTO);

namespace {

void rejectNextCall(spgpuHandle_t handle, const char* cause) noexcept {
  static_cast<const Handle*>(handle)->pendingError = cause;
}

std::string takePendingError(spgpuHandle_t handle) {
  return std::exchange(handleOf(handle).pendingError, {});
}

bool reachesPageableMemory(spgpuHandle_t handle) {
  return handleOf(handle).context.properties().reachesPageableMemory;
}

void setFactoriser(spgpuHandle_t handle, solvers::Factoriser* factoriser) {
  handleOf(handle).factoriser = factoriser;
}

constexpr Services ownServices{Services::currentVersion,
                               rejectNextCall,
                               takePendingError,
                               reachesPageableMemory,
                               createDistributedSolver,
                               createDistributedPreconditioner,
                               setFactoriser};

}  // namespace

Handle::Handle(int requestedDevice) : HandleHead{{}, &ownServices}, context(requestedDevice) {
  const DeviceProperties& properties = context.properties();
  currentStream = defaultStream = context.defaultStream();
  device = context.queue().device;
  warpSize = properties.warpSize;
  maxThreadsPerBlock = properties.maxThreadsPerBlock;
  maxGridSizeX = properties.maxGridSize[0];
  maxGridSizeY = properties.maxGridSize[1];
  maxGridSizeZ = properties.maxGridSize[2];
  multiProcessorCount = properties.multiProcessorCount;
  capabilityMajor = properties.capabilityMajor;
  capabilityMinor = properties.capabilityMinor;
}

spgpuStatus_t spgpuCreate(spgpuHandle_t* pHandle, int device) {
  deliver<spgpuHandle_t>(pHandle, nullptr);
  return guard(__func__, [&] {
    require(pHandle != nullptr, "pHandle is NULL");
    *pHandle = new Handle(device);
  });
}

void spgpuDestroy(spgpuHandle_t pHandle) {
  delete static_cast<const Handle*>(pHandle);
}

void spgpuStreamCreate(spgpuHandle_t pHandle, cudaStream_t* stream) {
  deliver<cudaStream_t>(stream, nullptr);
  guardClassic(__func__, pHandle, [&](const Context& context) {
    require(stream != nullptr, "stream is NULL");
    if (!context.queue().onHost()) *stream = createStream();
  });
}

void spgpuStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr) return;
  guardClassic(__func__, [&] {
    // The runtime's own call would make a context on the current GPU, which may not be the
    // stream's.
    const auto destroy = cudaDriver().destroyStream;
    require(destroy != nullptr, "stream is not 0, but no CUDA driver is installed");
    checkCuda(static_cast<cudaError_t>(destroy(stream)), "destroy the stream");
  });
}

void spgpuSetStream(spgpuHandle_t pHandle, cudaStream_t stream) {
  guardClassic(__func__, [&] {
    Handle& handle = handleOf(pHandle);
    handle.context.setStream(stream);
    handle.currentStream = handle.context.queue().stream;
  });
}

cudaStream_t spgpuGetStream(spgpuHandle_t pHandle) {
  return pHandle != nullptr ? pHandle->currentStream : nullptr;
}

size_t spgpuSizeOf(spgpuType_t typeCode) {
  if (typeCode == SPGPU_TYPE_INT) return sizeof(int);
  if (typeCode < SPGPU_TYPE_FLOAT || typeCode > SPGPU_TYPE_COMPLEX_DOUBLE) return 0;
  return sizeOf(static_cast<Type>(typeCode));
}

spgpuStatus_t spgpuGetLastStatus(spgpuHandle_t handle) {
  return std::exchange(lastStatusOf(handle), SPGPU_SUCCESS);
}

spgpuStatus_t spgpuGetDeviceName(spgpuHandle_t handle, const char** name, const char** reason) {
  return guard(__func__, [&] {
    const Context& context = handleOf(handle).context;
    deliver(name, context.properties().name.c_str());
    deliver(reason, context.reason().c_str());
  });
}

spgpuStatus_t spgpuMalloc(spgpuHandle_t handle, void** pointer, int64_t bytes) {
  deliver<void*>(pointer, nullptr);
  return guard(__func__, handle, [&](const Context& context) {
    require(pointer != nullptr, "pointer is NULL");
    require(bytes >= 0, "bytes is negative: ", bytes);
    requireNoCapture(context.queue());
    *pointer = allocate(context.queue(), bytes);
  });
}

spgpuStatus_t spgpuFree(spgpuHandle_t handle, void* pointer) {
  return guard(__func__, handle, [&](const Context& context) {
    if (pointer == nullptr) return;
    const int device = context.queue().device;
    require(residenceOf(pointer).device == device, "pointer is not memory of the handle's device");
    release(device, pointer);
  });
}

spgpuStatus_t spgpuMemcpy(spgpuHandle_t handle, void* destination, const void* source,
                          int64_t bytes) {
  return guard(__func__, handle, [&](const Context& context) {
    require(bytes >= 0, "bytes is negative: ", bytes);
    requireArray("destination", destination, bytes, 1);
    requireArray("source", source, bytes, 1);
    requireNoCapture(context.queue());
    copyBytes(context.queue(), destination, source, bytes);
  });
}

spgpuStatus_t spgpuSynchronize(spgpuHandle_t handle) {
  return guard(__func__, handle, [&](const Context& context) {
    requireNoCapture(context.queue());
    context.queue().wait();
  });
}
