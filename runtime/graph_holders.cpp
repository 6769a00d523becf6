#include "runtime/graph_holders.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"

namespace spgpu {

// The graph owns only a token, since CUDA forbids its own calls where it destroys a user's object.
void GraphHolders::addCapture(const Queue& queue) {
  using Token = std::shared_ptr<char>;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  checkCuda(cudaStreamGetCaptureInfo(queue.stream, &status, nullptr, &graph), "query the stream");
  if (!token_) token_ = std::make_shared<char>();
  auto copy = std::make_unique<Token>(token_);
  const cudaHostFn_t drop = [](void* token) { delete static_cast<Token*>(token); };
  cudaUserObject_t object = nullptr;
  checkCuda(cudaUserObjectCreate(&object, copy.get(), drop, 1, cudaUserObjectNoDestructorSync),
            "attach an object to a graph");
  static_cast<void>(copy.release());
  const cudaError_t result = cudaGraphRetainUserObject(graph, object);
  cudaUserObjectRelease(object);
  checkCuda(result, "attach an object to a graph");
}

}  // namespace spgpu
