#include "formats/mixed.hpp"

#include "formats/block_survey.hpp"
#include "runtime/hash.hpp"
#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

/// What choosing the kinds yields for each hack: its sizes, then its places, in groups.
struct HackPlaces {
  int64_t* slotGroups;
  int64_t* indexGroups;
  uint32_t* longRows;
};

SPGPU_INLINE int64_t indexBytesOf(const Hack& hack, int64_t entries) {
  if (hack.kind == HackKind::diagonal) return hack.steps * int64_t{sizeof(DiagonalStep)};
  if (hack.kind == HackKind::blocks) return hack.steps * int64_t{sizeof(Run)} * hack.groups();
  return hack.kind == HackKind::narrow ? 4 * int64_t{hack.windows} + 2 * entries : 4 * entries;
}

SPGPU_INLINE int64_t* countOf(MixedCensus& census, const Hack& hack) {
  if (hack.kind == HackKind::narrow) return &census.narrow;
  if (hack.kind == HackKind::wide) return &census.wide;
  if (hack.kind == HackKind::blocks) return &census.blocks;
  return hack.blockSize == 1 ? &census.diagonal : &census.blockDiagonal;
}

struct ChosenHack {
  Hack hack;
  int entries;
};

SPGPU_INLINE ChosenHack chooseKind(const PatternView& pattern, int64_t band, bool rowsAscend,
                                   int valueBytes) {
  const HackSurvey survey(pattern, band);
  if (!rowsAscend) return {survey.plainest(), survey.entries()};
  ChosenHack chosen{survey.cheapest(valueBytes), survey.entries()};
  const bool needsNoIndex = chosen.hack.kind == HackKind::diagonal && survey.longRows() == 0;
  if (needsNoIndex || pattern.cols > Run::mostColumns) return chosen;

  // Blocks hold rows that the other kinds leave to pieces, where an entry has a 32-bit column.
  const BlockSurvey blocks(pattern, band);
  const int inPieces = blocks.rows().entries() - survey.entries();
  const int cost = BlockSurvey::costOf(chosen.hack, indexBytesOf(chosen.hack, chosen.entries)) +
                   inPieces * (int{sizeof(int)} + BlockPolicy::bytesPerStep / warpLanes);
  if (blocks.undercut(chosen.hack, cost)) chosen.entries = blocks.rows().entries();
  return chosen;
}

MixedCensus chooseKinds(const Queue& queue, const PatternView& pattern, bool rowsAscend,
                        int valueBytes, Hack* hacks, HackPlaces places) {
  const auto totals = Buffer<MixedCensus>::filled(queue, 1, 0);
  MixedCensus* census = totals.data();
  lanes::forEach(queue, bandCount(pattern.rows), [=] SPGPU_HOST_DEVICE(int64_t band) {
    const ChosenHack chosen = chooseKind(pattern, band, rowsAscend, valueBytes);
    const Hack& hack = chosen.hack;
    const int entries = chosen.entries;
    const int slots = hack.kind == HackKind::diagonal ? hack.steps * bandRows : entries;
    lanes::once([&] {
      hacks[band] = hack;
      places.slotGroups[band] = divideUp(slots, Hack::slotsPerGroup);
      places.indexGroups[band] = divideUp(indexBytesOf(hack, entries), Hack::bytesPerGroup);
      places.longRows[band] = hack.longRows;
      atomicIncrease(countOf(*census, hack), entries);
      atomicRaise(&census->mostSteps, hack.entrySteps());
    });
  });
  return fetch(queue, census);
}

/// Writes one hack's indices and its share of the slot map.
struct HackWriter {
  PatternView pattern;
  HackPlaces places;
  Hack* hacks;
  uint8_t* lengths;
  unsigned char* indices;
  int64_t* entries;

  SPGPU_HOST_DEVICE void operator()(int64_t band) const {
    lanes::once([&] {
      hacks[band].slotGroup = static_cast<uint32_t>(places.slotGroups[band]);
      hacks[band].indexGroup = static_cast<uint32_t>(places.indexGroups[band]);
    });
    const Hack hack = hacks[band];
    if (hack.kind == HackKind::blocks) return writeBlocks(hack, band);
    const HackSurvey survey(pattern, band);
    if (lengths != nullptr) {
      lanes::each([&](int lane) { lengths[band * bandRows + lane] = survey.length(lane); });
    }
    if (hack.kind == HackKind::diagonal) {
      writeDiagonals(hack, survey);
    } else {
      writeJagged(hack, survey);
    }
  }

  SPGPU_HOST_DEVICE void writeDiagonals(const Hack& hack, const HackSurvey& survey) const {
    auto* steps = reinterpret_cast<DiagonalStep*>(indices + hack.firstIndexByte());
    const auto write = [&](int index, DiagonalStep step, const HackSurvey::Ranks& ranks) {
      lanes::once([&] { steps[index] = step; });
      int64_t* entry = entries + hack.firstSlot() + int64_t{index} * bandRows;
      lanes::each([&](int lane) {
        entry[lane] = hasBit(step.lanes, lane) ? survey.entry(lane, ranks[lane]) : noEntry;
      });
    };
    survey.mergeDiagonals(hack, hack.steps, write);
  }

