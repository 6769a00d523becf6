// Failures travel as exceptions inside the library; the C boundary turns them into a status.
#pragma once

#include <driver_types.h>

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace spgpu {

enum class Status : int {
  success = 0,
  unsupported = 1,
  unspecified = 2,
  outOfMemory = 3,
  invalidArgument = 4,
  ioError = 5,
  cudaError = 6,
  notPrepared = 7,
  notConverged = 8,
  breakdown = 9,
};

class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

/// Joins the parts into a message that no locale of the caller's can change.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.exceptions(std::ios::badbit);  // Or a lack of memory would only cut the text short.
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

/// "1.5 GB".
std::string describeBytes(double bytes);

template <class... Parts>
[[noreturn]] void fail(Status status, const Parts&... parts) {
  throw Error(status, text(parts...));
}

/// Guards an argument. The parts are joined only on failure.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) fail(Status::invalidArgument, parts...);
}

/// Throws unless `result` is a success; `action` reads as in "CUDA failed to <action>".
void checkCuda(cudaError_t result, const char* action);

}  // namespace spgpu
