// What all entry points share: the objects behind the opaque types, and the turning of
// exceptions into a status.
#pragma once

#include "engine/matrix.hpp"
#include "runtime/context.hpp"
#include "runtime/error.hpp"
#include "spgpu/boundary/distributed.hpp"
#include "spgpu/boundary/services.hpp"

struct spgpuMatrixStruct {
  std::shared_ptr<spgpu::Matrix> matrix;  ///< Solvers keep it alive.
};

namespace spgpu {

struct Handle : HandleHead {
  explicit Handle(int requestedDevice);

  Context context;
  /// What the Fortran module has found wrong with the next collective call, for all ranks to hear.
  mutable std::string pendingError;
  mutable spgpuStatus_t lastStatus = SPGPU_SUCCESS;
};

/// The classic type is a pointer to const, to keep callers from writing the public fields.
inline Handle& handleOf(spgpuHandle_t handle) {
  require(handle != nullptr, "handle is NULL");
  return *static_cast<Handle*>(const_cast<SpgpuHandleStruct*>(handle));
}

inline Matrix& matrixOf(spgpuMatrix_t matrix) {
  require(matrix != nullptr, "A is NULL");
  return *matrix->matrix;
}

/// Also checks that the matrix lives on the context's device.
Matrix& matrixOf(const Context& context, spgpuMatrix_t matrix);

/// A handle's pending error, taken at the start of a collective call so that it can never outlast
/// that.
class PendingError {
 public:
  explicit PendingError(spgpuHandle_t handle)
      : handle_(handle),
        cause_(handle != nullptr ? std::exchange(handleOf(handle).pendingError, {}) : "") {}

  /// Throws the error, if there is one.
  [[nodiscard]] Context& context() const {
    require(cause_.empty(), cause_);
    return handleOf(handle_).context;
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

/// Names a call in a profiler's timeline. Without a profiler it costs two tests of a pointer.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* call) noexcept;
  ~ProfilerRange();
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

template <class Body>
spgpuStatus_t guard(const char* call, const Body& body) noexcept {
  const ProfilerRange range(call);
  try {
    body();
    return SPGPU_SUCCESS;
  } catch (...) {
    const Failure failure = describeFailure();
    return spgpuReportFailure(failure.status, call, failure.cause);
  }
}

/// Runs body(context) with the handle's device current.
template <class Body>
spgpuStatus_t guard(const char* call, spgpuHandle_t handle, const Body& body) noexcept {
  return guard(call, [&] {
    Context& context = handleOf(handle).context;
    const DeviceScope scope(context.queue().device);
    scope.check();
    body(context);
  });
}

/// What spgpuGetLastStatus will give: the handle's, or for null the thread's.
spgpuStatus_t& lastStatusOf(spgpuHandle_t handle) noexcept;

/// Keeps a failure there, unless an earlier one is waiting.
spgpuStatus_t keepStatus(spgpuHandle_t handle, spgpuStatus_t status) noexcept;

/// For a call that returns no status.
template <class Body>
spgpuStatus_t guardClassic(const char* call, spgpuHandle_t handle, const Body& body) noexcept {
  return keepStatus(handle, guard(call, handle, body));
}

template <class Body>
void guardClassic(const char* call, const Body& body) noexcept {
  keepStatus(nullptr, guard(call, body));
}

/// For a call that allocates or waits, either of which would ruin a capture.
void requireNoCapture(const Context& context);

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
