// What a preconditioner needs to know of the GPU's copy of a PSBLAS matrix.
#pragma once

#include <cstdint>

#include "spgpu/spgpu.h"

namespace spgpu::psblas {

/// A number that no other mirror has had, even at the same address. It lasts through new values.
int64_t serialOfMirror(spgpuMatrix_t matrix);

}  // namespace spgpu::psblas
