#include "solvers/preconditioners/multigrid/hierarchy.hpp"

#include "runtime/phases.hpp"
#include "solvers/divided/algebra.hpp"
#include "solvers/preconditioners/multigrid/coarsening/sample.hpp"
#include "solvers/preconditioners/multigrid/row_scaling.hpp"

namespace spgpu::solvers {
namespace {

struct HierarchyPolicy {
  /// The eigenvalues of W·A reach up to 1 plus this, and smoothing diverges beyond 2.
  static double radius(int sweeps) { return sweeps == 1 ? 0.7 : 0.8; }
  /// With diagonals further apart than 2 to this power, the smoothest modes drown in fp32's errors.
  static constexpr int mostSpreadInSingle = 33;
};

Storage storageFor(const Matrix& matrix, bool mayUpdate) {
  return {matrix.type(), matrix.type(), matrix.shape().rows, mayUpdate && matrix.isUpdatable()};
}

LevelMatrix readEntries(const Queue& queue, Hierarchy& hierarchy) {
  const Matrix& matrix = *hierarchy.system.localMatrix();
  if (hierarchy.ranks != nullptr) {
    const auto division = std::make_shared<Division>(*hierarchy.ranks, matrix.shape().rows);
    return LevelMatrix::of(readRows(queue, hierarchy.system, *division), division);
  }
  if (!hierarchy.source) hierarchy.source = std::make_unique<CsrSource>(queue, matrix);
  CsrSource::Reading reading = hierarchy.source->read(queue, workTypeOf(matrix.type()));
  if (!hierarchy.storage.isUpdatable) hierarchy.source->stopReading();
  Buffer<double> scales = findSymmetrisingScales(queue, reading);
  if (scales.size() > 0) {
    reading.copy = scaleRows(queue, reading, scales);
    reading.values.data = reading.copy.data();
  }
  return {
      {reading.pattern, reading.values}, std::move(reading.copy), {}, {}, {}, std::move(scales)};
}

}  // namespace

bool suitsSingle(const Survey& survey) {
  return survey.spread <= HierarchyPolicy::mostSpreadInSingle;
}

Hierarchy::Hierarchy(const Operator& system, Ranks* ranks, const MultigridOptions& options)
    : system(system),
      ranks(ranks),
      options(options),
      hints(system.localMatrix()->hints()),
      storage(storageFor(*system.localMatrix(), options.reusesCoarsening && ranks == nullptr)) {}

Hierarchy::~Hierarchy() {
  clearance.emplace(system.localMatrix()->device());
}

LevelMatrix Hierarchy::readFinest(const Queue& queue, Survey& survey) {
  const Phase phase("reading");
  LevelMatrix finest = readEntries(queue, *this);
  survey = surveyRows(queue, finest, 0);
  require(!survey.notFinite, "A has a value that is not finite in row ",
          survey.notFinite.value_or(0), " (counted from 0), so amg cannot be built");
  require(!survey.zeroDiagonal || finest.allRows() <= mostDenseRows,
          "A has a zero on the diagonal in row ", survey.zeroDiagonal.value_or(0),
          " (counted from 0), and amg's smoother must divide by it");
  return finest;
}

void Hierarchy::weigh(Context& context, size_t depth, LevelMatrix& matrix) const {
  const Phase phase("smoother");
  findWeights(context, matrix, levels[depth].damping, 1 + HierarchyPolicy::radius(cycle.sweeps));
}

void Hierarchy::storeLevel(const Queue& queue, size_t depth, const LevelMatrix& matrix) {
  Level& level = levels[depth];
  if (level.isDense()) return storage.storeInverse(queue, matrix, noise, level.iteration);
  inPhase("smoother", [&] {
    if (!level.smoother) {
      level.smoother = options.smoother->make(options, storage.type, storage.isUpdatable);
      // Only classical coarsening takes the near-null vector to be constant.
      if (level.damping == Damping::bounded && options.smoother->bearsThinning)
        level.thinning = Thinning::of(queue, matrix);
    }
    level.smoother->build(queue, matrix);
  });
  storage.storeIteration(queue, matrix, level.thinning, level.iteration);
  if (!storage.isUpdatable) level.thinning = {};
}

/// Each array goes as soon as it can.
LevelMatrix Hierarchy::descend(Context& context, size_t depth, LevelMatrix fine) {
  const Queue& queue = context.queue();
  Level& level = levels[depth];
  auto& [transfer, galerkin] = *level.descent;
  fine.dropAllButWeights();
  if (!storage.isUpdatable) source.reset();
  storage.storeProlongation(queue, transfer.p.ref(), transfer.coarse.get(), level.prolongation);
  transfer.p.values = {};
  if (!storage.isUpdatable) transfer.p.pattern = {};

  LevelMatrix coarse = galerkin.finish(queue, transfer, storage.isUpdatable);
  if (fine.division) {
    fine.division->extend(queue, fine.fineDiagonals);
    fine.division->extend(queue, fine.weights, sizeOf(fine.type()));
  }
  coarse.fineDiagonals = restrictFineDiagonals(queue, transfer.r.ref(), fine.fineDiagonals);
  require(!surveyRows(queue, coarse, noise).notFinite,
          "the values of A are too large for amg: level ", depth + 1,
          " overflows; scale the system down");
  weigh(context, depth + 1, coarse);
  storage.storeRestriction(queue, transfer.r.ref(), fine, coarse, level.restriction);
  transfer.r.values = {};
  if (!storage.isUpdatable) level.descent.reset();
  return coarse;
}

int64_t Hierarchy::rowsToCoarsen(const Queue& queue, size_t depth,
                                 const LevelMatrix& matrix) const {
  const RowSample sample = sampleRows(queue, matrix);
  return levels[depth].damping == Damping::bounded ? sample.balanced : sample.coupled;
}

}  // namespace spgpu::solvers
