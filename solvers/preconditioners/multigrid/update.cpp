// New values in the patterns of the last set-up, for as long as those suit them.
#include "solvers/preconditioners/multigrid/coarsening/sample.hpp"
#include "solvers/preconditioners/multigrid/hierarchy.hpp"

namespace spgpu::solvers {
namespace {

/// Whether a coarsening that was made for so many sampled rows misses most of those that now need
/// it.
bool isOutgrown(int64_t then, int64_t now) {
  return now > 2 * then + RowSample::size / 64;
}

bool stillSuits(const Queue& queue, const Hierarchy& hierarchy, size_t depth,
                const LevelMatrix& matrix) {
  const Level& level = hierarchy.levels[depth];
  if (level.isDense()) return true;
  return level.smoother->suits(matrix) &&
         !isOutgrown(level.rowsToCoarsen, hierarchy.rowsToCoarsen(queue, depth, matrix));
}

}  // namespace

bool updateHierarchy(Context& context, Hierarchy& hierarchy, bool staysInUse) {
  const Queue& queue = context.queue();
  const Matrix& stored = *hierarchy.system.localMatrix();
  const Storage& storage = hierarchy.storage;
  if (!(stored.hints() == hierarchy.hints)) return false;
  if (!storage.isUpdatable) return !stored.isUpdatable();
  Survey survey{};
  LevelMatrix matrix = hierarchy.readFinest(queue, survey);
  const bool outgrowsSingle = storage.levelType != storage.type && !suitsSingle(survey);
  if (outgrowsSingle && !hierarchy.levels.front().isDense()) return false;
  hierarchy.weigh(context, 0, matrix);
  storage.storeWeights(queue, matrix, hierarchy.cycle.weights);
  bool suits = true;
  for (size_t depth = 0;; ++depth) {
    suits = suits && stillSuits(queue, hierarchy, depth, matrix);
    if (!suits && !staysInUse) return false;
    hierarchy.storeLevel(queue, depth, matrix);
    Descent* descent = hierarchy.levels[depth].descent.get();
    if (descent == nullptr) return suits;
    descent->transfer.update(queue, matrix);
    descent->galerkin.begin(queue, matrix, descent->transfer);
    matrix = hierarchy.descend(context, depth, std::move(matrix));
  }
}

}  // namespace spgpu::solvers
