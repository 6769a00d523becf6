// What this library's entry points share.
#pragma once

#include "mpi/matrix.hpp"
#include "spgpu/mpi.h"

struct spgpuMpiMatrixStruct {
  std::shared_ptr<spgpu::mpi::DistributedMatrix> matrix;  ///< Solvers keep it alive.
};

namespace spgpu::mpi {

inline DistributedMatrix& distributedOf(spgpuMpiMatrix_t matrix) {
  require(matrix != nullptr, "A is NULL");
  return *matrix->matrix;
}

/// Collective. Its sums pass through MPI, even if there is only one rank.
spgpuSolver_t createSolver(spgpuHandle_t handle, spgpuMpiMatrix_t A, const char* options);

/// A collective call. All ranks first agree on accept(matrix), which checks the arguments
/// and returns the call's terms. Only then do they run body(matrix).
template <class Accept, class Body>
spgpuStatus_t guardCollective(const char* call, spgpuHandle_t handle, spgpuMpiMatrix_t A,
                              const Accept& accept, const Body& body) noexcept {
  return guard(call, [&] {
    const PendingError pendingError(handle);
    DistributedMatrix& matrix = distributedOf(A);
    const DeviceScope scope(matrix.device());
    collectively(&matrix.ranks(), [&] {
      scope.check();
      pendingError.throwIfAny();
      requireSameDevice("A", matrix.device(), queueOf(handle));
      requireNoCapture(queueOf(handle));
      return accept(matrix);
    });
    body(matrix);
  });
}

}  // namespace spgpu::mpi
