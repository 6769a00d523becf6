// What a file declares: in Matrix Market, the banner and the size line.
#pragma once

#include "io/lines.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

enum class Field { real, integer, complex, pattern };
enum class FileSymmetry { general, symmetric, skew, hermitian };

struct Header {
  /// The entries of a sparse vector whose size line has only its length.
  static constexpr int64_t uncounted = INT64_MAX;

  bool array = false;
  bool hasColumnIndices = true;  ///< A sparse vector's entries have none.
  Field field = Field::real;
  FileSymmetry symmetry = FileSymmetry::general;
  int rows = 0;
  int cols = 0;
  int64_t entries = 0;  ///< That the file itself holds.
  std::string comments;

  [[nodiscard]] int partsPerValue() const {
    return field == Field::pattern ? 0 : field == Field::complex ? 2 : 1;
  }
  /// The first row that an array stores of a column.
  [[nodiscard]] int topOfArrayColumn(int column) const {
    return symmetry == FileSymmetry::general ? 0
           : symmetry == FileSymmetry::skew  ? column + 1
                                             : column;
  }
};

Header readHeader(LineReader& lines);

/// The number of `what`, which must be from 0 to `most`.
int64_t checkedCount(const Place& place, const char* what, int64_t count, int64_t most);
/// The same for the next word of `line`, which it takes off.
int64_t takeCount(const Place& place, std::string_view& line, const char* what, int64_t most);

/// Each row takes memory, so beyond a modest number they must be backed by entries.
void requireFewEmptyRows(const Place& place, const Header& header);
void requireSquareIfSymmetric(const Place& place, const Header& header);
/// For an entry on the diagonal.
void requireSuitsSymmetry(const Place& place, const Header& header, ComplexDouble value);

/// Empty for a line that holds no data.
std::string_view withoutComment(std::string_view line);

const char* nameOf(FileSymmetry symmetry);

}  // namespace spgpu
