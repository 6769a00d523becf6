#include "formats/diagonal.hpp"

#include "formats/canonical.hpp"
#include "formats/entries.hpp"

namespace spgpu {

DiagonalLayout planDiagonal(const Queue& queue, const PatternView& pattern, int hackSize) {
  const int64_t height = hackSize > 0 ? hackSize : pitchFor(pattern.rows);
  const auto hacks = static_cast<int>(divideUp(pattern.rows, height));

  // The diagonals of the hacks are themselves a pattern, with a hack for a row.
  const KeyCoder coder(hacks, int64_t{pattern.rows} + pattern.cols);
  Buffer<uint64_t> keys(queue, pattern.entries);
  uint64_t* key = keys.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    key[entry] = coder.key(row / height, pattern.columns[entry] - row + pattern.rows);
  });
  Pattern found = compressKeys(queue, hacks, 0, coder, std::move(keys), -pattern.rows).pattern;

  DiagonalLayout layout;
  layout.rows = pattern.rows;
  layout.cols = pattern.cols;
  layout.hackSize = static_cast<unsigned>(height);
  layout.slots = found.columns.size() * height;
  if (hackSize > 0) layout.hackStarts = std::move(found.offsets);
  layout.offsets = std::move(found.columns);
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

  layout.present = {queue, divideUp(slots, 32)};
  uint32_t* present = layout.present.data();
  const auto mark = [=] SPGPU_HOST_DEVICE(int64_t word) {
    uint32_t bits = 0;
    for (int bit = 0; bit < 32 && word * 32 + bit < slots; ++bit) {
      if (entries[word * 32 + bit] != noEntry) bits |= 1U << bit;
    }
    present[word] = bits;
  };
  forEach(queue, layout.present.size(), mark, 32);
}

}  // namespace spgpu
