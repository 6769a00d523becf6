// What a handle knows: its device, its streams, their scratch and its pool.
#pragma once

#include <array>
#include <string>

#include "runtime/pinned_buffer.hpp"
#include "runtime/pool.hpp"
#include "runtime/queue.hpp"
#include "runtime/stream_scratch.hpp"

namespace spgpu {

/// Asks for the current GPU, or the host where there is none to use.
constexpr int automaticDevice = -2;

/// The host is described as a device with one lane and a multiprocessor for each thread.
struct DeviceProperties {
  std::string name;
  int warpSize = 1;
  int maxThreadsPerBlock = 1;
  std::array<int, 3> maxGridSize{1, 1, 1};
  int multiProcessorCount = 1;
  int capabilityMajor = 0;
  int capabilityMinor = 0;
  int64_t cacheBytes = 0;  ///< Of a GPU's L2 cache.
  int sharedBytesPerBlock = 0;
  int builtFor = 0;  ///< The architecture of the code that the GPU runs: 90 stands for sm_90.
  int floatsPerDouble = 1;  ///< How much faster it multiplies floats.
  /// Whether a kernel of this build can start while the one before it ends.
  bool overlapsLaunches = false;
  bool reachesPageableMemory = true;
};

class Context {
 public:
  explicit Context(int device);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] const DeviceProperties& properties() const { return properties_; }
  /// Why this device serves the handle.
  [[nodiscard]] const std::string& reason() const { return reason_; }

  [[nodiscard]] cudaStream_t defaultStream() const { return defaultStream_; }
  /// Null selects the default stream.
  void setStream(cudaStream_t stream) {
    queue_.stream = stream != nullptr && !queue_.onHost() ? stream : defaultStream_;
  }

  /// The current stream's scratch.
  Scratch& scratch();

  /// While it lives, work goes to this queue and scratch. A graph that is made meanwhile then
  /// points into nothing that belongs to the context.
  class Redirection {
   public:
    Redirection(Context& context, Queue queue, Scratch& scratch)
        : context_(context),
          queue_(std::exchange(context.queue_, queue)),
          borrowed_(std::exchange(context.borrowed_, {queue.stream, &scratch})) {}
    ~Redirection() {
      context_.queue_ = queue_;
      context_.borrowed_ = borrowed_;
    }
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;

   private:
    Context& context_;
    Queue queue_;
    std::pair<cudaStream_t, Scratch*> borrowed_;
  };

  PinnedBuffer& pinnedBuffer() { return pinned_; }
  /// Made at its first use.
  const Pool& pool();
  /// For work on so many elements. That of a small one is not worth making the pool for.
  const Pool& poolFor(int64_t elements);

 private:
  Queue queue_;
  cudaStream_t defaultStream_ = nullptr;
  DeviceProperties properties_;
  std::string reason_ = "it was asked for";
  Scratch defaultScratch_;
  StreamScratch otherScratch_;
  std::pair<cudaStream_t, Scratch*> borrowed_;
  PinnedBuffer pinned_;
  std::optional<Pool> pool_;
};

/// A blocking stream on the current GPU: callers rely on its order with CUDA's legacy stream.
cudaStream_t createStream();

}  // namespace spgpu
