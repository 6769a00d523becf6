#pragma once

#include "formats/csr.hpp"

namespace spgpu {

/// With sorted rows. The arrays lie on the queue's device, as the result will.
Csr transpose(const Queue& queue, const PatternView& pattern, ValuesView values, bool conjugates);

}  // namespace spgpu
