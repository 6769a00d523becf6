#include "runtime/scratch.hpp"

#include "runtime/owned.hpp"

namespace spgpu {

void Scratch::reserve(const Queue& queue, ScratchSize size) {
  if (holds(size)) return;
  const Owned<cudaStream_t> stream = queue.onHost() ? nullptr : createSideStream(queue.device);
  const Queue aside{queue.device, stream.get()};
  grow(aside, bytes_, size.bytes, false);
  grow(aside, counters_, size.counters * counterBytes, true);
}

void Scratch::grow(const Queue& queue, Bytes& block, int64_t bytes, bool zeroed) {
  if (bytes <= block.size()) return;
  // Doubling keeps all outgrown blocks together smaller than the current one.
  Bytes larger(queue, greater(bytes, 2 * block.size()));
  if (zeroed) {
    fillBytes(queue, larger.data(), 0, larger.size());
    queue.wait();
  }
  if (!queue.onHost()) outgrown_.push_back(std::move(block));
  block = std::move(larger);
}

}  // namespace spgpu
