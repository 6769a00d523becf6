#include "io/petsc_signs.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "io/binary.hpp"

namespace spgpu {
namespace {

std::vector<double> realsOf(std::string_view bytes, int width) {
  return numbersOf(bytes, {Encoding::Kind::real, width, ByteOrder::big});
}

/// A real number in a complex float is a double with 32 zero bits at its end. A true double that
/// ends so is a short fraction or a whole number, and of no extreme size.
bool isOddlyShort(double value) {
  if (value == 0 || !std::isfinite(value)) return false;
  const int exponent = std::ilogb(value);
  const double digits = std::ldexp(value, 14 - exponent);
  return std::abs(exponent) > 50 || (digits != std::trunc(digits) && value != std::trunc(value));
}

}  // namespace

int blockSizeOfTriangle(const std::vector<Position>& positions, int order) {
  int size = 1;
  for (const Position& entry : positions) size = greater(size, entry.row - entry.column + 1);
  // Blocks are stored whole, so their corners are equally many.
  int64_t firstCorners = 0;
  int64_t beside = 0;
  for (const auto [row, column] : positions) {
    if (column / size < row / size) return 0;
    if (row % size == 0 && column % size == 0) ++firstCorners;
    if (column / size > row / size) ++beside;
  }
  const bool areWhole = firstCorners * size * size == static_cast<int64_t>(positions.size());
  return order % size == 0 && beside > 0 && areWhole ? size : 0;
}

// The last 32 bits of a double are a float of any size, but imaginary parts are near real ones.
bool looksLikeComplexFloats(std::string_view bytes) {
  const std::vector<double> doubles = realsOf(bytes, 8);
  const std::vector<double> parts = realsOf(bytes, 4);
  double largest = 0;
  for (size_t index = 0; index < parts.size(); index += 2)
    largest = greater(largest, std::fabs(parts[index]));
  int64_t imaginary = 0;
  int64_t near = 0;
  for (size_t index = 1; index < parts.size(); index += 2) {
    const double size = std::fabs(parts[index]);
    if (!(size <= (largest > 0 ? 0x1p12 * largest : FLT_MAX))) return false;
    if (size > 0) ++imaginary;
    if (size > 0x1p-20 * largest) ++near;
  }
  if (imaginary == 0) return std::any_of(doubles.begin(), doubles.end(), isOddlyShort);
  return 2 * near >= imaginary;
}

// Likewise, their last 64 bits are a double of any size.
bool looksLikeQuadruples(std::string_view bytes) {
  const std::vector<double> parts = realsOf(bytes, 8);
  int64_t imaginary = 0;
  int64_t extreme = 0;
  for (size_t index = 1; index < parts.size(); index += 2) {
    if (parts[index] == 0) continue;
    ++imaginary;
    const double ratio = std::fabs(parts[index] / parts[index - 1]);
    if (parts[index - 1] != 0 && !(ratio > 1e-60 && ratio < 1e60)) ++extreme;
  }
  return 2 * extreme > imaginary;
}

}  // namespace spgpu
