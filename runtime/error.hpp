// Failures travel as exceptions inside the library; the C boundary turns them into a status.
#pragma once

#include <driver_types.h>

#include <initializer_list>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>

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

/// A value and the way to write it. Streams are slow to compile and nearly every file has messages,
/// so only error.cpp sees one, unless a value is of an unusual type.
struct TextPart {
  const void* value;
  void (*write)(std::ostream& stream, const void* value);
};

template <class T>
void writePart(std::ostream& stream, const void* value) {
  if constexpr (std::is_array_v<T>) {
    stream << static_cast<const std::remove_extent_t<T>*>(value);
  } else {
    stream << *static_cast<const T*>(value);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
// clang-format off
#define SPGPU_FOR_EACH_USUAL_PART(STAMP) STAMP(char) STAMP(int) STAMP(long) STAMP(long long) \
  STAMP(unsigned) STAMP(unsigned long) STAMP(float) STAMP(double) STAMP(char[]) STAMP(char*) \
  STAMP(const char*) STAMP(std::string) STAMP(std::string_view)
// clang-format on
#define SPGPU_DECLARE_PART(T) extern template void writePart<T>(std::ostream&, const void*);
SPGPU_FOR_EACH_USUAL_PART(SPGPU_DECLARE_PART)
// NOLINTEND(bugprone-macro-parentheses)

std::string joinParts(std::initializer_list<TextPart> parts);

/// Joins the parts into a message that no locale of the caller's can change.
template <class... Parts>
std::string text(const Parts&... parts) {
  return joinParts(
      {{&parts, writePart<std::conditional_t<std::is_array_v<Parts>, char[], Parts>>}...});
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
