// Rows too long for one thread are cut into pieces, each multiplied by a warp.
#pragma once

#include "formats/pattern.hpp"

namespace spgpu {

struct alignas(16) Piece {
  int64_t first;  ///< Of its entries, which are consecutive.
  int length;
  int row;
  int rank;          ///< Among the pieces of its row.
  int siblings;      ///< The number of those, itself included.
  int firstPartial;  ///< Where its row's partial sums are kept, if it has siblings.
  int dotPart;       ///< Where the dots of its row are left: see DotParts.
};

struct LongRowsView {
  const Piece* pieces = nullptr;
  int count = 0;
  int partials = 0;
  const int* columns = nullptr;  ///< Entry i has column `columns[i]`,
  int64_t firstSlot = 0;         ///< and its value in slot `firstSlot + i`.
};

struct LongRows {
  Buffer<Piece> pieces;
  int partials = 0;
  int pieceLength = 0;
  int64_t entries = 0;

  [[nodiscard]] LongRowsView view(const int* columns, int64_t firstSlot) const {
    return {pieces.data(), static_cast<int>(pieces.size()), partials, columns, firstSlot};
  }
};

/// A power of two, for a matrix of this many entries.
int pieceLengthFor(int64_t entries);

/// Where the pieces' entries will be: left in the pattern, or packed into an array of their own.
enum class PieceEntries { inPlace, packed };

/// Cuts up the rows whose bits are set in `masks`, which has a word for each band.
LongRows cutLongRows(const Queue& queue, const PatternView& pattern, const uint32_t* masks,
                     PieceEntries placement);

}  // namespace spgpu
