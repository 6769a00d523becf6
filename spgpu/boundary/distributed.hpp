// What libspgpu_mpi gives the solvers in place of a matrix.
#pragma once

#include <memory>

#include "solvers/core/space.hpp"
#include "spgpu/spgpu.h"

namespace spgpu {

/// A matrix whose rows are divided among ranks.
class DistributedSystem {
 public:
  virtual ~DistributedSystem() = default;

  [[nodiscard]] virtual solvers::Ranks& ranks() = 0;
  /// On every rank.
  [[nodiscard]] virtual bool isSquare() const = 0;
  /// The entries in this rank's own columns,
  [[nodiscard]] virtual spgpuMatrix_t local() const = 0;
  /// and the others, which lie in these of its rows and in these global columns.
  [[nodiscard]] virtual spgpuMatrix_t remote() const = 0;
  [[nodiscard]] virtual const std::vector<int64_t>& boundaryRows() const = 0;
  [[nodiscard]] virtual const std::vector<int64_t>& ghosts() const = 0;
  /// Queues y = op(A)·x.
  virtual void apply(spgpuHandle_t handle, spgpuOperation_t op, const solvers::Columns& x,
                     const solvers::Columns& y) = 0;
};

}  // namespace spgpu
