#include "cli/device.hpp"

#include <fmt/core.h>

namespace spgpu::cli {

Device::Device(int requested) : handle(requested), scope(handle.queue().device) {
  scope.check();
  handle.enableKlu();
}

Json Device::toJson() const {
  return {{"version", spgpuVersionString()},
          {"commit", commitName()},
          {"backend", handle.queue().onHost() ? "host" : "cuda"},
          {"device", handle.deviceName()},
          {"device_reason", handle.deviceReason()}};
}

void Device::print(std::FILE* stream) const {
  fmt::print(stream, "Device: {}; {}\n", handle.deviceName(), handle.deviceReason());
}

}  // namespace spgpu::cli
