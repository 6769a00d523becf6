// After Duff, Grimes and Lewis, reports RAL-92-086 and RAL-TR-97-031. Four lines give the title,
// the counts of lines, the type and size, and the formats. A fifth describes any right-hand sides.
// The matrix follows in compressed columns, counted from 1.
#include "io/harwell_boeing.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "io/fortran_format.hpp"
#include "io/listed.hpp"
#include "io/words.hpp"

namespace spgpu {
namespace {

/// Like "rua": the field, the symmetry, and assembled or elemental.
bool isTypeCode(std::string_view code) {
  return code.size() == 3 && contains("rcipq", code.substr(0, 1)) &&
         contains("urshz", code.substr(1, 1)) && contains("ae", code.substr(2, 1));
}

std::string_view nextHeaderLine(LineReader& lines) {
  const std::optional<std::string_view> line = lines.next();
  if (!line) lines.place().failInFile("the file ends within its header: it is truncated");
  return *line;
}

/// Only the fifth count matters, since writers get the others wrong.
bool announcesRightSides(std::string_view counts) {
  for (int skipped = 0; skipped < 4; ++skipped) takeWord(counts);
  return parseInteger(takeWord(counts)).value_or(0) > 0;
}

Header parseTypeAndSize(std::string_view line, const Place& place) {
  const std::string code = lowerCase(takeWord(line));
  if (code[2] == 'e') {
    place.failInLine("the matrix is elemental (type ", quoted(code),
                     "); sum its elements into an assembled matrix first");
  }
  if (code[0] == 'q')
    place.failInLine("the type ", quoted(code), " keeps its values in another file; join the two");
  Header header;
  header.field = code[0] == 'p' ? Field::pattern : code[0] == 'c' ? Field::complex : Field::real;
  header.symmetry = code[1] == 's'   ? FileSymmetry::symmetric
                    : code[1] == 'h' ? FileSymmetry::hermitian
                    : code[1] == 'z' ? FileSymmetry::skew
                                     : FileSymmetry::general;
  header.rows = static_cast<int>(takeCount(place, line, "rows", INT_MAX));
  header.cols = static_cast<int>(takeCount(place, line, "columns", INT_MAX));
  header.entries = takeCount(place, line, "entries", INT64_MAX / 2);
  if (header.field == Field::pattern && header.symmetry == FileSymmetry::skew)
    place.failInLine("a pattern has no values, so it cannot be skew-symmetric");
  requireSquareIfSymmetric(place, header);
  requireFewEmptyRows(place, header);
  return header;
}

/// The right-hand sides are full ("F"), or stored like the matrix ("M").
Header parseRightSides(std::string_view line, const Header& matrix, const Place& place) {
  const std::string storage = lowerCase(trimmed(line).substr(0, 1));
  if (storage != "f" && storage != "m")
    place.failInLine("the right-hand sides' type must start with F or M, but the line is ",
                     quoted(line));
  line.remove_prefix(std::min(line.find_first_of("-0123456789"), line.size()));
  const int64_t count = takeCount(place, line, "right-hand sides", INT_MAX);
  Header header = denseHeader(matrix.rows, count, matrix.field == Field::complex, place);
  header.array = storage == "f";
  if (!header.array) header.entries = takeCount(place, line, "entries", INT64_MAX / 2);
  return header;
}

struct Formats {
  FortranFormat pointers;
  FortranFormat indices;
  FortranFormat values;
};

std::vector<int64_t> readPointers(LineReader& lines, const Header& header, const Formats& formats) {
  FieldReader fields(lines, formats.pointers, header.cols + int64_t{1}, "column pointers");
  std::vector<int64_t> pointers;
  for (int64_t column = 0; column <= header.cols; ++column) {
    const int64_t pointer = fields.takeInteger();
    const int64_t most = column == 0 ? 1 : header.entries + 1;
    const int64_t least = column == header.cols ? header.entries + 1
                          : column == 0         ? 1
                                                : pointers.back();
    if (pointer < least || pointer > most) {
      lines.place().failInLine("column pointer ", column + 1, " is ", pointer,
                               ", but they must rise from 1 to ", header.entries + 1,
                               ", one more than the entries");
    }
    pointers.push_back(pointer);
  }
  return pointers;
}

std::vector<Position> readPattern(LineReader& lines, const Header& header, const Formats& formats) {
  const std::vector<int64_t> pointers = readPointers(lines, header, formats);
  FieldReader fields(lines, formats.indices, header.entries, "row indices");
  std::vector<Position> positions;
  for (int column = 0; column < header.cols; ++column) {
    for (int64_t entry = pointers[column]; entry < pointers[column + 1]; ++entry) {
      const int64_t row = fields.takeInteger();
      if (row < 1 || row > header.rows)
        lines.place().failInLine("row index ", row, " is not from 1 to ", header.rows);
      positions.push_back({static_cast<int>(row - 1), column});
    }
  }
  return positions;
}

Csr readMatrixOf(LineReader& lines, const Header& header, const Formats& formats) {
  const std::vector<Position> positions =
      header.array ? std::vector<Position>() : readPattern(lines, header, formats);
  const int width = header.partsPerValue();
  FieldReader fields(lines, formats.values, header.entries * width, "values");
  std::vector<double> parts;
  for (int64_t entry = 0; width > 0 && entry < header.entries; ++entry) {
    ComplexDouble value{parts.emplace_back(fields.takeReal()), 0};
    if (width == 2) value.imaginary = parts.emplace_back(fields.takeReal());
    if (!header.array && positions[entry].row == positions[entry].column)
      requireSuitsSymmetry(lines.place(), header, value);
  }
  return header.array ? denseOf(header, ValueOrder::byColumns, parts)
                      : sparseOf(header, positions, parts, lines.place());
}

std::array<std::string_view, 4> firstLines(std::string_view start) {
  std::array<std::string_view, 4> lines;
  const char* end = start.data() + start.size();
  const char* first = start.data();
  for (std::string_view& line : lines) {
    const char* last = std::find_if(first, end, endsLine);
    line = {first, static_cast<size_t>(last - first)};
    first = afterLineEnd(last, end);
  }
  return lines;
}

/// Like "rhsrd CASE1    r 3 2 6": the kind, the side, and dense, sparse or elemental; the name of
/// the case in fixed columns; the field; and the rows, the vectors and the entries.
Header parseSupplement(std::string_view line, const Place& place) {
  constexpr size_t fieldColumn = 15;
  const std::string storage = lowerCase(line.substr(4, 1));
  if (storage == "e")
    place.failInLine("the right-hand sides are elemental; sum their elements into vectors first");
  line.remove_prefix(std::min(fieldColumn, line.size()));
  const std::string field = lowerCase(takeWord(line));
  if (field != "r" && field != "i" && field != "c")
    place.failInLine("column 16 must be r, i or c, for real, integer or complex values");
  const int64_t rows = takeCount(place, line, "rows", INT_MAX);
  Header header =
      denseHeader(rows, takeCount(place, line, "vectors", INT_MAX), field == "c", place);
  header.array = storage != "s";
  if (!header.array) header.entries = takeCount(place, line, "entries", INT64_MAX / 2);
  requireFewEmptyRows(place, header);
  return header;
}

std::vector<FortranFormat> takeFormats(LineReader& lines, size_t needed) {
  std::vector<FortranFormat> given = parseFormats(nextHeaderLine(lines), lines.place());
  if (given.size() < needed)
    lines.place().failInLine("expected ", needed, " formats in parentheses, but found ",
                             given.size());
  return given;
}

}  // namespace

bool looksLikeHarwellBoeing(std::string_view start) {
  std::array lines = firstLines(start);
  return isTypeCode(lowerCase(takeWord(lines[2]))) && startsWith(trimmed(lines[3]), "(");
}

bool looksLikeSupplement(std::string_view start) {
  const std::array lines = firstLines(start);
  const std::string kind = lowerCase(lines[1].substr(0, 3));
  return (kind == "rhs" || kind == "sln" || kind == "est") && lines[1].size() > 16 &&
         startsWith(trimmed(lines[2]), "(");
}

Csr readSupplement(LineReader& lines) {
  nextHeaderLine(lines);
  const Header header = parseSupplement(nextHeaderLine(lines), lines.place());
  const std::vector<FortranFormat> given = takeFormats(lines, header.array ? 1 : 3);
  return readMatrixOf(
      lines, header,
      header.array ? Formats{{}, {}, given[0]} : Formats{given[0], given[1], given[2]});
}

MatrixFile readHarwellBoeing(LineReader& lines, Reading reading) {
  const Place& place = lines.place();
  const std::string title(trimmed(nextHeaderLine(lines)));
  const bool hasRightSides = announcesRightSides(nextHeaderLine(lines));
  const Header header = parseTypeAndSize(nextHeaderLine(lines), place);
  const std::vector<FortranFormat> given =
      takeFormats(lines, 2 + (header.field != Field::pattern ? 1 : 0) + (hasRightSides ? 1 : 0));
  std::optional<Header> rightSides;
  if (hasRightSides) rightSides = parseRightSides(nextHeaderLine(lines), header, place);
  if (rightSides && rightSides->cols == 0) rightSides.reset();
  if (reading == Reading::block && !rightSides)
    place.failInFile("it holds a sparse matrix, and no right-hand side");

  Formats formats{given[0], given[1], given.size() > 2 ? given[2] : FortranFormat{}};
  MatrixFile contents{readMatrixOf(lines, header, formats), title + '\n'};
  formats.values = given.back();
  if (rightSides && reading != Reading::matrix)
    contents.rightSides = readMatrixOf(lines, *rightSides, formats);
  return contents;
}

}  // namespace spgpu
