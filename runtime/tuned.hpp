#pragma once
#include <cstdlib>
namespace spgpu {
inline int tuned(const char* name, int otherwise) {
  const char* word = std::getenv(name);
  return word != nullptr ? std::atoi(word) : otherwise;
}
}  // namespace spgpu
