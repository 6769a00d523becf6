// This program's allocators count, and can fail on request.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spgpu::test {

/// Lets so many allocations through, on the host or a GPU, and fails the next one. Those of under
/// `leastBytes` do not count.
void failAllocationAfter(int64_t count, size_t leastBytes = 0);
/// Ends that, and returns whether it came to pass.
bool stopFailing();

int64_t liveAllocations();
/// Of all arrays on the host so far, whether or not they have been freed.
int64_t allocatedArrayBytes();

}  // namespace spgpu::test
