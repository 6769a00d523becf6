#include "solvers/preconditioners/multigrid/hierarchy.hpp"

#include <cfloat>

#include "algebra/transpose.hpp"
#include "solvers/core/preconditioner.hpp"
#include "solvers/preconditioners/multigrid/sample.hpp"

namespace spgpu::solvers {
namespace {

struct HierarchyPolicy {
  static constexpr int classicalSweeps = 1;
  static constexpr int aggregationSweeps = 2;
  /// The eigenvalues of W·A reach up to 1 plus this, and smoothing diverges beyond 2.
  static double radius(int sweeps) { return sweeps == 1 ? 0.7 : 0.8; }
  /// With diagonals further apart than 2 to this power, the smoothest modes drown in fp32's errors.
  static constexpr int mostSpreadInSingle = 33;
  /// Whether a coarsening that was made for so many sampled rows misses most of those that now need
  /// it.
  static bool isOutgrown(int64_t then, int64_t now) {
    return now > 2 * then + RowSample::size / 64;
  }
  /// Few rows this long are faster in CSR, where lanes share them, than in the layout that `auto`
  /// picks: three times, on the second level of a solid.
  static constexpr int fewRows = 100000;
  static constexpr int64_t longRow = 64;
};

}  // namespace

Hierarchy::Hierarchy(const Matrix& matrix, const MultigridOptions& options)
    : pool_(matrix.device()),
      matrix_(matrix),
      options_(options),
      hints_(matrix.hints()),
      levelType_(matrix.type()) {}

Hierarchy::~Hierarchy() {
  clearance_.emplace(matrix_.device());
}

void Hierarchy::setUp(const Queue& queue) {
  const Pool::Scope scope(pool_, queue);
  source_ = std::make_unique<CsrSource>(queue, matrix_);
  Survey survey{};
  LevelMatrix level = readFinest(queue, survey);
  if (!keepsPatterns()) source_->stopReading();
  const bool isRounded = matrix_.storedType() == singleOf(matrix_.type());
  noise_ = greater<double>(isRounded ? 4 * FLT_EPSILON : 0,
                           greater<double>(128, survey.longestRow) * DBL_EPSILON);
  if (!options_.nativeLevels && survey.spread <= HierarchyPolicy::mostSpreadInSingle)
    levelType_ = singleOf(matrix_.type());

  Coarsener coarsener(queue, level, hints_, options_);
  choices_ = fact("coarsening", coarsener.aggregates() ? "aggregation" : "classical") +
             fact("unknowns-per-node", coarsener.modes().unknownsPerNode) +
             fact("near-null-vectors", greater(coarsener.modes().count, 1));
  cycle_.sweeps = options_.sweeps > 0 ? options_.sweeps
                  : coarsener.aggregates() && !options_.smoothsByIlu
                      ? HierarchyPolicy::aggregationSweeps
                      : HierarchyPolicy::classicalSweeps;
  addStage(level.pattern, coarsener);
  weigh(queue, 0, level);
  for (size_t depth = 0;; ++depth) {
    storeLevel(queue, depth, level);
    if (stages_[depth].isDense()) break;
    if (keepsPatterns()) stages_[depth].rowsToCoarsen = rowsToCoarsen(queue, depth, level);
    cycle_.levels.push_back(
        {makeOperator(stages_[depth].iteration),
         {},
         {},
         level.isKnownHermitian && !options_.smoothsByIlu ? level.largestEigenvalue - 1 : 0,
         stages_[depth].factors});
    Bytes p;
    stages_[depth].transfer = coarsener.coarsen(queue, level, p);
    if (!stages_[depth].transfer) break;
    addStage(stages_[depth].transfer->rap.pattern.shape(), coarsener);
    level = storeTransfer(queue, depth, std::move(level), std::move(p));
    cycle_.levels.back().prolongation = makeOperator(stages_[depth].prolongation);
    cycle_.levels.back().restriction = makeOperator(stages_[depth].restriction);
  }
  if (!keepsPatterns()) source_.reset();
  cycle_.weights = makeOperator(weights_);
  if (stages_.back().isDense()) cycle_.coarsest = makeOperator(stages_.back().iteration);
}

bool Hierarchy::update(const Queue& queue) {
  if (!(matrix_.hints() == hints_)) return false;
  if (!keepsPatterns()) return !matrix_.isUpdatable();
  const Pool::Scope scope(pool_, queue);
  Survey survey{};
  LevelMatrix level = readFinest(queue, survey);
  const bool outgrowsSingle =
      levelType_ != matrix_.type() && survey.spread > HierarchyPolicy::mostSpreadInSingle;
  if (outgrowsSingle && !stages_.front().isDense()) return false;
  weigh(queue, 0, level);
  for (size_t depth = 0;; ++depth) {
    if (!stillSuits(queue, depth, level)) return false;
    storeLevel(queue, depth, level);
    const Transfer* transfer = stages_[depth].transfer.get();
    if (transfer == nullptr) return true;
    Bytes p = transfer->interpolation->weigh(queue, level, transfer->p.view());
    level = storeTransfer(queue, depth, std::move(level), std::move(p));
  }
}

int64_t Hierarchy::rowsToCoarsen(const Queue& queue, size_t depth, const LevelMatrix& level) const {
  const RowSample sample = sampleRows(queue, level);
  return stages_[depth].damping == Damping::bounded ? sample.balanced : sample.coupled;
}

bool Hierarchy::stillSuits(const Queue& queue, size_t depth, const LevelMatrix& level) const {
  if (stages_[depth].isDense()) return true;
  // Chebyshev's weights would make a complex spectrum diverge.
  if (cycle_.levels[depth].radius > 0 && !level.isKnownHermitian) return false;
  return !HierarchyPolicy::isOutgrown(stages_[depth].rowsToCoarsen,
                                      rowsToCoarsen(queue, depth, level));
}

LevelMatrix Hierarchy::readFinest(const Queue& queue, Survey& survey) const {
  CsrSource::Reading reading = source_->read(queue, workTypeOf(matrix_.type()));
  LevelMatrix level{{reading.pattern, reading.values}, std::move(reading.copy)};
  survey = surveyRows(queue, level, 0);
  require(!survey.notFinite, "A has a value that is not finite in row ",
          survey.notFinite.value_or(0), " (counted from 0), so amg cannot be built");
  require(!survey.zeroDiagonal || level.rows() <= mostDenseRows,
          "A has a zero on the diagonal in row ", survey.zeroDiagonal.value_or(0),
          " (counted from 0), and amg's smoother must divide by it");
  return level;
}

void Hierarchy::addStage(const Shape& shape, const Coarsener& coarsener) {
  Stage& stage = stages_.emplace_back(Stage{shape, Damping::bounded});
  if (coarsener.aggregates() && !stage.isDense()) stage.damping = Damping::estimated;
}

void Hierarchy::weigh(const Queue& queue, size_t depth, LevelMatrix& level) const {
  findWeights(queue, level, stages_[depth].damping, 1 + HierarchyPolicy::radius(cycle_.sweeps));
}

void Hierarchy::storeLevel(const Queue& queue, size_t depth, const LevelMatrix& level) {
  const int rows = level.rows();
  if (depth == 0) {
    store(
        queue, weights_, matrix_.type(), [&] { return diagonalPattern(queue, rows); },
        [&](Destination to) {
          writeCopy(queue, {level.type(), level.weights.data()}, rows, to);
        });
  }
  Stage& stage = stages_[depth];
  if (stage.isDense()) {
    return store(
        queue, stage.iteration, matrix_.type(), [&] { return densePattern(queue, rows); },
        [&](Destination to) { writeInverse(queue, level, noise_, to); });
  }
  store(
      queue, stage.iteration, levelType_, [&] { return Pattern::copyOf(queue, level.pattern); },
      [&](Destination to) { writeIteration(queue, level, to); });
  if (!options_.smoothsByIlu) return;
  if (!stage.factors) {
    stage.factors = std::make_shared<IncompleteFactors>(queue, level.pattern, Factorisation::lu,
                                                        matrix_.type(), options_, keepsPatterns());
  }
  const Bytes values = scaledValues(queue, level);
  stage.factors->factor(queue, {level.pattern, {level.type(), values.data()}});
}

/// Returns the coarse level: the Galerkin product Pᴴ·A·P, with its weights. The set-up's memory
/// peaks here, so each array goes as soon as it can.
LevelMatrix Hierarchy::storeTransfer(const Queue& queue, size_t depth, LevelMatrix fine,
                                     Bytes weights) {
  Stage& stage = stages_[depth];
  Transfer& transfer = *stage.transfer;
  const auto dropUnlessKept = [&](auto&... parts) {
    if (!keepsPatterns()) ((parts = std::decay_t<decltype(parts)>()), ...);
  };
  const Type type = fine.type();
  const CsrRef p{transfer.p.view(), {type, weights.data()}};
  const Bytes conjugates = transposeValues(queue, transfer.r.inputMap.order, p.values, true);
  const CsrRef r{transfer.r.pattern.view(), {type, conjugates.data()}};
  if (depth == 0 && !isComplexType(type))
    alignSigns(queue, fine, r.pattern, elementsOf<double>(conjugates));
  fine.diagonal = {};
  fine.offDiagonal = {};
  fine.scales = {};
  dropUnlessKept(transfer.interpolation, transfer.r.inputMap);

  Bytes ap = multiplyValues(queue, fine, p, transfer.ap);
  fine.ownValues = {};
  dropUnlessKept(fine.ownPattern, source_);
  store(
      queue, stage.prolongation, levelType_, [&] { return Pattern::copyOf(queue, p.pattern); },
      [&](Destination to) { writeCopy(queue, p.values, p.pattern.entries, to); });
  weights = {};
  dropUnlessKept(transfer.p);

  Bytes rap =
      multiplyValues(queue, r, {transfer.ap.pattern.view(), {type, ap.data()}}, transfer.rap);
  ap = {};
  dropUnlessKept(transfer.ap);
  LevelMatrix coarse{{transfer.rap.pattern.view(), {type, rap.data()}},
                     std::move(rap),
                     keepsPatterns() ? Pattern() : std::move(transfer.rap.pattern),
                     restrictMasses(queue, r, fine.masses)};
  require(!surveyRows(queue, coarse, noise_).notFinite,
          "the values of A are too large for amg: level ", depth + 1,
          " overflows; scale the system down");
  weigh(queue, depth + 1, coarse);
  store(
      queue, stage.restriction, levelType_, [&] { return Pattern::copyOf(queue, r.pattern); },
      [&](Destination to) { writeRestriction(queue, r, fine, coarse, to); });
  dropUnlessKept(stage.transfer);
  return coarse;
}

/// Makes the matrix, or gives it new values.
void Hierarchy::store(const Queue& queue, std::shared_ptr<Matrix>& stored, Type type,
                      const std::function<Pattern()>& pattern,
                      const std::function<void(Destination)>& write) const {
  if (stored) {
    const Type old = stored->storedType();
    return stored->computeValues(queue, old, [&](void* values) { write({old, values}); });
  }
  Csr csr{pattern(), type, {}};
  csr.values = {queue, csr.shape().entries * sizeOf(type)};
  write({type, csr.values.data()});
  MatrixOptions options;
  const Shape shape = csr.shape();
  if (shape.rows < HierarchyPolicy::fewRows &&
      shape.entries > HierarchyPolicy::longRow * shape.rows)
    options.format = Format::csr;
  options.updatable = keepsPatterns();
  // Only the finest level inherits repeated rows, and looking for them makes the host wait.
  options.ignoresValues = lesser(shape.rows, shape.cols) < matrix_.shape().rows;
  options.singleStorage = type != matrix_.type();
  stored = std::make_shared<Matrix>(queue, std::move(csr), options, matrix_.type());
}

std::vector<const Matrix*> Hierarchy::operators() const {
  std::vector<const Matrix*> all{weights_.get()};
  for (const Stage& stage : stages_) {
    all.push_back(stage.iteration.get());
    if (stage.prolongation)
      all.insert(all.end(), {stage.prolongation.get(), stage.restriction.get()});
  }
  return all;
}

int64_t Hierarchy::operatorBytes() const {
  int64_t bytes = 0;
  for (const Matrix* matrix : operators()) bytes += matrix->facts().bytes;
  return bytes;
}

int64_t Hierarchy::bytes() const {
  int64_t bytes = operatorBytes() + (source_ ? source_->bytes() : 0);
  for (const Matrix* matrix : operators())
    bytes += matrix->facts().transposeBytes + matrix->facts().updateBytes;
  for (const Stage& stage : stages_)
    bytes += (stage.transfer ? stage.transfer->bytes() : 0) +
             (stage.factors ? stage.factors->bytes() : 0);
  return bytes;
}

std::string Hierarchy::findings() const {
  std::string rows;
  std::string entries;
  double allEntries = 0;
  for (const Stage& stage : stages_) {
    rows += text(rows.empty() ? "" : ",", stage.shape.rows);
    entries += text(entries.empty() ? "" : ",", stage.shape.entries);
    allEntries += static_cast<double>(stage.shape.entries);
  }
  const double complexity = allEntries / greater<double>(matrix_.shape().entries, 1);
  return choices_ + fact("sweeps", cycle_.sweeps) + fact("levels", stages_.size()) +
         fact("level-rows", rows) + fact("level-entries", entries) +
         fact("operator-complexity", std::round(100 * greater(complexity, 1.0)) / 100) +
         fact("level-precision", singleOf(levelType_) == levelType_ ? "fp32" : "fp64") +
         fact("coarsest", stages_.back().isDense() ? "dense" : "smoothed");
}

}  // namespace spgpu::solvers
