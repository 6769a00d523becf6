// A CUDA graph that is built node by node. Unlike a capture, that puts no stream into a state which
// other threads could ruin, or which could make their calls fail.
#pragma once

#include "runtime/launch.hpp"
#include "runtime/owned.hpp"

namespace spgpu {

/// Each node follows the one before, as on a stream. The device must be current throughout.
class GraphBuilder {
 public:
  explicit GraphBuilder(int device);

  void addKernel(const KernelCall& call);
  void addFill(void* destination, int byte, int64_t bytes);

  [[nodiscard]] Owned<cudaGraph_t> finish() && { return std::move(graph_); }

 private:
  Owned<cudaGraph_t> graph_;
  cudaGraphNode_t last_ = nullptr;
  bool lastIsKernel_ = false;
};

Owned<cudaGraphExec_t> instantiate(const Owned<cudaGraph_t>& graph);

}  // namespace spgpu
