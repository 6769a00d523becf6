#include "direct/assembly.hpp"
#include "formats/entries.hpp"
#include "formats/feed_reader.hpp"

namespace spgpu::direct {
namespace {

/// In roundings: by how much a program's own assembly may leave a(i,j) and a(j,i) apart.
constexpr double mostAsymmetry = 256;

template <class T>
struct Scatter : AssemblyTarget {
  PatternView a;
  const int64_t* slots;  ///< Of the entries among the stored values. Null if they are in order.
  EntryReader stored;
  Placement placement;
  double tolerance;

  /// Zero for an entry that is missing.
  [[nodiscard]] SPGPU_INLINE T valueOf(int64_t entry) const {
    return entry < 0 ? T{} : convert<T>(stored[slots != nullptr ? slots[entry] : entry]);
  }

  /// Terms that cancel leave errors in proportion to the two diagonal entries. But a penalty on one
  /// of those must not excuse a real difference.
  [[nodiscard]] SPGPU_INLINE bool isRounding(T difference, T value, int64_t row, int column) const {
    if (isZero(difference)) return true;
    const double lighter = greater(lesser(diagonal[row], diagonal[column]), modulus(value));
    return modulus(difference) <=
           lesser(tolerance * std::sqrt(diagonal[row]) * std::sqrt(diagonal[column]),
                  std::sqrt(tolerance) * lighter);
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
    const int64_t mirror = entryAt(a, column, static_cast<int>(row));
    if (own < other && mirror >= 0) return;
    const bool isHermitian =
        isRounding(value + -conjugateIf(true, valueOf(mirror)), value, row, column);
    if (!isHermitian) atomicRaise(&findings->unsymmetric, a.rows - lesser<int64_t>(row, column));
    if (own < other && isHermitian) return;
    static_cast<T*>(factor)[placement.placeOf(greater(own, other), lesser(own, other))] =
        scaled(value, isHermitian ? sign : NAN);
  }
};

}  // namespace

void assembleHermitian(const Queue& queue, const Matrix& matrix, const CsrSource& source,
                       const Placement& placement, const AssemblyTarget& target) {
  fillBytes(queue, target.findings, 0, sizeof(Findings));
  withWorkType(matrix.type(), [&](auto zero) {
    const Scatter<decltype(zero)> scatter{
        target,
        source.pattern(),
        source.feed().slotMap.entries.data(),
        EntryReader({source.feed().inputMap, matrix.storedValues()}),
        placement,
        mostAsymmetry * epsilonOfType(matrix.storedType())};
    forEach(queue, source.pattern().rows, scatter);
    forEachEntry(queue, source.pattern(), scatter);
  });
}

Findings requireHermitian(const Queue& queue, int rows, const Findings* findings) {
  const Findings found = fetch(queue, findings);
  require(found.notFinite == 0, "A has a value that is not finite in row ", rows - found.notFinite,
          " (counted from 0), so it cannot be factored");
  require(found.unsymmetric == 0, "A is not Hermitian: row ", rows - found.unsymmetric,
          " (counted from 0) differs from its column, so A has no Cholesky factor");
  return found;
}

}  // namespace spgpu::direct
