#include "io/lines.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace spgpu {
namespace {

std::string systemCause() {
  return std::generic_category().message(errno);
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(nullptr, gzclose),
      buffer_(2 * longestLine) {
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) failInFile("cannot open it: ", systemCause());
  file_.reset(gzdopen(descriptor, "rb"));
  if (!file_) {
    close(descriptor);
    throw std::bad_alloc();
  }
  gzbuffer(file_.get(), 1 << 17);
}

void LineReader::refill() {
  std::memmove(buffer_.data(), buffer_.data() + first_, last_ - first_);
  last_ -= first_;
  first_ = 0;
  const int count =
      gzread(file_.get(), buffer_.data() + last_, static_cast<unsigned>(buffer_.size() - last_));
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_ERRNO) failInFile("cannot read it: ", systemCause());
  if (code == Z_BUF_ERROR) failInFile("the gzip data ends early: the file is truncated");
  if (code == Z_MEM_ERROR) throw std::bad_alloc();
  if (count < 0) failInFile("the gzip data is damaged");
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
