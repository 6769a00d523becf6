#include "solvers/divided/entries.hpp"

#include "algebra/rows.cuh"

namespace spgpu::solvers {
namespace {

struct InColumns {
  const int* columns;
  int first;
  int end;

  SPGPU_INLINE bool operator()(int /*row*/, int64_t entry) const {
    return columns[entry] >= first && columns[entry] < end;
  }
};

struct InRows {
  const uint8_t* isWanted;

  SPGPU_INLINE bool operator()(int row, int64_t /*entry*/) const { return isWanted[row] != 0; }
};

/// In any type, so that one kernel serves all.
struct ListEntry {
  CsrRef a;
  ListedEntry* list;

  SPGPU_INLINE void operator()(int row, int64_t entry, int64_t place) const {
    list[place] = {row, a.pattern.columns[entry], valueOf(entry)};
  }

  [[nodiscard]] SPGPU_INLINE ComplexDouble valueOf(int64_t entry) const {
    switch (a.values.type) {
      case Type::realFloat:
        return at<float>(entry);
      case Type::realDouble:
        return at<double>(entry);
      case Type::complexFloat:
        return at<ComplexFloat>(entry);
      case Type::complexDouble:
        break;
    }
    return at<ComplexDouble>(entry);
  }

  template <class T>
  [[nodiscard]] SPGPU_INLINE ComplexDouble at(int64_t entry) const {
    return convert<ComplexDouble>(static_cast<const T*>(a.values.data)[entry]);
  }
};

template <class Keeps>
EntryList listEntries(const Queue& queue, const CsrRef& a, const Keeps& keeps) {
  const Pattern kept = select(queue, a.pattern, keeps);
  const Buffer<ListedEntry> list(queue, kept.columns.size());
  forEachSelected(queue, a.pattern, keeps, kept.view(), ListEntry{a, list.data()});
  return toHost(queue, list.data(), list.size());
}

}  // namespace

EntryList entriesFromColumn(const Queue& queue, const CsrRef& a, int firstColumn) {
  return listEntries(queue, a, InColumns{a.pattern.columns, firstColumn, INT32_MAX});
}

EntryList entriesInRows(const Queue& queue, const CsrRef& a, const std::vector<uint8_t>& isWanted) {
  return listEntries(queue, a, InRows{toDevice(queue, isWanted).data()});
}

Csr assemble(const Queue& queue, int rows, int cols, Type type, const EntryList& entries) {
  std::vector<int> rowIndices;
  std::vector<int> columnIndices;
  for (const ListedEntry& entry : entries) {
    rowIndices.push_back(static_cast<int>(entry.row));
    columnIndices.push_back(static_cast<int>(entry.column));
  }
  Canonical sorted = canonicalize(queue, {{rows, cols, static_cast<int64_t>(entries.size())},
                                          false,
                                          {rowIndices.data()},
                                          {columnIndices.data()}});
  const int64_t count = sorted.pattern.columns.size();
  Csr result{std::move(sorted.pattern), type, {queue, count * sizeOf(type)}};
  withType(type, [&](auto zero) {
    std::vector<decltype(zero)> values;
    for (const ListedEntry& entry : entries) values.push_back(convert<decltype(zero)>(entry.value));
    gatherValues(queue, {{count, {}}, std::move(sorted.inputMap)},
                 {type, toDevice(queue, values).data()}, type, result.values.data());
  });
  return result;
}

Csr leftPart(const Queue& queue, const CsrRef& a, int cols) {
  const InColumns keeps{a.pattern.columns, 0, cols};
  Csr part{select(queue, a.pattern, keeps), a.values.type, {}};
  part.pattern.cols = cols;
  part.values = {queue, part.shape().entries * sizeOf(part.type)};
  withType(part.type, [&](auto zero) {
    using T = decltype(zero);
    forEachSelected(queue, a.pattern, keeps, part.pattern.view(),
                    CopyValue<T>{a.as<T>().values, elementsOf<T>(part.values)});
  });
  return part;
}

Csr stack(const Queue& queue, const CsrRef& top, const CsrRef& bottom) {
  const PatternView upper = top.pattern;
  const PatternView lower = bottom.pattern;
  Csr both = Csr::allocate(
      queue, {upper.rows + lower.rows, lower.cols, upper.entries + lower.entries}, top.values.type);
  int64_t* offsets = both.pattern.offsets.data();
  forEach(queue, both.pattern.offsets.size(), [=] SPGPU_HOST_DEVICE(int64_t row) {
    offsets[row] =
        row < upper.rows ? upper.offsets[row] : upper.entries + lower.offsets[row - upper.rows];
  });
  const auto join = [&](void* joined, const void* first, const void* second, int64_t bytes) {
    copyBytes(queue, joined, first, upper.entries * bytes);
    copyBytes(queue, static_cast<char*>(joined) + upper.entries * bytes, second,
              lower.entries * bytes);
  };
  join(both.pattern.columns.data(), upper.columns, lower.columns, sizeof(int));
  join(both.values.data(), top.values.data, bottom.values.data, sizeOf(both.type));
  return both;
}

}  // namespace spgpu::solvers
