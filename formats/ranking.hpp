// A cache holds whole sectors of x, and in a graph most of a sector is seldom read. Numbered by how
// often they are used, the columns that matter share their sectors, and the cache holds more.
#pragma once

#include "formats/pattern.hpp"

namespace spgpu {

struct Ranking {
  static constexpr int unused = -1;

  Buffer<int> ranks;  ///< For each column. Empty: the columns keep their numbers.
  int count = 0;      ///< Of the columns that have an entry, and so a rank.
};

/// Replaces each column of the pattern by its rank. No entry moves, so rows no longer ascend.
Ranking rankColumns(const Queue& queue, Pattern& pattern);

void restoreColumns(const Queue& queue, const Ranking& ranking, Pattern& pattern);

Buffer<int> columnsByRank(const Queue& queue, const Ranking& ranking);

}  // namespace spgpu
