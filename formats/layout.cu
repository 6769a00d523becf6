#include "formats/layout.hpp"

#include "formats/feed_reader.hpp"
#include "runtime/lanes.hpp"
#include "runtime/primitives.hpp"
#include "runtime/team.hpp"

namespace spgpu {
namespace {

// Each of these has a lane call visit(lane, column, slot) for the entries of its row in a band, in
// ascending order. A layout with ranks gives the column's rank in its place.

template <class Visit>
SPGPU_INLINE void walkRows(const CsrView& view, int64_t band, const Visit& visit) {
  lanes::each([&](int lane) {
    const int64_t row = band * bandRows + lane;
    if (row >= view.rows || view.isLong(row)) return;
    for (int64_t slot = view.offsets[row]; slot < view.offsets[row + 1]; ++slot)
      visit(lane, view.columns[slot], slot);
  });
}

template <class Visit>
SPGPU_INLINE void walkRows(const EllpackView& view, int64_t band, const Visit& visit) {
  lanes::each([&](int lane) {
    const int64_t row = band * bandRows + lane;
    if (row < view.rows) view.forEachInRow(static_cast<unsigned>(row), view.lengths[row], visit);
  });
}

template <class Visit>
SPGPU_INLINE void walkRows(const DiagonalView& view, int64_t band, const Visit& visit) {
  lanes::each([&](int lane) {
    if (lane >= rowsInBand(view.rows, band)) return;
    const auto row = static_cast<unsigned>(band * bandRows + lane);
    const DiagonalView::Span span = view.diagonalsOf(row);
    for (int64_t diagonal = span.first; diagonal < span.last; ++diagonal)
      visit(lane, static_cast<int>(row + view.offsets[diagonal]), view.slot(row, diagonal));
  });
}

template <class Visit>
SPGPU_INLINE void walkRows(const StencilView& view, int64_t band, const Visit& visit) {
  lanes::each([&](int lane) {
    if (lane >= rowsInBand(view.rows, band)) return;
    const auto row = static_cast<unsigned>(band * bandRows + lane);
    const int64_t place = view.placeOf(row);
    for (int index = 0; index < view.count; ++index) {
      const unsigned column = row + view.diagonals[index].offset;
      if (view.isInside(column))
        visit(lane, static_cast<int>(column),
              view.diagonals[index].start + place + view.flagOf(index));
    }
  });
}

template <class Visit>
SPGPU_INLINE void walkBlocks(const MixedView& view, int64_t band, const Visit& visit) {
  const Hack hack = view.hacks[band];
  const Run* runs = view.indicesOf<Run>(hack);
  const uint32_t leaders =
      lanes::vote([&](int lane) { return Hack::leads(view.lengths[band * bandRows + lane]); });
  int64_t slot = hack.firstSlot();
  for (int step = 0; step < hack.steps; ++step, runs += hack.groups()) {
    lanes::Own<Run> own;
    lanes::each([&](int lane) { own[lane] = runs[lanes::countBefore(leaders >> 1, lane)]; });
    for (int within = 0; within < hack.blockSize; ++within) {
      const uint32_t going = lanes::vote([&](int lane) { return within < own[lane].length(); });
      lanes::each([&](int lane) {
        if (hasBit(going, lane))
          visit(lane, own[lane].first() + within, slot + lanes::countBefore(going, lane));
      });
      slot += lanes::count(going);
    }
  }
}

template <class Visit>
SPGPU_INLINE void walkRows(const MixedView& view, int64_t band, const Visit& visit) {
  const Hack hack = view.hacks[band];
  if (hack.kind == HackKind::blocks) return walkBlocks(view, band, visit);
  if (hack.kind == HackKind::diagonal) {
    return lanes::each([&](int lane) {
      const auto anchor = static_cast<uint32_t>(band * bandRows + hack.anchor(lane));
      for (int index = 0; index < hack.steps; ++index) {
        const DiagonalStep step = view.indicesOf<DiagonalStep>(hack)[index];
        if (hasBit(step.lanes, lane))
          visit(lane, static_cast<int>(anchor + step.offset),
                hack.firstSlot() + index * bandRows + lane);
      }
    });
  }
  const int* words = view.indicesOf<int>(hack);
  for (int step = 0, taken = 0; step < hack.steps; ++step) {
    const uint32_t going =
        lanes::vote([&](int lane) { return step < view.lengths[band * bandRows + lane]; });
    lanes::each([&](int lane) {
      if (!hasBit(going, lane)) return;
      const int position = taken + lanes::countBefore(going, lane);
      const int column = hack.kind == HackKind::wide
                             ? words[position]
                             : words[view.codesOf(hack)[position] >> Hack::placeBits] +
                                   Hack::placeOf(view.codesOf(hack)[position]);
      visit(lane, column, hack.firstSlot() + position);
    });
    taken += lanes::count(going);
  }
}

/// The same without the fill of diagonals.
template <class View>
struct BandWalker {
  View view;
  const uint32_t* present = nullptr;

