// Tells a file's form by its first bytes, never by its name, and calls that form's reader.
#pragma once

#include "io/contents.hpp"
#include "io/lines.hpp"
#include "io/options.hpp"

namespace spgpu {

/// For Reading::block, the block is the result's matrix.
MatrixFile readAnyForm(LineReader& lines, Reading reading, const FileOptions& options = {});

}  // namespace spgpu
