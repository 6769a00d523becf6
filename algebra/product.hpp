// SpGEMM: C = A·B, row by row after Gustavson. There are three ways, which a sample chooses from:
// merges (product_merge.hpp), blocks (product_blocks.hpp), and tables for all else. Rows are sorted
// into tiers by their length, so that each is worked on with about as much as it needs.
#pragma once

#include <optional>
#include <vector>

#include "formats/csr.hpp"

namespace spgpu {

/// The rows that have at most `capacity` entries, and are too long for the tier before.
struct Tier {
  int capacity;
  Buffer<int> rows;  ///< In no order, and perhaps with those of later tiers. Empty for all.
};

/// Part of a row that is too long for any tier.
struct RowPiece {
  int row;
  int first;  ///< Within the row.
};

/// For each row of a factor, and one more: how many rows just before it have the same columns.
struct Runs {
  Buffer<uint8_t> inA;
  Buffer<uint8_t> inB;
};

/// How the sums of a product are shared out. It follows from the factors' patterns alone.
struct Schedule {
  static constexpr int longestPiece = 512;
  /// The rows of a block that are summed together, and as many of B's are read for each search.
  static constexpr int tallestBlock = 3;

  int lanes = 1;               ///< As many as suit a row of B.
  std::vector<Tier> merges{};  ///< By the length of A's row,
  std::vector<Tier> tiers{};   ///< and the other rows by that of C's.
  Buffer<RowPiece> pieces{};
  Runs runs{};            ///< Empty unless there are blocks.
  bool isMasked = false;  ///< Whether C's pattern differs from the product's.

  /// For the same real factors in double, and a pattern that has at most so many entries in each
  /// row.
  [[nodiscard]] Schedule masked(int capacity) &&;
  [[nodiscard]] int64_t bytes() const;
};

struct ProductPattern {
  Pattern pattern;
  Schedule schedule;
  bool lacksColumns = false;  ///< Those of the merged rows, which come with the first values.

  [[nodiscard]] int64_t bytes() const { return pattern.bytes() + schedule.bytes(); }
};

struct ProductLimits {
  int64_t entries = INT64_MAX;
  /// Of two entries. By default, so many that finding the size cannot take far too long.
  double products = 500 * static_cast<double>(entries);
};

/// The symbolic half, or nothing if it would exceed the limits. The rows of A may be in any order,
/// and repeat columns. A product that would not fit with values of that type is refused with its
/// size.
std::optional<ProductPattern> planProduct(const Queue& queue, const PatternView& a,
                                          const PatternView& b, Type type, ProductLimits most = {});

/// The same with all its columns, for those who need no values.
std::optional<Pattern> multiplyPatterns(const Queue& queue, const PatternView& a,
                                        const PatternView& b, Type type, ProductLimits most = {});

/// Queues the numeric half, into a new array. It also writes the columns that are lacking.
Bytes multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b, ProductPattern& c);

/// The same again, with the same bits.
void multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b, const PatternView& c,
                    const Schedule& schedule, void* values);

}  // namespace spgpu
