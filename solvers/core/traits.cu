#include "solvers/core/traits.hpp"

#include "runtime/team.hpp"
#include "solvers/core/collectives.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/core/preconditioner.hpp"
#include "solvers/core/steps.cuh"

namespace spgpu::solvers {
namespace {

struct TraitPolicy {
  /// What assembly may leave of an asymmetry, relative to the entries,
  static double asymmetry(Type type) { return singleOf(type) == type ? 2e-5 : 1e-11; }
  /// and of a row's sum, relative to its largest entry.
  static double rowSum(Type type) { return singleOf(type) == type ? 2e-6 : 1e-13; }
  static constexpr double leastOpposition = 0.02;
};

/// All start as zero, and only grow.
struct RowTotals {
  int64_t negative;
  int64_t zero;
  int64_t empty;
  int64_t opposed;
  int64_t hasRowSum;
};

template <class T>
struct SetOne {
  T* column;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const { column[row] = fromParts<T>(1, 0); }
};

template <class T>
struct CountRow {
  const RowSummary* rows;
  const T* sums;
  double tolerance;

  SPGPU_HOST_DEVICE void operator()(int64_t index, RowTotals& totals) const {
    const RowSummary row = rows[index];
    if (row.largest == 0) return atomicIncrease(&totals.empty, 1);
    if (row.diagonal <= 0) atomicIncrease(row.diagonal < 0 ? &totals.negative : &totals.zero, 1);
    if (!(modulus(sums[index]) <= tolerance * row.largest)) raiseShared(&totals.hasRowSum, 1);
    const double along = row.diagonal < 0 ? -realPart(sums[index]) : realPart(sums[index]);
    if (along < -TraitPolicy::leastOpposition * row.largest) atomicIncrease(&totals.opposed, 1);
  }
};

/// Turns each row's sum into its excess, and leaves the root of that beside it.
template <class T>
struct FindExcess {
  const RowSummary* rows;
  T* sums;
  T* roots;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const double sum = modulus(sums[row]);
    const double excess = sum == 0 ? 0 : sum < rows[row].largest ? sum / rows[row].largest : 1;
    sums[row] = fromParts<T>(excess, 0.0);
    roots[row] = fromParts<T>(std::sqrt(excess), 0.0);
  }
};

/// So that every row has the same say, whatever its scale.
template <class T>
struct BalanceProbes {
  const RowSummary* rows;
  T* x;
  T* y;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    if (rows[row].largest == 0) return;
    const auto factor = static_cast<RealOf<T>>(1 / std::sqrt(rows[row].largest));
    x[row] = scaled(x[row], factor);
    y[row] = scaled(y[row], factor);
  }
};

/// |yᴴAx - (Ay)ᴴx|, relative to the norm of its terms. For random x and y that is about
/// ‖A - Aᴴ‖ / ‖A‖, in Frobenius's norm.
template <class T>
struct FindAsymmetry {
  using Sums = DotsOf<T>;
  double* result;

  SPGPU_INLINE bool begin() const { return true; }
  SPGPU_INLINE void operator()(Sums& sums, T x, T y, T ax, T ay) const {
    const auto forth = addDot(y, ax, {});
    const auto back = addDot(ay, x, {});
    sums.dot = sums.dot + (forth + -back);
    sums.squares = addSquare(forth, addSquare(back, sums.squares));
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    *result = sums.squares == 0 ? 0 : modulus(sums.dot) / std::sqrt(sums.squares);
  }
};

template <class T>
class Examination {
 public:
  Examination(const Space& space, Operator& system, const RowScales& scales)
      : space_(space), system_(system), matrix_(system.localMatrix()), rows_(scales.rows()) {
    collectively(space.ranks, [&] {
      vectors_ = {space, ay + 1};
      result_ = {space.queue(), 1};
    });
  }

  void examine(Traits& traits) const {
    if (matrix_ != nullptr) examineRows(traits);
    traits.isHermitian = asymmetry() <= TraitPolicy::asymmetry(precision());
  }

 private:
  enum Vector { x, y, ax, ay };

  [[nodiscard]] Type precision() const {
    return matrix_ != nullptr ? matrix_->storedType() : space_.type;
  }

