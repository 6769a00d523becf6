#include "runtime/scratch.hpp"

namespace spgpu {

void Scratch::reserve(const Queue& queue, ScratchSize size) {
  grow(queue, bytes_, size.bytes);
  if (grow(queue, counters_, size.counters * counterBytes)) {
    fillBytes(queue, counters_.data(), 0, counters_.size());
    queue.wait();  // A graph captured next may be launched on any stream.
  }
}

bool Scratch::grow(const Queue& queue, Bytes& block, int64_t bytes) {
  if (bytes <= block.size()) return false;
  // Doubling keeps all outgrown blocks together smaller than the current one.
  Bytes larger(queue, greater(bytes, 2 * block.size()));
  if (!queue.onHost()) outgrown_.push_back(std::move(block));
  block = std::move(larger);
  return true;
}

}  // namespace spgpu
