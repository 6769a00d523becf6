// Preconditioners for those who have no residuals to choose by: objects, and the eigensolver.
#pragma once

#include "solvers/automatic/candidates.hpp"

namespace spgpu::solvers {

/// Collective. For `auto` it is the cheapest by its forecast among those that can be built.
std::unique_ptr<Preconditioner> buildPreconditioner(const Space& space,
                                                    const std::shared_ptr<Operator>& system,
                                                    const PreconditionerOptions& options,
                                                    Purpose purpose);

}  // namespace spgpu::solvers
