// The files of PETSc's binary viewer.
#pragma once

#include "io/contents.hpp"
#include "io/lines.hpp"
#include "io/options.hpp"

namespace spgpu {

bool looksLikePetsc(std::string_view start);

/// Gives the first object, which is a Mat or a Vec. A Vec of the right length that directly follows
/// a Mat is its right-hand side.
MatrixFile readPetsc(LineReader& file, Reading reading, const FileOptions& options);

}  // namespace spgpu
