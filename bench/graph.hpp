// A CUDA graph of whatever some code queues.
#pragma once

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"
#include "runtime/queue.hpp"

namespace spgpu::bench {

class Graph {
 public:
  template <class Body>
  Graph(const Queue& queue, const Body& body) : stream_(queue.stream) {
    cudaGraph_t graph = nullptr;
    checkCuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), "begin a capture");
    body();
    checkCuda(cudaStreamEndCapture(stream_, &graph), "end the capture");
    checkCuda(cudaGraphInstantiate(&executable_, graph, 0), "instantiate the graph");
    cudaGraphDestroy(graph);
  }
  ~Graph() { cudaGraphExecDestroy(executable_); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void replay() const { checkCuda(cudaGraphLaunch(executable_, stream_), "launch the graph"); }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace spgpu::bench
