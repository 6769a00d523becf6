// Harwell-Boeing files, and their successors in Rutherford-Boeing form.
#pragma once

#include "io/contents.hpp"
#include "io/lines.hpp"

namespace spgpu {

bool looksLikeHarwellBoeing(std::string_view start);

MatrixFile readHarwellBoeing(LineReader& lines, Reading reading);

}  // namespace spgpu
