#include "formats/ellpack.hpp"

#include "formats/entries.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {

EllpackLayout planEllpack(const Queue& queue, const PatternView& pattern, int hackSize) {
  const int64_t height = hackSize > 0 ? hackSize : pitchFor(pattern.rows);
  const int64_t hacks = divideUp(pattern.rows, height);
  EllpackLayout layout;
  layout.rows = pattern.rows;
  layout.hackSize = static_cast<unsigned>(height);
  layout.hackStarts = Buffer<int64_t>::filled(queue, hacks + 1, 0);
  layout.lengths = {queue, pattern.rows};

  int64_t* hackSlots = layout.hackStarts.data();
  int* lengths = layout.lengths.data();
  forEach(queue, pattern.rows, [=] SPGPU_HOST_DEVICE(int64_t row) {
    lengths[row] = static_cast<int>(pattern.length(row));
    atomicRaise(&hackSlots[row / height], lengths[row] * height);
  });
  layout.slots = sizesToOffsets(queue, hackSlots, hacks);
  if (hackSize == 0) layout.hackStarts = {};
  return layout;
}

void fillEllpack(const Queue& queue, const PatternView& pattern, EllpackLayout& layout,
                 SlotMap& map) {
  layout.columns = Buffer<int>::filled(queue, layout.slots, 0);
  map = {layout.slots, Buffer<int64_t>::filled(queue, layout.slots, 0xff),
         layout.hackStarts.size() == 0 ? layout.hackSize : 0};

  const EllpackView view = layout.view();
  int* columns = layout.columns.data();
  int64_t* entries = map.entries.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    const int64_t step = entry - pattern.offsets[row];
    const int64_t slot = view.firstSlot(static_cast<unsigned>(row)) + step * view.hackSize;
    columns[slot] = pattern.columns[entry];
    entries[slot] = entry;
  });
}

}  // namespace spgpu
