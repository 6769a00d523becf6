#include "formats/mixed.hpp"

#include "formats/hack_survey.hpp"
#include "runtime/hash.hpp"
#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

constexpr int64_t hackWeight = 256;

/// What choosing the kinds yields for each hack: its sizes, then its places, in groups.
struct HackPlaces {
  int64_t* slotGroups;
  int64_t* indexGroups;
  uint32_t* longRows;
};

SPGPU_INLINE int64_t indexBytesOf(const Hack& hack, int64_t entries) {
  if (hack.kind == HackKind::diagonal) return hack.steps * int64_t{sizeof(DiagonalStep)};
  return hack.kind == HackKind::narrow ? 4 * int64_t{hack.windows} + 2 * entries : 4 * entries;
}

SPGPU_INLINE int64_t* countOf(MixedCensus& census, const Hack& hack) {
  if (hack.kind == HackKind::narrow) return &census.narrow;
  if (hack.kind == HackKind::wide) return &census.wide;
  return hack.blockRows == 1 ? &census.diagonal : &census.blockDiagonal;
}

MixedCensus chooseKinds(const Queue& queue, const PatternView& pattern, int valueBytes,
                        bool wideOnly, Hack* hacks, HackPlaces places) {
  const auto choose = [=] SPGPU_HOST_DEVICE(int64_t band, MixedCensus & census) {
    const HackSurvey survey(pattern, band);
    const Hack hack = survey.cheapest(valueBytes, wideOnly);
    const int slots = hack.kind == HackKind::diagonal ? hack.steps * bandRows : survey.entries();
    hacks[band] = hack;
    places.slotGroups[band] = divideUp(slots, Hack::slotsPerGroup);
    places.indexGroups[band] = divideUp(indexBytesOf(hack, survey.entries()), Hack::bytesPerGroup);
    places.longRows[band] = hack.longRows;
    atomicIncrease(countOf(census, hack), survey.entries());
  };
  return tally<MixedCensus>(queue, bandCount(pattern.rows), choose, hackWeight);
}

/// Writes one hack's indices and its share of the slot map.
struct HackWriter {
  PatternView pattern;
  MixedView view;
  HackPlaces places;
  Hack* hacks;
  uint8_t* lengths;
  unsigned char* indices;
  const int* newColumns;
  int64_t* entries;

  SPGPU_HOST_DEVICE void operator()(int64_t band) const {
    Hack& stored = hacks[band];
    stored.slotGroup = static_cast<uint32_t>(places.slotGroups[band]);
    stored.indexGroup = static_cast<uint32_t>(places.indexGroups[band]);
    const Hack hack = stored;
    const HackSurvey survey(pattern, band);
    for (int lane = 0; lengths != nullptr && lane < bandRows; ++lane) {
      lengths[band * bandRows + lane] = survey.length(lane);
    }
    if (hack.kind == HackKind::diagonal) {
      writeDiagonals(hack, survey);
    } else {
      writeJagged(band, hack, survey);
    }
  }

  SPGPU_HOST_DEVICE void writeDiagonals(const Hack& hack, const HackSurvey& survey) const {
    auto* steps = reinterpret_cast<DiagonalStep*>(indices + hack.firstIndexByte());
    survey.mergeDiagonals(
        hack, hack.steps, [&](int index, DiagonalStep step, const uint8_t* ranks) {
          steps[index] = step;
          int64_t* entry = entries + hack.firstSlot() + int64_t{index} * bandRows;
          for (int lane = 0; lane < bandRows; ++lane) {
            entry[lane] = hasBit(step.lanes, lane) ? survey.entry(lane, ranks[lane]) : noEntry;
          }
        });
  }

  SPGPU_HOST_DEVICE void writeJagged(int64_t band, const Hack& hack,
                                     const HackSurvey& survey) const {
    auto* words = reinterpret_cast<int*>(indices + hack.firstIndexByte());
    auto* codes = reinterpret_cast<uint16_t*>(words + hack.windows);
    int64_t* entry = entries + hack.firstSlot();
    WindowSet windows;
    view.forEachJagged(band, [&](int lane, int step, int position) {
      entry[position] = survey.entry(lane, step);
      const int column = survey.column(lane, step);
      if (hack.kind == HackKind::narrow) {
        const int window = windows.find(column);
        codes[position] = static_cast<uint16_t>(window << Hack::placeBits | Hack::placeOf(column));
      } else {
        words[position] = newColumns != nullptr ? newColumns[column] : column;
      }
    });
    for (int window = 0; window < windows.count; ++window) words[window] = windows.starts[window];
    for (int slot = survey.entries(); slot % Hack::slotsPerGroup != 0; ++slot) {
      entry[slot] = noEntry;
    }
  }
};

