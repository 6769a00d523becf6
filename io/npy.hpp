// NumPy's .npy files, in versions 1 to 3.
#pragma once

#include "formats/csr.hpp"
#include "io/lines.hpp"

namespace spgpu {

bool looksLikeNpy(std::string_view start);

/// An array of one dimension becomes a column.
Csr readNpy(LineReader& file);

}  // namespace spgpu
