#include "solvers/automatic/preconditioner.hpp"

#include "solvers/automatic/profile.hpp"

namespace spgpu::solvers {
namespace {

/// An object is made to be used again, and an eigensolver works on a block.
constexpr int64_t expectedColumns = 8;

std::unique_ptr<Preconditioner> build(const Space& space, const std::shared_ptr<Operator>& system,
                                      const PreconditionerOptions& options) {
  std::unique_ptr<Preconditioner> made;
  collectively(space.ranks, [&] { made = makePreconditioner(space, system, options); });
  made->refresh(space);
  return made;
}

}  // namespace

std::unique_ptr<Preconditioner> buildPreconditioner(const Space& space,
                                                    const std::shared_ptr<Operator>& system,
                                                    const PreconditionerOptions& options,
                                                    Purpose purpose) {
  if (!options.isAutomatic()) return build(space, system, options);
  require(system->localMatrix() != nullptr, "the matrix is known only by its products");
  SolverOptions all;
  all.preconditioner = options;
  const Traits traits = findTraits(space, *system, RowScales(space, *system));
  Ladder ladder(all, profileOf(space, *system, traits), purpose);
  ladder.begin(all, expectedColumns);
  for (SharedGraph graph;;) {
    informOfFill(ladder, space, *system, graph);
    PreconditionerOptions chosen = ladder.candidate().applyTo(all).options.preconditioner;
    chosen.direct.graph = graph;
    // It cannot choose again if later values are singular, as multigrid would have allowed.
    chosen.direct.acceptsSingular = true;
    chosen.direct.mustBeRegular = true;
    chosen.schur.form = options.schur.form;  // It must suit any method.
    try {
      return build(space, system, chosen);
    } catch (const Error& error) {
      if (!isObstacle(error) || !getsAround(ladder, error)) throw;
    }
  }
}

}  // namespace spgpu::solvers
