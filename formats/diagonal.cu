#include "formats/diagonal.hpp"

#include "formats/canonical.hpp"
#include "formats/entries.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

/// A GPU may look in its L1 cache, as a stale answer only repeats the mark. Without that, all its
/// threads would queue for the same few words.
SPGPU_INLINE bool isUnmarked(const int64_t* mark) {
#ifdef __CUDA_ARCH__
  return *mark == 0;
#else
  return __atomic_load_n(mark, __ATOMIC_RELAXED) == 0;
#endif
}

/// Sorting takes 32 bytes a key, so an entry has none if it continues a diagonal within its hack.
Buffer<uint64_t> keysOfDiagonals(const Queue& queue, const PatternView& pattern, int64_t height,
                                 const KeyCoder& coder) {
  const Buffer<int64_t> ranks(queue, pattern.entries + 1);
  int64_t* rank = ranks.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    const bool continues =
        row % height > 0 && entryAt(pattern, row - 1, pattern.columns[entry] - 1) >= 0;
    rank[entry] = continues ? 0 : 1;
  });
  Buffer<uint64_t> keys(queue, sizesToOffsets(queue, rank, pattern.entries));
  uint64_t* key = keys.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    if (rank[entry + 1] > rank[entry])
      key[rank[entry]] = coder.key(row / height, pattern.columns[entry] - row + pattern.rows);
  });
  return keys;
}

// The diagonals of the hacks are themselves a pattern, with a hack for a row.

Pattern sortDiagonals(const Queue& queue, const PatternView& pattern, int64_t height) {
  const auto hacks = static_cast<int>(divideUp(pattern.rows, height));
  const KeyCoder coder(hacks, int64_t{pattern.rows} + pattern.cols);
  Buffer<uint64_t> keys = keysOfDiagonals(queue, pattern, height, coder);
  return compressKeys(queue, hacks, 0, coder, std::move(keys), -pattern.rows).pattern;
}

/// For one hack, and without its offsets. It takes a word for every diagonal that there could be.
Pattern markDiagonals(const Queue& queue, const PatternView& pattern) {
  const int64_t possible = int64_t{pattern.rows} + pattern.cols;
  const auto ranks = Buffer<int64_t>::filled(queue, possible + 1, 0);
  int64_t* rank = ranks.data();
  forEachEntry(
      queue, pattern,
      [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
        int64_t* mark = &rank[pattern.columns[entry] - row + pattern.rows];
        if (isUnmarked(mark)) atomicRaise(mark, 1);
      },
      columnsForThread);
  Pattern found{1, 0, {}, {queue, sizesToOffsets(queue, rank, possible)}};
  int* offsets = found.columns.data();
  forEach(queue, possible, [=] SPGPU_HOST_DEVICE(int64_t place) {
    if (rank[place + 1] > rank[place])
      offsets[rank[place]] = static_cast<int>(place - pattern.rows);
  });
  return found;
}

int reachOf(const Queue& queue, const Buffer<int>& offsets) {
  if (offsets.size() == 0) return 0;
  return greater(-fetch(queue, offsets.data()), fetch(queue, offsets.data() + offsets.size() - 1));
}

}  // namespace

DiagonalLayout planDiagonal(const Queue& queue, const PatternView& pattern, int hackSize) {
  const int64_t height = hackSize > 0 ? hackSize : pitchFor(pattern.rows);
  const bool marks = hackSize == 0 && int64_t{pattern.rows} + pattern.cols <= pattern.entries;
  Pattern found = marks ? markDiagonals(queue, pattern) : sortDiagonals(queue, pattern, height);

  DiagonalLayout layout;
  layout.rows = pattern.rows;
  layout.cols = pattern.cols;
  layout.hackSize = static_cast<unsigned>(height);
  layout.slots = found.columns.size() * height;
  if (hackSize > 0) layout.hackStarts = std::move(found.offsets);
  layout.offsets = std::move(found.columns);
  if (hackSize == 0) layout.reach = reachOf(queue, layout.offsets);
  return layout;
}

void fillDiagonal(const Queue& queue, const PatternView& pattern, DiagonalLayout& layout,
                  SlotMap& map) {
  const int64_t slots = layout.slots;
  map = {slots, Buffer<int64_t>::filled(queue, slots, 0xff),
         layout.hackStarts.size() == 0 ? layout.hackSize : 0};
  const DiagonalView view = layout.view();
  int64_t* entries = map.entries.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    const DiagonalView::Span span = view.diagonalsOf(static_cast<unsigned>(row));
    const auto offset = static_cast<int>(pattern.columns[entry] - row);
    const int64_t diagonal = lowerBound(view.offsets, span.first, span.last, offset);
    entries[view.slot(static_cast<unsigned>(row), diagonal)] = entry;
  });
  layout.present = markPresent(queue, map);
}

Buffer<uint32_t> markPresent(const Queue& queue, const SlotMap& map) {
  const int64_t slots = map.slots;
  const int64_t* entries = map.entries.data();
  Buffer<uint32_t> marks(queue, divideUp(slots, 32));
  uint32_t* present = marks.data();
  const auto mark = [=] SPGPU_HOST_DEVICE(int64_t word) {
    uint32_t bits = 0;
    for (int bit = 0; bit < 32 && word * 32 + bit < slots; ++bit) {
      if (entries[word * 32 + bit] != noEntry) bits |= 1U << bit;
    }
    present[word] = bits;
  };
  forEach(queue, marks.size(), mark, 32);
  return marks;
}

}  // namespace spgpu
