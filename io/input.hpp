// The bytes of a file, plain or gzip. Compression is known by content, not by name.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/error.hpp"
#include "runtime/portable.hpp"

struct gzFile_s;

namespace spgpu {

/// The system's words for the last failed call.
std::string systemCause();

class Input {
 public:
  /// "-" is standard input.
  explicit Input(const std::string& path);

  /// Fewer than `count` only at the end.
  size_t read(char* bytes, size_t count);
  /// The first bytes, which `read` will still give. Call it before that.
  std::string_view peek(size_t count);

  [[nodiscard]] const std::string& name() const { return name_; }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    spgpu::fail(Status::ioError, name_, ": ", parts...);
  }

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string peeked_;
};

}  // namespace spgpu
