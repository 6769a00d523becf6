#include "spgpu/boundary.hpp"

#include <array>
#include <cstdio>
#include <new>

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

spgpuStatus_t record(const char* call, const char* cause, Status status) {
  decltype(lastMessage) message{};  // The cause may be the last message itself.
  std::snprintf(message.data(), message.size(), "%s: %s", call, cause);
  lastMessage = message;
  return static_cast<spgpuStatus_t>(status);
}

}  // namespace

spgpuStatus_t recordFailure(const char* call) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return record(call, error.what(), error.status());
  } catch (const std::bad_alloc&) {
    return record(call, "the host is out of memory", Status::outOfMemory);
  } catch (const std::exception& error) {
    return record(call, error.what(), Status::unspecified);
  } catch (...) {
    return record(call, "unknown failure", Status::unspecified);
  }
}

spgpuStatus_t& lastStatusOf(spgpuHandle_t handle) noexcept {
  thread_local spgpuStatus_t withoutHandle = SPGPU_SUCCESS;
  return handle != nullptr ? static_cast<const Handle*>(handle)->lastStatus : withoutHandle;
}

spgpuStatus_t keepStatus(spgpuHandle_t handle, spgpuStatus_t status) noexcept {
  spgpuStatus_t& last = lastStatusOf(handle);
  if (last == SPGPU_SUCCESS) last = status;
  return status;
}

Matrix& matrixOf(const Context& context, spgpuMatrix_t matrix) {
  Matrix& found = matrixOf(matrix);
  if (found.device() != context.queue().device) {
    fail(Status::invalidArgument, "A lives on ", describeDevice(found.device()),
         ", but the handle runs on ", describeDevice(context.queue().device));
  }
  return found;
}

void requireNoCapture(const Context& context) {
  require(!context.queue().isCapturing(),
          "the handle's stream is being captured, and this call cannot be part of a graph");
}

void requireArray(const char* name, const void* array, int64_t count, int alignment) {
  if (count == 0) return;
  require(array != nullptr, name, " is NULL");
  require(reinterpret_cast<uintptr_t>(array) % alignment == 0, name, " is not aligned to ",
          alignment, " bytes");
}

void requireValues(const char* name, const void* values, int64_t count, Type type) {
  const bool byParts = isComplexType(type) && isLocal(hostDevice, values);
  requireArray(name, values, count, sizeOf(type) / (byParts ? 2 : 1));
}

Type checkedType(spgpuType_t type) {
  require(type >= SPGPU_TYPE_FLOAT && type <= SPGPU_TYPE_COMPLEX_DOUBLE, "type is ", type,
          "; use SPGPU_TYPE_FLOAT, _DOUBLE, _COMPLEX_FLOAT or _COMPLEX_DOUBLE");
  return static_cast<Type>(type);
}

bool isWide(const char* name, spgpuIndex_t type) {
  require(type == SPGPU_INDEX_32 || type == SPGPU_INDEX_64, name, " is ", type,
          "; use SPGPU_INDEX_32 or SPGPU_INDEX_64");
  return type == SPGPU_INDEX_64;
}

int atLeast(const char* name, int value, int least) {
  require(value >= least, name, " is ", value, ", but must be at least ", least);
  return value;
}

spgpuOperation_t checkedOperation(const char* name, spgpuOperation_t op) {
  require(op == SPGPU_OP_N || op == SPGPU_OP_T || op == SPGPU_OP_C, name, " is ", op,
          "; use SPGPU_OP_N, SPGPU_OP_T or SPGPU_OP_C");
  return op;
}

int checkedBase(int baseIndex) {
  require(baseIndex == 0 || baseIndex == 1, "baseIndex is ", baseIndex, ", but must be 0 or 1");
  return baseIndex;
}

int64_t checkedSize(const char* name, int64_t size, int64_t most) {
  require(size >= 0 && size <= most, name, " is ", size, ", outside 0 to ", most);
  return size;
}

}  // namespace spgpu

const char* spgpuErrorMessage() {
  return spgpu::lastMessage.data();
}

spgpuStatus_t spgpuReportFailure(spgpuStatus_t status, const char* call, const char* cause) {
  return spgpu::record(call != nullptr ? call : "", cause != nullptr ? cause : "",
                       static_cast<spgpu::Status>(status));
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
