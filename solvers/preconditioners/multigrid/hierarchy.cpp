#include "solvers/preconditioners/multigrid/hierarchy.hpp"

#include <cfloat>

#include "algebra/transpose.hpp"
#include "solvers/core/preconditioner.hpp"
#include "solvers/divided/algebra.hpp"
#include "solvers/divided/operator.hpp"
#include "solvers/preconditioners/multigrid/coarsening/sample.hpp"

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
  /// A level of so few entries is done sooner by every rank alone than with six rounds of messages.
  static constexpr int64_t mostGatheredEntries = 250000;
};

}  // namespace

Hierarchy::Hierarchy(const Operator& system, Ranks* ranks, const MultigridOptions& options)
    : system_(system),
      matrix_(*system.localMatrix()),
      ranks_(ranks),
      options_(options),
      hints_(matrix_.hints()),
      levelType_(matrix_.type()) {}

Hierarchy::~Hierarchy() {
  clearance_.emplace(matrix_.device());
}

void Hierarchy::setUp(const Queue& queue) {
  if (ranks_ == nullptr) source_ = std::make_unique<CsrSource>(queue, matrix_);
  Survey survey{};
  LevelMatrix level = readFinest(queue, survey);
  if (source_ && !keepsPatterns()) source_->stopReading();
  const bool isRounded = holdsAnywhere(ranks_, matrix_.storedType() == singleOf(matrix_.type()));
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
  addStage(level.allRows(), level.pattern.entries, ranks_, coarsener);
  weigh(queue, 0, level);
  storeWeights(queue, level);
  std::shared_ptr<Division> gathered;
  for (size_t depth = 0;; ++depth) {
    const Stage& stage = stages_[depth];
    if (level.division &&
        greater(stage.entries, stage.rows) <= HierarchyPolicy::mostGatheredEntries) {
      gathered = level.division;
      coarsener.gather(queue, level);
      level = gatherLevel(queue, std::move(level));
    }
    if (level.division) ++dividedLevels_;
    storeLevel(queue, depth, level);
    if (stage.isDense() || !descend(queue, depth, coarsener, level)) break;
  }
  if (!keepsPatterns()) source_.reset();
  cycle_.weights = weights_.whole;
  if (stages_.back().isDense()) cycle_.coarsest = stages_.back().iteration.whole;
  if (gathered) cycle_.gatherFrom(dividedLevels_, *gathered);
}

/// Adds the level to the cycle, and replaces it by the next one if there is any.
bool Hierarchy::descend(const Queue& queue, size_t depth, Coarsener& coarsener,
                        LevelMatrix& level) {
  if (keepsPatterns()) stages_[depth].rowsToCoarsen = rowsToCoarsen(queue, depth, level);
  Cycle::Level& added = cycle_.levels.emplace_back(Cycle::Level{
      stages_[depth].iteration.whole,
      {},
      {},
      level.isKnownHermitian && !options_.smoothsByIlu ? level.largestEigenvalue - 1 : 0,
      stages_[depth].factors});
  if (level.division) {
    std::optional<DividedTransfer> transfer = coarsener.coarsenDivided(queue, level, depth == 0);
    if (!transfer) return false;
    LevelMatrix& coarse = transfer->coarse;
    addStage(coarse.allRows(), coarse.pattern.entries, ranks_, coarsener);
    storeProlongation(queue, depth, transfer->p.ref(), coarse.division.get());
    storeRestriction(queue, depth, transfer->r.ref(), level, coarse);
    level = std::move(coarse);
  } else {
    Bytes p;
    stages_[depth].transfer = coarsener.coarsen(queue, level, p);
    if (!stages_[depth].transfer) return false;
    const Shape coarse = stages_[depth].transfer->rap.pattern.shape();
    addStage(coarse.rows, coarse.entries, nullptr, coarsener);
    level = storeTransfer(queue, depth, std::move(level), std::move(p));
  }
  added.prolongation = stages_[depth].prolongation.whole;
  added.restriction = stages_[depth].restriction.whole;
  return true;
}

