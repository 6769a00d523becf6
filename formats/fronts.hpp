// The fronts of a multifrontal factorisation (Duff and Reid, 1983), as kernels see them.
//
// A front is a dense, square matrix. Its first rows are its pivots. Eliminating them leaves an
// update matrix among the others, which its parent adds to its own front. Rows and columns have one
// list, so the same fronts serve any factorisation whose pivots stay within them.
#pragma once

#include "runtime/portable.hpp"

namespace spgpu {

/// A front is cut into square tiles of this side.
constexpr int tileSide = 64;
/// A task takes so many tiles of a column, which then share the loads of one factor.
constexpr int tilesPerTask = 2;

/// The elements in the first columns of a lower triangle.
template <class Count>
SPGPU_INLINE constexpr Count trapezoid(Count rows, int columns) {
  return columns * rows - Count{columns} * (columns - 1) / 2;
}

/// The place of an element in a lower triangle that is packed column by column.
template <class Count>
SPGPU_INLINE constexpr Count packedPlace(Count rows, int row, int column) {
  return trapezoid(rows, column) + row - column;
}

/// Fronts are numbered by their depth in the tree, the deepest first. The factor's columns follow
/// the same order.
struct Front {
  int order;
  int pivots;
  int firstColumn;  ///< The factor's column for the first pivot.
  int firstChild;   ///< Its children are consecutive.
  int children;
  int ancestor;   ///< The nearest that has pivots, or -1.
  int firstTile;  ///< Its rows of tiles, counted over all fronts.
  int tasks;      ///< Of the factorisation.
  /// The fronts that must finish before it writes its update matrix, since they read that memory.
  int firstReader;
  int endOfReaders;
  int64_t factor;    ///< Where its pivot columns begin in the factor,
  int64_t update;    ///< its update matrix, which is packed, in the ring,
  int64_t firstRow;  ///< its other rows in the list of those,
  int64_t map;       ///< and its map: for each row of the parent, one of the update matrix or -1.

  [[nodiscard]] SPGPU_INLINE int updateOrder() const { return order - pivots; }
  [[nodiscard]] SPGPU_INLINE int tiles() const { return (order + tileSide - 1) / tileSide; }
  [[nodiscard]] SPGPU_INLINE int pivotTiles() const { return (pivots + tileSide - 1) / tileSide; }
  /// The rows in a row of tiles, and the pivots among the columns in a column of them.
  [[nodiscard]] SPGPU_INLINE int rowsIn(int tile) const { return within(order, tile); }
  [[nodiscard]] SPGPU_INLINE int pivotsIn(int tile) const { return within(pivots, tile); }

  // In the factor, the pivot columns of each tile lie together, and the tiles of a column follow
  // each other. A diagonal tile is packed. The others are column-major, with an even pitch.

  [[nodiscard]] SPGPU_INLINE int pitchOf(int tileRow) const { return even(rowsIn(tileRow)); }
  [[nodiscard]] SPGPU_INLINE int diagonalSize(int tile) const {
    return even(trapezoid(rowsIn(tile), pivotsIn(tile)));
  }
  [[nodiscard]] SPGPU_INLINE int64_t diagonalTile(int tile) const {
    constexpr int whole = trapezoid(tileSide, tileSide);
    const int64_t rowsBelow =
        int64_t{tile} * even(order) - tileSide * (int64_t{tile} * (tile + 1) / 2);
    return factor + int64_t{tile} * whole + rowsBelow * tileSide;
  }
  [[nodiscard]] SPGPU_INLINE int64_t tile(int tileRow, int tileColumn) const {
    return diagonalTile(tileColumn) + diagonalSize(tileColumn) +
           int64_t{tileRow - tileColumn - 1} * tileSide * pivotsIn(tileColumn);
  }
  [[nodiscard]] SPGPU_INLINE int64_t placeOf(int row, int column) const {
    const int tileRow = row / tileSide;
    const int tileColumn = column / tileSide;
    if (tileRow == tileColumn)
      return diagonalTile(tileRow) +
             packedPlace(rowsIn(tileRow), row % tileSide, column % tileSide);
    return tile(tileRow, tileColumn) + column % tileSide * pitchOf(tileRow) + row % tileSide;
  }
  [[nodiscard]] int64_t endOfFactor() const {
    const int last = pivotTiles() - 1;
    if (last < 0) return factor;
    const int64_t rowsBelow = greater(even(order) - (last + 1) * tileSide, 0);
    return diagonalTile(last) + diagonalSize(last) + rowsBelow * pivotsIn(last);
  }
  /// For a row and a column of the front that are no pivots.
  [[nodiscard]] SPGPU_INLINE int64_t placeInUpdate(int row, int column) const {
    return update + packedPlace<int64_t>(updateOrder(), row - pivots, column - pivots);
  }

 private:
  SPGPU_INLINE static int even(int count) { return (count + 1) & ~1; }
  SPGPU_INLINE static int within(int count, int tile) {
    return greater(0, lesser(count - tile * tileSide, +tileSide));
  }
};

/// Work on a front from one tile on. A task waits only for earlier ones.
struct FrontTask {
  int front;
  uint16_t tileRow;
  uint16_t tileColumn;
};

struct TaskList {
  const FrontTask* tasks;
  int count;
};

struct FrontsView {
  const Front* fronts;
  int count;
  int tiles;
  int columns;
  const int* updateRows;  ///< As columns of the factor. Each front's ascend.
  const int* maps;
  const int* rowOfColumn;  ///< The matrix's row for each column of the factor.

  /// The factor's column for a row of a front.
  [[nodiscard]] SPGPU_INLINE int columnOf(const Front& front, int row) const {
    return row < front.pivots ? front.firstColumn + row
                              : updateRows[front.firstRow + row - front.pivots];
  }
};

}  // namespace spgpu
