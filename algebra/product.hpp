// SpGEMM: C = A·B, row by row after Gustavson. Rows are sorted into tiers by their length in C, so
// that each is worked on in on-chip memory of about its own size. Nothing else needs more room than
// a list of rows.
#pragma once

#include <optional>
#include <vector>

#include "formats/csr.hpp"

namespace spgpu {

/// The rows of C that have at most `capacity` entries, and are too long for the tier before.
struct Tier {
  int capacity;
  Buffer<int> rows;  ///< In no order, and with those of later tiers. The first has no list.
};

/// Part of a row that is too long for any tier.
struct RowPiece {
  int row;
  int first;  ///< Within the row.
};

/// How the sums of a product are shared out. It has no say in their bits.
struct Schedule {
  static constexpr int longestPiece = 512;

  int lanes = 1;  ///< As many as suit a row of B.
  std::vector<Tier> tiers{};
  Buffer<RowPiece> pieces{};
  bool isMasked = false;  ///< Whether C's pattern lacks some of the product's entries.

  /// For the same factors, and a pattern that keeps at most so many entries of each row.
  [[nodiscard]] Schedule masked(int capacity) const;
  [[nodiscard]] int64_t bytes() const;
};

struct ProductPattern {
  Pattern pattern;
  Schedule schedule;

  [[nodiscard]] int64_t bytes() const { return pattern.bytes() + schedule.bytes(); }
};

/// The symbolic half. The rows of A may be in any order, and repeat columns. A product that would
/// not fit with values of that type is refused with its size.
ProductPattern multiplyPatterns(const Queue& queue, const PatternView& a, const PatternView& b,
                                Type type);

struct ProductLimits {
  int64_t entries = INT64_MAX;
  /// Of two entries. By default, so many that finding the size cannot take far too long.
  double products = 500 * static_cast<double>(entries);
};

/// The same, or nothing if it would exceed those.
std::optional<ProductPattern> multiplyPatternsWithin(const Queue& queue, const PatternView& a,
                                                     const PatternView& b, Type type,
                                                     ProductLimits most);

/// Queues the numeric half. Each entry is summed in the order of A's row.
void multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b, const PatternView& c,
                    const Schedule& schedule, void* values);

/// The same, into a new array.
Bytes multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b, const ProductPattern& c);

}  // namespace spgpu
