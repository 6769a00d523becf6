#include "solvers/replay.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"

namespace spgpu::solvers {

void Replay::run(Context& context, Scratch& scratch, int key, const std::function<void()>& work) {
  const auto known = graphs_.find(key);
  if (known == graphs_.end()) {
    work();
    graphs_.emplace(key, nullptr);
    return;
  }
  if (!known->second) known->second = capture(context, scratch, work);
  checkCuda(cudaGraphLaunch(known->second.get(), context.queue().stream), "launch a graph");
}

Replay::Graph Replay::capture(Context& context, Scratch& scratch,
                              const std::function<void()>& work) {
  const int device = context.queue().device;
  if (!stream_) stream_ = createSideStream(device);
  const Context::Detour detour(context, stream_.get(), scratch);
  checkCuda(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal),
            "begin a capture");
  cudaGraph_t captured = nullptr;
  try {
    work();
  } catch (...) {
    if (cudaStreamEndCapture(stream_.get(), &captured) == cudaSuccess) cudaGraphDestroy(captured);
    cudaGetLastError();
    throw;
  }
  checkCuda(cudaStreamEndCapture(stream_.get(), &captured), "capture the iterations");
  cudaGraphExec_t graph = nullptr;
  const cudaError_t result = cudaGraphInstantiate(&graph, captured, 0);
  cudaGraphDestroy(captured);
  checkCuda(result, "instantiate a graph");
  return {graph, ReleaseOn{device}};
}

}  // namespace spgpu::solvers
