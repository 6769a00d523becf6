// Under MPI, the small levels are gathered, and every rank works on all of them.
#pragma once

#include "solvers/preconditioners/multigrid/cycle.hpp"

namespace spgpu::solvers {

/// A level of so few entries is done sooner by every rank alone than with six rounds of messages.
constexpr int64_t mostGatheredEntries = 250000;

/// All of a divided level that has its weights, on every rank.
LevelMatrix gatherLevel(const Queue& queue, LevelMatrix level);

/// The levels from that depth on become the cycle's coarsest operator, which gathers its input.
void gatherCycle(Cycle& cycle, size_t depth, const Division& division);

}  // namespace spgpu::solvers
