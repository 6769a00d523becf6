#include "io/input.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

namespace spgpu {

std::string systemCause() {
  return std::generic_category().message(errno);
}

Input::Input(const std::string& path)
    : name_(path == "-" ? "standard input" : path), file_(nullptr, gzclose) {
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("cannot open it: ", systemCause());
  file_.reset(gzdopen(descriptor, "rb"));
  if (!file_) {
    close(descriptor);
    throw std::bad_alloc();
  }
  gzbuffer(file_.get(), 1 << 17);
}

size_t Input::read(char* bytes, size_t count) {
  const size_t early = peeked_.copy(bytes, count);
  peeked_.erase(0, early);
  const size_t found = gzfread(bytes + early, 1, count - early, file_.get());
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_ERRNO) fail("cannot read it: ", systemCause());
  if (code == Z_BUF_ERROR) fail("the gzip data ends early: the file is truncated");
  if (code == Z_MEM_ERROR) throw std::bad_alloc();
  if (code != Z_OK) fail("the gzip data is damaged");
  return early + found;
}

std::string_view Input::peek(size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read(bytes.data(), count));
  return peeked_ = std::move(bytes);
}

}  // namespace spgpu
