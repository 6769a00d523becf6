// The patterns of the generated matrices.
#pragma once

#include "formats/pattern.hpp"
#include "runtime/hash.hpp"

namespace spgpu {

/// Uniform in (0, 1), and the same for the same three numbers.
SPGPU_INLINE double randomUnit(uint64_t stream, uint64_t first, uint64_t second) {
  const uint64_t bits = scramble(scramble(stream << 56 ^ first) ^ second);
  return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
}

Pattern stencil5Pattern(int side);
Pattern stencil7Pattern(int side);
Pattern stencil27Pattern(int side);
Pattern elasticityPattern(int side);
Pattern meshPattern(int side);
Pattern scatteredMeshPattern(int side);
Pattern circuitPattern(int nodes);
Pattern rmatPattern(int scale);
Pattern uniformPattern(int rows);
Pattern spikePattern(int rows);
Pattern widePattern(int rows);
Pattern tallPattern(int rows);
Pattern longRowsPattern(int rows);
Pattern webPattern(int pages);
Pattern documentsPattern(int documents);

/// With a square block in place of each entry.
Pattern withDenseBlocks(const PatternView& pattern, int size);

}  // namespace spgpu
