// Pinned host memory, in which kernels leave results for a host that waits for them.
#pragma once

#include <memory>

#include "runtime/portable.hpp"

namespace spgpu {

class Mailbox {
 public:
  /// At least so many bytes, at one address for both sides. What it held before may be lost.
  void* reserve(int64_t bytes);

 private:
  struct Release {
    void operator()(void* memory) const noexcept;
  };

  std::unique_ptr<void, Release> memory_;
  int64_t bytes_ = 0;
};

}  // namespace spgpu
