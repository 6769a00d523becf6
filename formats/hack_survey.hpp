// Looks at the 32 rows of one hack of the mixed layout, a lane for each, and finds their cheapest
// kind.
#pragma once

#include <climits>

#include "formats/mixed.hpp"
#include "runtime/lanes.hpp"

namespace spgpu {

struct HackPolicy {
  /// A row is long if it is beyond both this length and this multiple of the hack's mean.
  static constexpr int alwaysShort = 32;
  static constexpr int multipleOfMean = 2;
  static constexpr int mostBlockRows = 15;
};

class HackSurvey {
 public:
  /// Which entry of each row is next.
  using Ranks = lanes::Own<int>;

  SPGPU_HOST_DEVICE HackSurvey(const PatternView& pattern, int64_t band,
                               int longest = Hack::mostSteps)
      : pattern_(pattern), top_(band * bandRows), rows_(rowsInBand(pattern.rows, band)) {
    lanes::each([&](int lane) {
      if (lane >= rows_) return;
      firsts_[lane] = pattern.offsets[top_ + lane];
      lengths_[lane] = static_cast<int>(pattern.length(top_ + lane));
    });
    const int total = lanes::sum([&](int lane) { return lesser(length(lane), longest); });
    const int longestShort = lesser(
        greater(HackPolicy::multipleOfMean * total / rows_, HackPolicy::alwaysShort), longest);
    longRows_ = lanes::vote([&](int lane) { return length(lane) > longestShort; });
    lanes::each([&](int lane) { lengths_[lane] = hasBit(longRows_, lane) ? 0 : length(lane); });
    entries_ = lanes::sum([&](int lane) { return length(lane); });
  }

  [[nodiscard]] SPGPU_INLINE uint32_t longRows() const { return longRows_; }

  /// Whether the row has the columns of the one above it in the hack, and there are any.
  [[nodiscard]] SPGPU_HOST_DEVICE bool repeatsRowAbove(int lane) const {
    if (lane == 0 || startsRun(lane)) return false;
    for (int rank = 1; rank < length(lane); ++rank) {
      if (column(lane, rank) != column(lane, rank - length(lane))) return false;
    }
    return true;
  }

  /// These count the hack's own rows only, not the long ones.
  [[nodiscard]] SPGPU_INLINE int entries() const { return entries_; }
  [[nodiscard]] SPGPU_INLINE int length(int lane) const { return lengths_[lane]; }
  [[nodiscard]] SPGPU_INLINE int64_t entry(int lane, int rank) const {
    return firsts_[lane] + rank;
  }
  [[nodiscard]] SPGPU_INLINE int column(int lane, int rank) const {
    return pattern_.columns[entry(lane, rank)];
  }

  /// The hack that holds columns in any order, all but its place in the arrays.
  [[nodiscard]] SPGPU_HOST_DEVICE Hack plainest() const {
    const auto longest =
        static_cast<uint8_t>(lanes::greatest([&](int lane) { return length(lane); }));
    return {0, 0, longRows_, entries_ > 0 ? HackKind::wide : HackKind::diagonal, longest, 0, 1, 0};
  }

  /// Likewise for rows that ascend, which all the rest needs too.
  [[nodiscard]] SPGPU_HOST_DEVICE Hack cheapest(int valueBytes) const {
    Hack jagged = plainest();
    if (entries_ == 0) return jagged;
    Hack diagonal{0, 0, longRows_, HackKind::diagonal, 0, 0, 1, 0};

    // Diagonals win if their fill costs less than 16-bit columns would.
    const int budget =
        lesser(entries_ * (valueBytes + 2) / (bandRows * valueBytes + 8), Hack::mostSteps);
    if (jagged.steps <= budget) {
      if (fitsOnDiagonals(diagonal, budget)) return diagonal;
      if (findBlocks(diagonal) && fitsOnDiagonals(diagonal, budget)) return diagonal;
    }

    const int windows = mergeWindows([](int, int) {});
    if (windows > 0 && 4 * windows < 2 * entries_) {
      jagged.kind = HackKind::narrow;
      jagged.windows = static_cast<uint8_t>(windows);
    }
    return jagged;
  }

  /// Merges the rows into ascending steps, calling emit(index, step, ranks). Returns the number
  /// of steps, or -1 if it is over `budget`.
  template <class Emit>
  SPGPU_HOST_DEVICE int mergeDiagonals(const Hack& hack, int budget, const Emit& emit) const {
    lanes::Own<int64_t> anchors;
    lanes::each([&](int lane) { anchors[lane] = top_ + hack.anchor(lane); });
    Ranks ranks;
    const auto offsetOf = [&](int lane) {
      return ranks[lane] < length(lane) ? column(lane, ranks[lane]) - anchors[lane] : INT64_MAX;
    };
    for (int index = 0;; ++index) {
      const auto isBehind = [&](int lane) { return index + length(lane) - ranks[lane] > budget; };
      if (lanes::vote(isBehind) != 0) return -1;
      const int64_t offset = lanes::least(offsetOf);
      if (offset == INT64_MAX) return index;
      const uint32_t present = lanes::vote([&](int lane) { return offsetOf(lane) == offset; });
      emit(index, DiagonalStep{static_cast<uint32_t>(offset), present}, ranks);
      lanes::each([&](int lane) { ranks[lane] += hasBit(present, lane) ? 1 : 0; });
    }
  }

  /// Calls emit(index, start) for the windows that the columns fall in, ascending. Returns their
  /// number, or -1 if there are too many.
  template <class Emit>
  SPGPU_HOST_DEVICE int mergeWindows(const Emit& emit) const {
    Ranks ranks;
    const auto windowOf = [&](int lane) {
      return ranks[lane] < length(lane) ? Hack::windowOf(column(lane, ranks[lane])) : INT_MAX;
    };
    for (int index = 0;; ++index) {
      const int start = lanes::least(windowOf);
      if (start == INT_MAX) return index;
      if (index == Hack::mostWindows) return -1;
      emit(index, start);
      lanes::each([&](int lane) {
        while (windowOf(lane) == start) ++ranks[lane];
      });
    }
  }

 private:
  SPGPU_HOST_DEVICE bool fitsOnDiagonals(Hack& hack, int budget) const {
    const int steps = mergeDiagonals(hack, budget, [](int, DiagonalStep, const Ranks&) {});
    hack.steps = static_cast<uint8_t>(steps);
    return steps >= 0;
  }

  /// Guesses the block size from the second run of like rows, as the first may be cut short. A
  /// wrong guess only loses the saving.
  SPGPU_HOST_DEVICE bool findBlocks(Hack& hack) const {
    const uint32_t starts = lanes::vote([&](int lane) { return lane > 0 && startsRun(lane); });
    const int second = lanes::first(starts);
    const int size = lanes::first(starts & (starts - 1)) - second;
    if (size < 2 || size > HackPolicy::mostBlockRows) return false;
    hack.blockSize = size & 15;
    hack.blockPhase = (size - second % size) % size & 15;
    return true;
  }

  /// Whether the row differs from the one above in its length, or its first or last column.
  [[nodiscard]] SPGPU_HOST_DEVICE bool startsRun(int lane) const {
    const int last = length(lane) - 1;
    return last < 0 || pattern_.length(top_ + lane - 1) != length(lane) ||
           column(lane, 0) != column(lane, -length(lane)) || column(lane, last) != column(lane, -1);
  }

  PatternView pattern_;
  int64_t top_;
  int rows_;
  lanes::Own<int64_t> firsts_;
  lanes::Own<int> lengths_;
  int entries_ = 0;
  uint32_t longRows_ = 0;
};

}  // namespace spgpu
