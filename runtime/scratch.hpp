// Working memory that kernels reuse from call to call.
#pragma once

#include <vector>

#include "runtime/buffer.hpp"

namespace spgpu {

struct ScratchSize {
  int64_t bytes = 0;
  int64_t counters = 0;
};

/// The working memory of one stream. It only grows.
class Scratch {
 public:
  [[nodiscard]] bool holds(ScratchSize size) const {
    return size.bytes <= bytes_.size() && size.counters * counterBytes <= counters_.size();
  }
  /// Touches no stream of the caller's, so that a capture survives it.
  void reserve(const Queue& queue, ScratchSize size);

  /// Within a factor of two, for the outgrown blocks.
  [[nodiscard]] int64_t footprint() const { return bytes_.size() + counters_.size(); }
  [[nodiscard]] unsigned char* bytes() const { return bytes_.data(); }
  /// Zero between kernels: a kernel that counts must leave them so.
  [[nodiscard]] unsigned* counters() const { return reinterpret_cast<unsigned*>(counters_.data()); }

 private:
  static constexpr int64_t counterBytes = sizeof(unsigned);

  void grow(const Queue& queue, Bytes& block, int64_t bytes, bool zeroed);

  Bytes bytes_;
  Bytes counters_;
  std::vector<Bytes> outgrown_;  // A captured graph may still point into these.
};

}  // namespace spgpu
