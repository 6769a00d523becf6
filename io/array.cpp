#include "io/array.hpp"

#include <array>
#include <charconv>
#include <cstring>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

void writeNumber(Output& output, double number, char after) {
  std::array<char, 32> letters{};
  char* end = std::to_chars(letters.data(), &letters.back(), number).ptr;
  *end++ = after;
  output.write({letters.data(), static_cast<size_t>(end - letters.data())});
}

}  // namespace

HostArray HostArray::zeros(int rows, int cols, Type type, const char* what) {
  requireRoom(hostDevice, static_cast<double>(rows) * cols * sizeOf(type), what);
  return {rows, cols, type, Bytes::filled({}, int64_t{rows} * cols * sizeOf(type), 0)};
}

HostArray HostArray::of(const HostMatrix& matrix, Type type) {
  const PatternView pattern = matrix.pattern.view();
  const int64_t size = sizeOf(type);
  const Bytes entries = matrix.valuesAs(type);
  HostArray array = zeros(pattern.rows, pattern.cols, type, "a dense block");
  for (int64_t row = 0; row < pattern.rows; ++row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      const int64_t index = row + int64_t{pattern.columns[entry]} * pattern.rows;
      std::memcpy(&array.values[index * size], &entries[entry * size], size);
    }
  }
  return array;
}

void writeMatrixMarket(const std::string& path, const HostArray& array) {
  Output output(path);
  writeMatrixMarket(output, array);
}

void writeMatrixMarket(Output& output, const HostArray& array) {
  const bool isComplex = isComplexType(array.type);
  output.write(text("%%MatrixMarket matrix array ", isComplex ? "complex" : "real", " general\n",
                    array.rows, ' ', array.cols, '\n'));
  for (int64_t index = 0; index < int64_t{array.rows} * array.cols; ++index) {
    writeNumber(output, array[index].real, isComplex ? ' ' : '\n');
    if (isComplex) writeNumber(output, array[index].imaginary, '\n');
  }
  output.finish();
}

}  // namespace spgpu
