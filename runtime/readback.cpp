#include "runtime/readback.hpp"

#include <chrono>
#include <cstring>

#include "runtime/launch.hpp"
#include "runtime/memory.hpp"

namespace spgpu {

bool Readback::copy(const Queue& queue, void* destination, const void* source, int64_t bytes) {
  // After this, CUDA waits in the way that the program has chosen, and reports any error.
  constexpr std::chrono::microseconds longestWatch(500);
  if (bytes > Page::mostBytes || queue.graph != nullptr || kernel_ == nullptr ||
      residenceOf(source).device != queue.device ||
      residenceOf(destination).kind != Residence::Kind::pageable)
    return false;
  auto* page = static_cast<Page*>(page_.reserve(sizeof(Page)));
  page->isFull = 0;
  launchKernel(queue, kernel_, {1, static_cast<int>(bytes)}, false,
               static_cast<const unsigned char*>(source), page);
  const auto start = std::chrono::steady_clock::now();
  while (__atomic_load_n(&page->isFull, __ATOMIC_ACQUIRE) == 0) {
    if (std::chrono::steady_clock::now() - start > longestWatch) queue.wait();
  }
  std::memcpy(destination, page->bytes, bytes);
  return true;
}

}  // namespace spgpu
