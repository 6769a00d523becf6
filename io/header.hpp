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
};

Header readHeader(LineReader& lines);

/// The next line that holds data, without its comment.
std::optional<std::string_view> nextDataLine(LineReader& lines);

const char* nameOf(Symmetry symmetry);

}  // namespace spgpu
