#include "solvers/preconditioners/multigrid/coarsener.hpp"

#include "runtime/error.hpp"
#include "solvers/preconditioners/multigrid/near_null_space.hpp"
#include "solvers/preconditioners/multigrid/sample.hpp"

namespace spgpu::solvers {
namespace {

struct FillPolicy {
  // In multiples of a level's entries. Meshes stay below 3, 1.6 and 4.
  static constexpr int64_t mostInProduct = 8;
  static constexpr int64_t mostOnNextLevel = 3;
  static constexpr int64_t mostOnAllLevels = 7;
  static constexpr int64_t alwaysGranted = 50000;
  static constexpr double mostRowsKept = 0.9;
};

struct Budget {
  int64_t product;
  int64_t coarse;
};

/// More near-null vectors than a node has unknowns make everything wider.
int64_t wideningOf(const NearNullSpace& modes) {
  return greater<int64_t>(modes.count / modes.unknownsPerNode, 1);
}

/// Null if the coarsening stalls or fills.
std::unique_ptr<Transfer> planTransfer(const Queue& queue, const LevelMatrix& level,
                                       std::optional<Prolongation> found, Budget budget,
                                       Bytes& weights) {
  if (!found || found->p.pattern.cols > FillPolicy::mostRowsKept * level.rows()) return nullptr;
  const PatternView p = found->p.pattern.view();
  Canonical r = transpose(queue, p);
  auto ap = multiplyPatternsWithin(queue, level.pattern, p, level.type(), budget.product);
  if (!ap) return nullptr;
  auto rap = multiplyPatternsWithin(queue, r.pattern.view(), ap->pattern.view(), level.type(),
                                    budget.coarse);
  if (!rap) return nullptr;
  weights = std::move(found->p.values);
  return std::make_unique<Transfer>(Transfer{std::move(found->interpolation),
                                             std::move(found->p.pattern), std::move(r),
                                             std::move(*ap), std::move(*rap)});
}

/// As shells and frames do, where aggregation takes a half to a third of the iterations. They have
/// over 25% of odd rows, and meshes of one unknown under 1%.
bool mixesKindsOfUnknown(const RowSample& sample) {
  return 5 * sample.odd > sample.coupled;
}

int unknownsPerNodeOf(const Queue& queue, const LevelMatrix& level, const Hints& hints, int asked) {
  // A point for each row says nothing: many programs repeat a node's for each of its unknowns.
  const int given = hints.coordinates ? level.rows() / hints.coordinates->rows : 1;
  if (asked == 0) return given > 1 ? given : detectUnknownsPerNode(queue, level);
  require(level.rows() % asked == 0, "options: amg-block is ", asked,
          ", which does not divide the ", level.rows(), " rows of A");
  require(given == 1 || given == asked, "options: amg-block is ", asked,
          ", but by its coordinates A has ", given, " unknown(s) at a node");
  return asked;
}

}  // namespace

Coarsener::Coarsener(const Queue& queue, const LevelMatrix& finest, const Hints& hints,
                     const MultigridOptions& options) {
  if (options.coarsening != Coarsening::classical) {
    const int size = unknownsPerNodeOf(queue, finest, hints, options.unknownsPerNode);
    if (options.coarsening == Coarsening::aggregation || size > 1 || hints.nearNullSpace ||
        isComplexType(finest.type()) || mixesKindsOfUnknown(sampleRows(queue, finest)))
      modes_ = nearNullSpaceOf(queue, finest, hints, size);
  }
  entriesLeft_ = FillPolicy::mostOnAllLevels * wideningOf(modes_) * finest.pattern.entries;
}

std::unique_ptr<Transfer> Coarsener::coarsen(const Queue& queue, const LevelMatrix& level,
                                             Bytes& weights) {
  const int64_t entries = wideningOf(modes_) * level.pattern.entries;
  const Budget budget{
      FillPolicy::alwaysGranted + FillPolicy::mostInProduct * entries,
      FillPolicy::alwaysGranted + lesser(FillPolicy::mostOnNextLevel * entries, entriesLeft_)};
  std::unique_ptr<Transfer> transfer;
  if (!aggregates()) {
    transfer = planTransfer(queue, level, coarsenClassically(queue, level, budget.product), budget,
                            weights);
    if (!transfer) modes_ = nearNullSpaceOf(queue, level, {}, 1);
  }
  // The tentative prolongator cannot fill: it only merges entries.
  for (const auto& [prolongator, allowed] : {std::pair{Prolongator::smoothed, budget},
                                             {Prolongator::tentative, {INT64_MAX, INT64_MAX}}}) {
    if (transfer) break;
    NearNullSpace coarse;
    transfer = planTransfer(
        queue, level,
        coarsenByAggregation(queue, level, modes_, prolongator, allowed.product, coarse), allowed,
        weights);
    if (transfer) modes_ = std::move(coarse);
  }
  if (!transfer || transfer->p.cols == 0) return nullptr;
  entriesLeft_ = greater<int64_t>(entriesLeft_ - transfer->rap.pattern.columns.size(), 0);
  return transfer;
}

}  // namespace spgpu::solvers
