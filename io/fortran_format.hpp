// Numbers on lines that a Fortran format lays out, such as (16I5) or (1P,4D20.12).
#pragma once

#include <vector>

#include "io/lines.hpp"

namespace spgpu {

struct FortranFormat {
  int perLine = 1;
  int width = 0;
  int margin = 0;  ///< Blanks at the start of each line.
  int decimals = 0;
  int scale = 0;  ///< The power of ten by which a number without an exponent was multiplied.
};

/// Those of a line, in their order.
std::vector<FortranFormat> parseFormats(std::string_view line, const Place& place);

/// So many numbers, from a new line on. `what` names them in messages.
class FieldReader {
 public:
  FieldReader(LineReader& lines, const FortranFormat& format, int64_t count, const char* what)
      : lines_(lines), format_(format), unread_(count), what_(what) {}

  int64_t takeInteger();
  double takeReal();

 private:
  std::string_view take();
  void splitNextLine();

  LineReader& lines_;
  FortranFormat format_;
  int64_t unread_;
  const char* what_;
  std::vector<std::string_view> fields_;
  size_t next_ = 0;
};

}  // namespace spgpu
