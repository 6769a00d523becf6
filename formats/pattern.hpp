// The canonical pattern that every converter starts from: CSR, base 0, each row ascending and
// without duplicates.
#pragma once

#include "runtime/buffer.hpp"

namespace spgpu {

/// Every layout can walk its rows in bands of this many, which is also a warp.
constexpr int bandRows = warpLanes;

SPGPU_INLINE int64_t bandCount(int rows) {
  return divideUp(rows, bandRows);
}

/// Only the last band can be short.
SPGPU_INLINE int rowsInBand(int rows, int64_t band) {
  return static_cast<int>(lesser<int64_t>(bandRows, rows - band * bandRows));
}

/// An array of 32-bit or 64-bit integers.
struct Indices {
  const void* data = nullptr;
  bool wide = false;

  [[nodiscard]] int64_t bytes(int64_t count) const { return count * (wide ? 8 : 4); }
  SPGPU_INLINE int64_t operator[](int64_t index) const {
    return wide ? static_cast<const int64_t*>(data)[index] : static_cast<const int*>(data)[index];
  }
};

struct Shape {
  int rows = 0;
  int cols = 0;
  int64_t entries = 0;
};

struct PatternView : Shape {
  const int64_t* offsets = nullptr;
  const int* columns = nullptr;

  [[nodiscard]] SPGPU_INLINE int64_t length(int64_t row) const {
    return offsets[row + 1] - offsets[row];
  }
};

struct Pattern {
  int rows = 0;
  int cols = 0;
  Buffer<int64_t> offsets;
  Buffer<int> columns;

  /// Queues it, for one on the queue's device.
  static Pattern queuedCopyOf(const Queue& queue, const PatternView& pattern) {
    return {pattern.rows, pattern.cols,
            Buffer<int64_t>::queuedCopyOf(queue, pattern.offsets, int64_t{pattern.rows} + 1),
            Buffer<int>::queuedCopyOf(queue, pattern.columns, pattern.entries)};
  }

  static Pattern copyOf(const Queue& queue, const PatternView& pattern) {
    return {pattern.rows, pattern.cols,
            Buffer<int64_t>::copyOf(queue, pattern.offsets, int64_t{pattern.rows} + 1),
            Buffer<int>::copyOf(queue, pattern.columns, pattern.entries)};
  }

  [[nodiscard]] Shape shape() const { return {rows, cols, columns.size()}; }
  [[nodiscard]] PatternView view() const { return {shape(), offsets.data(), columns.data()}; }
  [[nodiscard]] int64_t bytes() const { return offsets.bytes() + columns.bytes(); }
};

}  // namespace spgpu
