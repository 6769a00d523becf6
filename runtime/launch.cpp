#include "runtime/launch.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"
#include "runtime/graph_builder.hpp"
#include "runtime/memory.hpp"

namespace spgpu {

void enqueue(const Queue& queue, const KernelCall& call) {
  if (queue.graph != nullptr) return queue.graph->addKernel(call);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t configuration{};
  configuration.gridDim = static_cast<unsigned>(call.grid.blocks);
  configuration.blockDim = call.grid.threads;
  configuration.dynamicSmemBytes = call.grid.sharedBytes;
  configuration.stream = queue.stream;
  configuration.attrs = &early;
  configuration.numAttrs = call.startsEarly ? 1 : 0;
  checkCuda(cudaLaunchKernelExC(&configuration, call.kernel, call.arguments), "launch a kernel");
}

void loadKernel(int device, const void* kernel, int sharedBytes) {
  cudaFuncAttributes attributes{};
  checkCuda(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
  if (sharedBytes <= attributes.maxDynamicSharedSizeBytes) return;
  // All threads share a kernel's limit. Each sets it to the most, so that none lowers another's.
  const int most = sharedBytesPerBlock(device) - static_cast<int>(attributes.sharedSizeBytes);
  checkCuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
            "reserve shared memory");
}

}  // namespace spgpu
