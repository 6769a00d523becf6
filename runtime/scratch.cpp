#include "runtime/scratch.hpp"

namespace spgpu {

void Scratch::reserve(const Queue& queue, ScratchSize size) {
  grow(queue, bytes_, size.bytes, false);
  grow(queue, counters_, size.counters * counterBytes, true);
}

Scratch::Lease::Lease(Scratch& scratch, const Queue& queue, int64_t bytes) : scratch_(scratch) {
  if (scratch.leased_ == scratch.leasable_.size()) scratch.leasable_.emplace_back();
  Bytes& block = scratch.leasable_[scratch.leased_];
  scratch.grow(queue, block, bytes, true);  // Kernels load the padding of vectors too.
  data_ = block.data();
  ++scratch.leased_;
}

int64_t Scratch::footprint() const {
  int64_t bytes = bytes_.size() + counters_.size();
  for (const Bytes& block : leasable_) bytes += block.size();
  return bytes;
}

void Scratch::grow(const Queue& queue, Bytes& block, int64_t bytes, bool zeroed) {
  if (bytes <= block.size()) return;
  // Doubling keeps all outgrown blocks together smaller than the current one.
  const int64_t size = greater(bytes, 2 * block.size());
  // On no stream, so that it keeps no set-up's pool alive.
  Bytes larger =
      zeroed ? zerosAside<unsigned char>(queue.device, size) : Bytes(Queue{queue.device}, size);
  if (!queue.onHost()) outgrown_.push_back(std::move(block));
  block = std::move(larger);
}

}  // namespace spgpu
