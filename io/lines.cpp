#include "io/lines.hpp"

#include <algorithm>
#include <cstring>

namespace spgpu {

LineReader::LineReader(std::string name, Read read)
    : name_(std::move(name)), read_(std::move(read)), buffer_(2 * longestLine) {}

void LineReader::refill() {
  std::memmove(buffer_.data(), buffer_.data() + first_, last_ - first_);
  last_ -= first_;
  first_ = 0;
  const size_t count = read_(buffer_.data() + last_, buffer_.size() - last_);
  last_ += count;
  ended_ = count == 0;
}

std::optional<std::string_view> LineReader::next() {
  for (;; refill()) {
    const char* first = buffer_.data() + first_;
    const char* last = buffer_.data() + last_;
    const char* end = std::find_if(first, last, [](char c) { return c == '\n' || c == '\r'; });
    const auto length = static_cast<size_t>(end - first);
    if (length > longestLine) {
      failInFile("line ", lineNumber_ + 1, ": longer than the limit of ", longestLine, " bytes");
    }
    if (last - end < 2 && !ended_) continue;  // A CR may be the first half of the line's end.
    if (first == last) return std::nullopt;
    const bool twoBytes = last - end >= 2 && end[0] == '\r' && end[1] == '\n';
    first_ = std::min(last_, first_ + length + (twoBytes ? 2 : 1));
    ++lineNumber_;
    return std::string_view(first, length);
  }
}

}  // namespace spgpu
