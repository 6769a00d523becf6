// Each pair of entries gives a ratio d(i) / d(j). A spanning forest carries those to all rows:
// trees hook onto lower ones and are flattened, after Borůvka.
#include "solvers/preconditioners/multigrid/row_scaling.hpp"

#include "algebra/rows.cuh"
#include "runtime/spread.hpp"

namespace spgpu::solvers {
namespace {

struct ScalingPolicy {
  static constexpr double leastUnevenness = 0.05;  ///< This and the next three are in octaves.
  static constexpr double mostMismatch = 1e-4;
  static constexpr int mostSpread = 40;
  /// A constant wind looks like scaled rows too, but undoing it spreads the diagonal exponentially.
  static constexpr int mostAddedSpread = 20;
  static constexpr int jumpsInTurn = 4;
};

struct Link {
  double octaves;  ///< log2 of d over the parent's.
  int parent;
};

template <class T>
struct Pairs : TypedCsr<T> {
  /// log2 of d(row) / d(column). NaN unless the entry and its mirror are there to say.
  [[nodiscard]] SPGPU_INLINE double octavesAt(int64_t row, int64_t entry) const {
    const int64_t mirror = entryAt(*this, this->columns[entry], static_cast<int>(row));
    const double ratio =
        mirror != noEntry ? modulus(this->values[mirror]) / modulus(this->values[entry]) : 0;
    if (ratio == 1) return 0;
    return ratio > 0 && std::isfinite(ratio) ? std::log2(ratio) : NAN;
  }
};

template <class T>
struct IsUneven {
  Pairs<T> a;

  /// One neighbour is enough to show a row's scale.
  SPGPU_HOST_DEVICE bool operator()(int64_t row) const {
    for (int64_t entry = a.offsets[row]; entry < lesser(a.offsets[row] + 4, a.offsets[row + 1]);
         ++entry) {
      const double octaves = a.columns[entry] != row ? a.octavesAt(row, entry) : NAN;
      if (!std::isnan(octaves)) return std::fabs(octaves) > ScalingPolicy::leastUnevenness;
    }
    return false;
  }
};

/// An entry needs a mirror, unless it points at a row that is joined to none, as a Dirichlet row
/// is.
template <class T>
struct IsMutual {
  Pairs<T> a;

  SPGPU_HOST_DEVICE bool operator()(int64_t row, int64_t entry) const {
    if (isZero(a.values[entry]) || !std::isnan(a.octavesAt(row, entry))) return true;
    const int other = a.columns[entry];
    for (int64_t theirs = a.offsets[other]; theirs < a.offsets[other + 1]; ++theirs) {
      if (a.columns[theirs] != other && !isZero(a.values[theirs])) return false;
    }
    return true;
  }
};

struct Spreads {
  Spread ofScales;
  Spread before;  ///< Of the diagonal.
  Spread after;
};

template <class T>
struct FindScale {
  Pairs<T> a;
  const Link* links;
  double* scales;

  SPGPU_HOST_DEVICE void operator()(int64_t row, Spreads& spreads) const {
    constexpr double most = 2 * ScalingPolicy::mostSpread;
    const double scale = scales[row] = std::exp2(greater(-most, lesser(links[row].octaves, most)));
    const int64_t diagonal = entryAt(a, row, static_cast<int>(row));
    spreads.ofScales.add(scale);
    if (diagonal == noEntry || links[row].parent == row) return;  // A root may be a penalty.
    spreads.before.add(modulus(a.values[diagonal]));
    spreads.after.add(modulus(a.values[diagonal]) * scale);
  }
};

/// The trees are flat. Each finds the lowest that it touches, and then its first row that does.
template <class T>
struct Bid {
  Pairs<T> a;
  const Link* links;
  int64_t* bids;

  SPGPU_HOST_DEVICE void operator()(int64_t row, int64_t& count) const {
    const int root = links[row].parent;
    int lowest = root;
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const int other = links[a.columns[entry]].parent;
      if (other < lowest && !std::isnan(a.octavesAt(row, entry))) lowest = other;
    }
    if (lowest == root) return;
    atomicRaise(bids + root, int64_t{INT32_MAX - lowest} << 32 | (INT32_MAX - row));
    raiseShared(&count, 1);
  }
};

template <class T>
struct Hook {
  Pairs<T> a;
  const Link* links;
  const int64_t* bids;
  Link* hooked;

  SPGPU_HOST_DEVICE void operator()(int64_t root) const {
    hooked[root] = links[root];
    if (bids[root] == 0) return;
    const int64_t row = INT32_MAX - (bids[root] & INT32_MAX);
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const Link other = links[a.columns[entry]];
      if (other.parent != INT32_MAX - (bids[root] >> 32)) continue;
      const double octaves = a.octavesAt(row, entry);
      if (std::isnan(octaves)) continue;
      hooked[root] = {octaves + other.octaves - links[row].octaves, other.parent};
      return;
    }
  }
};

