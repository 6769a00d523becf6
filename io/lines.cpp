#include "io/lines.hpp"

#include <algorithm>
#include <utility>

namespace spgpu {

void LineReader::refill() {
  constexpr size_t leastBytes = 4096;
  buffer_.erase(0, std::exchange(first_, 0));
  const size_t kept = buffer_.size();
  const size_t wanted = std::max(kept, leastBytes);
  buffer_.resize(kept + wanted);
  buffer_.resize(kept + read_(buffer_.data() + kept, wanted));
  ended_ = buffer_.size() < kept + wanted;
}

std::optional<std::string_view> LineReader::next() {
  ++place_.line;
  for (;; refill()) {
    const char* first = buffer_.data() + first_;
    const char* last = buffer_.data() + buffer_.size();
    const char* end = std::find_if(first, last, endsLine);
    place_.requireShort(end - first);
    if (last - end < 2 && !ended_) continue;  // A CR may be the first half of the line's end.
    if (first == last) return std::nullopt;
    first_ = afterLineEnd(end, last) - buffer_.data();
    return std::string_view(first, end - first);
  }
}

std::string_view LineReader::peek(size_t count) {
  while (buffer_.size() - first_ < count && !ended_) refill();
  return std::string_view(buffer_).substr(first_, count);
}

size_t LineReader::read(char* bytes, size_t count) {
  const size_t early = buffer_.copy(bytes, count, first_);
  first_ += early;
  return early + (early < count && !ended_ ? read_(bytes + early, count - early) : 0);
}

}  // namespace spgpu
