// What a pattern's structure says about how to store and multiply it.
#pragma once

#include "formats/pattern.hpp"

namespace spgpu {

struct RowStatistics {
  int64_t shortest = 0;
  int64_t longest = 0;
  int64_t empty = 0;
};

/// How an entry's column compares with that of the same entry in the next row, as shares of a
/// fixed sample of the entries.
struct Locality {
  double scattered = 0;  ///< Not in the same few sectors: a warp's read of x does not coalesce.
  double distant = 0;    ///< Not even near: the read is unlikely to hit in the L1 cache.
  /// Beside those: so far from the diagonal that a block's row of X has left L2 when it is read
  /// again.
  double remote = 0;

  [[nodiscard]] bool isMostlyDistant() const { return distant > 0.5; }
};

struct PatternStatistics {
  RowStatistics rows;
  Locality locality;
};

/// It waits once.
PatternStatistics measurePattern(const Queue& queue, const PatternView& pattern);

/// The shares of a fixed sample of the rows that repeat another of its rows.
struct Repetition {
  double ofOffsets = 0;  ///< In the distances of their entries from the diagonal,
  double ofValues = 0;   ///< and in their values too.
};

/// How many entries each part of the mixed layout holds, and the steps of its longest hack.
struct MixedCensus {
  int64_t diagonal;
  int64_t blockDiagonal;
  int64_t blocks;
  int64_t narrow;
  int64_t wide;
  int64_t longRows;
  int64_t mostSteps;
};

/// A kernel is handed the diagonals of a stencil among its parameters. These are enough for 27
/// points with 4 unknowns each.
constexpr int mostStencilDiagonals = 135;

/// The 32-bit groups of the mixed layout's hacks reach this far, with room to spare for padding.
constexpr int64_t mostMixedEntries = int64_t{1} << 33;

}  // namespace spgpu
