// Extended+i interpolation as a product of two sparse matrices, after Li, Sjögreen and Yang (2021).
// A fine point i takes from its strong neighbours j, and a fine j passes that on to its own strong
// coarse neighbours:
//
//   P ~ Take·Pass,
//   for a coarse j:   Take(i, j) = a(i, j)                      Pass(j, j) = 1
//   for a fine j:     Take(i, j) = a(i, j) / (β(j) + a(j, i))   Pass(j, k) = a(j, k)
//
// where β(j) is the sum of that row of Pass. Each row then keeps its largest few weights, scaled to
// the sum that all of them should have.
#include "algebra/product.hpp"
#include "algebra/rows.cuh"
#include "runtime/phases.hpp"
#include "solvers/preconditioners/multigrid/coarsening/interpolation.hpp"
#include "solvers/preconditioners/multigrid/coarsening/splitting.hpp"
#include "solvers/preconditioners/multigrid/coarsening/truncation.hpp"

namespace spgpu::solvers {
namespace {

/// A row of P adds up to about 1 if A's does to about 0. Beyond this the formula has failed.
constexpr double largestRowSum = 4;

/// A complex matrix is judged by the real parts of its rows, turned so that the diagonal is
/// positive.
struct RealParts {
  Couplings couplings;
  Buffer<double> values{};
  Buffer<double> diagonal{};
};

RealParts realPartsOf(const Queue& queue, const LevelMatrix& level) {
  if (!isComplexType(level.type()))
    return {{level.as<double>(), elementsOf<double>(level.diagonal)}};
  RealParts parts{{}, {queue, level.pattern.entries}, {queue, level.rows()}};
  const TypedCsr<ComplexDouble> a = level.as<ComplexDouble>();
  const auto* given = elementsOf<ComplexDouble>(level.diagonal);
  double* values = parts.values.data();
  double* diagonal = parts.diagonal.data();
  forEachRow(queue, a, [=] SPGPU_HOST_DEVICE(const Row& row) {
    const double size = modulus(given[row.index]);
    const ComplexDouble phase = scaled(given[row.index], size > 0 ? 1 / size : 0);
    row.each([&](int64_t entry) { values[entry] = addDot(phase, a.values[entry], {}).real; });
    if (row.leads()) diagonal[row.index] = size;
  });
  parts.couplings = {{level.pattern, values}, diagonal};
  return parts;
}

/// Of the strong entries, those of fine points to coarse ones; and the diagonal of coarse points.
Pattern patternOfPass(const Queue& queue, const Splitting& splitting) {
  const PatternView strong = splitting.strongEntries.view();
  const int* roles = splitting.roles.data();
  Pattern pass{strong.rows, splitting.coarsePoints, {queue, int64_t{strong.rows} + 1}, {}};
  int64_t* sizes = pass.offsets.data();
  forEachRow(queue, strong, [=] SPGPU_HOST_DEVICE(const Row& row) {
    int size = 0;
    row.each([&](int64_t entry) { size += roles[strong.columns[entry]] >= 0 ? 1 : 0; });
    size = row.sum(size);
    if (row.leads()) sizes[row.index] = roles[row.index] >= 0 ? 1 : size;
  });
  pass.columns = {queue, sizesToOffsets(queue, sizes, strong.rows)};
  return pass;
}

struct FactorValues {
  Buffer<double> take;
  Buffer<double> pass;
  Buffer<double> rowSums;  ///< Those that P must have.
};

/// Reads A for the last time: its strong values, the rows of Pass with their sums β, and A's sums
/// without the isolated points.
struct WeighPass {
  Couplings a;
  const Splitting::Link* links;
  const int* roles;
  const int64_t* strongOffsets;
  double* strongValues;
  const int64_t* passOffsets;
  int* passColumns;
  double* pass;
  double* beta;
  double* rowSums;

  SPGPU_INLINE void operator()(const Row& row) const {
    const int role = roles[row.index];
    double sum = 0;
    row.compact(
        row.first, row.end, strongOffsets[row.index],
        [&](int64_t entry) {
          if (links[entry] != Splitting::toIsolated) sum += a.values[entry];
          return links[entry] == Splitting::strong;
        },
        [&](int64_t entry, int64_t place) { strongValues[place] = a.values[entry]; });
    double passed = 0;
    row.compact(
        row.first, row.end, passOffsets[row.index],
        [&](int64_t entry) {
          return role < 0 && links[entry] == Splitting::strong && roles[a.columns[entry]] >= 0;
        },
        [&](int64_t entry, int64_t place) {
          passColumns[place] = roles[a.columns[entry]];
          passed += pass[place] = a.values[entry];
        });
    sum = row.sum(sum);
    passed = row.sum(passed);
    if (!row.leads()) return;
    if (role >= 0) {
      passColumns[passOffsets[row.index]] = role;
      passed = pass[passOffsets[row.index]] = 1;
    }
    beta[row.index] = passed;
    rowSums[row.index] = sum;
  }
};

/// Take has the pattern of the strong entries. The rows of coarse points are of no use.
struct WeighTake {
  TypedCsr<double> strong;
  const int* roles;
  const double* beta;
  double* take;
  double* rowSums;  ///< A's, which become P's.

