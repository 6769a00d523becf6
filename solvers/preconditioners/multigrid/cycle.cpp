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

/// Sweeps on one level. They take turns at two vectors, and the second smoothing ends in `result`.
class Smoother {
 public:
  Smoother(const Space& space, const Cycle::Level& level, int sweeps, Operation operation,
           const Columns& b, const Columns& result, const Columns& spare)
      : space_(space.withRows(level.iteration->rows())),
        level_(level),
        sweeps_(sweeps),
        operation_(operation),
        b_(b),
        start_(sweeps % 2 == 1 && !level.smoother ? spare : result),
        other_(start_.data == spare.data ? result : spare) {}

  /// Where the second smoothing must find its guess.
  [[nodiscard]] const Columns& start() const { return start_; }

  /// Returns the last iterate. Jacobi's first is b itself.
  [[nodiscard]] Columns smoothFromZero() const {
    if (!level_.smoother) return sweepOn({}, b_);
    level_.smoother->apply(space_, b_, start_, {operation_});
    correct(sweeps_ - 1);
    return start_;
  }

  void smoothAgain() const {
    if (level_.smoother) return correct(sweeps_);
    sweep(start_, other_, 1, 1, b_);
    static_cast<void>(sweepOn(start_, other_));
  }

  /// b - W·A·x, in a vector that x is not.
  [[nodiscard]] Columns residualOf(const Columns& x) const {
    const Columns residual = besides(x);
    const bool isFirst = x.data == b_.data;
    sweep(x, residual, 1, isFirst ? 0 : 1, b_);
    if (!isFirst) combine(space_, -1, x, 1, residual);
    return residual;
  }

 private:
  [[nodiscard]] const Columns& besides(const Columns& x) const {
    return x.data == start_.data ? other_ : start_;
  }

  /// y = alpha·S·x + beta·z
  void sweep(const Columns& x, const Columns& y, double alpha, double beta,
             const Columns& z) const {
    level_.iteration->apply(space_, x, y, {operation_, alpha, beta, z});
  }

  /// So many sweeps with the level's own smoother, in place.
  void correct(int sweeps) const {
    for (int done = 0; done < sweeps; ++done) {
      const Columns residual = residualOf(start_);
      level_.smoother->apply(space_, residual, residual, {operation_});
      combine(space_, 1, residual, 1, start_);
    }
  }

  /// All sweeps after the first: next = ω(S·x + b) + (1 - ω)·previous, after Golub and Varga
  /// (1961).
  [[nodiscard]] Columns sweepOn(Columns previous, Columns x) const {
    double omega = 2;
    for (int done = 1; done < sweeps_; ++done) {
      omega = 1 / (1 - level_.radius * level_.radius * omega / 4);
      const Columns next = besides(x);
      if (previous.data == next.data && omega != 1) {
        combine(space_, omega, b_, 1 - omega, next);
        sweep(x, next, omega, 1, next);
      } else {
        sweep(x, next, omega, previous.data == b_.data ? 1 : omega, b_);
      }
      previous = std::exchange(x, next);
    }
    return x;
  }

  Space space_;
  const Cycle::Level& level_;
  int sweeps_;
  Operation operation_;
  Columns b_;
  Columns start_;
  Columns other_;
};

/// The transposed cycle has the same form, with P and R in each other's place.
// NOLINTNEXTLINE(misc-no-recursion): once for each level.
void descend(const Space& space, const Cycle& cycle, size_t depth, Operation operation,
             const Columns& b, const Columns& result, Workspace& workspace) {
  if (depth == cycle.levels.size()) return cycle.coarsest->apply(space, b, result, {operation});
  const Cycle::Level& level = cycle.levels[depth];
  const int64_t rows = level.iteration->rows();
  const Smoother smoother(space, level, cycle.sweeps, operation, b, result, workspace.take(rows));
  const Columns x = smoother.smoothFromZero();
  if (level.prolongation) {
    const bool isPlain = operation == Operation::plain;
    Operator& down = isPlain ? *level.restriction : *level.prolongation;
    Operator& up = isPlain ? *level.prolongation : *level.restriction;
    const Columns coarseB = workspace.take(level.restriction->rows());
    const Columns correction = workspace.take(level.restriction->rows());
    down.apply(space, smoother.residualOf(x), coarseB, {operation});
    descend(space, cycle, depth + 1, operation, coarseB, correction, workspace);
    up.apply(space, correction, smoother.start(), {operation, 1, 1, x});
  } else if (x.data != smoother.start().data) {
    combine(space.withRows(rows), 1, x, 0, smoother.start());
  }
  smoother.smoothAgain();
}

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

void Cycle::gatherFrom(size_t depth, const Division& division) {
  Cycle small{
      nullptr, {levels.begin() + static_cast<int64_t>(depth), levels.end()}, coarsest, sweeps};
  levels.resize(depth);
  coarsest = std::make_shared<GatheredCycle>(std::move(small), division);
}

void Cycle::apply(const Space& space, Operation operation, const Columns& r,
                  const Columns& z) const {
  Workspace workspace(space, *this, r.count);
  if (!weights) return descend(space, *this, 0, operation, r, z, workspace);
  const Columns between = workspace.take(space.rows);
  if (operation == Operation::plain) {
    weights->apply(space, r, between);
    descend(space, *this, 0, operation, between, z, workspace);
  } else {
    descend(space, *this, 0, operation, r, between, workspace);
    weights->apply(space, between, z, {operation});
  }
}

}  // namespace spgpu::solvers
