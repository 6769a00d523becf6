// Numbers in binary files.
#pragma once

#include <vector>

#include "io/lines.hpp"

namespace spgpu {

enum class ByteOrder { little, big };

struct Encoding {
  enum class Kind { real, signedInteger, unsignedInteger };

  Kind kind;
  int bytes;  ///< 4 or 8, or for an integer also 1 or 2.
  ByteOrder order;
};

/// A signed one that fills `bytes`.
int64_t integerOf(std::string_view bytes, ByteOrder order);

std::vector<double> numbersOf(std::string_view bytes, Encoding encoding);

/// The next `count` items of `size` bytes. Memory grows with those that are there, and if some are
/// not, the message calls them `what`.
std::string takeBytes(LineReader& file, int64_t count, int size, const char* what);

}  // namespace spgpu
