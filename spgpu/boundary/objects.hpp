// The objects behind the opaque types. Only libspgpu itself includes this.
#pragma once

#include "engine/matrix.hpp"
#include "runtime/context.hpp"
#include "spgpu/boundary/boundary.hpp"

namespace spgpu {
class Formula;
}

struct spgpuMatrixStruct {
  std::shared_ptr<spgpu::Matrix> matrix;  ///< Solvers, preconditioners and formulas keep it alive.
  std::shared_ptr<const spgpu::Formula> formula{};  ///< Null unless it can be recomputed.
};

namespace spgpu {

struct Handle : HandleHead {
  explicit Handle(int requestedDevice);

  Context context;
  /// What the Fortran module has found wrong with the next collective call, for all ranks to hear.
  mutable std::string pendingError;
  mutable spgpuStatus_t lastStatus = SPGPU_SUCCESS;
  solvers::Factoriser* factoriser = nullptr;  ///< Until spgpuEnableKlu.
};

/// The classic type is a pointer to const, to keep callers from writing the public fields.
inline Handle& handleOf(spgpuHandle_t handle) {
  require(handle != nullptr, "handle is NULL");
  return *static_cast<Handle*>(const_cast<SpgpuHandleStruct*>(handle));
}

inline Matrix& matrixOf(spgpuMatrix_t matrix, const char* name = "A") {
  require(matrix != nullptr, name, " is NULL");
  return *matrix->matrix;
}

/// Also checks that the matrix lives on the context's device.
inline Matrix& matrixOf(const Context& context, spgpuMatrix_t matrix, const char* name = "A") {
  Matrix& found = matrixOf(matrix, name);
  requireSameDevice(name, found.device(), context.queue());
  return found;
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

// Two of the services. Collective.

spgpuSolver_t createDistributedSolver(spgpuHandle_t handle,
                                      const std::shared_ptr<DistributedSystem>& system,
                                      const char* options);
spgpuPreconditioner_t createDistributedPreconditioner(
    spgpuHandle_t handle, const std::shared_ptr<DistributedSystem>& system, const char* options);

}  // namespace spgpu
