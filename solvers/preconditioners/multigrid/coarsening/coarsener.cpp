#include "solvers/preconditioners/multigrid/coarsening/coarsener.hpp"

#include "runtime/phases.hpp"
#include "solvers/preconditioners/multigrid/coarsening/near_null_space.hpp"
#include "solvers/preconditioners/multigrid/coarsening/sample.hpp"

namespace spgpu::solvers {
namespace {

struct FillPolicy {
  // In multiples of a level's entries. Meshes stay below 3, 1.6 and 4.
  static constexpr int64_t mostInProduct = 8;
  static constexpr int64_t mostOnNextLevel = 3;
  static constexpr int64_t mostOnAllLevels = 7;
  static constexpr int64_t alwaysGranted = 50000;
  /// The multiplications in one product, for each near-null vector and entry of the finest level.
  /// Shells take 7. A power-law graph takes hundreds, for a coarse level that is small but dense.
  static constexpr double mostProducts = 12;
  static constexpr double productsAlwaysGranted = 5e6;
  static constexpr double mostRowsKept = 0.9;
};

/// More near-null vectors than a node has unknowns make everything wider.
int64_t wideningOf(const NearNullSpace& modes) {
  return greater<int64_t>(modes.count / modes.unknownsPerNode, 1);
}

/// Classical coarsening sees only real parts. Shells and frames mix kinds of unknown, and there
/// aggregation takes a half to a third of the iterations. They have over 25% of odd rows, and
/// meshes of one unknown under 1%.
bool suitsAggregation(const RowSample& sample) {
  return sample.complex > 0 || 5 * sample.odd > sample.coupled;
}

int unknownsPerNodeOf(const Queue& queue, const LevelMatrix& level, const Hints& hints, int asked) {
  // A point for each row says nothing: many programs repeat a node's for each of its unknowns.
  const int own = hints.coordinates ? level.rows() / greater(hints.coordinates->rows, 1) : 1;
  const auto given = static_cast<int>(greatestOver(level.ranks(), own));
  require(own == given || level.rows() == 0, "by its coordinates A has ", own,
          " unknown(s) at a node here, but ", given, " on another rank");
  if (asked == 0) return given > 1 ? given : detectUnknownsPerNode(queue, level);
  require(level.allRows() % asked == 0, "options: amg-block is ", asked,
          ", which does not divide the ", level.allRows(), " rows of A");
  require(given == 1 || given == asked, "options: amg-block is ", asked,
          ", but by its coordinates A has ", given, " unknown(s) at a node");
  return asked;
}

}  // namespace

Coarsener::Coarsener(const Queue& queue, const LevelMatrix& finest, const Hints& hints,
                     const MultigridOptions& options, bool isUpdatable)
    : isUpdatable_(isUpdatable) {
  const Phase phase("coarsening");
  require(!finest.division || options.coarsening != Coarsening::classical,
          "options: on several ranks amg-coarsening must be auto or aggregation");
  if (options.coarsening != Coarsening::classical) {
    const int size = unknownsPerNodeOf(queue, finest, hints, options.unknownsPerNode);
    if (options.coarsening == Coarsening::aggregation || size > 1 || hints.nearNullSpace ||
        finest.division || suitsAggregation(sampleRows(queue, finest)))
      modes_ = nearNullSpaceOf(queue, finest, hints, size);
  }
  mostProducts_ =
      FillPolicy::productsAlwaysGranted + FillPolicy::mostProducts * greater(modes_.count, 1) *
                                              static_cast<double>(finest.pattern.entries);
  entriesLeft_ = FillPolicy::mostOnAllLevels * wideningOf(modes_) * finest.pattern.entries;
}

FillBudget Coarsener::budgetFor(const LevelMatrix& level) const {
  const int64_t entries = wideningOf(modes_) * level.pattern.entries;
  return {{FillPolicy::alwaysGranted + FillPolicy::mostInProduct * entries, mostProducts_},
          {FillPolicy::alwaysGranted + lesser(FillPolicy::mostOnNextLevel * entries, entriesLeft_),
           mostProducts_}};
}

std::unique_ptr<Descent> Coarsener::tryOut(const Queue& queue, LevelMatrix& level,
                                           std::optional<Prolongation> found,
                                           FillBudget budget) const {
  if (!found) return nullptr;
  const int64_t coarseRows = found->columns ? found->columns->all() : found->p.pattern.cols;
  if (coarseRows > FillPolicy::mostRowsKept * level.allRows()) return nullptr;
  auto descent = std::make_unique<Descent>(
      Descent{{queue, level, std::move(*found), isAtFinest_, isUpdatable_}});
  return descent->galerkin.begin(queue, level, descent->transfer, budget) ? std::move(descent)
                                                                          : nullptr;
}

std::unique_ptr<Descent> Coarsener::aggregate(const Queue& queue, LevelMatrix& level,
                                              Prolongator prolongator, FillBudget budget) {
  NearNullSpace coarse;
  std::unique_ptr<Descent> descent = tryOut(
      queue, level, coarsenByAggregation(queue, level, modes_, prolongator, budget.product, coarse),
      budget);
  if (descent) modes_ = std::move(coarse);
  return descent;
}

std::unique_ptr<Descent> Coarsener::coarsen(const Queue& queue, LevelMatrix& level) {
  std::unique_ptr<Descent> descent;
  if (!aggregates()) {
    const FillBudget budget = budgetFor(level);
    descent = tryOut(queue, level, coarsenClassically(queue, level, budget.product), budget);
    if (!descent) modes_ = nearNullSpaceOf(queue, level, {}, 1);
  }
  if (!descent) descent = aggregate(queue, level, Prolongator::smoothed, budgetFor(level));
  // The tentative prolongator cannot fill: it only merges entries.
  if (!descent) descent = aggregate(queue, level, Prolongator::tentative, {});
  if (!descent || !holdsAnywhere(level.ranks(), descent->transfer.r.pattern.rows > 0))
    return nullptr;
  entriesLeft_ = greater<int64_t>(entriesLeft_ - descent->galerkin.coarseEntries(), 0);
  isAtFinest_ = false;
  return descent;
}

void Coarsener::gather(const Queue& queue, const LevelMatrix& divided) {
  divided.division->gather(queue, modes_.vectors, modes_.count * sizeOf(divided.type()));
  entriesLeft_ = joinOver(divided.ranks(), entriesLeft_);
  mostProducts_ = joinOver(divided.ranks(), mostProducts_);
}

}  // namespace spgpu::solvers
