#include "io/array.hpp"

#include <cstring>

#include "runtime/error.hpp"

namespace spgpu {

HostArray HostArray::zeros(int rows, int cols, Type type, const char* what) {
  HostArray array{rows, cols, type, allocateBlock({}, rows, cols, sizeOf(type), what)};
  fillBytes({}, array.values.data(), 0, array.values.size());
  return array;
}

HostArray HostArray::of(const Csr& matrix, Type type) {
  const PatternView pattern = matrix.pattern.view();
  const int64_t size = sizeOf(type);
  const Bytes entries = matrix.valuesAs({}, type);
  HostArray array = zeros(pattern.rows, pattern.cols, type, "a dense block");
  for (int64_t row = 0; row < pattern.rows; ++row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      const int64_t index = row + int64_t{pattern.columns[entry]} * pattern.rows;
      std::memcpy(&array.values[index * size], &entries[entry * size], size);
    }
  }
  return array;
}

}  // namespace spgpu
