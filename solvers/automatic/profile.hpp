// What the pure choices of `auto` need from a real system and its device.
#pragma once

#include "solvers/automatic/ladder.hpp"

namespace spgpu::solvers {

SystemProfile profileOf(const Space& space, const Operator& system, const Traits& traits);

/// Gives the ladder the estimate of the fill, if it wants one.
void informOfFill(Ladder& ladder, const Space& space, const Operator& system);

/// Whether an error only rules out one candidate.
bool isObstacle(const Error& error);

/// Tells the ladder of one. False if it has no other candidate.
bool getsAround(Ladder& ladder, const Error& obstacle);

}  // namespace spgpu::solvers
