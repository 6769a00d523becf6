// How a solve's outcomes reach the caller: as stops, statuses and messages.
#pragma once

#include "solvers/automatic/solver.hpp"
#include "spgpu/spgpu.h"

namespace spgpu {

spgpuSolverStop_t stopOf(solvers::Outcome outcome);

/// Throws for the first column of the worst kind.
void requireConvergence(const solvers::AutomaticSolver& solver);

/// The same two for the systems of a batch.
spgpuSolverStop_t stopInBatch(solvers::Outcome outcome);
void requireAllSolved(const std::vector<solvers::ColumnResult>& results, Type type);

}  // namespace spgpu
