// Where work runs: the host, or a stream of one GPU.
#pragma once

#include <driver_types.h>

#include <optional>
#include <string>

namespace spgpu {

constexpr int hostDevice = -1;

/// "the host" or "GPU 0".
std::string describeDevice(int device);

class GraphBuilder;

struct Queue {
  int device = hostDevice;
  cudaStream_t stream = nullptr;
  GraphBuilder* graph = nullptr;  ///< If there is one, it takes the work in place of the stream.

  [[nodiscard]] bool onHost() const { return device == hostDevice; }
  void wait() const;
  /// Whether work goes into a CUDA graph, the caller's or ours. Nothing may wait for it then.
  [[nodiscard]] bool isCapturing() const;
};

/// Surrounds all work on a GPU, so that the rest of the program does not notice it. It makes the
/// GPU current and gives the caller's context back afterwards. Meanwhile this thread may allocate,
/// free and wait without ruining a capture on another stream. It does nothing for the host.
class DeviceScope {
 public:
  explicit DeviceScope(int device) noexcept;
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

  /// Throws if the GPU could not be selected. Destructors, which must go on regardless, skip this.
  void check() const;

 private:
  cudaError_t pushPrimaryContext(int device) noexcept;

  int pushedDevice_ = hostDevice;
  std::optional<int> callersCaptureMode_;
  cudaError_t result_ = cudaSuccess;
};

}  // namespace spgpu
