// What a hierarchy holds and costs, and its facts.
#include "solvers/core/preconditioner.hpp"
#include "solvers/preconditioners/multigrid/hierarchy.hpp"

namespace spgpu::solvers {
namespace {

/// A GPU moves about so many in the time of the launches on one small level.
constexpr int64_t bytesPerLevel = 30000000;

/// The sum of measure(facts) over the matrices that a cycle reads, and the bytes of their borders.
template <class Measure>
int64_t sumOverOperators(const Hierarchy& hierarchy, const Measure& measure) {
  const auto bytesIn = [&](const StoredOperator& stored) -> int64_t {
    return stored.matrix ? measure(stored.matrix->facts()) + stored.borderBytes : 0;
  };
  int64_t sum = hierarchy.cycle.weights->rows() * sizeOf(hierarchy.storage.type);
  for (const Level& level : hierarchy.levels)
    sum += bytesIn(level.iteration) + bytesIn(level.prolongation) + bytesIn(level.restriction);
  return sum;
}

}  // namespace

int64_t bytesOf(const Hierarchy& hierarchy) {
  int64_t bytes = sumOverOperators(hierarchy, [](const Matrix::Facts& facts) {
    return facts.bytes + facts.transposeBytes + facts.updateBytes;
  });
  if (hierarchy.source) bytes += hierarchy.source->bytes();
  for (const Level& level : hierarchy.levels) {
    if (level.descent) bytes += level.descent->transfer.bytes() + level.descent->galerkin.bytes();
    if (level.smoother) bytes += level.smoother->bytes() + level.thinning.bytes();
  }
  return bytes;
}

int64_t costOf(const Hierarchy& hierarchy) {
  int64_t sweep = 2 * sumOverOperators(hierarchy, std::mem_fn(&Matrix::Facts::bytes));
  for (const Cycle::Level& level : hierarchy.cycle.levels)
    sweep += bytesPerLevel + 2 * level.smoother->cost();
  return hierarchy.cycle.sweeps * sweep;
}

std::string factsOf(const Hierarchy& hierarchy) {
  const std::vector<Level>& levels = hierarchy.levels;
  std::string rows;
  std::string entries;
  double allEntries = 0;
  for (const Level& level : levels) {
    rows += text(rows.empty() ? "" : ",", level.rows);
    entries += text(entries.empty() ? "" : ",", level.entries);
    allEntries += static_cast<double>(level.entries);
  }
  const double complexity = allEntries / greater<double>(levels.front().entries, 1);
  const Type levelType = hierarchy.storage.levelType;
  return hierarchy.choices + fact("sweeps", hierarchy.cycle.sweeps) +
         fact("levels", levels.size()) + fact("level-rows", rows) + fact("level-entries", entries) +
         fact("operator-complexity", std::round(100 * greater(complexity, 1.0)) / 100) +
         fact("level-precision", singleOf(levelType) == levelType ? "fp32" : "fp64") +
         fact("coarsest", levels.back().isDense() ? "dense" : "smoothed") +
         (hierarchy.ranks != nullptr ? fact("divided-levels", hierarchy.dividedLevels) : "");
}

}  // namespace spgpu::solvers
