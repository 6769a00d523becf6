// Smoothed aggregation, after Vaněk, Mandel and Brezina (1996). The tentative prolongator holds an
// orthonormal basis of the near-null vectors on each aggregate, and P is that after a Jacobi step.
#include "algebra/product.hpp"
#include "algebra/rows.cuh"
#include "runtime/phases.hpp"
#include "solvers/divided/algebra.hpp"
#include "solvers/preconditioners/multigrid/coarsening/aggregates.hpp"
#include "solvers/preconditioners/multigrid/coarsening/interpolation.hpp"

namespace spgpu::solvers {
namespace {

struct AggregationPolicy {
  /// The usual 4/3 takes a sixth more iterations on solids.
  static constexpr double stepTimesEigenvalue = 1.7;
  /// With less of its norm left, a vector depends on the others within that aggregate.
  static constexpr double leastRemainder = 1e-10;
};

/// Each row of a node in an aggregate starts as its row of the near-null vectors.
template <class T>
struct FillTentative {
  PatternView membership;
  Nodes nodes;
  int count;
  const T* vectors;
  const double* scales;
  int64_t* offsets;
  int* columns;
  T* values;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const int node = nodes.of(row);
    const bool isMember = node < membership.rows && membership.length(node) > 0;
    const int64_t elsewhere = node > 0 ? membership.offsets[1] * nodes.lead : 0;
    const int64_t before = membership.offsets[node] * nodes.size - elsewhere;
    const int64_t first = (before + (isMember ? row - nodes.top(node) : 0)) * count;
    offsets[row] = first;
    for (int vector = 0; isMember && row < nodes.rows && vector < count; ++vector) {
      columns[first + vector] = membership.columns[membership.offsets[node]] * count + vector;
      // A penalty would swamp the coarse matrix.
      values[first + vector] = scales[row] > 0 ? vectors[row * count + vector] : T{};
    }
  }
};

/// Gram-Schmidt, twice over, for one aggregate. The triangular factors are the coarse vectors. A
/// vector that depends on the others leaves a column of zeros.
template <class T>
struct Orthonormalise {
  const int* members;
  Nodes nodes;
  int count;
  const int64_t* offsets;
  T* values;
  T* coarse;

  SPGPU_INLINE void operator()(const Row& aggregate) const {
    const auto eachRow = [&](const auto& body) {
      const auto places = static_cast<int>(aggregate.end - aggregate.first) * nodes.size;
      aggregate.Team::each(0, places, [&](int place) {
        const int node = members[aggregate.first + place / nodes.size];
        const int row = nodes.top(node) + place % nodes.size;
        if (row < nodes.top(node + 1)) body(values + offsets[row]);
      });
    };
    const auto dot = [&](int left, int right) {
      T sum{};
      eachRow([&](const T* row) { sum = addDot(row[left], row[right], sum); });
      return aggregate.sum(sum);
    };
    T* factor = coarse + int64_t{aggregate.index} * count * count;
    for (int vector = 0; vector < count; ++vector) {
      const double given = std::sqrt(realPart(dot(vector, vector)));
      for (int turn = 0; turn < 2 * vector; ++turn) {
        const int earlier = turn % vector;
        const T along = dot(earlier, vector);
        eachRow([&](T* row) { row[vector] = multiplyAdd(-along, row[earlier], row[vector]); });
        if (aggregate.leads())
          factor[earlier * count + vector] = factor[earlier * count + vector] + along;
      }
      const double norm = std::sqrt(realPart(dot(vector, vector)));
      const bool isNew = norm > AggregationPolicy::leastRemainder * given;
      eachRow([&](T* row) { row[vector] = scaled(row[vector], isNew ? 1 / norm : 0); });
      if (isNew && aggregate.leads()) factor[vector * count + vector] = fromParts<T>(norm, 0.0);
    }
  }
};

Csr tentativeProlongator(const Queue& queue, const LevelMatrix& level, const NearNullSpace& modes,
                         const PatternView& membership, NearNullSpace& coarse) {
  const Nodes nodes(level, modes.unknownsPerNode);
  const int count = modes.count;
  const Shape shape{level.rows(), membership.cols * count, membership.entries * nodes.size * count};
  Csr tentative = Csr::allocate(queue, shape, level.type());
  coarse = {count, count,
            Bytes::filled(queue, int64_t{shape.cols} * count * sizeOf(level.type()), 0)};
  const Pattern members = transpose(queue, membership).pattern;
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    int64_t* offsets = tentative.pattern.offsets.data();
    T* values = elementsOf<T>(tentative.values);
    forEach(
        queue, int64_t{shape.rows} + 1,
        FillTentative<T>{membership, nodes, count, elementsOf<T>(modes.vectors),
                         level.scales.data(), offsets, tentative.pattern.columns.data(), values});
    const Orthonormalise<T> orthonormalise{
        members.columns.data(), nodes, count, offsets, values, elementsOf<T>(coarse.vectors)};
    forEachTeam(queue, members.rows, {lanesFor(shape.rows / greater(members.rows, 1) / 2)},
                WithRow<Orthonormalise<T>>{members.offsets.data(), nullptr, orthonormalise});
  });
  // Nodes that lie partly on other ranks have fewer rows.
  if (level.division)
    tentative.pattern.columns.shorten(fetch(queue, tentative.pattern.offsets.data() + shape.rows));
  return tentative;
}

