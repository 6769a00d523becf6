// The rows of A·B as merges of the sorted rows of B, after Gremse and others (2015). A team keeps
// its place in each of them in registers, and yields one entry at each step. That needs no table
// and no sort, but a step looks at all terms, so it pays only where the rows of B overlap.
#pragma once

#include "algebra/product.hpp"

namespace spgpu {

/// The most entries in a row of A, and in any row of B.
constexpr int longestMerge = 256;

/// For each capacity that a merge can have, the rows of A that have more entries.
struct LongerRows {
  static constexpr int ranks = 11;
  /// 8, 12, 16, 24 and so on.
  SPGPU_INLINE static constexpr int capacityOf(int rank) { return (8 + rank % 2 * 4) << rank / 2; }

  int64_t counts[ranks];
};
static_assert(LongerRows::capacityOf(LongerRows::ranks - 1) == longestMerge);

/// Leaves each merged row's length in place of its offset. `others` gets the rows that are too
/// long.
std::vector<Tier> countMerges(const Queue& queue, const PatternView& a, const PatternView& b,
                              const LongerRows& longer, const Pattern& c, Buffer<int>& others);

/// Queues the writing of the merged rows' columns, or their values, or both.
void fillMerges(const Queue& queue, const CsrRef& a, const CsrRef& b, const PatternView& c,
                const Schedule& schedule, int* columns, void* values);

}  // namespace spgpu
