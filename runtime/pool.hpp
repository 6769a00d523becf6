// Stream-ordered memory, for a set-up that makes and drops hundreds of arrays. On an H100
// cudaMalloc and cudaFree take 30 to 250 µs each, and a warm pool 3.
#pragma once

#include "runtime/owned.hpp"
#include "runtime/portable.hpp"
#include "runtime/queue.hpp"
#include "runtime/readback.hpp"

namespace spgpu {

/// A handle has one, since each takes 32 MB and much address space. What came from it may outlive
/// it. It does nothing on the host, or on a GPU without pools.
class Pool {
 public:
  /// Between set-ups it keeps spare memory up to this size in all, so that the next finds it warm.
  /// The driver takes that back when another allocation of the process needs it.
  static uint64_t warmBytes(int device);

  /// The device must be current.
  explicit Pool(int device, Readback::Kernel readback = nullptr);
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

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
    Readback& readback;

   private:
    const Scope* outer_;
    uint64_t kept_ = 0;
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
  int device_;
  Owned<cudaMemPool_t> pool_;
  mutable Readback readback_;
};

// What runtime/memory.hpp uses in place of cudaMalloc and cudaFree.

cudaError_t allocateOnGpu(const Queue& queue, void** pointer, int64_t bytes);
cudaError_t releaseOnGpu(int device, void* pointer) noexcept;

/// As Readback::copy, if this thread has a scope on that queue.
bool readBackInScope(const Queue& queue, void* destination, const void* source, int64_t bytes);

/// What the pool of this thread's scope holds and does not use.
uint64_t spareBytesInPool();

}  // namespace spgpu
