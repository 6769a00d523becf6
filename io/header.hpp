// The banner and the size line of a Matrix Market file.
#pragma once

#include "io/lines.hpp"

namespace spgpu {

enum class Field { real, integer, complex, pattern };
enum class Symmetry { general, symmetric, skew, hermitian };

struct Header {
  bool array = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  int rows = 0;
  int cols = 0;
  int64_t entries = 0;  ///< That the file itself holds.
  std::string comments;

  [[nodiscard]] int partsPerValue() const {
    return field == Field::pattern ? 0 : field == Field::complex ? 2 : 1;
  }
  /// The first row that an array stores of a column.
  [[nodiscard]] int topOfArrayColumn(int column) const {
    return symmetry == Symmetry::general ? 0 : symmetry == Symmetry::skew ? column + 1 : column;
  }
};

Header readHeader(LineReader& lines);

/// Empty for a line that holds no data.
std::string_view withoutComment(std::string_view line);

const char* nameOf(Symmetry symmetry);

}  // namespace spgpu
