#include "runtime/stream_scratch.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"

namespace spgpu {

Scratch& StreamScratch::of(const Queue& queue) {
  // That one value stands for another stream in every thread.
  const bool isPerThread = queue.stream == cudaStreamPerThread;
  Entry& entry =
      entries_[{queue.stream, isPerThread ? std::this_thread::get_id() : std::thread::id()}];
  if (queue.isCapturing()) {
    entry.isInGraph = true;
    return entry.scratch;
  }
  unsigned long long id = 0;
  checkCuda(cudaStreamGetId(queue.stream, &id), "identify the stream");
  if (entry.streamId != id) {
    retire(entry);
    entry.streamId = id;
  }
  return entry.scratch;
}

void StreamScratch::retire(Entry& entry) {
  constexpr int64_t mostDrainingBytes = int64_t{1} << 26;
  constexpr size_t mostDraining = 1024;
  const int64_t bytes = entry.scratch.footprint();
  if (bytes > 0) (entry.isInGraph ? inGraphs_ : draining_).push_back(std::move(entry.scratch));
  if (!entry.isInGraph) drainingBytes_ += bytes;
  entry = {};
  if (drainingBytes_ <= mostDrainingBytes && draining_.size() <= mostDraining) return;
  draining_.clear();  // Freeing waits for the whole GPU, so it is done seldom.
  drainingBytes_ = 0;
}

}  // namespace spgpu
