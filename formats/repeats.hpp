// Finds values and rows that repeat. Two rows are the same if they have the same values, to the
// bit, at the same distances from the diagonal.
#pragma once

#include <optional>

#include "formats/feed.hpp"
#include "formats/statistics.hpp"

namespace spgpu {

/// Whether there are several entries, and all have one finite value.
bool hasUniformValues(const Queue& queue, const PatternView& pattern, const EntryValues& values);

Repetition measureRepetition(const Queue& queue, const PatternView& pattern,
                             const EntryValues& values);

struct DistinctRows {
  Buffer<int> firsts;      ///< The first row of each kind, ascending.
  Buffer<uint16_t> codes;  ///< For each row, its kind.

  static constexpr int most = 1 << 16;
};

/// Nothing if there are more than `most`.
std::optional<DistinctRows> findDistinctRows(const Queue& queue, const PatternView& pattern,
                                             const EntryValues& values, int most);

}  // namespace spgpu
