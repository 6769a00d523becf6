#include "solvers/preconditioners/multigrid/coarsening/coarsener.hpp"

#include "runtime/error.hpp"
#include "solvers/divided/algebra.hpp"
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

/// Null if the coarsening stalls or fills.
std::unique_ptr<Transfer> planTransfer(const Queue& queue, const LevelMatrix& level,
                                       std::optional<Prolongation> found, FillBudget budget,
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

/// Nothing if the coarsening stalls or fills.
std::optional<DividedTransfer> formTransfer(const Queue& queue, LevelMatrix& level, bool isFinest,
                                            std::optional<Prolongation> found, FillBudget budget) {
  if (!found || found->columns->all() > FillPolicy::mostRowsKept * level.allRows()) return {};
  Division& fine = *level.division;
  Division& coarse = *found->columns;
  const std::optional<Csr> ap =
      multiplyDivided(queue, level, fine, found->p.ref(), coarse, budget.product);
  if (!ap) return {};
  Csr r = adjointOfDivided(queue, found->p.ref(), fine, coarse);
  if (isFinest && !isComplexType(r.type)) {
    fine.extend(queue, level.diagonal, sizeOf(r.type));
    alignSigns(queue, level, r.pattern.view(), elementsOf<double>(r.values));
  }
  std::optional<Csr> rap = multiplyDivided(queue, r.ref(), fine, ap->ref(), coarse, budget.coarse);
  if (!rap) return {};
  return {{std::move(found->p), std::move(r), LevelMatrix::of(std::move(*rap), found->columns)}};
}

/// As shells and frames do, where aggregation takes a half to a third of the iterations. They have
/// over 25% of odd rows, and meshes of one unknown under 1%.
bool mixesKindsOfUnknown(const RowSample& sample) {
  return 5 * sample.odd > sample.coupled;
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
                     const MultigridOptions& options) {
  require(!finest.division || options.coarsening != Coarsening::classical,
          "options: on several ranks amg-coarsening must be auto or aggregation");
  if (options.coarsening != Coarsening::classical) {
    const int size = unknownsPerNodeOf(queue, finest, hints, options.unknownsPerNode);
    if (options.coarsening == Coarsening::aggregation || size > 1 || hints.nearNullSpace ||
        finest.division || isComplexType(finest.type()) ||
        mixesKindsOfUnknown(sampleRows(queue, finest)))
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

template <class Form>
auto Coarsener::aggregate(const Queue& queue, const LevelMatrix& level, const Form& form) {
  const auto attempt = [&](Prolongator prolongator, FillBudget budget) {
    NearNullSpace coarse;
    auto transfer = form(
        coarsenByAggregation(queue, level, modes_, prolongator, budget.product, coarse), budget);
    if (transfer) modes_ = std::move(coarse);
    return transfer;
  };
  if (auto transfer = attempt(Prolongator::smoothed, budgetFor(level))) return transfer;
  // The tentative prolongator cannot fill: it only merges entries.
  return attempt(Prolongator::tentative, {});
}

std::unique_ptr<Transfer> Coarsener::coarsen(const Queue& queue, const LevelMatrix& level,
                                             Bytes& weights) {
  const auto plan = [&](std::optional<Prolongation> found, FillBudget budget) {
    return planTransfer(queue, level, std::move(found), budget, weights);
  };
  std::unique_ptr<Transfer> transfer;
  if (!aggregates()) {
    const FillBudget budget = budgetFor(level);
    transfer = plan(coarsenClassically(queue, level, budget.product), budget);
    if (!transfer) modes_ = nearNullSpaceOf(queue, level, {}, 1);
  }
  if (!transfer) transfer = aggregate(queue, level, plan);
  if (!transfer || transfer->p.cols == 0) return nullptr;
  spend(transfer->rap.pattern.columns.size());
  return transfer;
}

std::optional<DividedTransfer> Coarsener::coarsenDivided(const Queue& queue, LevelMatrix& level,
                                                         bool isFinest) {
  std::optional<DividedTransfer> transfer =
      aggregate(queue, level, [&](std::optional<Prolongation> found, FillBudget budget) {
        return formTransfer(queue, level, isFinest, std::move(found), budget);
      });
  if (!transfer || transfer->coarse.allRows() == 0) return {};
  spend(transfer->coarse.pattern.entries);
  level.division->extend(queue, level.fineDiagonals);
  level.division->extend(queue, level.weights, sizeOf(level.type()));
  return transfer;
}

void Coarsener::gather(const Queue& queue, const LevelMatrix& divided) {
  divided.division->gather(queue, modes_.vectors, modes_.count * sizeOf(divided.type()));
  entriesLeft_ = joinOver(divided.ranks(), entriesLeft_);
  mostProducts_ = joinOver(divided.ranks(), mostProducts_);
}

}  // namespace spgpu::solvers
