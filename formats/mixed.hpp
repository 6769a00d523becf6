// The layout behind `auto`. Each hack of 32 rows takes the kind that costs it the fewest bytes,
// and rows much longer than their neighbours leave it as pieces. docs/formats.md has pictures.
#pragma once

#include "formats/feed.hpp"
#include "formats/long_rows.hpp"
#include "formats/popular.hpp"
#include "formats/ranking.hpp"
#include "formats/statistics.hpp"

namespace spgpu {

enum class HackKind : uint8_t {
  /// Each step has one column offset for all 32 rows, and a slot for each row.
  diagonal,
  /// Jagged: step k holds the k-th entry of the rows that have one, and no padding. A column is
  /// 16 bits: one of the hack's windows, and a place in it.
  narrow,
  /// Jagged, with 32-bit columns.
  wide,
  /// Jagged, where a step holds a run of consecutive columns for each row. Neighbouring rows with
  /// the same columns form a group, and share their runs.
  blocks,
};

/// Consecutive columns. A group that has ended has runs of length 0.
struct Run {
  static constexpr int lengthBits = 4;
  static constexpr int longest = 8;
  static constexpr int mostColumns = 1 << (32 - lengthBits);

  uint32_t code;

  SPGPU_INLINE static Run of(int first, int length) {
    return {static_cast<uint32_t>(first) << lengthBits | length};
  }
  [[nodiscard]] SPGPU_INLINE int first() const { return static_cast<int>(code >> lengthBits); }
  [[nodiscard]] SPGPU_INLINE int length() const {
    return static_cast<int>(code & ((1U << lengthBits) - 1));
  }
};

struct alignas(16) Hack {
  static constexpr int slotsPerGroup = 8;
  static constexpr int bytesPerGroup = 16;
  static constexpr int mostSteps = 255;
  /// In a hack of blocks a row's length counts runs, and the next bit says if it leads a group.
  static constexpr int mostRuns = 127;
  static constexpr int placeBits = 11;
  static constexpr int mostWindows = 1 << (16 - placeBits);

  uint32_t slotGroup;   ///< Where its values start,
  uint32_t indexGroup;  ///< and its steps, windows and codes, columns, or runs.
  uint32_t longRows;    ///< The lanes that it leaves to pieces.
  HackKind kind;
  uint8_t steps;
  uint8_t windows;  ///< Or groups.
  /// The rows of a block on a diagonal, which share their columns; or the longest run.
  uint8_t blockSize : 4;
  uint8_t blockPhase : 4;  ///< The rows of its first block that lie in the hack before.

  [[nodiscard]] SPGPU_INLINE int64_t firstSlot() const {
    return int64_t{slotGroup} * slotsPerGroup;
  }
  [[nodiscard]] SPGPU_INLINE int64_t firstIndexByte() const {
    return int64_t{indexGroup} * bytesPerGroup;
  }
  [[nodiscard]] SPGPU_INLINE int groups() const { return windows; }
  /// Those that a thread takes, an entry at a time.
  [[nodiscard]] SPGPU_INLINE int entrySteps() const {
    return kind == HackKind::blocks ? steps * blockSize : steps;
  }
  SPGPU_INLINE static bool leads(int length) { return length > mostRuns; }
  /// The lane, possibly negative, from which a diagonal hack counts this lane's columns.
  [[nodiscard]] SPGPU_INLINE int anchor(int lane) const {
    return blockSize == 1 ? lane : lane - (lane + blockPhase) % blockSize;
  }
  SPGPU_INLINE static int placeOf(int codeOrColumn) {
    return codeOrColumn & ((1 << placeBits) - 1);
  }
  SPGPU_INLINE static int windowOf(int column) { return column - placeOf(column); }
};

struct alignas(8) DiagonalStep {
  uint32_t offset;  ///< Column less anchor row, modulo 2^32.
  uint32_t lanes;   ///< Those that have an entry.
};

struct MixedView {
  int rows = 0;
  const Hack* hacks = nullptr;
  const uint8_t* lengths = nullptr;  ///< 0 for a long row. Null if no hack is jagged.
  const unsigned char* indices = nullptr;
  LongRowsView longRows;
  PopularView popular;
  MixedCensus census{};
  int64_t slots = 0;
  int64_t indexBytes = 0;

  /// Kernels read a few indices beyond a hack's last, which is faster than asking each time.
  static constexpr int spareIndexBytes = 256;
  static constexpr bool hasFill = false;
  static constexpr bool hasLongRows = true;

  template <class Index>
  [[nodiscard]] SPGPU_INLINE const Index* indicesOf(const Hack& hack) const {
    return reinterpret_cast<const Index*>(indices + hack.firstIndexByte());
  }
  [[nodiscard]] SPGPU_INLINE const uint16_t* codesOf(const Hack& hack) const {
    return reinterpret_cast<const uint16_t*>(indicesOf<int>(hack) + hack.windows);
  }

  /// Whether long rows hold an eighth of the entries or more, as under a power law.
  [[nodiscard]] bool isSkewed() const { return 8 * census.longRows >= slots; }

