// Reads a file through CHOLMOD: a second opinion, for the command and the tests.
#pragma once

#include "formats/csr.hpp"

namespace spgpu::client {

/// False if this build found no SuiteSparse.
bool hasCholmod();

/// Plain or gzip, but no archive.
Csr readThroughCholmod(const std::string& path);

}  // namespace spgpu::client
