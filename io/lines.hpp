// The lines of a text, which may end in LF, CR LF or CR.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/error.hpp"
#include "runtime/portable.hpp"

namespace spgpu {

constexpr size_t longestLine = 1 << 20;

inline bool endsLine(char letter) {
  return letter == '\n' || letter == '\r';
}

inline const char* afterLineEnd(const char* lineEnd, const char* end) {
  if (lineEnd == end) return end;
  return lineEnd + (lineEnd[0] == '\r' && end - lineEnd > 1 && lineEnd[1] == '\n' ? 2 : 1);
}

/// What a message starts with.
struct Place {
  std::string name;
  int64_t line = 0;  ///< From 1. A binary file has none.

  template <class... Parts>
  [[noreturn]] void failInFile(const Parts&... parts) const {
    fail(Status::ioError, name, ": ", parts...);
  }
  template <class... Parts>
  [[noreturn]] void failInLine(const Parts&... parts) const {
    if (line == 0) failInFile(parts...);
    failInFile("line ", line, ": ", parts...);
  }
  void requireShort(size_t lineLength) const {
    if (lineLength > longestLine) failInLine("longer than the limit of ", longestLine, " bytes");
  }
};

class LineReader {
 public:
  /// Fills so many bytes, and gives their number, which is less only at the end.
  using Read = std::function<size_t(char*, size_t)>;

  LineReader(std::string name, Read read) : place_{std::move(name)}, read_(std::move(read)) {}

  /// Without its end. Valid until the next call.
  std::optional<std::string_view> next();
  /// Of that line.
  [[nodiscard]] const Place& place() const { return place_; }

  /// Up to so many of the bytes that follow it, which stay to be read.
  std::string_view peek(size_t count);
  /// What follows it, as a Read.
  size_t read(char* bytes, size_t count);

 private:
  /// Drops what has been given out, and reads more.
  void refill();

  Place place_;
  Read read_;
  std::string buffer_;
  size_t first_ = 0;
  bool ended_ = false;
};

}  // namespace spgpu
