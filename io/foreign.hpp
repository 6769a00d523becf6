// Forms of file that are not read, and how to convert them.
#pragma once

#include "io/lines.hpp"

namespace spgpu {

/// Fails if a file that starts so is one of them.
void refuseForeignForms(std::string_view start, const Place& file);

}  // namespace spgpu
