// The lines of a text.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/error.hpp"
#include "runtime/portable.hpp"

namespace spgpu {

class LineReader {
 public:
  static constexpr size_t longestLine = 1 << 20;

  /// Fills so many bytes, and gives their number, which is 0 at the end.
  using Read = std::function<size_t(char*, size_t)>;

  /// `name` starts every message.
  LineReader(std::string name, Read read);

  /// Without its end, which may be LF, CR LF or CR. Valid until the next call.
  std::optional<std::string_view> next();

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
  Read read_;
  std::vector<char> buffer_;
  size_t first_ = 0;
  size_t last_ = 0;
  bool ended_ = false;
  int64_t lineNumber_ = 0;  ///< Of the line last returned, from 1.
};

}  // namespace spgpu