  [[nodiscard]] SPGPU_INLINE bool isLong(int64_t row) const {
    return hasBit(hacks[row / bandRows].longRows, static_cast<int>(row % bandRows));
  }

  /// Calls visit(lane, position) for the entries of a jagged hack, in storage order.
  template <class Visit>
  SPGPU_INLINE void forEachJagged(int64_t band, const Visit& visit) const {
    const uint8_t* length = lengths + band * bandRows;
    uint8_t live[bandRows];
    int liveCount = 0;
    for (int lane = 0; lane < bandRows; ++lane) {
      if (length[lane] > 0) live[liveCount++] = static_cast<uint8_t>(lane);
    }
    for (int step = 0, position = 0; liveCount > 0; ++step) {
      int kept = 0;
      for (int index = 0; index < liveCount; ++index) {
        const uint8_t lane = live[index];
        visit(lane, position++);
        live[kept] = lane;
        kept += length[lane] > step + 1 ? 1 : 0;
      }
      liveCount = kept;
    }
  }

  template <class Visit>
  SPGPU_INLINE void forEachInBand(int64_t band, const Visit& visit) const {
    const Hack hack = hacks[band];
    const int64_t first = hack.firstSlot();
    if (hack.kind == HackKind::diagonal) {
      forEachOnDiagonals(band, hack, visit);
    } else if (hack.kind == HackKind::blocks) {
      forEachInBlocks(band, hack, visit);
    } else if (hack.kind == HackKind::narrow) {
      const int* windows = indicesOf<int>(hack);
      const uint16_t* codes = codesOf(hack);
      forEachJagged(band, [&](int lane, int position) {
        const int code = codes[position];
        visit(lane, windows[code >> Hack::placeBits] + Hack::placeOf(code), first + position);
      });
    } else {
      const int* columns = indicesOf<int>(hack);
      forEachJagged(
          band, [&](int lane, int position) { visit(lane, columns[position], first + position); });
    }
  }

 private:
  template <class Visit>
  SPGPU_INLINE void forEachInBlocks(int64_t band, const Hack& hack, const Visit& visit) const {
    int groupOf[bandRows];
    for (int lane = 0, group = -1; lane < bandRows; ++lane) {
      group += Hack::leads(lengths[band * bandRows + lane]) ? 1 : 0;
      groupOf[lane] = group;
    }
    int64_t slot = hack.firstSlot();
    for (int step = 0; step < hack.entrySteps(); ++step) {
      const Run* runs = indicesOf<Run>(hack) + int64_t{step / hack.blockSize} * hack.groups();
      const int within = step % hack.blockSize;
      for (int lane = 0; lane < bandRows; ++lane) {
        const Run run = runs[groupOf[lane]];
        if (within < run.length()) visit(lane, run.first() + within, slot++);
      }
    }
  }

  template <class Visit>
  SPGPU_INLINE void forEachOnDiagonals(int64_t band, const Hack& hack, const Visit& visit) const {
    int anchors[bandRows];
    for (int lane = 0; lane < bandRows; ++lane) anchors[lane] = hack.anchor(lane);
    for (int index = 0; index < hack.steps; ++index) {
      const DiagonalStep step = indicesOf<DiagonalStep>(hack)[index];
      const int64_t slot = hack.firstSlot() + int64_t{index} * bandRows;
      const auto column = static_cast<int>(static_cast<uint32_t>(band * bandRows) + step.offset);
      if (step.lanes == ~0U && hack.blockSize == 1) {  // The usual case, which vectorises.
        for (int lane = 0; lane < bandRows; ++lane) visit(lane, column + lane, slot + lane);
        continue;
      }
      for (int lane = 0; lane < bandRows; ++lane) {
        if (hasBit(step.lanes, lane)) visit(lane, column + anchors[lane], slot + lane);
      }
    }
  }
};

/// One that has hacks of blocks, for which a GPU has other kernels.
struct BlockedView : MixedView {};

struct MixedLayout {
  int rows = 0;
  int64_t firstLongSlot = 0;
  Buffer<Hack> hacks;
  Buffer<uint8_t> lengths;
  Bytes indices;
  LongRows longRows;
  Buffer<int> longColumns;
  PopularColumns popular;
  Ranking ranking;  ///< If there is one, the layout holds ranks in place of columns.
  MixedCensus census{};

  [[nodiscard]] MixedView view() const {
    return {rows,
            hacks.data(),
            lengths.data(),
            indices.data(),
            longRows.view(longColumns.data(), firstLongSlot),
            popular.view(),
            census,
            firstLongSlot + longColumns.size(),
            bytes()};
  }
  [[nodiscard]] int64_t bytes() const {
    return hacks.bytes() + lengths.bytes() + indices.bytes() + longRows.pieces.bytes() +
           longColumns.bytes() + popular.columns.bytes() + ranking.ranks.bytes();
  }
};

/// `ranking` is what rankColumns has done to the pattern, if anything.
MixedLayout buildMixed(const Queue& queue, const PatternView& pattern, Ranking ranking,
                       int valueBytes, SlotMap& map);

}  // namespace spgpu
