// Blocks as plain text with a row on each line, as NumPy, Octave, R, pandas and spreadsheets write
// them.
#pragma once

#include "formats/csr.hpp"
#include "io/lines.hpp"

namespace spgpu {

Csr readPlainNumbers(LineReader& lines);

}  // namespace spgpu
