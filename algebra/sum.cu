#include "algebra/sum.hpp"

#include "algebra/rows.cuh"
#include "formats/entries.hpp"

namespace spgpu {
namespace {

/// The first entry of the row that is not to the left of the column.
SPGPU_INLINE int64_t entryFrom(const PatternView& pattern, int64_t row, int column) {
  return lowerBound(pattern.columns, pattern.offsets[row], pattern.offsets[row + 1], column);
}

template <class T>
struct AddEntry {
  T alpha;
  TypedCsr<T> a;
  T beta;
  TypedCsr<T> b;
  const int* columns;
  T* values;

  SPGPU_HOST_DEVICE void operator()(int64_t row, int64_t entry) const {
    T sum{};
    const auto add = [&](T factor, const TypedCsr<T>& term) {
      const int64_t found = entryAt(term, row, columns[entry]);
      if (found != noEntry && !isZero(factor)) sum = multiplyAdd(factor, term.values[found], sum);
    };
    add(alpha, a);
    add(beta, b);
    values[entry] = sum;
  }
};

}  // namespace

// An entry's place in C is the number of A's entries before it, and of those that only B has.
Pattern addPatterns(const Queue& queue, const PatternView& a, const PatternView& b, Type type) {
  const Buffer<int64_t> ranks(queue, b.entries + 1);
  int64_t* onlyInB = ranks.data();
  forEachEntry(queue, b, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    onlyInB[entry] = entryAt(a, row, b.columns[entry]) == noEntry ? 1 : 0;
  });
  const int64_t entries = a.entries + sizesToOffsets(queue, onlyInB, b.entries);
  requireRoom(queue.device, static_cast<double>(entries) * (sizeOf(type) + sizeof(int)),
              text("the sum has ", entries, " entries, and"));

  Pattern c{a.rows, a.cols, {queue, int64_t{a.rows} + 1}, {queue, entries}};
  int64_t* offsets = c.offsets.data();
  int* columns = c.columns.data();
  forEach(queue, c.offsets.size(), [=] SPGPU_HOST_DEVICE(int64_t row) {
    offsets[row] = a.offsets[row] + onlyInB[b.offsets[row]];
  });
  forEachEntry(queue, a, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    columns[entry + onlyInB[entryFrom(b, row, a.columns[entry])]] = a.columns[entry];
  });
  forEachEntry(queue, b, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    if (onlyInB[entry + 1] > onlyInB[entry])
      columns[entryFrom(a, row, b.columns[entry]) + onlyInB[entry]] = b.columns[entry];
  });
  return c;
}

void addValues(const Queue& queue, ComplexDouble alpha, const CsrRef& a, ComplexDouble beta,
               const CsrRef& b, const PatternView& c, void* values) {
  withType(a.values.type, [&](auto zero) {
    using T = decltype(zero);
    forEachEntry(queue, c,
                 AddEntry<T>{convert<T>(alpha), a.as<T>(), convert<T>(beta), b.as<T>(), c.columns,
                             static_cast<T*>(values)});
  });
}

}  // namespace spgpu
