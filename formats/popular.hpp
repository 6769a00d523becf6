// In a graph a few columns hold much of the entries. A vector product keeps their elements of x in
// shared memory, in a table whose places are known from the column alone.
#pragma once

#include "formats/pattern.hpp"

namespace spgpu {

/// Of wider elements a table holds too few to repay the cache that it takes.
constexpr int widestPopularElement = 8;

struct PopularView {
  const int* columns = nullptr;  ///< The most used of those that hash to each place, or -1.
  int places = 0;

  [[nodiscard]] SPGPU_INLINE unsigned placeOf(unsigned column) const {
    constexpr unsigned goldenRatio = 0x9e3779b9;
    return static_cast<unsigned>(uint64_t{column * goldenRatio} * static_cast<unsigned>(places) >>
                                 32);
  }
};

struct PopularColumns {
  Buffer<int> columns;
  double share = 0;  ///< Of a fixed sample of the entries, those that lie in these columns.

  [[nodiscard]] PopularView view() const {
    return {columns.data(), static_cast<int>(columns.size())};
  }
};

PopularColumns findPopularColumns(const Queue& queue, const PatternView& pattern, int places);

}  // namespace spgpu
