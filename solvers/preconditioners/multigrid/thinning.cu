#include "solvers/preconditioners/multigrid/thinning.hpp"

#include "algebra/rows.cuh"

namespace spgpu::solvers {
namespace {

struct ThinningPolicy {
  /// Of the mean entry in a row that sums to zero. With 0.7 the levels are a tenth smaller, and the
  /// iterations as many more. It is no round number, since rounding could put an entry of just that
  /// size and its mirror image on different sides.
  static constexpr double share = 0.3183;
  static constexpr double shortestRows = 12;
  static constexpr int64_t fewestEntries = 100000;  ///< Below that, the launch takes the time.
  /// A smaller gain would not pay for the loss of a regular pattern.
  static constexpr double mostKept = 0.85;
};

template <class T>
struct MarkRow {
  TypedCsr<T> a;
  const double* scales;
  double threshold;
  bool* isKept;
  int64_t* sizes;

  SPGPU_INLINE void operator()(const Row& row) const {
    const double own = scales[row.index];
    int size = 0;
    row.each([&](int64_t entry) {
      const int column = a.columns[entry];
      // It must be small beside both diagonals, or a jump would turn into a free boundary.
      const double larger = greater(own, scales[column]);
      const bool isSmall = column != row.index && lesser(own, scales[column]) > 0 &&
                           modulus(a.values[entry]) * larger * larger < threshold;
      isKept[entry] = !isSmall;
      size += isSmall ? 0 : 1;
    });
    size = row.sum(size);
    if (row.leads()) sizes[row.index] = size;
  }
};

struct IsKept {
  const bool* marks;

  SPGPU_INLINE bool operator()(int /*row*/, int64_t entry) const { return marks[entry]; }
};

}  // namespace

Thinning Thinning::of(const Queue& queue, const LevelMatrix& level) {
  const PatternView& whole = level.pattern;
  const double meanLength = static_cast<double>(whole.entries) / whole.rows;
  if (whole.entries < ThinningPolicy::fewestEntries || meanLength < ThinningPolicy::shortestRows)
    return {};
  Thinning thinning{{queue, whole.entries}, {queue, int64_t{whole.rows} + 1}};
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, whole,
               MarkRow<T>{level.as<T>(), level.scales.data(), ThinningPolicy::share / meanLength,
                          thinning.isKept.data(), thinning.offsets.data()});
  });
  thinning.entries = sizesToOffsets(queue, thinning.offsets.data(), whole.rows);
  if (thinning.entries > ThinningPolicy::mostKept * whole.entries) return {};
  return thinning;
}

Pattern Thinning::patternOf(const Queue& queue, const PatternView& whole) const {
  if (keepsAll()) return Pattern::queuedCopyOf(queue, whole);
  Pattern kept{whole.rows,
               whole.cols,
               Buffer<int64_t>::queuedCopyOf(queue, offsets.data(), offsets.size()),
               {queue, entries}};
  forEachSelected(queue, whole, IsKept{isKept.data()}, kept.view(),
                  CopyColumn{whole.columns, nullptr, kept.columns.data()});
  return kept;
}

}  // namespace spgpu::solvers
