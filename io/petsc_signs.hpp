// PETSc's files do not say how it was built, nor that a matrix is symmetric. These are the signs
// that the usual reading would be wrong.
#pragma once

#include "io/entries.hpp"

namespace spgpu {

/// The size of the blocks in which a square matrix is upper triangular, as the type SBAIJ writes
/// it. 0 if there is none. The positions go row by row.
int blockSizeOfTriangle(const std::vector<Position>& positions, int order);

/// For big-endian values of 8 bytes, and of 16.
bool looksLikeComplexFloats(std::string_view bytes);
bool looksLikeQuadruples(std::string_view bytes);

}  // namespace spgpu
