// The entries of a file as they come, before they are sorted into rows.
#pragma once

#include <vector>

#include "formats/csr.hpp"
#include "io/header.hpp"

namespace spgpu {

struct Position {
  int row;
  int column;
};

/// Room for some entries, of which the first `count` are there. Each has the header's
/// `partsPerValue()` doubles.
struct Slab {
  Buffer<Position> positions;
  Buffer<double> parts;
  int64_t count = 0;
};

/// Parses everything after the size line, on several threads. Memory grows with the entries found,
/// never with those declared.
std::vector<Slab> readEntries(LineReader& lines, const Header& header);

/// Mirrors a symmetric file's entries, sorts each row, and sums duplicates in the file's order.
Csr assemble(std::vector<Slab> slabs, const Header& header, const Place& file);

}  // namespace spgpu
