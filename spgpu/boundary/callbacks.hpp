// A caller's functions and objects, as solvers and eigensolvers take them.
#pragma once

#include "solvers/krylov/group.hpp"
#include "spgpu/boundary/solver_arguments.hpp"

namespace spgpu {

/// Gives a variable its old value back on leaving a scope.
template <class T>
class Temporarily {
 public:
  Temporarily(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  ~Temporarily() { variable_ = old_; }
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;

 private:
  T& variable_;
  T old_;
};

/// Null for a null `apply`. It is called with whatever `solving` is at the time.
inline std::shared_ptr<solvers::Operator> operatorOf(const spgpuHandle_t& solving, int64_t rows,
                                                     const char* role, spgpuSolverApply_t apply,
                                                     void* data) {
  using solvers::Columns;
  if (apply == nullptr) return nullptr;
  return solvers::makeOperator(rows, [=, &solving](const Columns& x, const Columns& y) {
    Handle& handle = handleOf(solving);
    // During a capture that is not the stream which the caller set.
    const Temporarily stream(handle.currentStream, handle.context.queue().stream);
    const spgpuStatus_t status = apply(data, solving, x.count, x.data, x.pitch, y.data, y.pitch);
    if (status == SPGPU_SUCCESS) return;
    // From a solve, those two promise results.
    const bool isEnding = status == SPGPU_NOT_CONVERGED || status == SPGPU_BREAKDOWN;
    fail(isEnding ? Status::unspecified : static_cast<Status>(status), "the ", role,
         " callback returned ", status, " (", spgpuStatusString(status), ")");
  });
}

inline solvers::Monitor monitorOf(spgpuSolverMonitor_t monitor, void* data) {
  if (monitor == nullptr) return nullptr;
  return [=](int64_t column, int64_t iteration, double residual, double relative) {
    return monitor(data, column, iteration, residual, relative) != 0;
  };
}

/// Null for null. M must suit the solver of that name.
inline std::shared_ptr<solvers::Preconditioner> preconditionerFor(const char* name, int device,
                                                                  Type type, int64_t unknowns,
                                                                  spgpuPreconditioner_t M) {
  if (M == nullptr) return nullptr;
  require(M->system == nullptr,
          "M spans several ranks, which a solver cannot share; give its options to ", name,
          " instead");
  require(M->device == device, "M lives on ", describeDevice(M->device), ", but ", name, " on ",
          describeDevice(device));
  require(M->type == type, "M is for ", nameOf(M->type), " values, but ", name, " is for ",
          nameOf(type));
  require(M->preconditioner->rows() == unknowns, "M has ", M->preconditioner->rows(), " rows, but ",
          name, " has ", unknowns, " unknowns");
  return M->preconditioner;
}

}  // namespace spgpu
