// One line of progress on standard error, which rewrites itself. Only a terminal gets it.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

namespace spgpu::cli {

class StatusLine {
 public:
  StatusLine() = default;
  ~StatusLine() { clear(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  [[nodiscard]] bool isShown() const { return isShown_; }
  /// Whether the last line has stood long enough to be read.
  [[nodiscard]] bool isDue() const { return isShown_ && Clock::now() >= next_; }

  void show(const std::string& line) {
    if (!isShown_) return;
    // Wrapping is off meanwhile, since only the last row of a wrapped line could be rewritten.
    std::fprintf(stderr, "\r\x1b[?7l%s\x1b[K\x1b[?7h", line.c_str());
    next_ = Clock::now() + std::chrono::milliseconds(100);
    isEmpty_ = false;
  }

  void clear() {
    if (!isEmpty_) std::fputs("\r\x1b[K", stderr);
    isEmpty_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool isShown_ = isatty(STDERR_FILENO) != 0;
  bool isEmpty_ = true;
  Clock::time_point next_;
};

}  // namespace spgpu::cli
