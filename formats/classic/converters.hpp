// The classic host converters. Unlike those of the matrix objects they keep the order of the
// entries, and do not sum duplicates. Each throws before it writes anything.
#pragma once

#include "formats/classic/arrays.hpp"

namespace spgpu::classic {

template <class ValueArray, class Index>
struct EllOf {
  ValueArray values;
  Index* indices;
  int64_t valuesPitch;
  int64_t indicesPitch;
};
using Ell = EllOf<Values, int>;
using ConstEll = EllOf<ConstValues, const int>;

/// Writes `coo.rows` lengths and returns the greatest. Reads no columns.
int countRowLengths(const Coordinates& coo, int* lengths);
void fillEll(const Coordinates& coo, ConstValues values, const Ell& ell, int width, int base);
void sortEllRows(int rows, const ConstEll& source, const int* sourceLengths, const Ell& target,
                 int* targetLengths, int* origins);

/// For each hack and for the end, the widths of the hacks before it. Their slots fit in an int.
Buffer<int64_t> stackHacks(int rows, const int* lengths, int hackSize);
void fillHell(int rows, const ConstEll& source, const int* lengths, int hackSize, Values values,
              int* indices, int* hackOffsets);

/// The diagonals of each hack. The indices may reach the sizes themselves, so that 0 will do for
/// a base that is not known.
Groups groupByDiagonal(const Coordinates& coo, int hackSize);
/// DIA is one hack, whose `height` may be less than its pitch.
void fillDiagonals(const Coordinates& coo, ConstValues source, const Groups& groups, int pitch,
                   int height, Values values, int* offsets);

struct Dia {
  ConstValues values;
  int64_t pitch;
  int diagonals;
  int rows;
};

/// For each hack and for the end, the diagonals that the hacks before it keep.
Buffer<int64_t> stackDiagonals(const Dia& dia, int hackSize);
void fillHdia(const Dia& dia, const int* diaOffsets, int hackSize, const int* hackOffsets,
              Values values, int* offsets);

struct BlockShape {
  int rows;
  int cols;
};

Groups groupByBlock(const Coordinates& coo, BlockShape block);
void fillBlocks(const Coordinates& coo, ConstValues source, BlockShape block, int* blockRows,
                int* blockCols, Values values);

}  // namespace spgpu::classic
