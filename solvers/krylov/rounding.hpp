// No solver gets a residual below the rounding errors of computing it, and on a slender beam those
// are above any usual tolerance. There the residual says little about x, so its error is estimated
// as in iterative refinement (Wilkinson, 1963): by the size of the next correction.
#pragma once

#include "solvers/krylov/group.hpp"

namespace spgpu::solvers {

/// For a group that has just been solved. Its columns at the floor are refined, and become a
/// success if their error is small and they have met any tolerance that the user gave. If the
/// driver doubts residuals, those that have converged are refined too. So they are after an
/// exact preconditioner, unless that is known to be accurate; each then gets an estimate.
void refineAtFloor(const Driver& driver, const Columns& b, const Columns& x, int64_t first,
                   std::vector<ColumnResult>& results);

}  // namespace spgpu::solvers
