#include "runtime/scratch.hpp"

#include <cuda_runtime_api.h>

#include "runtime/error.hpp"
#include "runtime/owned.hpp"

namespace spgpu {
namespace {

/// A stream of its own, on which this thread may allocate and wait while another is captured.
class Aside {
 public:
  explicit Aside(int device) : queue_{device} {
    if (queue_.onHost()) return;
    stream_ = createSideStream(device);
    queue_.stream = stream_.get();
    cudaThreadExchangeStreamCaptureMode(&mode_);
  }
  ~Aside() {
    if (queue_.onHost()) return;
    stream_.reset();
    cudaThreadExchangeStreamCaptureMode(&mode_);
  }
  Aside(const Aside&) = delete;
  Aside& operator=(const Aside&) = delete;

  [[nodiscard]] const Queue& queue() const { return queue_; }

 private:
  Queue queue_;
  Owned<cudaStream_t> stream_;
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace

void Scratch::reserve(const Queue& queue, ScratchSize size) {
  if (holds(size)) return;
  const Aside aside(queue.device);
  grow(aside.queue(), bytes_, size.bytes, false);
  grow(aside.queue(), counters_, size.counters * counterBytes, true);
}

void Scratch::grow(const Queue& queue, Bytes& block, int64_t bytes, bool zeroed) {
  if (bytes <= block.size()) return;
  // Doubling keeps all outgrown blocks together smaller than the current one.
  Bytes larger(queue, greater(bytes, 2 * block.size()));
  if (zeroed) {
    fillBytes(queue, larger.data(), 0, larger.size());
    queue.wait();
  }
  if (!queue.onHost()) outgrown_.push_back(std::move(block));
  block = std::move(larger);
}

}  // namespace spgpu