/// Points hacks with equal steps at one copy. A stencil has few distinct hacks, so products then
/// find the steps in cache and need not wait for memory before they can ask for x.
void shareSteps(const Queue& queue, const MixedLayout& layout) {
  constexpr int64_t tableSize = 1 << 16;
  const auto table = Buffer<int64_t>::filled(queue, tableSize, 0);
  int64_t* owners = table.data();  // The last hack with each hash, which is never redirected.
  const MixedView view = layout.view();
  Hack* hacks = layout.hacks.data();
  const auto ownerOf = [=] SPGPU_HOST_DEVICE(const Hack& hack) {
    uint64_t hash = 0;
    for (int index = 0; index < hack.steps; ++index) {
      const DiagonalStep step = view.indicesOf<DiagonalStep>(hack)[index];
      hash = scramble(hash ^ (uint64_t{step.offset} << 32 | step.lanes));
    }
    return owners + hash % tableSize;
  };
  const auto nominate = [=] SPGPU_HOST_DEVICE(int64_t band) {
    if (hacks[band].kind == HackKind::diagonal) atomicRaise(ownerOf(hacks[band]), band);
  };
  const auto redirect = [=] SPGPU_HOST_DEVICE(int64_t band) {
    Hack& hack = hacks[band];
    if (hack.kind != HackKind::diagonal) return;
    const Hack& owner = hacks[*ownerOf(hack)];
    if (&owner == &hack || owner.steps != hack.steps) return;
    for (int index = 0; index < hack.steps; ++index) {
      const DiagonalStep own = view.indicesOf<DiagonalStep>(hack)[index];
      const DiagonalStep other = view.indicesOf<DiagonalStep>(owner)[index];
      if (own.offset != other.offset || own.lanes != other.lanes) return;
    }
    hack.indexGroup = owner.indexGroup;
  };
  forEach(queue, layout.hacks.size(), nominate, bandRows);
  forEach(queue, layout.hacks.size(), redirect, bandRows);
}

void packLongRows(const Queue& queue, const PatternView& pattern, const MixedLayout& layout,
                  int64_t* entries) {
  const Piece* pieces = layout.longRows.pieces.data();
  const int64_t pieceLength = layout.longRows.pieceLength;
  const int* newColumns = layout.renumbering.newColumns.data();
  int* columns = layout.longColumns.data();
  const int lanes = queue.onHost() ? 1 : warpLanes;
  const auto pack = [=] SPGPU_HOST_DEVICE(int64_t thread) {
    const Piece piece = pieces[thread / lanes];
    const int64_t source = pattern.offsets[piece.row] + piece.rank * pieceLength;
    for (int64_t index = thread % lanes; index < piece.length; index += lanes) {
      const int column = pattern.columns[source + index];
      columns[piece.first + index] = newColumns != nullptr ? newColumns[column] : column;
      entries[piece.first + index] = source + index;
    }
  };
  forEach(queue, layout.longRows.pieces.size() * lanes, pack, pieceLength / lanes);
}

}  // namespace

MixedLayout buildMixed(const Queue& queue, const PatternView& pattern, int valueBytes,
                       Renumbering renumbering, SlotMap& map) {
  const int64_t bands = bandCount(pattern.rows);
  MixedLayout layout;
  layout.rows = pattern.rows;
  layout.hacks = {queue, bands};
  layout.renumbering = std::move(renumbering);
  const int* newColumns = layout.renumbering.newColumns.data();

  const Buffer<int64_t> groups(queue, 2 * (bands + 1));
  const Buffer<uint32_t> longRows(queue, bands);
  const HackPlaces places{groups.data(), groups.data() + bands + 1, longRows.data()};
  MixedCensus& census = layout.census;
  census =
      chooseKinds(queue, pattern, valueBytes, newColumns != nullptr, layout.hacks.data(), places);
  const int64_t onDiagonals = census.diagonal + census.blockDiagonal;
  const int64_t jagged = census.narrow + census.wide;
  census.longRows = pattern.entries - onDiagonals - jagged;

  layout.firstLongSlot = sizesToOffsets(queue, places.slotGroups, bands) * Hack::slotsPerGroup;
  layout.indices = {queue, sizesToOffsets(queue, places.indexGroups, bands) * Hack::bytesPerGroup};
  if (jagged > 0) layout.lengths = {queue, bands * bandRows};
  const int64_t slots = layout.firstLongSlot + census.longRows;
  map = {slots, {queue, slots}};
  const HackWriter writer{pattern,
                          layout.view(),
                          places,
                          layout.hacks.data(),
                          layout.lengths.data(),
                          layout.indices.data(),
                          newColumns,
                          map.entries.data()};
  forEach(queue, bands, writer, hackWeight);

  if (onDiagonals > 0) shareSteps(queue, layout);
  if (census.longRows > 0) {
    layout.longRows = cutLongRows(queue, pattern, longRows.data(), PieceEntries::packed);
    layout.longColumns = {queue, census.longRows};
    packLongRows(queue, pattern, layout, map.entries.data() + layout.firstLongSlot);
  }
  return layout;
}

}  // namespace spgpu
