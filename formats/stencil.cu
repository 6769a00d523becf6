#include "formats/stencil.hpp"

#include <climits>

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

/// All but where the diagonals start.
StencilView shapeOf(const Queue& queue, const DiagonalLayout& plan) {
  StencilView view{plan.rows, plan.cols, static_cast<int>(plan.offsets.size()), 0, plan.reach};
  std::vector<int> offsets(std::size(view.diagonals), INT_MIN);
  copyBytes(queue, offsets.data(), plan.offsets.data(), plan.offsets.bytes());
  for (size_t index = 0; index < offsets.size(); ++index)
    view.diagonals[index].offset = offsets[index];
  return view;
}

/// Lays out the entries of some rows on the diagonals from `first` on, a pitch apart. A null list
/// has all rows.
SlotMap placeRows(const Queue& queue, const PatternView& pattern, const DiagonalLayout& plan,
                  int first, const int* rows, int count) {
  const int64_t pitch = pitchFor(count);
  const int64_t diagonals = plan.offsets.size() - first;
  const int* offsets = plan.offsets.data() + first;
  SlotMap map{diagonals * pitch, Buffer<int64_t>::filled(queue, diagonals * pitch, 0xff), pitch};
  int64_t* entries = map.entries.data();
  forEach(queue, count, [=] SPGPU_HOST_DEVICE(int64_t place) {
    const int64_t row = rows != nullptr ? rows[place] : place;
    int64_t diagonal = 0;
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      const int64_t offset = pattern.columns[entry] - row;
      while (offsets[diagonal] < offset) ++diagonal;
      if (offsets[diagonal] == offset) entries[diagonal * pitch + place] = entry;
    }
  });
  return map;
}

}  // namespace

StencilLayout buildMirrored(const Queue& queue, const PatternView& pattern,
                            const DiagonalLayout& plan, Symmetry symmetry, SlotMap& map) {
  StencilView view = shapeOf(queue, plan);
  const int lower = view.count / 2;
  map = placeRows(queue, pattern, plan, lower, nullptr, pattern.rows);
  for (int index = 0; index < view.count; ++index) {
    StencilView::Diagonal& diagonal = view.diagonals[index];
    const int64_t upper = greater(index, view.count - 1 - index) - lower;
    // Below the main diagonal, the value lies with the row that has the number of the column.
    diagonal.start = static_cast<int>(upper * map.pitch + lesser(diagonal.offset, 0));
  }
  view.conjugated = symmetry == Symmetry::hermitian ? lower : 0;
  return {view, 0, {}, markPresent(queue, map)};
}

StencilLayout buildTable(const Queue& queue, const PatternView& pattern, const DiagonalLayout& plan,
                         DistinctRows rows, SlotMap& map) {
  StencilView view = shapeOf(queue, plan);
  const auto distinct = static_cast<int>(rows.firsts.size());
  map = placeRows(queue, pattern, plan, 0, rows.firsts.data(), distinct);
  for (int index = 0; index < view.count; ++index)
    view.diagonals[index].start = static_cast<int>(index * map.pitch);
  view.codes = rows.codes.data();
  return {view, distinct, std::move(rows.codes), markPresent(queue, map)};
}

}  // namespace spgpu
