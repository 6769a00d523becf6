// What the entry points of all libraries share: the turning of exceptions into a status, and the
// checks of arguments. Nothing here knows what lies behind an opaque type.
#pragma once

#include "formats/canonical.hpp"
#include "runtime/error.hpp"
#include "runtime/fork.hpp"
#include "runtime/phases.hpp"
#include "spgpu/boundary/services.hpp"

namespace spgpu {

inline const Services& servicesOf(spgpuHandle_t handle) {
  const Services* services = findServices(handle);
  if (services == nullptr) fail(Status::unsupported, mixedReleases);
  return *services;
}

/// A handle's pending error, taken at the start of a collective call so that it can never outlast
/// that.
class PendingError {
 public:
  explicit PendingError(spgpuHandle_t handle)
      : handle_(handle),
        cause_(handle != nullptr ? servicesOf(handle).takePendingError(handle) : "") {}

  /// Also if there is no handle.
  void throwIfAny() const {
    require(cause_.empty(), cause_);
    require(handle_ != nullptr, "handle is NULL");
  }

 private:
  spgpuHandle_t handle_;
  std::string cause_;
};

struct Failure {
  spgpuStatus_t status;
  const char* cause;  ///< It lives as long as the exception.
};
/// Of the exception in flight.
Failure describeFailure() noexcept;

template <class Body>
spgpuStatus_t guard(const char* call, const Body& body) noexcept {
  guardAgainstFork();
  const ProfilerRange range(call);
  try {
    body();
    return SPGPU_SUCCESS;
  } catch (...) {
    const Failure failure = describeFailure();
    return spgpuReportFailure(failure.status, call, failure.cause);
  }
}

/// For a call that allocates or waits, either of which would ruin a capture.
void requireNoCapture(const Queue& queue);

/// For an object that belongs to a device.
void requireSameDevice(const char* name, int device, const Queue& queue);

/// An array of `count` elements that the call copies from or to, so that it may lie anywhere.
void requireArray(const char* name, const void* array, int64_t count, int alignment);

/// The same for values. On a GPU a complex number is aligned as a whole, on the host by parts.
void requireValues(const char* name, const void* values, int64_t count, Type type);

Type checkedType(spgpuType_t type);
bool isWide(const char* name, spgpuIndex_t type);
int atLeast(const char* name, int value, int least);
spgpuOperation_t checkedOperation(const char* name, spgpuOperation_t op);
int checkedBase(int baseIndex);
int64_t checkedSize(const char* name, int64_t size, int64_t most);
const char* checkedPath(const char* path);
Shape checkedShape(int64_t rows, int64_t cols, int64_t nnz);
Indices checkedIndices(const char* typeName, spgpuIndex_t type, const char* name, const void* array,
                       int64_t count);
/// All but what the arrays hold.
InputPattern checkedCsr(int64_t rows, int64_t cols, int64_t nnz, spgpuIndex_t offsetType,
                        const void* rowOffsets, spgpuIndex_t indexType, const void* colIndices,
                        int baseIndex);

template <class T>
void deliver(T* output, T value) {
  if (output != nullptr) *output = value;
}

}  // namespace spgpu
