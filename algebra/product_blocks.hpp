// Products of matrices of dense blocks, as systems of equations have them. The pattern is found for
// one row and one column of each block.
#pragma once

#include "algebra/product.hpp"

namespace spgpu {

/// Whether the row may have the columns of the one before, by its length and its ends.
SPGPU_INLINE bool looksRepeated(const PatternView& pattern, int row) {
  const int64_t length = pattern.length(row);
  if (row == 0 || length < 2 || pattern.length(row - 1) != length) return false;
  const int* columns = pattern.columns + pattern.offsets[row];
  return columns[0] == columns[-length] && columns[length - 1] == columns[-1];
}

/// For each row, how many directly before it have its columns; and a zero after the last.
Buffer<uint8_t> findRepeatedRows(const Queue& queue, const PatternView& pattern);

/// The blocks are found, not assumed, so any factors give the right product.
class BlockFactors {
 public:
  /// The patterns must outlive it.
  BlockFactors(const Queue& queue, const PatternView& a, const PatternView& b);

  /// Their product has C's rows that are the first of a run, and the first column of each block.
  [[nodiscard]] PatternView left() const { return left_.view(); }
  [[nodiscard]] PatternView right() const { return width_ > 1 ? right_.view() : b_; }

  /// From that product. Leaves the length of each row of C, and returns the greatest. The tiers get
  /// the first of each few rows that are summed together.
  int64_t count(const Queue& queue, const PatternView& ofBlocks, int64_t* lengths,
                std::vector<Tier>& tiers) const;
  void list(const Queue& queue, const PatternView& ofBlocks, const Pattern& c) const;

  Runs runs;

 private:
  PatternView b_;
  int width_ = 1;  ///< All of B's columns come in aligned groups of so many.
  Pattern left_;
  Pattern right_;
};

}  // namespace spgpu
