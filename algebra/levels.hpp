// The analysis of a triangle: its levels, and from those its layout.
#pragma once

#include "formats/triangle.hpp"

namespace spgpu {

enum class DiagonalSlots { none, kept };

/// For one side of a square pattern. The map leads to that pattern's entries.
TriangleLayout buildTriangle(const Queue& queue, const PatternView& pattern, Side side,
                             DiagonalSlots diagonal, SlotMap& map);

/// For the transpose of such a triangle. The map leads to its slots.
TriangleLayout transposeTriangle(const Queue& queue, const TriangleView& triangle,
                                 DiagonalSlots diagonal, SlotMap& map);

/// The first row whose diagonal is zero, or else the number of rows.
int firstZeroOnDiagonal(const Queue& queue, const TriangleView& triangle, ValuesView values);

}  // namespace spgpu
