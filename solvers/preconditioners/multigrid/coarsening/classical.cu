// Extended+i interpolation as a product of two sparse matrices, after Li, Sjögreen and Yang (2021).
// A fine point i takes from its strong neighbours j, and a fine j passes that on to its own strong
// coarse neighbours:
//
//   P ~ Take·Pass,   Take(i, j) = a(i, j)                         Pass(j, j) = 1        for a
//   coarse j,
//                    Take(i, j) = a(i, j) / (β(j) + a(j, i))      Pass(j, k) = a(j, k)  for a fine
//                    one,
//
// where β(j) is the sum of that row of Pass. Each row then keeps its largest few weights, scaled to
// the sum that all of them should have.
#include "algebra/product.hpp"
#include "algebra/rows.cuh"
#include "runtime/phases.hpp"
#include "solvers/preconditioners/multigrid/coarsening/interpolation.hpp"
#include "solvers/preconditioners/multigrid/coarsening/splitting.hpp"

namespace spgpu::solvers {
namespace {

struct Truncation {
  int mostWeights;
  double leastShare;  ///< Of the row's largest.

  /// Where couplings run one way, as with anisotropy or convection, many points stay coarse. The
  /// levels then shrink slowly, and fewer weights save a quarter of them at little cost.
  static Truncation suiting(const Shape& p) {
    return p.cols > 0.4 * p.rows ? Truncation{3, 0.3} : Truncation{4, 0.1};
  }
};

/// A row of P adds up to about 1 if A's does to about 0. Beyond this the formula has failed.
constexpr double largestRowSum = 4;

/// Picks the entries of Take, or of Pass.
struct Picks {
  const int* columns;
  const uint8_t* isStrong;
  const int* roles;
  bool onlyCoarse;

  SPGPU_INLINE bool operator()(int row, int64_t entry) const {
    if (roles[row] >= 0) return columns[entry] == row;
    return isStrong[entry] != 0 && (!onlyCoarse || roles[columns[entry]] >= 0);
  }
};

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

struct FactorValues {
  Buffer<double> take;
  Buffer<double> pass;
  Buffer<double> rowSums;  ///< Those that P must have.
};

/// Returns β.
Buffer<double> weighPass(const Queue& queue, const Couplings& a, const Picks& picks,
                         const int64_t* places, double* pass) {
  Buffer<double> sums(queue, a.rows);
  double* beta = sums.data();
  forEachRow(queue, a, [=] SPGPU_HOST_DEVICE(const Row& row) {
    double sum = 0;
    row.compact(
        row.first, row.end, places[row.index],
        [&](int64_t entry) { return picks(row.index, entry); },
        [&](int64_t entry, int64_t place) {
          sum += pass[place] = picks.roles[row.index] >= 0 ? 1 : a.values[entry];
        });
    sum = row.sum(sum);
    if (row.leads()) beta[row.index] = sum;
  });
  return sums;
}

struct WeighTake {
  Couplings a;
  Picks picks;
  const double* beta;
  const int64_t* places;
  double* take;
  double* rowSums;

  SPGPU_INLINE void operator()(const Row& row) const {
    const bool isCoarse = picks.roles[row.index] >= 0;
    double passed = 0;  // What reaches coarse points. The rest is lumped into the diagonal.
    row.compact(
        row.first, row.end, places[row.index],
        [&](int64_t entry) { return picks(row.index, entry); },
        [&](int64_t entry, int64_t place) {
          take[place] = isCoarse ? 1 : shareOf(row.index, entry);
          passed += take[place] * beta[a.columns[entry]];
        });
    double sum = 0;
    row.each([&](int64_t entry) {
      if (picks.roles[a.columns[entry]] != Splitting::isolated) sum += a.values[entry];
    });
    passed = row.sum(passed);
    const double wanted = passed / (passed - row.sum(sum));
    const bool isSound = wanted >= 0 && wanted <= largestRowSum;
    if (row.leads()) rowSums[row.index] = isSound && !isCoarse ? wanted : 1;
  }

  [[nodiscard]] SPGPU_INLINE double shareOf(int row, int64_t entry) const {
    const int other = a.columns[entry];
    if (picks.roles[other] >= 0) return a.values[entry];
    const int64_t back = entryAt(a, other, row);
    const bool isMutual = back != noEntry && picks.isStrong[back] != 0;
    const double total = beta[other] + (isMutual ? a.values[back] : 0);
    return total != 0 ? a.values[entry] / total : 0;
  }
};

/// Of equal weights, the last wins.
Buffer<uint8_t> flagLargest(const Queue& queue, const TypedCsr<double>& full,
                            Truncation truncation) {
  auto flags = Buffer<uint8_t>::filled(queue, full.entries, 0);
  uint8_t* isKept = flags.data();
  forEachRow(queue, full, [=] SPGPU_HOST_DEVICE(const Row& row) {
    double largest = 0;
    row.each([&](int64_t entry) { largest = greater(largest, std::fabs(full.values[entry])); });
    largest = row.greatest(largest);
    const double scale = 1 / largest;
    // The share, rounded so that errors do not part equal ones, and then the place in the row.
    const auto bidOf = [&](int64_t entry) -> uint64_t {
      const double share = std::fabs(full.values[entry]) * scale;
      if (!(share >= truncation.leastShare)) return 0;
      return uint64_t{static_cast<uint32_t>(share * 0x1p16 + 0.5)} << 32 | (entry - row.first);
    };
    uint64_t last = UINT64_MAX;
    for (int round = 0; round < truncation.mostWeights; ++round) {
      uint64_t best = 0;
      row.each([&](int64_t entry) {
        const uint64_t bid = bidOf(entry);
        if (bid < last) best = greater(best, bid);
      });
      last = row.greatest(best);
      if (last > 0 && row.leads()) isKept[row.first + static_cast<uint32_t>(last)] = 1;
    }
  });
  return flags;
}

template <class T>
struct ScaleRow {
  const double* weights;
  const double* rowSums;
  T* values;

