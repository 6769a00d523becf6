// What the values of a square matrix on the host say about the solvers that suit it.
#pragma once

#include "formats/csr.hpp"

namespace spgpu::client {

/// Hermitian, with a positive diagonal. Mirrored entries may differ by so much of that diagonal.
bool looksDefinite(const Csr& matrix, double tolerance = 0);

}  // namespace spgpu::client
