// Named matrices that are awkward for some format or kernel.
#pragma once

#include <complex>
#include <random>
#include <string>
#include <vector>

namespace spgpu::test {

using Number = std::complex<double>;

/// Both parts in (-1, 1).
Number randomNumber(std::mt19937& random);

/// Entries in any order, possibly repeated.
struct Triplets {
  int rows = 0;
  int cols = 0;
  std::vector<int> rowIndices{};
  std::vector<int> colIndices{};
  std::vector<Number> values{};

  [[nodiscard]] int64_t size() const { return static_cast<int64_t>(values.size()); }
};

/// Those that are small enough to try in every way.
std::vector<std::string> smallShapeNames();

/// Besides those, it knows "everyKind", which reaches every path of every format;
/// "everyKindNarrow", the same with few columns; "millionColumns"; "largeScattered"; and the
/// generators' names.
Triplets makeShape(const std::string& name);

/// Of random size, density and structure.
Triplets randomShape(unsigned seed);

}  // namespace spgpu::test
