// Harwell-Boeing files, and their successors in Rutherford-Boeing form.
#pragma once

#include "io/contents.hpp"
#include "io/lines.hpp"

namespace spgpu {

bool looksLikeHarwellBoeing(std::string_view start);

MatrixFile readHarwellBoeing(LineReader& lines, Reading reading);

/// Rutherford-Boeing keeps right-hand sides, solutions and guesses in files of their own.
bool looksLikeSupplement(std::string_view start);

Csr readSupplement(LineReader& lines);

}  // namespace spgpu
