#include "runtime/queue.hpp"

#include <cuda_runtime_api.h>

#include "runtime/cuda_driver.hpp"
#include "runtime/error.hpp"

namespace spgpu {

std::string describeDevice(int device) {
  return device == hostDevice ? "the host" : text("GPU ", device);
}

void Queue::wait() const {
  if (graph != nullptr) fail(Status::unspecified, "work that goes into a graph cannot be awaited");
  if (!onHost()) checkCuda(cudaStreamSynchronize(stream), "finish the queued work");
}

bool Queue::isCapturing() const {
  if (onHost() || graph != nullptr) return graph != nullptr;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  checkCuda(cudaStreamIsCapturing(stream, &status), "query the stream");
  return status != cudaStreamCaptureStatusNone;
}

DeviceScope::DeviceScope(int device) noexcept {
  if (device == hostDevice) return;
  int current = device;
  result_ = cudaGetDevice(&current);
  if (result_ == cudaSuccess && current != device) result_ = pushPrimaryContext(device);
  if (result_ != cudaSuccess) return;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  if (cudaDriver().exchangeCaptureMode(&mode) == CUDA_SUCCESS) callersCaptureMode_ = mode;
}

// cudaSetDevice cannot be undone: the way back would make a context on a GPU that the caller may
// never use, or replace one that the caller made.
cudaError_t DeviceScope::pushPrimaryContext(int device) noexcept {
  // The runtime's own hold on the context keeps it alive between our calls.
  if (const cudaError_t result = cudaInitDevice(device, 0, 0); result != cudaSuccess) return result;
  CUcontext primary = nullptr;
  CUresult result = cudaDriver().retainPrimaryContext(&primary, device);
  if (result != CUDA_SUCCESS) return static_cast<cudaError_t>(result);
  result = cudaDriver().pushContext(primary);
  if (result == CUDA_SUCCESS) {
    pushedDevice_ = device;
  } else {
    cudaDriver().releasePrimaryContext(device);
  }
  return static_cast<cudaError_t>(result);
}

DeviceScope::~DeviceScope() {
  if (callersCaptureMode_) {
    auto mode = static_cast<CUstreamCaptureMode>(*callersCaptureMode_);
    cudaDriver().exchangeCaptureMode(&mode);
  }
  if (pushedDevice_ == hostDevice) return;
  CUcontext primary = nullptr;
  cudaDriver().popContext(&primary);
  cudaDriver().releasePrimaryContext(pushedDevice_);
}

void DeviceScope::check() const {
  checkCuda(result_, "select the handle's device");
}

}  // namespace spgpu
