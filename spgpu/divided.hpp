// How libspgpu_mpi reaches the solvers. The two libraries are built together, so this is no part of
// the interface, and it passes through the handle rather than through an exported name.
#pragma once

#include <memory>

#include "solvers/space.hpp"
#include "spgpu/spgpu.h"

namespace spgpu {

/// A square matrix whose rows are divided among ranks.
class DividedSystem {
 public:
  virtual ~DividedSystem() = default;

  [[nodiscard]] virtual solvers::Ranks& ranks() = 0;
  /// The entries that join this rank's rows to each other.
  [[nodiscard]] virtual spgpuMatrix_t local() const = 0;
  /// Queues y = A·x.
  virtual void apply(spgpuHandle_t handle, const solvers::Columns& x,
                     const solvers::Columns& y) = 0;
};

/// Collective. It throws what fails.
using CreateDividedSolver = spgpuSolver_t(spgpuHandle_t handle,
                                          const std::shared_ptr<DividedSystem>& system,
                                          const char* options);
CreateDividedSolver createDividedSolver;

}  // namespace spgpu
