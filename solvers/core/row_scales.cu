#include "solvers/core/row_scales.hpp"

#include "runtime/spread.hpp"
#include "solvers/core/collectives.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

struct ProbePolicy {
  /// With these, chance makes one row in 10⁷ look too small for an even system,
  static constexpr int toSeeEvenRows = 4;
  /// and with these the weights are right within a factor of 2.
  static constexpr int toWeighRows = 16;
};

/// The root of the mean square over all probes so far, which estimates the row's norm.
template <class T>
struct AddProbe {
  const T* image;
  int earlier;
  RowSummary* rows;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const double before = earlier > 0 ? rows[row].largest * std::sqrt(1.0 * earlier) : 0;
    rows[row] = {hypot(before, modulus(image[row])) / std::sqrt(earlier + 1.0), NAN};
  }
};

template <class T>
SPGPU_INLINE int withinRange(int exponent) {
  constexpr int most = std::numeric_limits<RealOf<T>>::max_exponent - 2;
  return greater(-most, lesser(exponent, most));
}

/// A row without entries counts like the heaviest.
template <class T>
struct WriteWeights {
  const RowSummary* rows;
  int highest;
  T* weights;
  T* inverses;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const double largest = rows[row].largest;
    const int exponent =
        withinRange<T>(largest > 0 && std::isfinite(largest) ? ilogb(largest) : highest);
    weights[row] = fromParts<T>(ldexp(1.0, -exponent), 0.0);
    inverses[row] = fromParts<T>(ldexp(1.0, exponent), 0.0);
  }
};

void addBorder(const Queue& queue, const Border& border, RowSummary* rows) {
  const Buffer<RowSummary> summaries = border.matrix->summariseRows(queue);
  const Buffer<int64_t> places = toDevice(queue, border.rows);
  const RowSummary* remote = summaries.data();
  const int64_t* place = places.data();
  forEach(queue, places.size(), [=] SPGPU_HOST_DEVICE(int64_t index) {
    rows[place[index]].largest = greater(rows[place[index]].largest, remote[index].largest);
  });
}

Spread spreadOf(const Queue& queue, const Buffer<RowSummary>& summaries) {
  const RowSummary* rows = summaries.data();
  return tally<Spread>(queue, summaries.size(), [=] SPGPU_HOST_DEVICE(int64_t row, Spread & found) {
    found.add(rows[row].largest);
  });
}

}  // namespace

RowScales::RowScales(const Space& space, Operator& system) {
  if (system.localMatrix() != nullptr) {
    collectively(space.ranks, [&] { readEntries(space.queue(), system); });
    findSpread(space);
    return;
  }
  collectively(space.ranks, [&] { rows_ = {space.queue(), space.rows}; });
  probe(space, system, 0, ProbePolicy::toSeeEvenRows);
  if (areUneven()) probe(space, system, ProbePolicy::toSeeEvenRows, ProbePolicy::toWeighRows);
}

void RowScales::readEntries(const Queue& queue, const Operator& system) {
  rows_ = system.localMatrix()->summariseRows(queue);
  if (system.border() != nullptr) addBorder(queue, *system.border(), rows_.data());
}

void RowScales::probe(const Space& space, Operator& system, int first, int end) {
  const Space unknowns = space.withRows(system.cols());
  std::optional<WorkColumns> work;
  collectively(space.ranks,
               [&] { work.emplace(space.withRows(greater(space.rows, unknowns.rows)), 2); });
  const Columns random = space.columnOf(work->all(), 0);
  const Columns image = space.columnOf(work->all(), 1);
  for (int index = first; index < end; ++index) {
    fillRandomly(unknowns, random, index + 1);
    system.apply(space, random, image);
    withType(space.type, [&](auto zero) {
      using T = decltype(zero);
      forEach(space.queue(), space.rows,
              AddProbe<T>{static_cast<const T*>(image.data), index, rows_.data()});
    });
  }
  findSpread(space);
}

void RowScales::findSpread(const Space& space) {
  Spread own{};
  collectively(space.ranks, [&] { own = spreadOf(space.queue(), rows_); });
  const Spread all = joinOver(space.ranks, own, Spread::join);
  spread_ = all.orders();
  highest_ = all.greatestExponent();
}

std::shared_ptr<const RowWeights> RowScales::weights(const Space& space) const {
  if (!areUneven()) return nullptr;
  std::shared_ptr<RowWeights> made;
  collectively(space.ranks, [&] {
    made = std::make_shared<RowWeights>(RowWeights{{space, 2}, 0});
  });
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    T* first = static_cast<T*>(made->columns.all().data);
    forEach(space.queue(), space.rows,
            WriteWeights<T>{rows_.data(), highest_, first, first + made->columns.all().pitch});
    made->least = std::ldexp(1.0, -withinRange<T>(highest_));
  });
  return made;
}

double fingerprintOf(const Space& space, Operator& system, const RowWeights* weights) {
  const WorkColumns random(space, 1);
  const WorkColumns image(space, 1);
  fillRandomly(space, random.all(), 0);
  system.apply(space, random.all(), image.all());
  return weightedNorm(space, weights != nullptr ? weights->weights() : nullptr, image.all());
}

}  // namespace spgpu::solvers
