#include "solvers/automatic/profile.hpp"

#include "direct/solver.hpp"
#include "engine/csr_source.hpp"

namespace spgpu::solvers {

SystemProfile profileOf(const Space& space, const Operator& system, const Traits& traits) {
  SystemProfile profile{traits, space.type, space.queue().onHost(), system.hasTranspose(),
                        Given::nothing};
  profile.isDivided = space.ranks != nullptr;
  if (profile.isDivided) {
    // All ranks must choose alike, whatever their devices and their blocks.
    profile.onHost = !onAnyRank(space.ranks, !profile.onHost);
    return assumingSolidMesh(profile);
  }
  profile.memory = static_cast<double>(memoryBytesOf(space.queue().device));
  return profile;
}

void informOfFill(Ladder& ladder, const Space& space, const Operator& system, SharedGraph& graph) {
  if (!ladder.wantsFill()) return;
  const ProfilerRange range("fill-estimate");
  const Pool::Scope scope(space.context.pool(), space.queue());
  try {
    const CsrSource source(space.queue(), *system.localMatrix());
    graph =
        std::make_shared<graph::CompressedGraph>(graph::compress(space.queue(), source.pattern()));
    ladder.learn(direct::estimateFill(graph->graph));
  } catch (const Error& error) {
    if (!isObstacle(error) || !ladder.skip(error)) throw;
  }
}

bool isObstacle(const Error& error) {
  return error.status() == Status::invalidArgument || error.status() == Status::outOfMemory;
}

bool getsAround(Ladder& ladder, const Error& obstacle) {
  const auto* refusal = dynamic_cast<const direct::TooCostly*>(&obstacle);
  if (refusal == nullptr || ladder.isDivided())
    return ladder.skip(obstacle, dynamic_cast<const direct::SingularMatrix*>(&obstacle) != nullptr);
  ladder.learn(refusal->fill);
  return true;
}

}  // namespace spgpu::solvers
