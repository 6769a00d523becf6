// Working memory that kernels reuse from call to call.
#pragma once

#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/owned.hpp"

namespace spgpu {

struct ScratchSize {
  int64_t bytes = 0;
  int64_t counters = 0;
};

/// Zeros that are ready on return. It touches no stream of the caller's, so a capture survives it.
template <class T>
Buffer<T> zerosAside(int device, int64_t size) {
  const Owned<cudaStream_t> stream = device == hostDevice ? nullptr : createSideStream(device);
  const Queue aside{device, stream.get()};
  auto zeros = Buffer<T>::filled(aside, size, 0);
  aside.wait();
  return zeros;
}

/// The working memory of one stream. It only grows, and it can do so during a capture.
class Scratch {
 public:
  [[nodiscard]] bool holds(ScratchSize size) const {
    return size.bytes <= bytes_.size() && size.counters * counterBytes <= counters_.size();
  }
  void reserve(const Queue& queue, ScratchSize size);

  /// For one kernel after another.
  [[nodiscard]] unsigned char* bytes() const { return bytes_.data(); }
  /// Zero between kernels: a kernel that counts must leave them so.
  [[nodiscard]] unsigned* counters() const { return reinterpret_cast<unsigned*>(counters_.data()); }

  /// Memory that stays the borrower's across kernels. Leases nest, as on a stack.
  class Lease {
   public:
    Lease(Scratch& scratch, const Queue& queue, int64_t bytes);
    ~Lease() { --scratch_.leased_; }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    [[nodiscard]] void* data() const { return data_; }

   private:
    Scratch& scratch_;
    void* data_;
  };

  /// Within a factor of two, for the outgrown blocks.
  [[nodiscard]] int64_t footprint() const;

 private:
  static constexpr int64_t counterBytes = sizeof(unsigned);

  void grow(const Queue& queue, Bytes& block, int64_t bytes, bool zeroed);

  Bytes bytes_;
  Bytes counters_;
  std::vector<Bytes> leasable_;  ///< One for each depth of nesting,
  size_t leased_ = 0;            ///< and how many are in use.
  std::vector<Bytes> outgrown_;  ///< A captured graph may still point into these.
};

}  // namespace spgpu
