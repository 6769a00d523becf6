#include "solvers/preconditioners/multigrid/level.hpp"

#include "algebra/rows.cuh"
#include "runtime/spread.hpp"
#include "solvers/preconditioners/multigrid/spectrum.hpp"

namespace spgpu::solvers {
namespace {

/// A row is coupled if the others add up to more than this share of its diagonal.
constexpr double leastCoupling = 0.1;

/// All start as zero, and only grow.
struct Totals {
  int64_t fromNotFinite;  ///< The rows from the first such one to the end.
  int64_t fromZeroDiagonal;
  int64_t longestRow;
  Spread spread;
};

template <class T>
struct SumRow {
  TypedCsr<T> a;
  T* diagonal;
  double* offDiagonal;

  SPGPU_INLINE void operator()(const Row& row) const {
    T own{};
    double others = 0;
    row.each([&](int64_t entry) {
      if (a.columns[entry] == row.index) {
        own = a.values[entry];
      } else {
        others += modulus(a.values[entry]);
      }
    });
    own = row.sum(own);
    others = row.sum(others);
    if (!row.leads()) return;
    diagonal[row.index] = own;
    offDiagonal[row.index] = others;
  }
};

template <class T>
struct JudgeRow {
  PatternView a;
  T* diagonal;
  double* offDiagonal;
  double* scales;
  double* fineDiagonals;
  bool hasFineDiagonals;
  double noise;

  SPGPU_HOST_DEVICE void operator()(int64_t row, Totals& totals) const {
    const double own = modulus(diagonal[row]);
    const double others = offDiagonal[row];
    if (!hasFineDiagonals) fineDiagonals[row] = own > 0 ? own : others;
    scales[row] = 0;
    raiseShared(&totals.longestRow, a.length(row));
    if (!std::isfinite(own + others)) {
      atomicRaise(&totals.fromNotFinite, a.rows - row);
    } else if (own + others <= noise * fineDiagonals[row]) {
      diagonal[row] = {};
      offDiagonal[row] = 0;
    } else if (own == 0) {
      atomicRaise(&totals.fromZeroDiagonal, a.rows - row);
    } else if (others > leastCoupling * own) {
      scales[row] = 1 / std::sqrt(own);
      totals.spread.add(own);
    }
  }
};

template <class T>
struct SumFineDiagonals {
  TypedCsr<T> restriction;
  const double* fine;
  double* coarse;

  SPGPU_INLINE void operator()(const Row& row) const {
    double sum = 0;
    row.each([&](int64_t entry) {
      sum += addSquare(restriction.values[entry]) * fine[restriction.columns[entry]];
    });
    sum = row.sum(sum);
    if (row.leads()) coarse[row.index] = sum;
  }
};

template <class T>
struct AlignSign {
  const T* diagonal;
  const int* columns;
  T* values;

  SPGPU_HOST_DEVICE void operator()(int64_t entry) const {
    const T own = diagonal[columns[entry]];
    if (realPart(own) < 0 && imaginaryPart(own) == 0) values[entry] = -values[entry];
  }
};

/// 1 / size, turned so that its product with the diagonal is positive.
template <class T>
SPGPU_INLINE T weightOf(T diagonal, double size) {
  if (size == 0) return {};
  if (isZero(diagonal)) return fromParts<T>(1 / size, 0.0);
  return scaled(scaled(conjugateIf(true, diagonal), 1 / modulus(diagonal)), 1 / size);
}

/// l1-Jacobi after Baker, Falgout, Kolev and Yang (2011), damped no more than `largest` needs.
template <class T>
struct BoundWeight {
  const T* diagonal;
  const double* offDiagonal;
  double largest;
  T* weights;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const double own = modulus(diagonal[row]);
    weights[row] = weightOf(diagonal[row], greater(own, (own + offDiagonal[row]) / largest));
  }
};

/// The same for the matrix scaled to a unit diagonal, since a node's unknowns may differ in their
/// units. Twice the diagonal keeps rows that are hardly coupled away from the top of the spectrum.
template <class T>
struct ScaledWeight {
  TypedCsr<T> a;
  const T* diagonal;
  const double* offDiagonal;
  const double* scales;
  T* weights;

