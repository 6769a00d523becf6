#include "solvers/preconditioners/multigrid/storage.hpp"

#include "runtime/phases.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/divided/operator.hpp"
#include "solvers/preconditioners/multigrid/row_scaling.hpp"

namespace spgpu::solvers {
namespace {

/// Few rows this long are faster in CSR, where lanes share them, than in the layout that `auto`
/// picks: three times, on the second level of a solid.
struct LayoutPolicy {
  static constexpr int fewRows = 100000;
  static constexpr int64_t longRow = 64;
};

class Weights : public Operator {
 public:
  Weights(const Queue& queue, int rows, Type type)
      : Operator(rows, rows), values_(queue, int64_t{rows} * sizeOf(type)) {}

  [[nodiscard]] void* values() const { return values_.data(); }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    weigh(space.withRows(rows()), values(), x, y, operation == Operation::adjoint);
  }

  Bytes values_;
};

struct Recipe {
  Type type;
  const Division* columns;  ///< Null if they are all this rank's.
  std::function<Pattern()> pattern;
  std::function<void(Destination)> write;
};

std::shared_ptr<Matrix> prepare(const Queue& queue, const Storage& storage, Csr csr) {
  MatrixOptions options;
  const Shape shape = csr.shape();
  if (shape.rows < LayoutPolicy::fewRows && shape.entries > LayoutPolicy::longRow * shape.rows)
    options.format = Format::csr;
  options.updatable = storage.isUpdatable;
  // Only the finest level inherits repeated rows, and looking for them makes the host wait.
  options.ignoresValues = lesser(shape.rows, shape.cols) < storage.finestRows;
  options.singleStorage = csr.type != storage.type;
  return std::make_shared<Matrix>(queue, std::move(csr), options, storage.type);
}

void store(const Queue& queue, const Storage& storage, StoredOperator& stored,
           const Recipe& recipe) {
  const Phase phase("storage");
  if (stored.matrix) {
    const Type old = stored.matrix->storedType();
    return stored.matrix->computeValues(queue, old, [&](void* values) {
      recipe.write({old, values});
    });
  }
  Csr csr{recipe.pattern(), recipe.type, {}};
  csr.values = {queue, csr.shape().entries * sizeOf(csr.type)};
  recipe.write({csr.type, csr.values.data()});
  if (recipe.columns == nullptr) {
    stored.matrix = prepare(queue, storage, std::move(csr));
    stored.whole = makeOperator(stored.matrix);
    return;
  }
  const int own = recipe.columns->own();
  stored.matrix = prepare(queue, storage, leftPart(queue, csr.ref(), own));
  const auto divided = std::make_shared<DividedOperator>(
      queue, stored.matrix, entriesFromColumn(queue, csr.ref(), own), *recipe.columns);
  stored.borderBytes = divided->borderBytes();
  stored.whole = divided;
}

}  // namespace

void Storage::storeWeights(const Queue& queue, const LevelMatrix& finest,
                           std::shared_ptr<Operator>& stored) const {
  const Phase phase("storage");
  if (!stored) stored = std::make_shared<Weights>(queue, finest.rows(), type);
  ValuesView weights{finest.type(), finest.weights.data()};
  const Bytes scaled = scaleElements(queue, weights, finest.rowScales);
  if (scaled.size() > 0) weights.data = scaled.data();
  writeCopy(queue, weights, finest.rows(), {type, static_cast<Weights&>(*stored).values()});
}

void Storage::storeIteration(const Queue& queue, const LevelMatrix& level, const Thinning& thinning,
                             StoredOperator& stored) const {
  store(queue, *this, stored,
        {levelType, level.division.get(), [&] { return thinning.patternOf(queue, level.pattern); },
         [&](Destination to) { writeIteration(queue, level, thinning, to); }});
}

void Storage::storeInverse(const Queue& queue, const LevelMatrix& level, double noise,
                           StoredOperator& stored) const {
  const Phase phase("inversion");
  store(queue, *this, stored,
        {type, nullptr, [&] { return densePattern(queue, level.rows()); },
         [&](Destination to) { writeInverse(queue, level, noise, to); }});
}

void Storage::storeProlongation(const Queue& queue, const CsrRef& p, const Division* coarse,
                                StoredOperator& stored) const {
  store(queue, *this, stored,
        {levelType, coarse, [&] { return Pattern::queuedCopyOf(queue, p.pattern); },
         [&](Destination to) { writeCopy(queue, p.values, p.pattern.entries, to); }});
}

void Storage::storeRestriction(const Queue& queue, const CsrRef& r, const LevelMatrix& fine,
                               const LevelMatrix& coarse, StoredOperator& stored) const {
  store(queue, *this, stored,
        {levelType, fine.division.get(), [&] { return Pattern::queuedCopyOf(queue, r.pattern); },
         [&](Destination to) { writeRestriction(queue, r, fine, coarse, to); }});
}

}  // namespace spgpu::solvers