  template <class Visit>
  SPGPU_HOST_DEVICE void operator()(int64_t band, const Visit& visit) const {
    walkRows(view, band, [&](int lane, int column, int64_t slot) {
      const int64_t bit = slot & ~conjugateBit;
      if (present == nullptr || hasBit(present[bit / 32], static_cast<int>(bit % 32)))
        visit(lane, column, slot);
    });
  }
};

/// Each lane walks its own row, and would write it bit by bit. So the band's entries pass through a
/// window of the team's memory. The places of long rows get rubbish.
template <class View>
struct CopyBand {
  static constexpr int64_t mostWalks = 8;
  static constexpr int bytesOfEntry = sizeof(int64_t) + sizeof(int);

  BandWalker<View> walk;
  int rows;
  int window;
  const int64_t* offsets;
  int* columns;
  int64_t* slots;

  SPGPU_INLINE void operator()(const Team& team, int64_t band) const {
    auto* ownSlots = reinterpret_cast<int64_t*>(team.memory);
    int* ownColumns = reinterpret_cast<int*>(ownSlots + window);
    const int64_t top = band * bandRows;
    const int64_t end = offsets[top + rowsInBand(rows, band)];
    if (end - offsets[top] > mostWalks * window) return copyDirectly(band);
    for (int64_t first = offsets[top]; first < end;) {
      lanes::Own<int64_t> places;
      lanes::Own<int64_t> beyond;
      lanes::each([&](int lane) {
        places[lane] = offsets[lesser<int64_t>(top + lane, rows)] - first;
        beyond[lane] = end - first;
      });
      walk(band, [&](int lane, int column, int64_t slot) {
        const int64_t place = places[lane]++;
        if (place >= window) beyond[lane] = lesser(beyond[lane], place);
        if (place < 0 || place >= window) return;
        ownColumns[place] = column;
        ownSlots[place] = slot;
      });
      team.synchronise();
      team.each(0, static_cast<int>(lesser<int64_t>(window, end - first)), [&](int place) {
        columns[first + place] = ownColumns[place];
        slots[first + place] = ownSlots[place];
      });
      team.synchronise();
      first += lanes::least([&](int lane) { return beyond[lane]; });
    }
  }

