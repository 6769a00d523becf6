// The columns of one row of A·B, found by a team in its own memory: in a hash table if they are
// few, and else in a bitmap. Each function returns their count, and lists them in ascending order
// unless `columns` is null.
#pragma once

#include <climits>

#include "algebra/rows.cuh"
#include "runtime/lanes.hpp"

namespace spgpu {

struct Factors {
  PatternView a;
  PatternView b;
  int alongBits;  ///< 2^alongBits lanes share a row of B, and the others take other entries of A.

  /// Calls visit(columns, length, first, step) for each row of B that the row of A picks, with this
  /// lane's share of it, until that returns false.
  template <class Visit>
  SPGPU_INLINE void forEachRowOfB(const Team& team, int row, const Visit& visit) const {
    const int along = lesser(1 << alongBits, team.size);
    const int across = greater(team.size >> alongBits, 1);
    const int64_t end = a.offsets[row + 1];
    for (int64_t entry = a.offsets[row] + (team.lane >> alongBits); entry < end; entry += across) {
      const int picked = a.columns[entry];
      const int64_t first = b.offsets[picked];
      const auto length = static_cast<int>(b.offsets[picked + 1] - first);
      if (!visit(b.columns + first, length, team.lane & (along - 1), along)) return;
    }
  }
};

/// Double hashing, at most half full.
struct HashUnion {
  int capacity;  ///< A power of 2, and no less than the team's size.
  int slotBits;

  explicit HashUnion(int capacity) : capacity(capacity), slotBits(bitsFor(capacity) + 1) {}

  [[nodiscard]] int bytes(bool lists) const {
    return static_cast<int>(sizeof(int)) * ((lists ? 3 : 2) * capacity + 1);
  }

  /// It gives up at some count above the capacity. Only a row that fits can be listed.
  SPGPU_INLINE int operator()(const Team& team, const Factors& factors, int row,
                              int* columns) const {
    int* table = reinterpret_cast<int*>(team.memory);
    int* counter = table + 2 * capacity;
    int* list = counter + 1;
    team.each(0, 2 * capacity, [&](int slot) { table[slot] = vacant; });
    if (team.leads()) *counter = 0;
    team.synchronise();
    factors.forEachRowOfB(team, row, [&](const int* picked, int length, int first, int step) {
      for (int index = first; index < length; index += step) {
        const int column = picked[index];
        if (!isNew(team, table, column)) continue;
        const int place = team.increment(counter);
        if (place >= capacity) return false;
        if (columns != nullptr) list[place] = column;
      }
      return true;
    });
    team.synchronise();
    const int count = *counter;
    if (columns == nullptr) return count;
    team.sort(list, count);
    team.each(0, count, [&](int place) { columns[place] = list[place]; });
    return count;
  }

 private:
  static constexpr int vacant = -1;

  SPGPU_INLINE bool isNew(const Team& team, int* table, int column) const {
    // The first hash spreads runs of columns evenly. The second parts those that meet all the same.
    for (uint32_t slot = column * 0x9e3779b9U >> (32 - slotBits);;
         slot = (slot + (column * 0x85ebca6bU >> 20 | 1)) & (2 * capacity - 1)) {
      const int found = team.exchangeIf(table + slot, vacant, column);
      if (found == vacant || found == column) return found == vacant;
    }
  }
};

/// A bit for each column in a window, which moves along the row and skips what is empty.
struct BitmapUnion {
  static constexpr int teamSize = 256;
  static constexpr int mostWords = 8192;

  int words;

  explicit BitmapUnion(int cols) : words(lesser<int>(divideUp(cols, 32), mostWords)) {}

  [[nodiscard]] int bytes(bool /*lists*/) const {
    return static_cast<int>(sizeof(int)) * (words + teamSize + 1);
  }

  SPGPU_INLINE int operator()(const Team& team, const Factors& factors, int row,
                              int* columns) const {
    auto* bits = reinterpret_cast<uint32_t*>(team.memory);
    int* counts = reinterpret_cast<int*>(bits + words);
    int* next = counts + teamSize;  // Negated, since the least is wanted.
    int count = 0;
    for (int start = 0; start != INT_MAX;) {
      team.each(0, words, [&](int word) { bits[word] = 0; });
      if (team.leads()) *next = -INT_MAX;
      team.synchronise();
      team.raise(next, -mark(team, factors, row, start, bits));
      team.synchronise();
      count += list(team, bits, counts, start, columns != nullptr ? columns + count : nullptr);
      start = -*next;
      team.synchronise();
    }
    return count;
  }

 private:
  /// Returns the least column beyond the window that this lane has seen.
  SPGPU_INLINE int mark(const Team& team, const Factors& factors, int row, int start,
                        uint32_t* bits) const {
    int beyond = INT_MAX;
    factors.forEachRowOfB(team, row, [&](const int* picked, int length, int first, int step) {
      const int64_t skipped = start > 0 ? lowerBound(picked, 0, length, start) : 0;
      for (int64_t index = skipped + first; index < length; index += step) {
        const int place = picked[index] - start;
        if (place >= 32 * words) {
          beyond = lesser(beyond, picked[index]);
          break;
        }
        team.setBits(bits + place / 32, 1U << place % 32);
      }
      return true;
    });
    return beyond;
  }

  /// Each lane takes a stretch of words.
  SPGPU_INLINE int list(const Team& team, const uint32_t* bits, int* counts, int start,
                        int* columns) const {
    const int stretch = static_cast<int>(divideUp(words, team.size)) | 1;  // Odd, for the banks.
    const int first = team.lane * stretch;
    const int end = lesser(first + stretch, words);
    int count = 0;
    for (int word = first; word < end; ++word) count += lanes::count(bits[word]);
    counts[team.lane] = count;
    team.synchronise();
    int place = 0;
    count = 0;
    for (int lane = 0; lane < team.size; ++lane) {
      if (lane == team.lane) place = count;
      count += counts[lane];
    }
    for (int word = first; columns != nullptr && word < end; ++word) {
      for (uint32_t left = bits[word]; left != 0; left &= left - 1)
        columns[place++] = start + 32 * word + lanes::first(left);
    }
    return count;
  }
};

}  // namespace spgpu
