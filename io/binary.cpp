#include "io/binary.hpp"

#include <algorithm>
#include <cstring>

namespace spgpu {
namespace {

uint64_t bitsOf(std::string_view bytes, ByteOrder order) {
  uint64_t bits = 0;
  for (size_t place = 0; place < bytes.size(); ++place) {
    const char byte = bytes[order == ByteOrder::big ? place : bytes.size() - 1 - place];
    bits = bits << 8 | static_cast<unsigned char>(byte);
  }
  return bits;
}

template <class Real, class Bits>
Real realOf(Bits bits) {
  Real value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

double numberOf(std::string_view bytes, Encoding encoding) {
  if (encoding.kind == Encoding::Kind::signedInteger)
    return static_cast<double>(integerOf(bytes, encoding.order));
  const uint64_t bits = bitsOf(bytes, encoding.order);
  if (encoding.kind == Encoding::Kind::unsignedInteger) return static_cast<double>(bits);
  return encoding.bytes == 8 ? realOf<double>(bits) : realOf<float>(static_cast<uint32_t>(bits));
}

}  // namespace

int64_t integerOf(std::string_view bytes, ByteOrder order) {
  if (bytes.empty()) return 0;
  const uint64_t sign = uint64_t{1} << (8 * bytes.size() - 1);
  return static_cast<int64_t>((bitsOf(bytes, order) ^ sign) - sign);
}

std::vector<double> numbersOf(std::string_view bytes, Encoding encoding) {
  std::vector<double> numbers(bytes.size() / encoding.bytes);
  for (size_t index = 0; index < numbers.size(); ++index)
    numbers[index] = numberOf(bytes.substr(index * encoding.bytes, encoding.bytes), encoding);
  return numbers;
}

std::string takeBytes(LineReader& file, int64_t count, int size, const char* what) {
  constexpr int64_t leastItems = 4096;
  std::string bytes;
  for (int64_t found = 0; found < count;) {
    const int64_t wanted = std::min(count - found, std::max(found, leastItems));
    bytes.resize((found + wanted) * size);
    if (file.read(&bytes[found * size], wanted * size) < static_cast<size_t>(wanted * size))
      file.place().failInFile("the file ends within its ", what, ": it is truncated");
    found += wanted;
  }
  return bytes;
}

}  // namespace spgpu
