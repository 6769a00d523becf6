// From a caller's CSR or COO indices, in any order, to the canonical pattern.
#pragma once

#include "formats/feed.hpp"
#include "formats/pattern.hpp"

namespace spgpu {

/// The arrays may lie on the host or on any GPU.
struct InputPattern {
  Shape shape;
  bool compressed = true;  ///< Whether `rows` holds CSR offsets, or a row for each entry.
  Indices rows;
  Indices columns;
  int base = 0;
};

struct Canonical {
  Pattern pattern;
  InputMap inputMap;
};

/// Checks every index, sorts, and merges duplicates.
Canonical canonicalize(const Queue& queue, const InputPattern& input);

/// Packs a coordinate into a key that sorts by row, then by column.
struct KeyCoder {
  KeyCoder(int64_t rows, int64_t cols) : columnBits(bitsFor(cols)), rowBits(bitsFor(rows)) {}

  [[nodiscard]] SPGPU_INLINE uint64_t key(int64_t row, int64_t column) const {
    return static_cast<uint64_t>(row) << columnBits | static_cast<uint64_t>(column);
  }
  [[nodiscard]] SPGPU_INLINE int64_t column(uint64_t key) const {
    return static_cast<int64_t>(key & ((uint64_t{1} << columnBits) - 1));
  }

  int columnBits;
  int rowBits;
};

/// The pattern that holds each distinct key once. `columnShift` is added to every column.
Canonical compressKeys(const Queue& queue, int rows, int cols, const KeyCoder& coder,
                       Buffer<uint64_t> keys, int64_t columnShift = 0);

/// The transposed pattern; its input map leads to the entries of `pattern`.
Canonical transpose(const Queue& queue, const PatternView& pattern);

}  // namespace spgpu
