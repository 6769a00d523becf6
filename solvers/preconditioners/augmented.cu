// With more rows than columns, or with damping, K·[s; x] = [W·b; 0] for D₁ = α·W² and D₂ = -λ²/α,
// and α·W·s is the residual. With fewer, D₁ = 0 and D₂ = α, which gives the x of least norm. Either
// way, the right-hand side [0; c] gives the solution W·s for Aᴴ.
#include <algorithm>

#include "direct/solver.hpp"
#include "engine/csr_source.hpp"
#include "formats/entries.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/preconditioners/augmented.hpp"

namespace spgpu::solvers {
namespace {

struct AugmentedPolicy {
  /// For α, beside a typical row. K is best conditioned with A's least singular value, but so small
  /// a diagonal delays many pivots. So the next is tried only if the last has failed.
  static constexpr std::array balances{1.0, 0x1p-20, 0x1p-36};
  static constexpr int mostSteps = 12;
  /// A solution may be zero but for rounding. So it counts as no less than this share of ‖b‖/‖A‖.
  static constexpr double leastShare = 1e-8;
  static constexpr int mostOctaves = 250;  ///< Between a row and a typical one.
};

template <class T>
struct Triplets {
  int* rows;
  int* columns;
  T* values;

  SPGPU_INLINE void set(int64_t place, int64_t row, int64_t column, T value) const {
    rows[place] = static_cast<int>(row);
    columns[place] = static_cast<int>(column);
    values[place] = value;
  }
};

template <class T>
struct ListEntries {
  TypedCsr<T> a;
  const T* weights;
  double alpha;
  double typical;  ///< Weight.
  double damping;
  Triplets<T> k;

  SPGPU_INLINE void operator()(int64_t row, int64_t entry) const {
    const T value = scaled(a.values[entry], realPart(weights[row]));
    const int64_t column = int64_t{a.rows} + a.columns[entry];
    k.set(2 * entry, row, column, value);
    k.set(2 * entry + 1, column, row, conjugateIf(true, value));
  }

