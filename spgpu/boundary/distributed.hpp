// What libspgpu_mpi gives the solvers in place of a matrix.
#pragma once

#include <memory>

#include "solvers/core/space.hpp"
#include "spgpu/spgpu.h"

namespace spgpu {

/// A square matrix whose rows are divided among ranks.
class DistributedSystem {
 public:
  virtual ~DistributedSystem() = default;

  [[nodiscard]] virtual solvers::Ranks& ranks() = 0;
  /// The entries that join this rank's rows to each other.
  [[nodiscard]] virtual spgpuMatrix_t local() const = 0;
  /// Queues y = A·x.
  virtual void apply(spgpuHandle_t handle, const solvers::Columns& x,
                     const solvers::Columns& y) = 0;
};

}  // namespace spgpu
