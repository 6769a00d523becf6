// What some rows of a level say about all. The sample is the same for every matrix of one size.
#pragma once

#include "solvers/preconditioners/multigrid/level.hpp"

namespace spgpu::solvers {

struct RowSample {
  static constexpr int size = 1024;

  int64_t coupled;
  /// Of those, the ones whose sum is small enough for classical coarsening to take them,
  int64_t balanced;
  /// and the ones that outweigh their diagonal and are far from a sum of zero.
  int64_t odd;
  int64_t complex;  ///< And those with an entry that is not real.
};

RowSample sampleRows(const Queue& queue, const LevelMatrix& level);

/// 1 unless the rows look like those of a system of equations.
int detectUnknownsPerNode(const Queue& queue, const LevelMatrix& level);

}  // namespace spgpu::solvers