  SPGPU_INLINE void operator()(const Row& row) const {
    double sum = 0;
    row.each([&](int64_t entry) { sum += weights[entry]; });
    sum = row.sum(sum);
    row.each([&](int64_t entry) {
      values[entry] = fromParts<T>(sum != 0 ? weights[entry] / sum * rowSums[row.index] : 0, 0.0);
    });
  }
};

Bytes scaleRows(const Queue& queue, const PatternView& p, const Buffer<double>& weights,
                const Buffer<double>& rowSums, Type type) {
  Bytes values(queue, p.entries * sizeOf(type));
  withWorkType(type, [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, p, ScaleRow<T>{weights.data(), rowSums.data(), elementsOf<T>(values)});
  });
  return values;
}

struct CopyWeight {
  const double* source;
  double* destination;

  SPGPU_INLINE void operator()(int /*row*/, int64_t entry, int64_t place) const {
    destination[place] = source[entry];
  }
};

CsrRef refOf(const Pattern& pattern, const Buffer<double>& values) {
  return {pattern.view(), {Type::realDouble, values.data()}};
}

class ExtendedInterpolation : public Interpolation {
 public:
  ExtendedInterpolation(const Queue& queue, const Couplings& a, const double* offDiagonal)
      : splitting_(splitPoints(queue, a, offDiagonal)),
        take_(select(queue, a, picks(a, false))),
        pass_(select(queue, a, picks(a, true), splitting_.roles.data())) {
    pass_.cols = splitting_.coarsePoints;
  }

  /// The first time, when the weights decide P's pattern.
  std::optional<Csr> interpolate(const Queue& queue, const Couplings& a, Type type,
                                 ProductLimits most) {
    const auto product =
        multiplyPatternsWithin(queue, take_.view(), pass_.view(), Type::realDouble, most);
    if (!product) return {};
    const Truncation truncation = Truncation::suiting(product->pattern.shape());
    schedule_ = product->schedule.masked(truncation.mostWeights);
    const FactorValues factors = weighFactors(queue, a);
    const Bytes values =
        multiplyValues(queue, refOf(take_, factors.take), refOf(pass_, factors.pass), *product);
    const TypedCsr<double> full{product->pattern.view(), elementsOf<double>(values)};

    const Buffer<uint8_t> isKept = flagLargest(queue, full, truncation);
    Csr p{select(queue, full, Flagged{isKept.data()}), type, {}};
    const Buffer<double> weights(queue, p.shape().entries);
    forEachSelected(queue, full, Flagged{isKept.data()}, p.pattern.view(),
                    CopyWeight{full.values, weights.data()});
    p.values = scaleRows(queue, p.pattern.view(), weights, factors.rowSums, type);
    return p;
  }

  [[nodiscard]] Bytes weigh(const Queue& queue, const LevelMatrix& level,
                            const PatternView& p) const override {
    const FactorValues factors = weighFactors(queue, realPartsOf(queue, level).couplings);
    const Buffer<double> weights(queue, p.entries);
    multiplyValues(queue, refOf(take_, factors.take), refOf(pass_, factors.pass), p, schedule_,
                   weights.data());
    return scaleRows(queue, p, weights, factors.rowSums, level.type());
  }

  [[nodiscard]] int64_t bytes() const override {
    return splitting_.isStrong.bytes() + splitting_.roles.bytes() + take_.bytes() + pass_.bytes();
  }

 private:
  [[nodiscard]] Picks picks(const PatternView& a, bool onlyCoarse) const {
    return {a.columns, splitting_.isStrong.data(), splitting_.roles.data(), onlyCoarse};
  }

  [[nodiscard]] FactorValues weighFactors(const Queue& queue, const Couplings& a) const {
    FactorValues values{
        {queue, take_.columns.size()}, {queue, pass_.columns.size()}, {queue, a.rows}};
    const Buffer<double> beta =
        weighPass(queue, a, picks(a, true), pass_.offsets.data(), values.pass.data());
    forEachRow(queue, a,
               WeighTake{a, picks(a, false), beta.data(), take_.offsets.data(), values.take.data(),
                         values.rowSums.data()});
    return values;
  }

  Splitting splitting_;
  Pattern take_;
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
