// Pinned host memory, in which kernels leave results for a host that waits for them.
#pragma once

#include "runtime/owned.hpp"
#include "runtime/portable.hpp"

namespace spgpu {

class PinnedBuffer {
 public:
  /// At least so many bytes, at one address for both sides. What it held before may be lost.
  /// The GPU that uses it must be current.
  void* reserve(int64_t bytes);

 private:
  Owned<void*> memory_;
  int64_t bytes_ = 0;
};

}  // namespace spgpu
