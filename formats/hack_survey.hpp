// Looks at the 32 rows of one hack of the mixed layout, and finds their cheapest kind.
#pragma once

#include "formats/mixed.hpp"

namespace spgpu {

struct HackPolicy {
  /// A row is long if it is beyond both this length and this multiple of the hack's mean.
  static constexpr int alwaysShort = 32;
  static constexpr int multipleOfMean = 2;
  static constexpr int mostBlockRows = 15;
};

/// The distinct windows that a narrow hack's columns fall in.
struct WindowSet {
  int starts[Hack::mostWindows];
  int count = 0;
  int recent = 0;

  /// The number of the column's window, added if it is new; -1 if there is no room for it.
  SPGPU_INLINE int find(int column) {
    const int start = column - Hack::placeOf(column);
    if (count > 0 && starts[recent] == start) return recent;
    recent = 0;
    while (recent < count && starts[recent] != start) ++recent;
    if (recent == Hack::mostWindows) return -1;
    if (recent == count) starts[count++] = start;
    return recent;
  }
};

class HackSurvey {
 public:
  SPGPU_HOST_DEVICE HackSurvey(const PatternView& pattern, int64_t band)
      : columns_(pattern.columns), offsets_(pattern.offsets + band * bandRows), band_(band) {
    const int lanes = rowsInBand(pattern.rows, band);
    int64_t total = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      total += lesser<int64_t>(offsets_[lane + 1] - offsets_[lane], Hack::mostSteps);
    }
    const int64_t longestShort = lesser<int64_t>(
        greater<int64_t>(HackPolicy::multipleOfMean * total / lanes, HackPolicy::alwaysShort),
        Hack::mostSteps);
    for (int lane = 0; lane < lanes; ++lane) {
      const int64_t length = offsets_[lane + 1] - offsets_[lane];
      if (length > longestShort) {
        longRows_ |= 1U << lane;
        continue;
      }
      lengths_[lane] = static_cast<uint8_t>(length);
      entries_ += lengths_[lane];
      longest_ = greater(longest_, lengths_[lane]);
    }
  }

  /// These count the hack's own rows only, not the long ones.
  [[nodiscard]] SPGPU_INLINE int entries() const { return entries_; }
  [[nodiscard]] SPGPU_INLINE uint8_t length(int lane) const { return lengths_[lane]; }
  [[nodiscard]] SPGPU_INLINE int64_t entry(int lane, int rank) const {
    return offsets_[lane] + rank;
  }
  [[nodiscard]] SPGPU_INLINE int column(int lane, int rank) const {
    return columns_[entry(lane, rank)];
  }

  /// All but its place in the arrays.
  [[nodiscard]] SPGPU_HOST_DEVICE Hack cheapest(int valueBytes, bool wideOnly) const {
    Hack jagged{0, 0, longRows_, HackKind::wide, longest_, 0, 1, 0};
    Hack diagonal{0, 0, longRows_, HackKind::diagonal, 0, 0, 1, 0};
    if (entries_ == 0) return diagonal;
    if (wideOnly) return jagged;

    // Diagonals win if their fill costs less than 16-bit columns would.
    const int budget =
        lesser(entries_ * (valueBytes + 2) / (bandRows * valueBytes + 8), int{Hack::mostSteps});
    if (fitsOnDiagonals(diagonal, budget)) return diagonal;
    if (findBlocks(diagonal) && fitsOnDiagonals(diagonal, budget)) return diagonal;

    const int windows = countWindows();
    if (windows > 0 && 4 * windows < 2 * entries_) {
      jagged.kind = HackKind::narrow;
      jagged.windows = static_cast<uint8_t>(windows);
    }
    return jagged;
  }

  /// Merges the rows into ascending steps, calling emit(index, step, ranks), where `ranks` says
  /// which entry of each row is next. Returns the number of steps, or -1 if it is over `budget`.
  template <class Emit>
  SPGPU_HOST_DEVICE int mergeDiagonals(const Hack& hack, int budget, const Emit& emit) const {
    uint8_t ranks[bandRows] = {};
    for (int index = 0;; ++index) {
      int64_t least = INT64_MAX;
      uint32_t lanes = 0;
      int mostLeft = 0;
      for (int lane = 0; lane < bandRows; ++lane) {
        if (ranks[lane] == lengths_[lane]) continue;
        mostLeft = greater(mostLeft, lengths_[lane] - ranks[lane]);
        const int64_t offset = column(lane, ranks[lane]) - (band_ * bandRows + hack.anchor(lane));
        if (offset < least) lanes = 0;
        least = lesser(least, offset);
        if (offset == least) lanes |= 1U << lane;
      }
      if (index + mostLeft > budget) return -1;
      if (lanes == 0) return index;
      emit(index, DiagonalStep{static_cast<uint32_t>(least), lanes}, ranks);
      for (int lane = 0; lane < bandRows; ++lane) ranks[lane] += hasBit(lanes, lane) ? 1 : 0;
    }
  }

 private:
  SPGPU_HOST_DEVICE bool fitsOnDiagonals(Hack& hack, int budget) const {
    const int steps = mergeDiagonals(hack, budget, [](int, DiagonalStep, const uint8_t*) {});
    hack.steps = static_cast<uint8_t>(steps);
    return steps >= 0;
  }

  /// Guesses the block size from the second run of like rows, as the first may be cut short. A
  /// wrong guess only loses the saving.
  SPGPU_HOST_DEVICE bool findBlocks(Hack& hack) const {
    const int first = runFrom(0);
    const int size = first < bandRows ? runFrom(first) : 0;
    if (size < 2 || size > HackPolicy::mostBlockRows) return false;
    hack.blockRows = size & 15;
    hack.blockPhase = (size - first % size) % size & 15;
    return true;
  }

  [[nodiscard]] SPGPU_HOST_DEVICE int runFrom(int first) const {
    const int length = lengths_[first];
    int lane = first + 1;
    while (lane < bandRows && length > 0 && lengths_[lane] == length &&
           column(lane, 0) == column(first, 0) &&
           column(lane, length - 1) == column(first, length - 1)) {
      ++lane;
    }
    return lane - first;
  }

  /// 0 if there are too many.
  [[nodiscard]] SPGPU_HOST_DEVICE int countWindows() const {
    WindowSet windows;
    for (int lane = 0; lane < bandRows; ++lane) {
      for (int rank = 0; rank < lengths_[lane]; ++rank) {
        if (windows.find(column(lane, rank)) < 0) return 0;
      }
    }
    return windows.count;
  }

  const int* columns_;
  const int64_t* offsets_;
  int64_t band_;
  uint8_t lengths_[bandRows] = {};
  uint8_t longest_ = 0;
  int entries_ = 0;
  uint32_t longRows_ = 0;
};

}  // namespace spgpu