  SPGPU_HOST_DEVICE void writeJagged(const Hack& hack, const HackSurvey& survey) const {
    auto* words = reinterpret_cast<int*>(indices + hack.firstIndexByte());
    auto* codes = reinterpret_cast<uint16_t*>(words + hack.windows);
    if (hack.kind == HackKind::narrow) {
      survey.mergeWindows(
          [&](int index, int start) { lanes::once([&] { words[index] = start; }); });
    }
    lanes::Own<int> windows;
    const auto writeColumn = [&](int lane, int position, int column) {
      if (hack.kind == HackKind::wide) {
        words[position] = column;
        return;
      }
      while (words[windows[lane]] != Hack::windowOf(column)) ++windows[lane];
      codes[position] = windows[lane] << Hack::placeBits | Hack::placeOf(column);
    };

    int64_t* entry = entries + hack.firstSlot();
    int taken = 0;
    for (int step = 0; step < hack.steps; ++step) {
      const uint32_t going = lanes::vote([&](int lane) { return step < survey.length(lane); });
      lanes::each([&](int lane) {
        if (!hasBit(going, lane)) return;
        const int position = taken + lanes::countBefore(going, lane);
        entry[position] = survey.entry(lane, step);
        writeColumn(lane, position, survey.column(lane, step));
      });
      taken += lanes::count(going);
    }
    pad(entry, taken);
  }

  SPGPU_HOST_DEVICE void writeBlocks(const Hack& hack, int64_t band) const {
    const BlockSurvey survey(pattern, band);
    auto* runs = reinterpret_cast<Run*>(indices + hack.firstIndexByte());
    int64_t* entry = entries + hack.firstSlot();
    HackSurvey::Ranks ranks;
    lanes::Own<int> counts;
    int taken = 0;
    for (int step = 0; step < hack.steps; ++step, runs += hack.groups()) {
      lanes::Own<Run> own;
      lanes::each([&](int lane) {
        own[lane] = survey.runAt(lane, ranks[lane], hack.blockSize);
        counts[lane] += own[lane].length() > 0 ? 1 : 0;
        if (hasBit(survey.leaders(), lane))
          runs[lanes::countBefore(survey.leaders(), lane)] = own[lane];
      });
      for (int within = 0; within < hack.blockSize; ++within) {
        const uint32_t going = lanes::vote([&](int lane) { return within < own[lane].length(); });
        lanes::each([&](int lane) {
          if (hasBit(going, lane))
            entry[taken + lanes::countBefore(going, lane)] =
                survey.rows().entry(lane, ranks[lane]++);
        });
        taken += lanes::count(going);
      }
    }
    pad(entry, taken);
    lanes::each([&](int lane) {
      const int leads = hasBit(survey.leaders(), lane) ? Hack::mostRuns + 1 : 0;
      lengths[band * bandRows + lane] = static_cast<uint8_t>(counts[lane] + leads);
    });
  }

  SPGPU_HOST_DEVICE static void pad(int64_t* entry, int taken) {
    lanes::each([&](int lane) {
      if (taken + lane < roundUp(taken, Hack::slotsPerGroup)) entry[taken + lane] = noEntry;
    });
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
  int* columns = layout.longColumns.data();
  lanes::forEach(queue, layout.longRows.pieces.size(), [=] SPGPU_HOST_DEVICE(int64_t number) {
    const Piece piece = pieces[number];
    const int64_t source = pattern.offsets[piece.row] + piece.rank * pieceLength;
    lanes::each([&](int lane) {
      for (int index = lane; index < piece.length; index += warpLanes) {
        columns[piece.first + index] = pattern.columns[source + index];
        entries[piece.first + index] = source + index;
      }
    });
  });
}

}  // namespace

MixedLayout buildMixed(const Queue& queue, const PatternView& pattern, Ranking ranking,
                       int valueBytes, SlotMap& map) {
  const int64_t bands = bandCount(pattern.rows);
  MixedLayout layout;
  layout.rows = pattern.rows;
  layout.hacks = {queue, bands};
  layout.ranking = std::move(ranking);

  const Buffer<int64_t> groups(queue, 2 * (bands + 1));
  const Buffer<uint32_t> longRows(queue, bands);
  const HackPlaces places{groups.data(), groups.data() + bands + 1, longRows.data()};
  MixedCensus& census = layout.census;
  census = chooseKinds(queue, pattern, layout.ranking.count == 0, valueBytes, layout.hacks.data(),
                       places);
  const int64_t onDiagonals = census.diagonal + census.blockDiagonal;
  const int64_t jagged = census.blocks + census.narrow + census.wide;
  census.longRows = pattern.entries - onDiagonals - jagged;

  layout.firstLongSlot = sizesToOffsets(queue, places.slotGroups, bands) * Hack::slotsPerGroup;
  const int64_t indexGroups = sizesToOffsets(queue, places.indexGroups, bands);
  layout.indices =
      Bytes::filled(queue, indexGroups * Hack::bytesPerGroup + MixedView::spareIndexBytes, 0);
  if (jagged > 0) layout.lengths = {queue, bands * bandRows};
  const int64_t slots = layout.firstLongSlot + census.longRows;
  map = {slots, {queue, slots}};
  const HackWriter writer{
      pattern,           places, layout.hacks.data(), layout.lengths.data(), layout.indices.data(),
      map.entries.data()};
  lanes::forEach(queue, bands, writer);

  if (onDiagonals > 0) shareSteps(queue, layout);
  if (census.longRows > 0) {
    layout.longRows = cutLongRows(queue, pattern, longRows.data(), PieceEntries::packed);
    layout.longColumns = {queue, census.longRows};
    packLongRows(queue, pattern, layout, map.entries.data() + layout.firstLongSlot);
  }
  return layout;
}

}  // namespace spgpu
