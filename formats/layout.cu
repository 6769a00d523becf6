#include "formats/layout.hpp"

#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

/// Calls visit(lane, column, slot) for the true entries of a band, each row's in ascending order.
/// A layout with ranks gives the column's rank in its place.
template <class View>
struct BandWalker {
  View view;
  const uint32_t* present = nullptr;

  template <class Visit>
  SPGPU_HOST_DEVICE void operator()(int64_t band, const Visit& visit) const {
    view.forEachInBand(band, [&](int lane, int column, int64_t slot) {
      if (present == nullptr || hasBit(present[slot / 32], static_cast<int>(slot % 32))) {
        visit(lane, column, slot);
      }
    });
  }
};

template <class View>
Recovered recoverFrom(const Queue& queue, const Shape& shape, const BandWalker<View>& walk,
                      const LongRowsView& longRows = {}, int64_t pieceLength = 0) {
  Recovered recovered{{shape.rows,
                       shape.cols,
                       Buffer<int64_t>::filled(queue, int64_t{shape.rows} + 1, 0),
                       {queue, shape.entries}},
                      {queue, shape.entries}};
  int64_t* offsets = recovered.pattern.offsets.data();
  int* columns = recovered.pattern.columns.data();
  int64_t* slots = recovered.slots.data();
  const int64_t bands = bandCount(shape.rows);

  const auto countBand = [=] SPGPU_HOST_DEVICE(int64_t band) {
    walk(band, [&](int lane, int /*column*/, int64_t) { ++offsets[band * bandRows + lane]; });
  };
  forEach(queue, bands, countBand, bandRows);
  forEach(queue, longRows.count, [=] SPGPU_HOST_DEVICE(int64_t index) {
    atomicIncrease(&offsets[longRows.pieces[index].row], longRows.pieces[index].length);
  });
  sizesToOffsets(queue, offsets, shape.rows);

  const auto copyBand = [=] SPGPU_HOST_DEVICE(int64_t band) {
    int taken[bandRows] = {};
    walk(band, [&](int lane, int column, int64_t slot) {
      const int64_t entry = offsets[band * bandRows + lane] + taken[lane]++;
      columns[entry] = column;
      slots[entry] = slot;
    });
  };
  const auto copyPiece = [=] SPGPU_HOST_DEVICE(int64_t index) {
    const Piece piece = longRows.pieces[index];
    const int64_t first = offsets[piece.row] + piece.rank * pieceLength;
    for (int entry = 0; entry < piece.length; ++entry) {
      columns[first + entry] = longRows.columns[piece.first + entry];
      slots[first + entry] = longRows.firstSlot + piece.first + entry;
    }
  };
  forEach(queue, bands, copyBand, bandRows);
  forEach(queue, longRows.count, copyPiece, bandRows);
  return recovered;
}

Recovered recover(const Queue& queue, const Shape& shape, const CsrLayout& layout) {
  const PatternView pattern = layout.pattern.view();
  return {{shape.rows, shape.cols,
           Buffer<int64_t>::copyOf(queue, pattern.offsets, int64_t{shape.rows} + 1),
           Buffer<int>::copyOf(queue, pattern.columns, shape.entries)},
          {}};
}

Recovered recover(const Queue& queue, const Shape& shape, const EllpackLayout& layout) {
  return recoverFrom(queue, shape, BandWalker<EllpackView>{layout.view()});
}

Recovered recover(const Queue& queue, const Shape& shape, const DiagonalLayout& layout) {
  return recoverFrom(queue, shape, BandWalker<DiagonalView>{layout.view(), layout.present.data()});
}

Recovered recover(const Queue& queue, const Shape& shape, const MixedLayout& layout) {
  const MixedView view = layout.view();
  return recoverFrom(queue, shape, BandWalker<MixedView>{view}, view.longRows,
                     layout.longRows.pieceLength);
}

/// Queues visit(row, column or rank, slot) for every entry, in no order.
template <class Stored, class Visit>
void visitEntries(const Queue& queue, const Shape& shape, const Stored& layout, Visit visit) {
  const auto view = layout.view();
  BandWalker<std::remove_const_t<decltype(view)>> walk{view};
  LongRowsView longRows;
  if constexpr (std::is_same_v<Stored, DiagonalLayout>) walk.present = layout.present.data();
  if constexpr (decltype(view)::hasLongRows) longRows = view.longRows;
  const auto visitBand = [=] SPGPU_HOST_DEVICE(int64_t band) {
    walk(band,
         [&](int lane, int column, int64_t slot) { visit(band * bandRows + lane, column, slot); });
  };
  const auto visitPiece = [=] SPGPU_HOST_DEVICE(int64_t index) {
    const Piece piece = longRows.pieces[index];
    for (int64_t entry = piece.first; entry < piece.first + piece.length; ++entry) {
      visit(piece.row, longRows.columns[entry], longRows.firstSlot + entry);
    }
  };
  forEach(queue, bandCount(shape.rows), visitBand, bandRows);
  forEach(queue, longRows.count, visitPiece, bandRows);
}

struct BlockSlots {
  int64_t* slots;
  int64_t rows;
  int size;
  const int* columnsByRank;  ///< Null unless the layout holds ranks.

  SPGPU_HOST_DEVICE void operator()(int64_t row, int stored, int64_t slot) const {
    const int column = columnsByRank != nullptr ? columnsByRank[stored] : stored;
    const int place = column - static_cast<int>(row) / size * size;
    if (row < rows && place >= 0 && place < size) slots[place * rows + row] = slot;
  }
};

}  // namespace

Recovered recoverPattern(const Queue& queue, const Shape& shape, const Layout& layout) {
  Recovered recovered =
      std::visit([&](const auto& stored) { return recover(queue, shape, stored); }, layout);
  if (const Ranking* ranking = rankingOf(layout))
    restoreColumns(queue, *ranking, recovered.pattern);
  return recovered;
}

Canonical transposeSlots(const Queue& queue, const Recovered& recovered) {
  Canonical transposed = transpose(queue, recovered.pattern.view());
  const int64_t* slots = recovered.slots.data();
  int64_t* order = transposed.inputMap.order.data();
  forEach(queue, recovered.slots.size(),
          [=] SPGPU_HOST_DEVICE(int64_t entry) { order[entry] = slots[order[entry]]; });
  return transposed;
}

SlotMap diagonalBlockSlots(const Queue& queue, const Shape& shape, const Layout& layout, int size) {
  const int64_t rows = lesser(shape.rows, shape.cols);
  SlotMap map{rows * size, Buffer<int64_t>::filled(queue, rows * size, 0xff)};
  static_assert(noEntry == -1);
  const Ranking* ranking = rankingOf(layout);
  const Buffer<int> columns = ranking != nullptr ? columnsByRank(queue, *ranking) : Buffer<int>();
  const BlockSlots blocks{map.entries.data(), rows, size, columns.data()};
  std::visit([&](const auto& stored) { visitEntries(queue, shape, stored, blocks); }, layout);
  return map;
}

}  // namespace spgpu
