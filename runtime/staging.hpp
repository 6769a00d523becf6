// Large copies between a GPU and pageable host memory. The driver makes those with one thread, at a
// tenth of the bus's speed; here several fill pinned buffers while the last ones travel.
#pragma once

#include "runtime/portable.hpp"
#include "runtime/queue.hpp"

namespace spgpu {

/// False, with nothing done, for any other copy. The queue's GPU must be current. It waits.
bool copyByStaging(const Queue& queue, void* destination, const void* source, int64_t bytes);

}  // namespace spgpu
