// Stream-ordered memory, for a set-up that makes and drops hundreds of arrays. On an H100
// cudaMalloc and cudaFree take 30 to 250 µs each, and a warm pool 3.
#pragma once

#include "runtime/owned.hpp"
#include "runtime/portable.hpp"
#include "runtime/queue.hpp"

namespace spgpu {

/// A handle has one, since each takes 32 MB and much address space. What came from it may outlive
/// it. It does nothing on the host, or on a GPU without pools.
class Pool {
 public:
  /// Between set-ups it keeps spare memory up to this size in all, so that small ones find it warm.
  static constexpr uint64_t warmBytes = 64 << 20;

  /// The device must be current.
  explicit Pool(int device);

  /// While it lives, this thread's buffers on that queue come from the pool, and go back to it
  /// without a wait. At its end the pool gives back to the device what it is not to keep.
  class Scope {
   public:
    Scope(const Pool& pool, const Queue& queue);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    cudaMemPool_t pool;
    Queue queue;

   private:
    const Scope* outer_;
  };

  /// Outside a scope, a buffer from a pool waits for the device as it goes, like any other. While
  /// this lives, one wait at its start serves all that this thread releases.
  class Clearance {
   public:
    explicit Clearance(int device) noexcept;
    ~Clearance();
    Clearance(const Clearance&) = delete;
    Clearance& operator=(const Clearance&) = delete;

   private:
    bool outer_;
  };

 private:
  Owned<cudaMemPool_t> pool_;
};

// What runtime/memory.hpp uses in place of cudaMalloc and cudaFree.

cudaError_t allocateOnGpu(const Queue& queue, void** pointer, int64_t bytes);
cudaError_t releaseOnGpu(int device, void* pointer) noexcept;

/// What the pool of this thread's scope holds and does not use.
uint64_t spareBytesInPool();

}  // namespace spgpu
