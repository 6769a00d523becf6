// Shows the library one GPU more than there is: the twin, which is a second context on GPU 0.
#pragma once

#include <cuda.h>

namespace spgpu::test {

/// It claims to reach pageable memory.
int twinGpu();

/// The GPU that was current at this thread's latest cudaMalloc.
int gpuOfLatestAllocation();

/// What the CUDA runtime gives as its version; 0 for the truth.
void pretendRuntimeVersion(int version);

/// One of CUDA 12.2, which lacks the edges that carry data in a graph.
void pretendOldDriver(bool pretends);

/// A context of the caller's own on GPU 0, which is current on this thread while it lives.
class OwnContext {
 public:
  OwnContext();
  ~OwnContext();
  OwnContext(const OwnContext&) = delete;
  OwnContext& operator=(const OwnContext&) = delete;

  [[nodiscard]] CUcontext get() const { return context_; }

 private:
  CUcontext context_ = nullptr;
};

CUcontext currentContext();
bool gpu0HasItsPrimaryContext();

}  // namespace spgpu::test
