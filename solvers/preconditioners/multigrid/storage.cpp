#include "solvers/preconditioners/multigrid/storage.hpp"

#include "runtime/phases.hpp"
#include "solvers/divided/operator.hpp"

namespace spgpu::solvers {
namespace {

/// Few rows this long are faster in CSR, where lanes share them, than in the layout that `auto`
/// picks: three times, on the second level of a solid.
struct LayoutPolicy {
  static constexpr int fewRows = 100000;
  static constexpr int64_t longRow = 64;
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
                           StoredOperator& stored) const {
  const ValuesView weights{finest.type(), finest.weights.data()};
  store(queue, *this, stored,
        {type, nullptr, [&] { return diagonalPattern(queue, finest.rows()); },
         [&](Destination to) { writeCopy(queue, weights, finest.rows(), to); }});
}

void Storage::storeIteration(const Queue& queue, const LevelMatrix& level,
                             StoredOperator& stored) const {
  store(queue, *this, stored,
        {levelType, level.division.get(), [&] { return Pattern::copyOf(queue, level.pattern); },
         [&](Destination to) { writeIteration(queue, level, to); }});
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
        {levelType, coarse, [&] { return Pattern::copyOf(queue, p.pattern); },
         [&](Destination to) { writeCopy(queue, p.values, p.pattern.entries, to); }});
}

void Storage::storeRestriction(const Queue& queue, const CsrRef& r, const LevelMatrix& fine,
                               const LevelMatrix& coarse, StoredOperator& stored) const {
  store(queue, *this, stored,
        {levelType, fine.division.get(), [&] { return Pattern::copyOf(queue, r.pattern); },
         [&](Destination to) { writeRestriction(queue, r, fine, coarse, to); }});
}

}  // namespace spgpu::solvers
