#include "solvers/preconditioners/multigrid/coarsening/truncation.hpp"

#include "algebra/rows.cuh"

namespace spgpu::solvers {
namespace {

/// A few places in a row. Those that are not used come last.
struct alignas(16) Picks {
  static constexpr int unused = INT32_MAX;

  int places[Truncation::widest];
};

/// Into an array that ascends, whose last element it may push out.
template <class T>
SPGPU_INLINE void insert(T (&ascending)[Truncation::widest], T value) {
  for (T& kept : ascending) {
    const T least = lesser(kept, value);
    value = greater(kept, value);
    kept = least;
  }
}

/// Of equal weights, the last wins.
struct PickLargest {
  static constexpr uint64_t noBid = UINT64_MAX;

  const double* weights;
  const int* roles;
  Truncation truncation;
  Picks* picks;
  int64_t* sizes;

  SPGPU_INLINE void operator()(const Row& row) const {
    double largest = 0;
    row.each([&](int64_t entry) { largest = greater(largest, std::fabs(weights[entry])); });
    const double scale = 1 / row.greatest(largest);
    // The share, rounded so that errors do not part equal ones, and then the place; inverted.
    uint64_t bids[Truncation::widest] = {noBid, noBid, noBid, noBid};
    row.each([&](int64_t entry) {
      const double share = std::fabs(weights[entry]) * scale;
      if (!(share >= truncation.leastShare)) return;
      insert(bids,
             ~(uint64_t{static_cast<uint32_t>(share * 0x1p16 + 0.5)} << 32 | (entry - row.first)));
    });
    Picks picked{{Picks::unused, Picks::unused, Picks::unused, Picks::unused}};
    int size = 0;
    for (int round = 0; round < truncation.mostWeights; ++round) {
      const uint64_t best = ~row.greatest(~bids[0]);
      if (best == noBid) continue;
      insert(picked.places, static_cast<int>(~best & INT32_MAX));
      ++size;
      if (best != bids[0]) continue;
      for (int rank = 0; rank < Truncation::widest; ++rank)
        bids[rank] = rank + 1 < Truncation::widest ? bids[rank + 1] : noBid;
    }
    if (!row.leads()) return;
    picks[row.index] = picked;
    sizes[row.index] = roles[row.index] >= 0 ? 1 : size;
  }
};

template <class T>
struct WriteRow {
  TypedCsr<double> weights;
  const Picks* picks;  ///< Null if the weights have P's pattern already.
  RowTargets targets;
  const int64_t* offsets;
  int* columns;
  T* values;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const int64_t first = offsets[row];
    if (targets.roles[row] >= 0) {
      if (picks != nullptr) columns[first] = targets.roles[row];
      values[first] = fromParts<T>(1.0, 0.0);
      return;
    }
    const auto size = static_cast<int>(offsets[row + 1] - first);
    const Picks picked = picks != nullptr ? picks[row] : Picks{{0, 1, 2, 3}};
    double kept[Truncation::widest];
    int keptColumns[Truncation::widest];
    double sum = 0;
    for (int rank = 0; rank < Truncation::widest; ++rank) {
      const int64_t entry = weights.offsets[row] + picked.places[rank];
      keptColumns[rank] = rank < size && picks != nullptr ? weights.columns[entry] : 0;
      sum += kept[rank] = rank < size ? weights.values[entry] : 0;
    }
    const double wanted = targets.sums[row];
    for (int rank = 0; rank < Truncation::widest; ++rank) {
      if (rank >= size) break;
      if (picks != nullptr) columns[first + rank] = keptColumns[rank];
      values[first + rank] = fromParts<T>(sum != 0 ? kept[rank] / sum * wanted : 0, 0.0);
    }
  }
};

Bytes writeRows(const Queue& queue, const TypedCsr<double>& weights, const Picks* picks,
                RowTargets targets, const PatternView& p, int* columns, Type type) {
  Bytes values(queue, p.entries * sizeOf(type));
  withWorkType(type, [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, p.rows,
            WriteRow<T>{weights, picks, targets, p.offsets, columns, elementsOf<T>(values)});
  });
  return values;
}

}  // namespace

Csr truncate(const Queue& queue, const TypedCsr<double>& weights, Truncation truncation,
             RowTargets targets, Type type) {
  const Buffer<Picks> picks(queue, weights.rows);
  Pattern p{weights.rows, weights.cols, {queue, int64_t{weights.rows} + 1}, {}};
  forEachRow(
      queue, weights,
      PickLargest{weights.values, targets.roles, truncation, picks.data(), p.offsets.data()});
  p.columns = {queue, sizesToOffsets(queue, p.offsets.data(), p.rows)};
  Bytes values = writeRows(queue, weights, picks.data(), targets, p.view(), p.columns.data(), type);
  return {std::move(p), type, std::move(values)};
}

Bytes scaleRows(const Queue& queue, const TypedCsr<double>& weights, RowTargets targets,
                Type type) {
  return writeRows(queue, weights, nullptr, targets, weights, nullptr, type);
}

}  // namespace spgpu::solvers
