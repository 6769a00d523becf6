#include "solvers/preconditioners/multigrid/cycle.hpp"

#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

/// The vectors of all levels, one below the other in the same columns.
class Workspace {
 public:
  static constexpr int vectorsPerLevel = 3;

  Workspace(const Space& space, const Cycle& cycle, int count)
      : space_(space), columns_(space.withRows(rowsFor(space, cycle)), count) {}

  Columns take(int64_t rows) {
    Columns columns = columns_.all();
    columns.data = static_cast<char*>(columns.data) + taken_ * sizeOf(space_.type);
    taken_ += pitchFor(rows, sizeOf(space_.type));
    return columns;
  }

 private:
  /// The caller has the finest level's result, and the coarsest needs no spare.
  static int64_t rowsFor(const Space& space, const Cycle& cycle) {
    const auto pitch = [&](const Operator& level) {
      return pitchFor(level.rows(), sizeOf(space.type));
    };
    int64_t rows = cycle.coarsest ? (vectorsPerLevel - 1) * pitch(*cycle.coarsest) : 0;
    for (const Cycle::Level& level : cycle.levels)
      rows += vectorsPerLevel * pitch(*level.iteration);
    return rows - pitchFor(space.rows, sizeOf(space.type));
  }

  const Space& space_;
  WorkColumns columns_;
  int64_t taken_ = 0;
};

/// The transposed cycle has the same form, with P and R in each other's place.
// NOLINTNEXTLINE(misc-no-recursion): once for each level.
PartialDots descend(const Space& space, const Cycle& cycle, size_t depth, Operation operation,
                    const Columns& b, const Columns& result, Workspace& workspace,
                    const WantedDots* dots = nullptr) {
  if (depth == cycle.levels.size()) {
    cycle.coarsest->apply(space, b, result, {operation});
    return {};
  }
  const Cycle::Level& level = cycle.levels[depth];
  const int64_t rows = level.iteration->rows();
  const Smoother& smoother = *level.smoother;
  Visit visit{space.withRows(rows),
              *level.iteration,
              operation,
              cycle.sweeps,
              b,
              result,
              workspace.take(rows),
              dots};
  if (smoother.endsInOther(cycle.sweeps)) std::swap(visit.guess, visit.other);
  const Columns x = smoother.presmooth(visit);
  if (level.prolongation) {
    const bool isPlain = operation == Operation::plain;
    Operator& down = isPlain ? *level.restriction : *level.prolongation;
    Operator& up = isPlain ? *level.prolongation : *level.restriction;
    const Columns coarseB = workspace.take(level.restriction->rows());
    const Columns correction = workspace.take(level.restriction->rows());
    down.apply(space, visit.residualOf(x), coarseB, {operation});
    descend(space, cycle, depth + 1, operation, coarseB, correction, workspace);
    up.apply(space, correction, visit.guess, {operation, 1, 1, x});
  } else if (x.data != visit.guess.data) {
    combine(visit.space, 1, x, 0, visit.guess);
  }
  return smoother.postsmooth(visit);
}

}  // namespace

PartialDots Cycle::apply(const Space& space, Operation operation, const Columns& r,
                         const Columns& z, const WantedDots* dots) const {
  Workspace workspace(space, *this, r.count);
  if (!weights) return descend(space, *this, 0, operation, r, z, workspace);
  const Columns between = workspace.take(space.rows);
  if (operation == Operation::plain) {
    weights->apply(space, r, between);
    return descend(space, *this, 0, operation, between, z, workspace, dots);
  }
  descend(space, *this, 0, operation, r, between, workspace);
  weights->apply(space, between, z, {operation});
  return {};
}

}  // namespace spgpu::solvers
