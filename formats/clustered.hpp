// A second layout of a mesh's matrix, for products with several columns. Those spend their time on
// fetching rows of X. So it takes the matrix's rows in an order in which neighbours need the same
// ones, and lets rows with the same columns share each fetch.
//
// Each row's entries keep their order, and long rows are left to the mixed layout's pieces. So a
// product has the same bits with this layout as without it.
#pragma once

#include "formats/mixed.hpp"

namespace spgpu {

/// Consecutive rows with the same columns.
struct alignas(8) RowGroup {
  int first;
  uint32_t rows;  ///< A bit for each, counted from the first.
};

/// A slice is a few groups of about one length. In each step, each of them has a run of columns,
/// and a square block of values with zeros where it lacks a row or a column.
struct ClusteredView {
  static constexpr int sliceGroups = 4;
  static constexpr int mostSide = 3;

  int side;  ///< Of a block.
  int slices;
  const int64_t* firstSteps;  ///< Of each slice, and their end.
  const RowGroup* groups;
  const Run* runs;

  SPGPU_INLINE static int64_t runOf(int64_t step, int group) { return step * sliceGroups + group; }
  template <class Index>
  SPGPU_INLINE static Index slotOf(int side, Index step, int group, int row, int column) {
    return ((step * side + column) * side + row) * sliceGroups + group;
  }
};

struct ClusteredLayout {
  int side;
  Buffer<int64_t> firstSteps;
  Buffer<RowGroup> groups;
  Buffer<Run> runs{};

  [[nodiscard]] ClusteredView view() const {
    return {side, static_cast<int>(firstSteps.size() - 1), firstSteps.data(), groups.data(),
            runs.data()};
  }
  [[nodiscard]] int64_t slots() const { return runs.size() * side * side; }
  [[nodiscard]] int64_t bytes() const { return firstSteps.bytes() + groups.bytes() + runs.bytes(); }
};

}  // namespace spgpu