  SPGPU_INLINE void copyDirectly(int64_t band) const {
    lanes::Own<int> taken;
    walk(band, [&](int lane, int column, int64_t slot) {
      const int64_t entry = offsets[band * bandRows + lane] + taken[lane]++;
      columns[entry] = column;
      slots[entry] = slot;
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
    lanes::Own<int> counts;
    walk(band, [&](int lane, int /*column*/, int64_t) { ++counts[lane]; });
    lanes::each([&](int lane) {
      if (counts[lane] > 0) offsets[band * bandRows + lane] = counts[lane];
    });
  };
  lanes::forEach(queue, bands, countBand);
  forEach(queue, longRows.count, [=] SPGPU_HOST_DEVICE(int64_t index) {
    atomicIncrease(&offsets[longRows.pieces[index].row], longRows.pieces[index].length);
  });
  sizesToOffsets(queue, offsets, shape.rows);

  const auto copyPiece = [=] SPGPU_HOST_DEVICE(int64_t index) {
    const Piece piece = longRows.pieces[index];
    const int64_t first = offsets[piece.row] + piece.rank * pieceLength;
    for (int entry = 0; entry < piece.length; ++entry) {
      columns[first + entry] = longRows.columns[piece.first + entry];
      slots[first + entry] = longRows.firstSlot + piece.first + entry;
    }
  };
  const auto window = static_cast<int>(
      queue.onHost()
          ? TeamShape::mostBytes / CopyBand<View>::bytesOfEntry
          : std::clamp<int64_t>(1.25 * shape.entries / greater<int64_t>(bands, 1), 256, 960));
  forEachTeam(queue, bands, {warpLanes, window * CopyBand<View>::bytesOfEntry},
              CopyBand<View>{walk, shape.rows, window, offsets, columns, slots});
  forEach(queue, longRows.count, copyPiece, bandRows);
  return recovered;
}

Recovered recover(const Queue& queue, const Shape& /*shape*/, const CsrLayout& layout) {
  return {Pattern::copyOf(queue, layout.pattern.view()), {}};
}

Recovered recover(const Queue& queue, const Shape& shape, const EllpackLayout& layout) {
  return recoverFrom(queue, shape, BandWalker<EllpackView>{layout.view()});
}

Recovered recover(const Queue& queue, const Shape& shape, const DiagonalLayout& layout) {
  return recoverFrom(queue, shape, BandWalker<DiagonalView>{layout.view(), layout.present.data()});
}

Recovered recover(const Queue& queue, const Shape& shape, const StencilLayout& layout) {
  return recoverFrom(queue, shape, BandWalker<StencilView>{layout.view(), layout.present.data()});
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
  if constexpr (decltype(view)::hasFill) walk.present = layout.present.data();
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
  lanes::forEach(queue, bandCount(shape.rows), visitBand);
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

struct SummariseEntry {
  RowSummary* rows;
  Type type;
  EntryReader values;
  const int* columnsByRank;

  template <class T>
  [[nodiscard]] SPGPU_INLINE double signedModulus(int64_t slot) const {
    const T value = values.typed<T>(slot);
    return std::copysign(modulus(value), realPart(value));
  }

  SPGPU_HOST_DEVICE void operator()(int64_t row, int stored, int64_t slot) const {
    const double value = type == Type::realDouble      ? signedModulus<double>(slot)
                         : type == Type::realFloat     ? signedModulus<float>(slot)
                         : type == Type::complexDouble ? signedModulus<ComplexDouble>(slot)
                                                       : signedModulus<ComplexFloat>(slot);
    if ((columnsByRank != nullptr ? columnsByRank[stored] : stored) == row)
      rows[row].diagonal = value;
    // Without their signs, doubles are in the order of their bits.
    atomicRaise(reinterpret_cast<int64_t*>(&rows[row].largest),
                static_cast<int64_t>(bitsOf(value) & INT64_MAX));
  }
};

/// Empty unless the layout holds ranks.
Buffer<int> columnsByRankIn(const Queue& queue, const Layout& layout) {
  const Ranking* ranking = rankingOf(layout);
  return ranking != nullptr ? columnsByRank(queue, *ranking) : Buffer<int>();
}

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
  const Buffer<int> columns = columnsByRankIn(queue, layout);
  const BlockSlots blocks{map.entries.data(), rows, size, columns.data()};
  std::visit([&](const auto& stored) { visitEntries(queue, shape, stored, blocks); }, layout);
  return map;
}

Buffer<RowSummary> summariseRows(const Queue& queue, const Shape& shape, const Layout& layout,
                                 ValuesView values) {
  auto rows = Buffer<RowSummary>::filled(queue, shape.rows, 0);
  const Buffer<int> columns = columnsByRankIn(queue, layout);
  const SummariseEntry summarise{rows.data(), values.type, EntryReader({InputMap{}, values}),
                                 columns.data()};
  std::visit([&](const auto& stored) { visitEntries(queue, shape, stored, summarise); }, layout);
  return rows;
}

}  // namespace spgpu