  SPGPU_INLINE void operator()(const Row& row) const {
    const bool isCoarse = roles[row.index] >= 0;
    double passed = 0;  // What reaches coarse points. The rest is lumped into the diagonal.
    row.each([&](int64_t entry) {
      const double share = isCoarse ? 0 : shareOf(row.index, entry);
      take[entry] = share;
      passed += share * beta[strong.columns[entry]];
    });
    passed = row.sum(passed);
    if (!row.leads()) return;
    const double wanted = passed / (passed - rowSums[row.index]);
    rowSums[row.index] = wanted >= 0 && wanted <= largestRowSum ? wanted : 1;
  }

  [[nodiscard]] SPGPU_INLINE double shareOf(int row, int64_t entry) const {
    const int other = strong.columns[entry];
    if (roles[other] >= 0) return strong.values[entry];
    // On a grid it is as far from its row's end as this one is from the start.
    int64_t back = strong.offsets[other + 1] - 1 - (entry - strong.offsets[row]);
    if (back < strong.offsets[other] || strong.columns[back] != row)
      back = entryAt(strong, other, row);
    const double total = beta[other] + (back != noEntry ? strong.values[back] : 0);
    return total != 0 ? strong.values[entry] / total : 0;
  }
};

CsrRef refOf(const Pattern& pattern, const Buffer<double>& values) {
  return {pattern.view(), {Type::realDouble, values.data()}};
}

class ExtendedInterpolation : public Interpolation {
 public:
  ExtendedInterpolation(const Queue& queue, const Couplings& a, const double* offDiagonal)
      : splitting_(splitPoints(queue, a, offDiagonal)), pass_(patternOfPass(queue, splitting_)) {}

  /// The first time, when the weights decide P's pattern.
  std::optional<Csr> interpolate(const Queue& queue, const Couplings& a, Type type,
                                 ProductLimits most) {
    FactorValues factors = weighFactors(queue, a);
    auto product = planProduct(queue, take().view(), pass_.view(), Type::realDouble, most);
    if (!product) return {};
    const Bytes values =
        multiplyValues(queue, refOf(take(), factors.take), refOf(pass_, factors.pass), *product);
    factors.take = {};
    const Truncation truncation = Truncation::suiting(product->pattern.shape());
    schedule_ = std::move(product->schedule).masked(truncation.mostWeights);
    return truncate(queue, {product->pattern.view(), elementsOf<double>(values)}, truncation,
                    {splitting_.roles.data(), factors.rowSums.data()}, type);
  }

  [[nodiscard]] Bytes weigh(const Queue& queue, const LevelMatrix& level,
                            const PatternView& p) const override {
    const FactorValues factors = weighFactors(queue, realPartsOf(queue, level).couplings);
    const Buffer<double> weights(queue, p.entries);
    multiplyValues(queue, refOf(take(), factors.take), refOf(pass_, factors.pass), p, schedule_,
                   weights.data());
    return scaleRows(queue, {p, weights.data()}, {splitting_.roles.data(), factors.rowSums.data()},
                     level.type());
  }

  [[nodiscard]] int64_t bytes() const override {
    return splitting_.links.bytes() + splitting_.roles.bytes() + take().bytes() + pass_.bytes() +
           schedule_.bytes();
  }

 private:
  [[nodiscard]] const Pattern& take() const { return splitting_.strongEntries; }

  /// It also writes the columns of Pass.
  [[nodiscard]] FactorValues weighFactors(const Queue& queue, const Couplings& a) const {
    FactorValues values{
        {queue, take().columns.size()}, {queue, pass_.columns.size()}, {queue, a.rows}};
    const Buffer<double> strong(queue, take().columns.size());
    const Buffer<double> beta(queue, a.rows);
    const int* roles = splitting_.roles.data();
    forEachRow(queue, a,
               WeighPass{a, splitting_.links.data(), roles, take().offsets.data(), strong.data(),
                         pass_.offsets.data(), pass_.columns.data(), values.pass.data(),
                         beta.data(), values.rowSums.data()});
    forEachRow(queue, take().view(),
               WeighTake{{take().view(), strong.data()},
                         roles,
                         beta.data(),
                         values.take.data(),
                         values.rowSums.data()});
    return values;
  }

  Splitting splitting_;
  Pattern pass_;
  Schedule schedule_;
};

}  // namespace

std::optional<Prolongation> coarsenClassically(const Queue& queue, const LevelMatrix& level,
                                               ProductLimits most) {
  std::optional<Phase> phase(std::in_place, "coarsening");
  const RealParts real = realPartsOf(queue, level);
  auto interpolation =
      std::make_unique<ExtendedInterpolation>(queue, real.couplings, level.offDiagonal.data());
  phase.emplace("interpolation");
  std::optional<Csr> p = interpolation->interpolate(queue, real.couplings, level.type(), most);
  if (!p) return {};
  return {{std::move(*p), std::move(interpolation)}};
}

}  // namespace spgpu::solvers