  SPGPU_INLINE void operator()(int64_t row) const {
    const bool hasResidual = a.rows >= a.cols || damping > 0;
    const double ratio = row < a.rows ? realPart(weights[row]) / typical : damping * typical;
    const double diagonal = row < a.rows  ? (hasResidual ? alpha * ratio * ratio : 0)
                            : hasResidual ? -ratio * ratio / alpha
                                          : alpha;
    k.set(2 * a.entries + row, row, row, fromParts<T>(diagonal, 0.0));
  }
};

/// Powers of 2, and last of all their median.
std::vector<double> weightsOf(const Queue& queue, const Matrix& a) {
  const Buffer<RowSummary> onDevice = a.summariseRows(queue);
  const std::vector<RowSummary> rows = toHost(queue, onDevice.data(), onDevice.size());
  std::vector<int> exponents;
  for (size_t row = 0; row < rows.size(); ++row) {
    require(std::isfinite(rows[row].largest), "A has a value that is not finite in row ", row,
            " (counted from 0), so it cannot be factored");
    if (rows[row].largest > 0) exponents.push_back(std::ilogb(rows[row].largest));
  }
  if (exponents.empty()) exponents.push_back(0);
  const auto middle = exponents.begin() + static_cast<int64_t>(exponents.size() / 2);
  std::nth_element(exponents.begin(), middle, exponents.end());
  std::vector<double> weights;
  weights.reserve(rows.size() + 1);
  for (const RowSummary& row : rows) {
    const int own = row.largest > 0 ? std::ilogb(row.largest) : *middle;
    weights.push_back(std::ldexp(1.0, -greater(own, *middle - AugmentedPolicy::mostOctaves)));
  }
  weights.push_back(std::ldexp(1.0, -*middle));
  return weights;
}

template <class T>
std::shared_ptr<Matrix> augmentedMatrix(const Queue& queue, ListEntries<T> list) {
  const int64_t order = int64_t{list.a.rows} + list.a.cols;
  require(order <= INT32_MAX, "A has too many rows and columns together for its augmented system");
  const Shape shape{static_cast<int>(order), static_cast<int>(order), 2 * list.a.entries + order};
  const Buffer<int> rows(queue, shape.entries);
  const Buffer<int> columns(queue, shape.entries);
  const Buffer<T> values(queue, shape.entries);
  list.k = {rows.data(), columns.data(), values.data()};
  forEachEntry(queue, list.a, list);
  forEach(queue, order, list);
  return std::make_shared<Matrix>(queue,
                                  InputPattern{shape, false, {rows.data()}, {columns.data()}},
                                  ValuesView{typeOf<T>, values.data()}, MatrixOptions{});
}

void convertColumn(const Queue& queue, int64_t rows, ValuesView source, Type type, void* target) {
  gatherValues(queue, {{rows, {}}, {}}, source, type, target);
}

/// From that row on.
Columns partOf(const Space& space, const Columns& column, int64_t first) {
  return {static_cast<char*>(column.data) + first * sizeOf(space.type), column.pitch};
}

}  // namespace

AugmentedInverse::AugmentedInverse(std::shared_ptr<Operator> system,
                                   const PreconditionerOptions& options, double damping)
    : Preconditioner({std::move(system), options.refresh,
                      preconditionerOptionTable().facts(options, options.kind->name)}),
      options_(options),
      damping_(damping) {
  options_.direct.isAugmented = true;
}

Preconditioner::Arrays AugmentedInverse::build(const Space& space) {
  const Queue& queue = space.queue();
  const Matrix& a = *system().localMatrix();
  const Space whole{space.context, workTypeOf(a.type()), rows() + cols(), nullptr};
  system_ = {};
  const std::vector<double> weights = weightsOf(queue, a);
  leastWeight_ = *std::min_element(weights.begin(), weights.end());
  const CsrSource source(queue, a);
  const CsrSource::Reading entries = source.read(queue, whole.type);
  withWorkType(a.type(), [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> typed(weights.size());
    std::transform(weights.begin(), weights.end(), typed.begin(),
                   [](double weight) { return fromParts<T>(weight, 0.0); });
    weights_ = Bytes::copyOf(queue, typed.data(), cols() * int64_t{sizeof(T)});
    for (const double alpha : AugmentedPolicy::balances) {
      System tried{
          makeOperator(augmentedMatrix<T>(
              queue,
              {entries.as<T>(), elementsOf<T>(weights_), alpha, weights.back(), damping_, {}})),
          nullptr};
      tried.factor = makePreconditioner(whole, tried.matrix, options_);
      try {
        tried.factor->refresh(whole);
      } catch (const direct::SingularMatrix&) {
        continue;
      }
      system_ = std::move(tried);
      return;
    }
  });
  require(system_.factor != nullptr,
          "A does not have full rank, or all but; give some lsqr-damping, or use another "
          "preconditioner, with which lsqr finds the solution of least norm");
  return Arrays::moved;
}

/// From zero. Only the part that is wanted is judged.
AugmentedInverse::Solution AugmentedInverse::refine(const Space& space, bool isAdjoint,
                                                    const Columns& rightSide,
                                                    const Columns& solution) const {
  const WorkColumns work(space, 2);
  const Columns r = space.columnOf(work.all(), 0);
  const Columns d = space.columnOf(work.all(), 1);
  const auto sizeOfWanted = [&](const Columns& column) {
    return isAdjoint ? weightedNorm(space.withRows(cols()), weights_.data(), column)
                     : normOf(space.withRows(rows()), partOf(space, column, cols()));
  };
  const double leastSize =
      AugmentedPolicy::leastShare * normOf(space, rightSide) * (isAdjoint ? leastWeight_ : 1);
  Solution found{0, INFINITY};
  for (bool gains = true; gains && found.steps < AugmentedPolicy::mostSteps;) {
    // A multiple rounds otherwise, so that the solution cannot fit itself to the errors.
    const double multiple = 1 - 0.03 * found.steps;
    combine(space, multiple, solution, 0, d);
    system_.matrix->apply(space, d, r, {Operation::plain, -1 / multiple, 1, rightSide});
    system_.factor->apply(space, r, d);
    combine(space, 1, d, 1, solution);
    const double change = sizeOfWanted(d);
    const double relative = change == 0 ? 0 : change / greater(sizeOfWanted(solution), leastSize);
    gains = relative < found.errorEstimate / 2 && relative > 16 * DBL_EPSILON;
    found = {found.steps + 1, relative};
  }
  return found;
}

AugmentedInverse::Solution AugmentedInverse::solve(const Space& space, bool isAdjoint,
                                                   const Columns& b, const Columns& x) const {
  const Queue& queue = space.queue();
  const Space whole{space.context, workTypeOf(space.type), rows() + cols(), nullptr};
  const Space upper = whole.withRows(cols());
  const OwnColumns vectors(whole, 2);
  const Columns rightSide = whole.columnOf(vectors.all(), 0);
  const Columns solution = whole.columnOf(vectors.all(), 1);
  convertColumn(queue, isAdjoint ? rows() : cols(), {space.type, b.data}, whole.type,
                partOf(whole, rightSide, isAdjoint ? cols() : 0).data);
  weigh(upper, weights_.data(), rightSide, rightSide);
  const Solution found = refine(whole, isAdjoint, rightSide, solution);
  weigh(upper, weights_.data(), solution, solution);
  convertColumn(queue, isAdjoint ? cols() : rows(),
                {whole.type, partOf(whole, solution, isAdjoint ? 0 : cols()).data}, space.type,
                x.data);
  queue.wait();
  return found;
}

void AugmentedInverse::multiply(const Space& space, Operation operation, const Columns& r,
                                const Columns& z) {
  if (operation == Operation::transposed && isComplexType(space.type))
    fail(Status::unsupported, "the pseudo-inverse has an adjoint, but no plain transpose");
  for (int column = 0; column < r.count; ++column)
    solve(space, operation != Operation::plain, space.columnOf(r, column),
          space.columnOf(z, column));
}

int64_t AugmentedInverse::bytes() const {
  return system_.factor ? weights_.bytes() + bytesOf(*system_.matrix) + system_.factor->bytes() : 0;
}

std::string AugmentedInverse::findings() const {
  return system_.factor->findings();
}

}  // namespace spgpu::solvers
