#include "runtime/graph_builder.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

cudaError_t addEdge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to,
                    [[maybe_unused]] bool overlaps) {
#if CUDART_VERSION < 12030
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#else
  cudaGraphEdgeData edge{};
  if (overlaps) {
    edge.from_port = cudaGraphKernelNodePortProgrammatic;
    edge.type = cudaGraphDependencyTypeProgrammatic;
  }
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
  checkCuda(cudaGraphAddKernelNode(&node, graph_.get(), nullptr, 0, &parameters),
            "add a kernel to a graph");
  append(node, true, call.startsEarly);
}

void GraphBuilder::addFill(void* destination, int byte, int64_t bytes) {
  cudaMemsetParams parameters{};
  parameters.dst = destination;
  parameters.value = byte;
  parameters.elementSize = 1;
  parameters.width = bytes;
  parameters.height = 1;
  cudaGraphNode_t node = nullptr;
  checkCuda(cudaGraphAddMemsetNode(&node, graph_.get(), nullptr, 0, &parameters),
            "add a fill to a graph");
  append(node, false, false);
}

void GraphBuilder::append(cudaGraphNode_t node, bool isKernel, bool startsEarly) {
  if (last_ != nullptr)
    checkCuda(addEdge(graph_.get(), last_, node, startsEarly && lastIsKernel_), "order a graph");
  last_ = node;
  lastIsKernel_ = isKernel;
}

Owned<cudaGraphExec_t> instantiate(const Owned<cudaGraph_t>& graph) {
  cudaGraphExec_t executable = nullptr;
  checkCuda(cudaGraphInstantiate(&executable, graph.get(), 0), "instantiate a graph");
  return {executable, graph.get_deleter()};
}

}  // namespace spgpu
