#include "solvers/krylov/analysis.hpp"

#include "runtime/phases.hpp"
#include "solvers/core/collectives.hpp"

namespace spgpu::solvers {

Analysis::Analysis(const std::shared_ptr<Operator>& matrix, Type type, bool wantsTraits)
    : wantsTraits_(wantsTraits), plain_{matrix}, adjoint_{adjointOf(matrix, type)} {}

/// A callback has to be tried.
bool Analysis::hasChanged(const Space& space) {
  if (const Matrix* stored = plain_.matrix->localMatrix()) {
    const std::optional<int64_t> revision = stored->revision(space.queue());
    return onAnyRank(space.ranks, std::exchange(revision_, revision) != revision);
  }
  const double before =
      std::exchange(fingerprint_, fingerprintOf(space, *plain_.matrix, plain_.rowWeights.get()));
  return !(std::fabs(fingerprint_ - before) <= 16 * epsilonOfType(space.type) * before);
}

void Analysis::update(const Space& space) {
  if (!hasChanged(space) && isCurrent_) return;
  isCurrent_ = false;
  ++plain_.version;
  plain_.nullSpace.reset();
  Timeline timeline(space.queue());
  const Phase phase("analysis");
  Operator& matrix = *plain_.matrix;
  const Matrix* stored = matrix.localMatrix();

  // A callback might free memory, which must wait for other streams too.
  std::optional<Pool::Scope> scope;
  if (stored != nullptr) scope.emplace(space.context.poolFor(space.rows), space.queue());
  const RowScales scales(space, matrix);
  const bool wasWeighted = std::exchange(plain_.rowWeights, scales.weights(space)) != nullptr;
  // The fingerprint depends on the weights.
  if (stored == nullptr && (plain_.rowWeights || wasWeighted)) static_cast<void>(hasChanged(space));
  traits_ = wantsTraits_ ? findTraits(space, matrix, scales) : findSizes(space, matrix);
  const Hint given = stored != nullptr ? stored->hints().nullSpace : nullptr;
  isNullSpaceGiven_ = given != nullptr;
  if (matrix.isSquare() && (given || traits_.hasConstantNullVector))
    plain_.nullSpace = std::make_shared<NullSpace>(space, matrix, given);
  collectively(space.ranks, [&] { phases_ = timeline.finish().facts; });
  isCurrent_ = true;
}

void Analysis::updateAdjoint(const Space& space) {
  if (adjoint_.version == plain_.version) return;
  const Space rows = space.withRows(adjoint_.matrix->rows());
  adjoint_.rowWeights = RowScales(rows, *adjoint_.matrix).weights(rows);
  const bool sharesNullSpace = plain_.nullSpace && plain_.nullSpace->isAlsoLeft();
  adjoint_.nullSpace = sharesNullSpace ? plain_.nullSpace : nullptr;
  adjoint_.version = plain_.version;
}

}  // namespace spgpu::solvers