bool Hierarchy::update(const Queue& queue, bool staysInUse) {
  if (!(matrix_.hints() == hints_)) return false;
  if (!keepsPatterns()) return !matrix_.isUpdatable();
  Survey survey{};
  LevelMatrix level = readFinest(queue, survey);
  const bool outgrowsSingle =
      levelType_ != matrix_.type() && survey.spread > HierarchyPolicy::mostSpreadInSingle;
  if (outgrowsSingle && !stages_.front().isDense()) return false;
  weigh(queue, 0, level);
  storeWeights(queue, level);
  bool suits = true;
  for (size_t depth = 0;; ++depth) {
    suits = suits && stillSuits(queue, depth, level);
    if (!suits && !staysInUse) return false;
    storeLevel(queue, depth, level);
    const Transfer* transfer = stages_[depth].transfer.get();
    if (transfer == nullptr) return suits;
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

LevelMatrix Hierarchy::readEntries(const Queue& queue) const {
  if (ranks_ != nullptr) {
    const auto division = std::make_shared<Division>(*ranks_, matrix_.shape().rows);
    return LevelMatrix::of(readRows(queue, system_, *division), division);
  }
  CsrSource::Reading reading = source_->read(queue, workTypeOf(matrix_.type()));
  return {{reading.pattern, reading.values}, std::move(reading.copy)};
}

LevelMatrix Hierarchy::readFinest(const Queue& queue, Survey& survey) const {
  LevelMatrix level = readEntries(queue);
  survey = surveyRows(queue, level, 0);
  require(!survey.notFinite, "A has a value that is not finite in row ",
          survey.notFinite.value_or(0), " (counted from 0), so amg cannot be built");
  require(!survey.zeroDiagonal || level.allRows() <= mostDenseRows,
          "A has a zero on the diagonal in row ", survey.zeroDiagonal.value_or(0),
          " (counted from 0), and amg's smoother must divide by it");
  return level;
}

void Hierarchy::addStage(int64_t rows, int64_t ownEntries, Ranks* ranks,
                         const Coarsener& coarsener) {
  Stage& stage = stages_.emplace_back(Stage{rows, joinOver(ranks, ownEntries), Damping::bounded});
  if (coarsener.aggregates() && !stage.isDense()) stage.damping = Damping::estimated;
}

void Hierarchy::weigh(const Queue& queue, size_t depth, LevelMatrix& level) const {
  findWeights(queue, level, stages_[depth].damping, 1 + HierarchyPolicy::radius(cycle_.sweeps));
}

void Hierarchy::storeWeights(const Queue& queue, const LevelMatrix& finest) {
  store(
      queue, weights_, matrix_.type(), nullptr,
      [&] { return diagonalPattern(queue, finest.rows()); },
      [&](Destination to) {
        writeCopy(queue, {finest.type(), finest.weights.data()}, finest.rows(), to);
      });
}

void Hierarchy::storeLevel(const Queue& queue, size_t depth, const LevelMatrix& level) {
  Stage& stage = stages_[depth];
  if (stage.isDense()) {
    return store(
        queue, stage.iteration, matrix_.type(), nullptr,
        [&] { return densePattern(queue, level.rows()); },
        [&](Destination to) { writeInverse(queue, level, noise_, to); });
  }
  store(
      queue, stage.iteration, levelType_, level.division.get(),
      [&] { return Pattern::copyOf(queue, level.pattern); },
      [&](Destination to) { writeIteration(queue, level, to); });
  if (options_.smoothsByIlu) storeSmoother(queue, stage, level);
}

/// The incomplete factors of W·A, or of this rank's own block of it.
void Hierarchy::storeSmoother(const Queue& queue, Stage& stage, const LevelMatrix& level) {
  const Bytes values = scaledValues(queue, level);
  const CsrRef all{level.pattern, {level.type(), values.data()}};
  const Csr own = level.division ? leftPart(queue, all, level.rows()) : Csr();
  const CsrRef block = level.division ? own.ref() : all;
  if (!stage.factors) {
    stage.factors = std::make_shared<IncompleteFactors>(queue, block.pattern, Factorisation::lu,
                                                        matrix_.type(), options_, keepsPatterns());
  }
  stage.factors->factor(queue, block);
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
  storeProlongation(queue, depth, p, nullptr);
  weights = {};
  dropUnlessKept(transfer.p);

  Bytes rap =
      multiplyValues(queue, r, {transfer.ap.pattern.view(), {type, ap.data()}}, transfer.rap);
  ap = {};
  dropUnlessKept(transfer.ap);
  LevelMatrix coarse{{transfer.rap.pattern.view(), {type, rap.data()}},
                     std::move(rap),
                     keepsPatterns() ? Pattern() : std::move(transfer.rap.pattern)};
  storeRestriction(queue, depth, r, fine, coarse);
  dropUnlessKept(stage.transfer);
  return coarse;
}

void Hierarchy::storeProlongation(const Queue& queue, size_t depth, const CsrRef& p,
                                  const Division* columns) {
  store(
      queue, stages_[depth].prolongation, levelType_, columns,
      [&] { return Pattern::copyOf(queue, p.pattern); },
      [&](Destination to) { writeCopy(queue, p.values, p.pattern.entries, to); });
}

/// First gives the coarse level its weights, which are part of the restriction.
void Hierarchy::storeRestriction(const Queue& queue, size_t depth, const CsrRef& r,
                                 const LevelMatrix& fine, LevelMatrix& coarse) {
  coarse.fineDiagonals = restrictFineDiagonals(queue, r, fine.fineDiagonals);
  require(!surveyRows(queue, coarse, noise_).notFinite,
          "the values of A are too large for amg: level ", depth + 1,
          " overflows; scale the system down");
  weigh(queue, depth + 1, coarse);
  store(
      queue, stages_[depth].restriction, levelType_, fine.division.get(),
      [&] { return Pattern::copyOf(queue, r.pattern); },
      [&](Destination to) { writeRestriction(queue, r, fine, coarse, to); });
}

/// Makes the matrix, or gives it new values. `columns` is null if they are all this rank's.
void Hierarchy::store(const Queue& queue, Stored& stored, Type type, const Division* columns,
                      const std::function<Pattern()>& pattern,
                      const std::function<void(Destination)>& write) {
  if (stored.matrix) {
    const Type old = stored.matrix->storedType();
    return stored.matrix->computeValues(queue, old, [&](void* values) { write({old, values}); });
  }
  Csr csr{pattern(), type, {}};
  csr.values = {queue, csr.shape().entries * sizeOf(type)};
  write({type, csr.values.data()});
  if (columns == nullptr) {
    stored.matrix = prepare(queue, std::move(csr));
    stored.whole = makeOperator(stored.matrix);
    return;
  }
  stored.matrix = prepare(queue, leftPart(queue, csr.ref(), columns->own()));
  const auto divided = std::make_shared<DividedOperator>(
      queue, stored.matrix, entriesFromColumn(queue, csr.ref(), columns->own()), *columns);
  borderBytes_ += divided->borderBytes();
  stored.whole = divided;
}

std::shared_ptr<Matrix> Hierarchy::prepare(const Queue& queue, Csr csr) const {
  MatrixOptions options;
  const Shape shape = csr.shape();
  if (shape.rows < HierarchyPolicy::fewRows &&
      shape.entries > HierarchyPolicy::longRow * shape.rows)
    options.format = Format::csr;
  options.updatable = keepsPatterns();
  // Only the finest level inherits repeated rows, and looking for them makes the host wait.
  options.ignoresValues = lesser(shape.rows, shape.cols) < matrix_.shape().rows;
  options.singleStorage = csr.type != matrix_.type();
  return std::make_shared<Matrix>(queue, std::move(csr), options, matrix_.type());
}

std::vector<const Matrix*> Hierarchy::operators() const {
  std::vector<const Matrix*> all{weights_.matrix.get()};
  for (const Stage& stage : stages_) {
    all.push_back(stage.iteration.matrix.get());
    if (stage.prolongation.matrix)
      all.insert(all.end(), {stage.prolongation.matrix.get(), stage.restriction.matrix.get()});
  }
  return all;
}

int64_t Hierarchy::operatorBytes() const {
  int64_t bytes = borderBytes_;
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
    rows += text(rows.empty() ? "" : ",", stage.rows);
    entries += text(entries.empty() ? "" : ",", stage.entries);
    allEntries += static_cast<double>(stage.entries);
  }
  const double complexity = allEntries / greater<double>(stages_.front().entries, 1);
  return choices_ + fact("sweeps", cycle_.sweeps) + fact("levels", stages_.size()) +
         fact("level-rows", rows) + fact("level-entries", entries) +
         fact("operator-complexity", std::round(100 * greater(complexity, 1.0)) / 100) +
         fact("level-precision", singleOf(levelType_) == levelType_ ? "fp32" : "fp64") +
         fact("coarsest", stages_.back().isDense() ? "dense" : "smoothed") +
         (ranks_ != nullptr ? fact("divided-levels", dividedLevels_) : "");
}

}  // namespace spgpu::solvers
