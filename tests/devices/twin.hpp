// Shows the library one GPU more than there is: the twin, which is GPU 0 by another number.
#pragma once

namespace spgpu::test {

int twinGpu();

/// The GPU that was current at this thread's latest cudaMalloc.
int gpuOfLatestAllocation();

}  // namespace spgpu::test
