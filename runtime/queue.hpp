// Where work runs: the host, or a stream of one GPU.
#pragma once

#include <driver_types.h>

#include <string>

namespace spgpu {

constexpr int hostDevice = -1;

/// "the host" or "GPU 0".
std::string describeDevice(int device);

struct Queue {
  int device = hostDevice;
  cudaStream_t stream = nullptr;

  [[nodiscard]] bool onHost() const { return device == hostDevice; }
  void wait() const;
  /// While this holds, allocating or waiting would ruin the caller's CUDA graph.
  [[nodiscard]] bool isCapturing() const;
};

/// Makes a GPU current, and gives the caller's back afterwards. Does nothing for the host.
class DeviceScope {
 public:
  explicit DeviceScope(int device) noexcept;
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

  /// Throws if the GPU could not be selected. Destructors, which must go on regardless, skip this.
  void check() const;

 private:
  int previous_ = hostDevice;
  cudaError_t result_ = cudaSuccess;
};

}  // namespace spgpu