  SPGPU_INLINE void operator()(const Row& row) const {
    double sum = 0;
    row.each([&](int64_t entry) { sum += modulus(a.values[entry]) * scales[a.columns[entry]]; });
    sum = row.sum(sum);
    if (!row.leads()) return;
    const double scale = scales[row.index];
    const T own = diagonal[row.index];
    weights[row.index] =
        weightOf(own, greater(2 * modulus(own), scale > 0 ? sum / scale : offDiagonal[row.index]));
  }
};

/// No further than to Jacobi's own weight.
template <class T>
struct RaiseWeight {
  const T* diagonal;
  double factor;
  T* weights;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const double damping = modulus(weights[row]) * modulus(diagonal[row]);
    weights[row] = scaled(weights[row], damping * factor > 1 ? 1 / damping : factor);
  }
};

}  // namespace

LevelMatrix LevelMatrix::of(Csr matrix, std::shared_ptr<Division> division) {
  return {matrix.ref(), std::move(matrix.values), std::move(matrix.pattern), std::move(division)};
}

Survey surveyRows(const Queue& queue, LevelMatrix& level, double noise) {
  const int rows = level.rows();
  const bool hasFineDiagonals = level.fineDiagonals.size() > 0;
  if (!hasFineDiagonals) level.fineDiagonals = {queue, rows};
  level.diagonal = {queue, int64_t{rows} * sizeOf(level.type())};
  level.offDiagonal = {queue, rows};
  level.scales = {queue, rows};
  const Totals totals = withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    T* diagonal = elementsOf<T>(level.diagonal);
    forEachRow(queue, level.pattern, SumRow<T>{level.as<T>(), diagonal, level.offDiagonal.data()});
    return tally<Totals>(
        queue, rows,
        JudgeRow<T>{level.pattern, diagonal, level.offDiagonal.data(), level.scales.data(),
                    level.fineDiagonals.data(), hasFineDiagonals, noise});
  });
  if (level.division) level.division->extend(queue, level.scales);
  const auto firstRow = [&](int64_t toEnd) {
    return toEnd > 0 ? std::optional<int>(rows - toEnd) : std::nullopt;
  };
  return {firstRow(totals.fromNotFinite), firstRow(totals.fromZeroDiagonal),
          greatestOver(level.ranks(), totals.longestRow),
          joinOver(level.ranks(), totals.spread, Spread::join).orders()};
}

void alignSigns(const Queue& queue, const LevelMatrix& level, const PatternView& restriction,
                void* values) {
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    forEach(
        queue, restriction.entries,
        AlignSign<T>{elementsOf<T>(level.diagonal), restriction.columns, static_cast<T*>(values)});
  });
}

Buffer<double> restrictFineDiagonals(const Queue& queue, const CsrRef& restriction,
                                     const Buffer<double>& fineDiagonals) {
  Buffer<double> coarse(queue, restriction.pattern.rows);
  withWorkType(restriction.values.type, [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, restriction.pattern,
               SumFineDiagonals<T>{restriction.as<T>(), fineDiagonals.data(), coarse.data()});
  });
  return coarse;
}

void findWeights(Context& context, LevelMatrix& level, Damping damping, double largest) {
  const Queue& queue = context.queue();
  level.weights = {queue, level.diagonal.size()};
  level.largestEigenvalue = largest;
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    const T* diagonal = elementsOf<T>(level.diagonal);
    const double* offDiagonal = level.offDiagonal.data();
    T* weights = elementsOf<T>(level.weights);
    if (damping == Damping::bounded)
      return forEach(queue, level.rows(), BoundWeight<T>{diagonal, offDiagonal, largest, weights});
    forEachRow(queue, level.pattern,
               ScaledWeight<T>{level.as<T>(), diagonal, offDiagonal, level.scales.data(), weights});
    const std::optional<double> estimate = estimateLargestEigenvalue(context, level);
    level.isKnownHermitian = estimate.has_value();
    const double bound = lesser(estimate.value_or(1), 1.0);
    forEach(queue, level.rows(), RaiseWeight<T>{diagonal, largest / bound, weights});
  });
}

}  // namespace spgpu::solvers
