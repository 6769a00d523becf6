// Statuses and messages.
#include <array>
#include <cstdio>

#include "spgpu/boundary/objects.hpp"

namespace spgpu {
namespace {

static_assert(static_cast<int>(Status::unsupported) == SPGPU_UNSUPPORTED &&
              static_cast<int>(Status::unspecified) == SPGPU_UNSPECIFIED &&
              static_cast<int>(Status::outOfMemory) == SPGPU_OUTOFMEMORY &&
              static_cast<int>(Status::invalidArgument) == SPGPU_INVALID_ARGUMENT &&
              static_cast<int>(Status::ioError) == SPGPU_IO_ERROR &&
              static_cast<int>(Status::cudaError) == SPGPU_CUDA_ERROR &&
              static_cast<int>(Status::notPrepared) == SPGPU_NOT_PREPARED &&
              static_cast<int>(Status::notConverged) == SPGPU_NOT_CONVERGED &&
              static_cast<int>(Status::breakdown) == SPGPU_BREAKDOWN);

// Of fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 2048> lastMessage{};

}  // namespace

spgpuStatus_t& lastStatusOf(spgpuHandle_t handle) noexcept {
  thread_local spgpuStatus_t withoutHandle = SPGPU_SUCCESS;
  return handle != nullptr ? static_cast<const Handle*>(handle)->lastStatus : withoutHandle;
}

spgpuStatus_t keepStatus(spgpuHandle_t handle, spgpuStatus_t status) noexcept {
  spgpuStatus_t& last = lastStatusOf(handle);
  if (last == SPGPU_SUCCESS) last = status;
  return status;
}

}  // namespace spgpu

const char* spgpuErrorMessage() {
  return spgpu::lastMessage.data();
}

spgpuStatus_t spgpuReportFailure(spgpuStatus_t status, const char* call, const char* cause) {
  decltype(spgpu::lastMessage) message{};  // The cause may be the last message itself.
  std::snprintf(message.data(), message.size(), "%s: %s", call != nullptr ? call : "",
                cause != nullptr ? cause : "");
  spgpu::lastMessage = message;
  return status;
}

const char* spgpuStatusString(spgpuStatus_t status) {
  constexpr std::array names{"success",       "unsupported",      "unspecified failure",
                             "out of memory", "invalid argument", "input or output error",
                             "CUDA error",    "not prepared",     "not converged",
                             "breakdown"};
  return status >= 0 && static_cast<size_t>(status) < names.size() ? names[status]
                                                                   : "unknown status";
}

#define SPGPU_QUOTE(major, minor, patch) #major "." #minor "." #patch
#define SPGPU_VERSION_TEXT(major, minor, patch) SPGPU_QUOTE(major, minor, patch)

const char* spgpuVersionString() {
  return SPGPU_VERSION_TEXT(SPGPU_VERSION_MAJOR, SPGPU_VERSION_MINOR, SPGPU_VERSION_PATCH);
}
