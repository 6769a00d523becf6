#include "solvers/preconditioners/multigrid/gathering.hpp"

#include "solvers/core/columns.hpp"
#include "solvers/divided/algebra.hpp"

namespace spgpu::solvers {
namespace {

/// Every rank runs the same small cycle, which saves the messages of sending its result back.
class GatheredCycle : public Operator {
 public:
  GatheredCycle(Cycle cycle, const Division& division)
      : Operator(division.own(), division.own()),
        cycle_(std::move(cycle)),
        first_(division.first()),
        all_(division.all()) {}

 private:
  void multiply(const Space& space, Operation operation, const Columns& b,
                const Columns& x) override {
    const Space whole = space.local().withRows(all_);
    const WorkColumns wholeB(whole, b.count);
    const WorkColumns wholeX(whole, b.count);
    const auto ownRows = [&](Columns columns) {
      columns.data = static_cast<char*>(columns.data) + first_ * sizeOf(space.type);
      return columns;
    };
    const int64_t elements = wholeB.all().pitch * (b.count - 1) + all_;
    fillBytes(space.queue(), wholeB.all().data, 0, elements * sizeOf(space.type));
    combine(whole.withRows(rows()), 1, b, 0, ownRows(wholeB.all()));
    space.ranks->sum(space.queue(), space.type, wholeB.all().data, elements);
    cycle_.apply(whole, operation, wholeB.all(), wholeX.all());
    combine(whole.withRows(rows()), 1, ownRows(wholeX.all()), 0, x);
  }

  Cycle cycle_;
  int64_t first_;
  int64_t all_;
};

}  // namespace

LevelMatrix gatherLevel(const Queue& queue, LevelMatrix level) {
  const Division& division = *level.division;
  LevelMatrix whole = LevelMatrix::of(gatherDivided(queue, level, division), nullptr);
  for (const auto array :
       {&LevelMatrix::fineDiagonals, &LevelMatrix::offDiagonal, &LevelMatrix::scales})
    division.gather(queue, whole.*array = std::move(level.*array));
  for (const auto array : {&LevelMatrix::diagonal, &LevelMatrix::weights})
    division.gather(queue, whole.*array = std::move(level.*array), sizeOf(whole.type()));
  whole.largestEigenvalue = level.largestEigenvalue;
  whole.isKnownHermitian = level.isKnownHermitian;
  return whole;
}

void gatherCycle(Cycle& cycle, size_t depth, const Division& division) {
  Cycle small{nullptr,
              {cycle.levels.begin() + static_cast<int64_t>(depth), cycle.levels.end()},
              cycle.coarsest,
              cycle.sweeps};
  cycle.levels.resize(depth);
  cycle.coarsest = std::make_shared<GatheredCycle>(std::move(small), division);
}

}  // namespace spgpu::solvers