  void examineRows(Traits& traits) const {
    const Queue& queue = space_.queue();
    forEach(queue, space_.rows, SetOne<T>{vectors_[x]});
    system_.apply(space_, vectors_.columns(x), vectors_.columns(ax));
    const auto totals =
        tally<RowTotals>(queue, space_.rows,
                         CountRow<T>{rows_.data(), vectors_[ax], TraitPolicy::rowSum(precision())});
    const auto total = [&](int64_t count) { return joinOver(space_.ranks, count); };
    traits.hasEntries = true;
    traits.negative = total(totals.negative);
    traits.zero = total(totals.zero);
    traits.empty = total(totals.empty);
    traits.opposed = total(totals.opposed);
    traits.hasConstantNullVector =
        !onAnyRank(space_.ranks, totals.hasRowSum != 0) && traits.rows > 0;
    const Hints hints = matrix_->hints();
    traits.hasNamedConstraints = onAnyRank(space_.ranks, hints.constraints != nullptr);
    traits.hasModes = onAnyRank(space_.ranks, hints.coordinates || hints.nearNullSpace);
    if (traits.hasConstantNullVector || traits.rows == 0) return;

    forEach(queue, space_.rows, FindExcess<T>{rows_.data(), vectors_[ax], vectors_[x]});
    const auto meanSquareOf = [&](Vector vector) {
      return std::pow(normOf(space_, vectors_.columns(vector)), 2) / traits.rows;
    };
    traits.excess = meanSquareOf(x);
    traits.squaredExcess = meanSquareOf(ax);
  }

  [[nodiscard]] double asymmetry() const {
    fillRandomly(space_, vectors_.columns(x), 1);
    fillRandomly(space_, vectors_.columns(y), 2);
    forEach(space_.queue(), rows_.size(), BalanceProbes<T>{rows_.data(), vectors_[x], vectors_[y]});
    system_.apply(space_, vectors_.columns(x), vectors_.columns(ax));
    system_.apply(space_, vectors_.columns(y), vectors_.columns(ay));
    runPass(space_, FindAsymmetry<T>{result_.data()}, reads<T>(vectors_[x]), reads<T>(vectors_[y]),
            reads<T>(vectors_[ax]), reads<T>(vectors_[ay]));
    return fetch(space_.queue(), result_.data());
  }

  const Space& space_;
  Operator& system_;
  const Matrix* matrix_;
  const Buffer<RowSummary>& rows_;
  Vectors<T> vectors_;
  Buffer<double> result_;
};

}  // namespace

bool Traits::isSaddlePoint() const {
  if (hasNamedConstraints) return true;
  // More constraints than other unknowns would make it singular.
  return zero > 0 ? 2 * zero <= rows : isHermitian && !mayBeDefinite();
}

std::string Traits::words() const {
  if (!isSquare) return "A is not square";
  const std::string symmetry = isHermitian ? "A is Hermitian" : "A is not Hermitian";
  if (!hasEntries) return symmetry;
  return symmetry + (zero > 0          ? text(", with ", zero, " zero(s) on its diagonal")
                     : negative == 0   ? ", with a positive diagonal"
                     : positive() == 0 ? ", with a negative diagonal"
                                       : ", with both signs on its diagonal");
}

std::string Traits::facts() const {
  if (!isSquare) return {};
  const std::string symmetry = fact("hermitian", isHermitian ? "yes" : "no");
  if (!hasEntries) return symmetry;
  return symmetry + fact("diagonal-positive", positive()) + fact("diagonal-negative", negative) +
         fact("diagonal-zero", zero + empty) + fact("row-spread", spread);
}

Traits findSizes(const Space& space, const Operator& system) {
  Traits own;
  own.rows = space.rows;
  if (const Matrix* matrix = system.localMatrix()) {
    own.entries = matrix->shape().entries;
    own.bytes = matrix->facts().bytes;
  }
  return joinOver(space.ranks, own, [](Traits sum, const Traits& more) {
    sum.rows += more.rows;
    sum.entries += more.entries;
    sum.bytes += more.bytes;
    return sum;
  });
}

Traits findTraits(const Space& space, Operator& system, const RowScales& scales) {
  Traits traits = findSizes(space, system);
  traits.isSquare = system.isSquare();
  traits.spread = scales.spread();
  if (!traits.isSquare) return traits;
  withType(space.type,
           [&](auto zero) { Examination<decltype(zero)>(space, system, scales).examine(traits); });
  return traits;
}

}  // namespace spgpu::solvers
