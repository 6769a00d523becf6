// Reads a file through CHOLMOD: a second opinion, for the command and the tests.
#pragma once

#include "io/host_matrix.hpp"

namespace spgpu::bench {

/// False if this build found no SuiteSparse.
bool hasCholmod();

/// Plain or gzip, but no archive.
HostMatrix readThroughCholmod(const std::string& path);

}  // namespace spgpu::bench