/// The diagonal and the strong entries, or all if there are no flags.
struct Filter {
  const int* columns;
  const uint8_t* isStrong;

  SPGPU_INLINE bool operator()(int row, int64_t entry) const {
    return isStrong == nullptr || isStrong[entry] != 0 || columns[entry] == row;
  }
};

/// I - step·W·A. What the filter drops goes to the diagonal, so that the near-null vector stays
/// one.
template <class T>
struct JacobiStep {
  TypedCsr<T> a;
  Filter filter;
  const T* nearNull;
  const T* weights;
  const double* scales;
  double step;
  const int64_t* places;
  T* values;

  SPGPU_INLINE void operator()(const Row& row) const {
    T lumped{};
    if (filter.isStrong != nullptr) {
      row.each([&](int64_t entry) {
        const int other = a.columns[entry];
        if (!filter(row.index, entry) && scales[other] > 0)
          lumped = multiplyAdd(a.values[entry], nearNull[other], lumped);
      });
      lumped = divide(row.sum(lumped), nearNull[row.index]);
      if (!isFinite(lumped)) lumped = {};
    }
    const T factor = scaled(weights[row.index], -step);
    row.compact(
        row.first, row.end, places[row.index],
        [&](int64_t entry) { return filter(row.index, entry); },
        [&](int64_t entry, int64_t place) {
          values[place] = a.columns[entry] == row.index
                              ? multiplyAdd(factor, a.values[entry] + lumped, fromParts<T>(1, 0))
                              : times(factor, a.values[entry]);
        });
  }
};

class TentativeInterpolation : public Interpolation {
 public:
  TentativeInterpolation(const Queue& queue, const Bytes& values)
      : values_(Bytes::copyOf(queue, values.data(), values.size())) {}

  [[nodiscard]] Bytes weigh(const Queue& queue, const LevelMatrix& /*level*/,
                            const PatternView& /*p*/) const override {
    return Bytes::copyOf(queue, values_.data(), values_.size());
  }
  [[nodiscard]] int64_t bytes() const override { return values_.bytes(); }

 private:
  Bytes values_;
};

class SmoothedInterpolation : public Interpolation {
 public:
  /// Only one near-null vector can be kept by lumping, so with more nothing is filtered.
  SmoothedInterpolation(const Queue& queue, const LevelMatrix& level, const NearNullSpace& modes,
                        Buffer<uint8_t> isStrong, Csr tentative)
      : tentative_(std::move(tentative)) {
    if (modes.unknownsPerNode > 1 || modes.count > 1) return;
    isStrong_ = std::move(isStrong);
    filtered_ = select(queue, level.pattern, Filter{level.pattern.columns, isStrong_.data()});
    nearNull_ = Bytes::copyOf(queue, modes.vectors.data(), modes.vectors.size());
    if (level.division) level.division->extend(queue, nearNull_, sizeOf(level.type()));
  }

