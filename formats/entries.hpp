// A parallel loop over a pattern's entries that stays balanced whatever the row lengths.
#pragma once

#include "formats/feed.hpp"
#include "formats/pattern.hpp"
#include "runtime/hash.hpp"
#include "runtime/parallel.hpp"

namespace spgpu {

/// The row that holds `entry`, known to be `firstRow` or a later one.
SPGPU_INLINE int64_t rowOfEntry(const PatternView& pattern, int64_t entry, int64_t firstRow = 0) {
  return lowerBound(pattern.offsets, firstRow + 1, int64_t{pattern.rows}, entry + 1) - 1;
}

/// The entry in that row and column, or `noEntry`.
SPGPU_INLINE int64_t entryAt(const PatternView& pattern, int64_t row, int column) {
  const int64_t end = pattern.offsets[row + 1];
  const int64_t entry = lowerBound(pattern.columns, pattern.offsets[row], end, column);
  return entry < end && pattern.columns[entry] == column ? entry : noEntry;
}

/// A GPU's thread takes so many entries, which share one search for their row. More suit a body
/// that reads only columns.
constexpr int entriesForThread = 4;
constexpr int columnsForThread = 16;

/// Queues body(row, entry) for every entry.
template <class Body>
void forEachEntry(const Queue& queue, const PatternView& pattern, const Body& body,
                  int chunkOnGpu = entriesForThread) {
  const int64_t chunk = queue.onHost() ? 4096 : chunkOnGpu;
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

/// The first entry that fails test(row, entry), or their number.
template <class Test>
int64_t firstEntryToFail(const Queue& queue, const PatternView& pattern, const Test& test) {
  const auto fromEnd = Buffer<int64_t>::filled(queue, 1, 0);
  int64_t* farthest = fromEnd.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    if (!test(row, entry)) atomicRaise(farthest, pattern.entries - entry);
  });
  return pattern.entries - fetch(queue, farthest);
}

/// For a test that most matrices fail at once, and so need no pass over their entries.
template <class Test>
bool allEntriesPass(const Queue& queue, const PatternView& pattern, const Test& test) {
  const int64_t samples = lesser<int64_t>(pattern.entries, 256);
  const auto fails = [=] SPGPU_HOST_DEVICE(int64_t sample) {
    const auto entry = static_cast<int64_t>(scramble(sample) % pattern.entries);
    return !test(rowOfEntry(pattern, entry), entry);
  };
  return findFirst(queue, samples, fails) == samples &&
         firstEntryToFail(queue, pattern, test) == pattern.entries;
}

}  // namespace spgpu