/// Pairs that the forest has not joined yet pass too.
template <class T>
struct Agrees {
  Pairs<T> a;
  const Link* links;

  SPGPU_HOST_DEVICE bool operator()(int64_t row, int64_t entry) const {
    const Link own = links[row];
    const Link other = links[a.columns[entry]];
    return own.parent != other.parent ||
           !(std::fabs(own.octaves - other.octaves - a.octavesAt(row, entry)) >
             ScalingPolicy::mostMismatch);
  }
};

/// Points each row at its root. Both arrays are worked in, and the result is in the first.
void flatten(const Queue& queue, Buffer<Link>& links, Buffer<Link>& spare) {
  const auto changes = Buffer<int64_t>::filled(queue, 1, 0);
  int64_t* lastChange = changes.data();
  for (int turn = 1;; ++turn) {
    const Link* before = links.data();
    Link* after = spare.data();
    forEach(queue, links.size(), [=] SPGPU_HOST_DEVICE(int64_t row) {
      const Link own = before[row];
      const Link above = before[own.parent];
      after[row] = {own.octaves + above.octaves, above.parent};
      if (above.parent != own.parent) raiseShared(lastChange, turn);
    });
    std::swap(links, spare);
    if (turn % ScalingPolicy::jumpsInTurn == 0 && fetch(queue, lastChange) < turn) return;
  }
}

Buffer<Link> singletons(const Queue& queue, int rows) {
  Buffer<Link> links(queue, rows);
  Link* link = links.data();
  forEach(queue, rows, [=] SPGPU_HOST_DEVICE(int64_t row) {
    link[row] = {0, static_cast<int>(row)};
  });
  return links;
}

/// Empty if the pairs disagree.
template <class T>
Buffer<Link> growForest(const Queue& queue, const Pairs<T>& a) {
  Buffer<Link> links = singletons(queue, a.rows);
  Buffer<Link> spare(queue, a.rows);
  for (;;) {
    const auto bids = Buffer<int64_t>::filled(queue, a.rows, 0);
    if (tally<int64_t>(queue, a.rows, Bid<T>{a, links.data(), bids.data()}) == 0) return links;
    forEach(queue, a.rows, Hook<T>{a, links.data(), bids.data(), spare.data()});
    std::swap(links, spare);
    flatten(queue, links, spare);
    if (!allEntriesPass(queue, a, Agrees<T>{a, links.data()})) return {};
  }
}

template <class T>
struct ScaleValue {
  const T* values;
  const double* scales;
  T* results;

  SPGPU_HOST_DEVICE void operator()(int64_t row, int64_t entry) const {
    results[entry] = scaled(values[entry], scales[row]);
  }
  SPGPU_HOST_DEVICE void operator()(int64_t row) const { (*this)(row, row); }
};

}  // namespace

Buffer<double> findSymmetrisingScales(const Queue& queue, const CsrRef& a) {
  return withWorkType(a.values.type, [&](auto zero) -> Buffer<double> {
    using T = decltype(zero);
    const Pairs<T> pairs{a.as<T>()};
    if (findFirst(queue, pairs.rows, IsUneven<T>{pairs}) == pairs.rows) return {};
    const Buffer<Link> links = growForest(queue, pairs);
    if (links.size() == 0 || !allEntriesPass(queue, pairs, IsMutual<T>{pairs})) return {};
    Buffer<double> scales(queue, pairs.rows);
    const auto [ofScales, before, after] =
        tally<Spreads>(queue, pairs.rows, FindScale<T>{pairs, links.data(), scales.data()});
    if (ofScales.orders() > ScalingPolicy::mostSpread ||
        after.orders() > before.orders() + ScalingPolicy::mostAddedSpread)
      return {};
    return scales;
  });
}

Bytes scaleRows(const Queue& queue, const CsrRef& a, const Buffer<double>& scales) {
  Bytes results(queue, a.pattern.entries * sizeOf(a.values.type));
  withWorkType(a.values.type, [&](auto zero) {
    using T = decltype(zero);
    forEachEntry(queue, a.pattern,
                 ScaleValue<T>{a.as<T>().values, scales.data(), elementsOf<T>(results)});
  });
  return results;
}

Bytes scaleElements(const Queue& queue, ValuesView vector, const Buffer<double>& scales) {
  Bytes results(queue, scales.size() * sizeOf(vector.type));
  withWorkType(vector.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(
        queue, scales.size(),
        ScaleValue<T>{static_cast<const T*>(vector.data), scales.data(), elementsOf<T>(results)});
  });
  return results;
}

}  // namespace spgpu::solvers
