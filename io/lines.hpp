// The lines of a text file that may be compressed with gzip.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/error.hpp"
#include "runtime/portable.hpp"

struct gzFile_s;

namespace spgpu {

class LineReader {
 public:
  static constexpr size_t longestLine = 1 << 20;

  /// "-" is standard input. Compression is known by content, not by name.
  explicit LineReader(const std::string& path);

  /// Without its end, which may be LF, CR LF or CR. Valid until the next call.
  std::optional<std::string_view> next();

  /// Of the line last returned, from 1.
  [[nodiscard]] int64_t lineNumber() const { return lineNumber_; }

  template <class... Parts>
  [[noreturn]] void failInFile(const Parts&... parts) const {
    fail(Status::ioError, name_, ": ", parts...);
  }
  template <class... Parts>
  [[noreturn]] void failInLine(const Parts&... parts) const {
    failInFile("line ", lineNumber_, ": ", parts...);
  }

 private:
  /// Moves the unread bytes to the front and reads more after them.
  void refill();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> buffer_;
  size_t first_ = 0;
  size_t last_ = 0;
  bool ended_ = false;
  int64_t lineNumber_ = 0;
};

}  // namespace spgpu
