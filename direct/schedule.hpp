// The order of the tasks, and the memory of the update matrices.
//
// Workers claim tasks in this order. Fronts of one depth take turns, so that a task seldom waits.
// Update matrices are read in the order in which they are written, so a ring can hold them.
#pragma once

#include "direct/assembly_tree.hpp"

namespace spgpu::direct {

struct TaskOrder {
  std::vector<FrontTask> factorisation;
  std::vector<FrontTask> forward;   ///< One for each row of tiles.
  std::vector<FrontTask> backward;  ///< One for each column of tiles that has pivots.
  int64_t ringSize = 0;
};

/// Also completes the fronts.
TaskOrder schedule(AssemblyTree& tree);

}  // namespace spgpu::direct