  /// The first time, which also finds P's pattern.
  std::optional<Csr> interpolate(const Queue& queue, const LevelMatrix& level, ProductLimits most) {
    const PatternView pattern = patternOfStep(level.pattern);
    auto product = planProduct(queue, pattern, tentative_.pattern.view(), level.type(), most);
    if (!product) return {};
    const Bytes step = jacobiStep(queue, level);
    Bytes values =
        multiplyValues(queue, {pattern, {level.type(), step.data()}}, tentative_.ref(), *product);
    schedule_ = std::move(product->schedule);
    return Csr{std::move(product->pattern), level.type(), std::move(values)};
  }

  [[nodiscard]] Bytes weigh(const Queue& queue, const LevelMatrix& level,
                            const PatternView& p) const override {
    const Bytes step = jacobiStep(queue, level);
    Bytes values(queue, p.entries * sizeOf(level.type()));
    multiplyValues(queue, {patternOfStep(level.pattern), {level.type(), step.data()}},
                   tentative_.ref(), p, schedule_, values.data());
    return values;
  }

  [[nodiscard]] int64_t bytes() const override {
    return tentative_.pattern.bytes() + tentative_.values.bytes() + isStrong_.bytes() +
           filtered_.bytes() + nearNull_.bytes() + schedule_.bytes();
  }

 private:
  [[nodiscard]] Bytes jacobiStep(const Queue& queue, const LevelMatrix& level) const {
    const PatternView pattern = patternOfStep(level.pattern);
    Bytes step(queue, pattern.entries * sizeOf(level.type()));
    withWorkType(level.type(), [&](auto zero) {
      using T = decltype(zero);
      forEachRow(queue, level.pattern,
                 JacobiStep<T>{level.as<T>(),
                               {level.pattern.columns, isStrong_.data()},
                               elementsOf<T>(nearNull_),
                               elementsOf<T>(level.weights),
                               level.scales.data(),
                               AggregationPolicy::stepTimesEigenvalue / level.largestEigenvalue,
                               pattern.offsets,
                               elementsOf<T>(step)});
    });
    return step;
  }

  [[nodiscard]] PatternView patternOfStep(const PatternView& a) const {
    return isStrong_.size() > 0 ? filtered_.view() : a;
  }

  Csr tentative_;
  Buffer<uint8_t> isStrong_;
  Pattern filtered_;
  Bytes nearNull_;
  Schedule schedule_;
};

}  // namespace

std::optional<Prolongation> coarsenByAggregation(const Queue& queue, const LevelMatrix& level,
                                                 const NearNullSpace& modes,
                                                 Prolongator prolongator, ProductLimits most,
                                                 NearNullSpace& coarseModes) {
  Aggregates aggregates =
      inPhase("coarsening", [&] { return findAggregates(queue, level, modes); });
  const Phase phase("interpolation");
  const int64_t columns = int64_t{aggregates.membership.cols} * modes.count;
  if (joinOver(level.ranks(), columns) >= level.allRows()) return {};
  Csr tentative =
      tentativeProlongator(queue, level, modes, aggregates.membership.view(), coarseModes);
  const std::shared_ptr<Division> coarse =
      level.division ? std::make_shared<Division>(*level.ranks(), tentative.pattern.cols) : nullptr;
  if (prolongator == Prolongator::tentative) {
    auto interpolation = std::make_unique<TentativeInterpolation>(queue, tentative.values);
    return {{std::move(tentative), std::move(interpolation), coarse}};
  }
  if (coarse) tentative = withGhostRows(queue, tentative.ref(), *level.division, *coarse);
  auto interpolation = std::make_unique<SmoothedInterpolation>(
      queue, level, modes, std::move(aggregates.isStrong), std::move(tentative));
  std::optional<Csr> p = interpolation->interpolate(queue, level, most);
  if (holdsAnywhere(level.ranks(), !p) || !p) return {};
  return {{std::move(*p), std::move(interpolation), coarse}};
}

}  // namespace spgpu::solvers
