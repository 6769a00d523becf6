// Reads Matrix Market files. One with a single meaning is read; any other is refused with the
// line and the cause.
#pragma once

#include <string>

#include "io/host_matrix.hpp"

namespace spgpu {

/// Plain, gzip or in a tar archive; "-" is standard input. Symmetric storage is expanded.
HostMatrix readMatrixMarket(const std::string& path);

}  // namespace spgpu
