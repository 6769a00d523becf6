// The few bytes that a set-up waits for, hundreds of times. A kernel puts them into pinned memory,
// where the host watches for them. That is sooner than a copy, which changes engines twice.
#pragma once

#include "runtime/pinned_buffer.hpp"
#include "runtime/queue.hpp"

namespace spgpu {

class Readback {
 public:
  struct Page {
    static constexpr int mostBytes = 512;

    unsigned char bytes[mostBytes];
    int isFull;
  };
  /// With a thread for each byte. It copies them to the page, and then says so.
  using Kernel = void (*)(const unsigned char* source, Page* page);

  explicit Readback(Kernel kernel) : kernel_(kernel) {}

  /// False, with nothing done, unless it is a few bytes from the queue's GPU to the host.
  bool copy(const Queue& queue, void* destination, const void* source, int64_t bytes);

 private:
  Kernel kernel_;
  PinnedBuffer page_;
};

}  // namespace spgpu
