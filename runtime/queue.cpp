#include "runtime/queue.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"

namespace spgpu {

std::string describeDevice(int device) {
  return device == hostDevice ? "the host" : text("GPU ", device);
}

void Queue::wait() const {
  if (!onHost()) checkCuda(cudaStreamSynchronize(stream), "finish the queued work");
}

bool Queue::isCapturing() const {
  if (onHost()) return false;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  checkCuda(cudaStreamIsCapturing(stream, &status), "query the stream");
  return status != cudaStreamCaptureStatusNone;
}

DeviceScope::DeviceScope(int device) noexcept {
  if (device == hostDevice) return;
  int current = device;
  result_ = cudaGetDevice(&current);
  if (result_ != cudaSuccess || current == device) return;
  result_ = cudaSetDevice(device);
  previous_ = current;
}

DeviceScope::~DeviceScope() {
  if (previous_ != hostDevice) cudaSetDevice(previous_);
}

void DeviceScope::check() const {
  checkCuda(result_, "select the handle's device");
}

}  // namespace spgpu
