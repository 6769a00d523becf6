#include "runtime/graph_builder.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

/// The second kernel may start before the first has ended. Both the toolkit and the driver must be
/// from CUDA 12.3 on, which DeviceProperties::overlapsLaunches has asked them.
cudaError_t addOverlappingEdge([[maybe_unused]] cudaGraph_t graph,
                               [[maybe_unused]] cudaGraphNode_t from,
                               [[maybe_unused]] cudaGraphNode_t to) {
#if CUDART_VERSION < 12030
  return cudaErrorNotSupported;
#else
  cudaGraphEdgeData edge{};
  edge.from_port = cudaGraphKernelNodePortProgrammatic;
  edge.type = cudaGraphDependencyTypeProgrammatic;
#if CUDART_VERSION < 13000
  return cudaGraphAddDependencies_v2(graph, &from, &to, &edge, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, &edge, 1);
#endif
#endif
}

}  // namespace

GraphBuilder::GraphBuilder(int device) {
  cudaGraph_t graph = nullptr;
  checkCuda(cudaGraphCreate(&graph, 0), "create a graph");
  graph_ = {graph, ReleaseOn{device}};
}

void GraphBuilder::addKernel(const KernelCall& call) {
  cudaKernelNodeParams parameters{};
  parameters.func = const_cast<void*>(call.kernel);
  parameters.gridDim = static_cast<unsigned>(call.grid.blocks);
  parameters.blockDim = call.grid.threads;
  parameters.sharedMemBytes = call.grid.sharedBytes;
  parameters.kernelParams = call.arguments;
  cudaGraphNode_t node = nullptr;
  const bool overlaps = call.startsEarly && lastIsKernel_;
  checkCuda(cudaGraphAddKernelNode(&node, graph_.get(), &last_,
                                   last_ != nullptr && !overlaps ? 1 : 0, &parameters),
            "add a kernel to a graph");
  if (overlaps) checkCuda(addOverlappingEdge(graph_.get(), last_, node), "order a graph");
  last_ = node;
  lastIsKernel_ = true;
}

void GraphBuilder::addFill(void* destination, int byte, int64_t bytes) {
  cudaMemsetParams parameters{};
  parameters.dst = destination;
  parameters.value = byte;
  parameters.elementSize = 1;
  parameters.width = bytes;
  parameters.height = 1;
  cudaGraphNode_t node = nullptr;
  checkCuda(
      cudaGraphAddMemsetNode(&node, graph_.get(), &last_, last_ != nullptr ? 1 : 0, &parameters),
      "add a fill to a graph");
  last_ = node;
  lastIsKernel_ = false;
}

Owned<cudaGraphExec_t> instantiate(const Owned<cudaGraph_t>& graph) {
  cudaGraphExec_t executable = nullptr;
  checkCuda(cudaGraphInstantiate(&executable, graph.get(), 0), "instantiate a graph");
  return {executable, graph.get_deleter()};
}

}  // namespace spgpu
