// preconditioner=auto as an object, which has no residuals to go by. A solver that is told so
// climbs its own ladder instead.
#include "solvers/core/traits.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {

std::unique_ptr<Preconditioner> makeAutomatic(const Space& space,
                                              const Preconditioner::Origin& origin,
                                              const PreconditionerOptions& options) {
  const Traits traits = findTraits(space, *origin.system, RowScales(space, *origin.system));
  PreconditionerOptions chosen = options;
  chosen.preconditioner = &preconditionerNamed(traits.isSaddlePoint() ? "schur"
                                               : traits.zero > 0      ? "ilu"
                                                                      : "amg");
  return makePreconditioner(space, origin.system, chosen);
}

}  // namespace spgpu::solvers
