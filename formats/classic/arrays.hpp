// What the classic converters work on: a caller's host arrays, with values of any size.
#pragma once

#include <cstring>

#include "formats/canonical.hpp"

namespace spgpu::classic {

template <class Byte>
struct ValuesOf {
  Byte* data;
  int64_t size;  ///< Of one value.

  [[nodiscard]] Byte* at(int64_t slot) const { return data + slot * size; }
  void copy(int64_t slot, const unsigned char* source) const {
    // A length that the compiler knows saves the call.
    if (size == sizeof(double)) {
      std::memcpy(at(slot), source, sizeof(double));
    } else {
      std::memcpy(at(slot), source, size);
    }
  }
  void clear(int64_t first, int64_t count = 1) const { std::memset(at(first), 0, count * size); }
};

using Values = ValuesOf<unsigned char>;
using ConstValues = ValuesOf<const unsigned char>;

/// Its indices have been checked.
struct Coordinates {
  int rows;
  int cols;
  int entries;
  const int* rowIndices;
  const int* colIndices;
  int base;

  [[nodiscard]] int64_t row(int64_t entry) const { return int64_t{rowIndices[entry]} - base; }
  [[nodiscard]] int64_t column(int64_t entry) const { return int64_t{colIndices[entry]} - base; }
};

/// Entries grouped by a pair of numbers. The groups are the entries of `pattern`, so they ascend,
/// and the members of each keep the order in which they were given.
struct Groups : Canonical {
  /// `pairOf(entry)` is below (majors, minors). The pattern's columns are minors plus `shift`.
  template <class PairOf>
  Groups(int entries, int majors, int64_t minors, int64_t shift, const PairOf& pairOf) {
    const KeyCoder coder(majors, minors);
    Buffer<uint64_t> keys(Queue{}, entries);
#pragma omp parallel for
    for (int entry = 0; entry < entries; ++entry) {
      const auto [major, minor] = pairOf(entry);
      keys[entry] = coder.key(major, minor);
    }
    Canonical::operator=(compressKeys({}, majors, 0, coder, std::move(keys), shift));
  }

  [[nodiscard]] int count() const {
    return static_cast<int>(pattern.columns.size());
  }
  /// Where the group starts in `inputMap.order`, and so where the one before it ends.
  [[nodiscard]] int64_t start(int64_t group) const {
    return inputMap.groupStarts.size() > 0 ? inputMap.groupStarts[group] : group;
  }

  template <class Visit>
  void forEachMember(int64_t group, const Visit& visit) const {
    for (int64_t place = start(group); place < start(group + 1); ++place)
      visit(inputMap.order[place]);
  }
};

}  // namespace spgpu::classic
