#include "solvers/core/replay.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"
#include "runtime/graph_builder.hpp"

namespace spgpu::solvers {
namespace {

Owned<cudaGraph_t> record(Context& context, Scratch& scratch, const Replay::Work& work) {
  const Queue queue = context.queue();
  GraphBuilder builder(queue.device);
  const Context::Redirection redirection(context, {queue.device, queue.stream, &builder}, scratch);
  work();
  return std::move(builder).finish();
}

/// Only a capture sees what a caller's functions queue. It takes a stream of its own: the caller's
/// may be one that cannot be captured, or that waits for CUDA's legacy stream.
Owned<cudaGraph_t> capture(Context& context, Scratch& scratch, const Replay::Work& work) {
  const int device = context.queue().device;
  const Owned<cudaStream_t> stream = createSideStream(device);
  const Context::Redirection redirection(context, {device, stream.get()}, scratch);
  checkCuda(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal),
            "begin a capture");
  cudaGraph_t captured = nullptr;
  try {
    work();
  } catch (...) {
    if (cudaStreamEndCapture(stream.get(), &captured) == cudaSuccess) cudaGraphDestroy(captured);
    cudaGetLastError();
    throw;
  }
  checkCuda(cudaStreamEndCapture(stream.get(), &captured), "capture the iterations");
  return {captured, ReleaseOn{device}};
}

}  // namespace

void Replay::run(Context& context, Scratch& scratch, int key, const Work& work, bool hasCallbacks) {
  const auto known = graphs_.find(key);
  if (known == graphs_.end()) {
    work();
    graphs_.emplace(key, nullptr);
    return;
  }
  if (!known->second)
    known->second = instantiate((hasCallbacks ? capture : record)(context, scratch, work));
  checkCuda(cudaGraphLaunch(known->second.get(), context.queue().stream), "launch a graph");
}

void rehearse(Context& context, const Replay::Work& work) {
  record(context, context.scratch(), work);
}

}  // namespace spgpu::solvers
