// A full set-up: the loop over the levels, which finds all patterns.
#include <cfloat>

#include "solvers/core/preconditioner.hpp"
#include "solvers/preconditioners/multigrid/gathering.hpp"
#include "solvers/preconditioners/multigrid/hierarchy.hpp"

namespace spgpu::solvers {
namespace {

void choosePrecision(Hierarchy& hierarchy, const Survey& survey) {
  const Matrix& matrix = *hierarchy.system.localMatrix();
  const Type single = singleOf(matrix.type());
  const bool isRounded = holdsAnywhere(hierarchy.ranks, matrix.storedType() == single);
  hierarchy.noise = greater<double>(isRounded ? 4 * FLT_EPSILON : 0,
                                    greater<double>(128, survey.longestRow) * DBL_EPSILON);
  if (!hierarchy.options.nativeLevels && suitsSingle(survey)) hierarchy.storage.levelType = single;
}

int sweepsFor(const MultigridOptions& options, const Coarsener& coarsener) {
  if (options.sweeps > 0) return options.sweeps;
  return coarsener.aggregates() ? options.smoother->sweepsUnderAggregation : 1;
}

/// From this rank's share, unless `ranks` is null.
Level levelOf(int64_t rows, int64_t entries, Ranks* ranks, const Coarsener& coarsener) {
  Level level{joinOver(ranks, rows), joinOver(ranks, entries), Damping::bounded};
  if (coarsener.aggregates() && !level.isDense()) level.damping = Damping::estimated;
  return level;
}

void assembleCycle(Hierarchy& hierarchy) {
  Cycle& cycle = hierarchy.cycle;
  for (const Level& level : hierarchy.levels) {
    if (level.isDense()) {
      cycle.coarsest = level.iteration.whole;
    } else {
      cycle.levels.push_back({level.iteration.whole, level.smoother, level.prolongation.whole,
                              level.restriction.whole});
    }
  }
}

}  // namespace

std::unique_ptr<Hierarchy> setUpHierarchy(const Space& space, const Operator& system,
                                          const MultigridOptions& options) {
  const Queue& queue = space.queue();
  auto made = std::make_unique<Hierarchy>(system, space.ranks, options);
  Hierarchy& hierarchy = *made;
  std::vector<Level>& levels = hierarchy.levels;
  const bool isUpdatable = hierarchy.storage.isUpdatable;
  Survey survey{};
  LevelMatrix matrix = hierarchy.readFinest(queue, survey);
  choosePrecision(hierarchy, survey);

  Coarsener coarsener(queue, matrix, hierarchy.hints, options, isUpdatable);
  hierarchy.choices = fact("coarsening", coarsener.aggregates() ? "aggregation" : "classical") +
                      fact("unknowns-per-node", coarsener.modes().unknownsPerNode) +
                      fact("near-null-vectors", greater(coarsener.modes().count, 1));
  hierarchy.cycle.sweeps = sweepsFor(options, coarsener);
  levels.push_back(levelOf(matrix.rows(), matrix.pattern.entries, space.ranks, coarsener));
  hierarchy.weigh(space.context, 0, matrix);
  hierarchy.storage.storeWeights(queue, matrix, hierarchy.cycle.weights);

  std::shared_ptr<Division> gathered;
  for (size_t depth = 0;; ++depth) {
    Level& level = levels[depth];
    if (matrix.division && greater(level.entries, level.rows) <= mostGatheredEntries) {
      const Phase phase("gathering");
      gathered = matrix.division;
      coarsener.gather(queue, matrix);
      matrix = gatherLevel(queue, std::move(matrix));
    }
    if (matrix.division) ++hierarchy.dividedLevels;
    hierarchy.storeLevel(queue, depth, matrix);
    if (level.isDense()) break;
    if (isUpdatable) level.rowsToCoarsen = hierarchy.rowsToCoarsen(queue, depth, matrix);
    level.descent = coarsener.coarsen(queue, matrix);
    if (!level.descent) break;
    levels.push_back(levelOf(level.descent->transfer.r.pattern.rows,
                             level.descent->galerkin.coarseEntries(), matrix.ranks(), coarsener));
    matrix = hierarchy.descend(space.context, depth, std::move(matrix));
  }
  if (!isUpdatable) hierarchy.source.reset();
  assembleCycle(hierarchy);
  if (gathered) gatherCycle(hierarchy.cycle, hierarchy.dividedLevels, *gathered);
  return made;
}

}  // namespace spgpu::solvers
