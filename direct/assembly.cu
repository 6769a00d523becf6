#include "direct/assembly.hpp"
#include "formats/entries.hpp"
#include "formats/feed_reader.hpp"

namespace spgpu::direct {
namespace {

template <class T>
struct Scatter : AssemblyTarget {
  PatternView a;
  const int64_t* slots;  ///< Of the entries among the stored values. Null if they are in order.
  EntryReader stored;
  Placement placement;
  double tolerance;
  bool lacksMirrors;

  /// Zero for an entry that is missing.
  [[nodiscard]] SPGPU_INLINE T valueOf(int64_t entry) const {
    return entry < 0 ? T{} : convert<T>(stored[slots != nullptr ? slots[entry] : entry]);
  }

  /// The first pass.
  SPGPU_INLINE void operator()(int64_t row) const {
    const double value = realPart(valueOf(entryAt(a, row, static_cast<int>(row))));
    diagonal[row] = std::fabs(value);
    if (value < 0) atomicIncrease(&findings->negatives, 1);
  }

  SPGPU_INLINE void operator()(int64_t row, int64_t entry) const {
    const double sign = 2 * findings->negatives > a.rows ? -1 : 1;
    if (entry == 0) findings->sign = sign;
    const int column = a.columns[entry];
    const int own = placement.columnOfRow[row];
    const int other = placement.columnOfRow[column];
    const T value = valueOf(entry);
    if (!isFinite(value)) atomicRaise(&findings->notFinite, a.rows - row);
    if (own < other && !lacksMirrors) return;
    const int64_t mirror = entryAt(a, column, static_cast<int>(row));
    if (own < other && mirror >= 0) return;
    const bool isHermitian = isRounding(value + -conjugateIf(true, valueOf(mirror)), value,
                                        diagonal + row, diagonal + column, tolerance);
    if (!isHermitian) atomicRaise(&findings->unsymmetric, a.rows - lesser<int64_t>(row, column));
    if (own < other && isHermitian) return;
    static_cast<T*>(factor)[placement.placeOf(greater(own, other), lesser(own, other))] =
        scaled(value, isHermitian ? sign : NAN);
  }
};

}  // namespace

void assembleHermitian(const Queue& queue, const Matrix& matrix, const CsrSource& source,
                       bool lacksMirrors, const Placement& placement,
                       const AssemblyTarget& target) {
  fillBytes(queue, target.findings, 0, sizeof(Findings));
  withWorkType(matrix.type(), [&](auto zero) {
    const Scatter<decltype(zero)> scatter{
        target,
        source.pattern(),
        source.feed().slotMap.entries.data(),
        EntryReader({source.feed().inputMap, matrix.storedValues()}),
        placement,
        asymmetryToleranceOf(matrix),
        lacksMirrors};
    forEach(queue, source.pattern().rows, scatter);
    forEachEntry(queue, source.pattern(), scatter);
  });
}

void requireFinite(int rows, int64_t notFinite) {
  require(notFinite == 0, "A has a value that is not finite in row ", rows - notFinite,
          " (counted from 0), so it cannot be factored");
}

Findings requireHermitian(const Queue& queue, int rows, const Findings* findings) {
  const Findings found = fetch(queue, findings);
  requireFinite(rows, found.notFinite);
  require(found.unsymmetric == 0, "A is not Hermitian: row ", rows - found.unsymmetric,
          " (counted from 0) differs from its column, so A has no Cholesky factor");
  return found;
}

}  // namespace spgpu::direct
