// A parallel loop over a pattern's entries that stays balanced whatever the row lengths.
#pragma once

#include "formats/pattern.hpp"
#include "runtime/parallel.hpp"

namespace spgpu {

/// The row that holds `entry`, known to be `firstRow` or a later one.
SPGPU_INLINE int64_t rowOfEntry(const PatternView& pattern, int64_t entry, int64_t firstRow = 0) {
  return lowerBound(pattern.offsets, firstRow + 1, int64_t{pattern.rows}, entry + 1) - 1;
}

/// Queues body(row, entry) for every entry.
template <class Body>
void forEachEntry(const Queue& queue, const PatternView& pattern, const Body& body) {
  const int64_t chunk = queue.onHost() ? 4096 : 4;  // Entries that share one search for their row.
  const auto visitChunk = [=] SPGPU_HOST_DEVICE(int64_t index) {
    const int64_t last = lesser(pattern.entries, (index + 1) * chunk);
    int64_t row = rowOfEntry(pattern, index * chunk);
    for (int64_t entry = index * chunk; entry < last; ++entry) {
      if (entry >= pattern.offsets[row + 1]) ++row;
      if (entry >= pattern.offsets[row + 1]) row = rowOfEntry(pattern, entry, row);
      body(row, entry);
    }
  };
  forEach(queue, divideUp(pattern.entries, chunk), visitChunk, chunk);
}

}  // namespace spgpu
