// Keeps the command from writing over a file by mistake.
#pragma once

#include "cli/arguments.hpp"

namespace spgpu::cli {

/// No output may be an input or another output, and only -o may be named like a matrix.
void checkDestinations(const Arguments& arguments);

/// Refuses two readers of standard input, and two writers to standard output.
void checkStreams(const Arguments& arguments);

}  // namespace spgpu::cli
