#include "io/header.hpp"

#include <array>
#include <climits>

#include "io/words.hpp"

namespace spgpu {
namespace {

constexpr std::array formatNames{"coordinate", "array"};
constexpr std::array fieldNames{"real",    "integer", "complex",
                                "pattern", "double",  "unsigned-integer"};
constexpr std::array fields{Field::real,    Field::integer, Field::complex,
                            Field::pattern, Field::real,    Field::integer};
constexpr std::array symmetryNames{"general", "symmetric", "skew-symmetric", "hermitian"};

template <size_t Count>
int takeKeyword(const LineReader& lines, std::string_view& banner, const char* what,
                const std::array<const char*, Count>& names) {
  const std::string_view given = takeWord(banner);
  const std::string word = lowerCase(given);
  std::string known;
  for (size_t index = 0; index < Count; ++index) {
    if (word == names[index]) return static_cast<int>(index);
    known += text(index > 0 ? ", " : "", names[index]);
  }
  if (word.empty()) lines.place().failInLine("the banner lacks the ", what, " (", known, ')');
  lines.place().failInLine("the banner's ", what, " is ", quoted(given), "; known are ", known);
}

/// What follows "%%MatrixMarket" on the first line that is not blank.
std::string_view findBanner(LineReader& lines) {
  while (std::optional<std::string_view> line = lines.next()) {
    const std::string_view whole = *line;
    line = withoutByteOrderMark(whole);
    const std::string_view word = takeWord(*line);
    if (word.empty()) continue;
    const std::string lower = lowerCase(word);
    if (lower == "%%matrixmarket" || lower == "%matrixmarket") return *line;
    lines.place().failInLine("expected the banner '%%MatrixMarket matrix ...', but found ",
                             quoted(whole),
                             "; a matrix must be in Matrix Market, Harwell-Boeing, "
                             "Rutherford-Boeing, .npy or PETSc's binary form");
  }
  lines.place().failInFile("the file is empty");
}

Header readBanner(LineReader& lines) {
  std::string_view banner = findBanner(lines);
  Header header;
  const bool isVector = takeKeyword(lines, banner, "object", std::array{"matrix", "vector"}) == 1;
  header.hasColumnIndices = !isVector;
  header.array = takeKeyword(lines, banner, "format", formatNames) == 1;
  header.field = fields.at(takeKeyword(lines, banner, "field", fieldNames));
  if (!isVector || !withoutComment(banner).empty())
    header.symmetry =
        static_cast<FileSymmetry>(takeKeyword(lines, banner, "symmetry", symmetryNames));
  if (const std::string_view extra = takeWord(banner); !extra.empty() && extra[0] != '%') {
    lines.place().failInLine("unexpected ", quoted(extra), " after the banner");
  }
  if (header.field == Field::pattern && (header.array || header.symmetry == FileSymmetry::skew)) {
    lines.place().failInLine("a pattern has no values, so it cannot be ",
                             header.array ? "an array" : "skew-symmetric");
  }
  return header;
}

std::string_view findSizeLine(LineReader& lines, std::string& comments) {
  constexpr size_t mostCommentBytes = 4096;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (const std::string_view data = withoutComment(*line); !data.empty()) return data;
    const size_t first = line->find_first_not_of("% \t");
    if (first != std::string_view::npos && comments.size() < mostCommentBytes) {
      comments.append(line->substr(first, mostCommentBytes - comments.size())) += '\n';
    }
  }
  lines.place().failInFile("the file ends before its size line");
}

int wordsIn(std::string_view line) {
  int count = 0;
  while (!takeWord(line).empty()) ++count;
  return count;
}

int64_t valuesInArray(const Header& header) {
  const int64_t rows = header.rows;
  if (header.symmetry == FileSymmetry::general) return rows * header.cols;
  return rows * (header.symmetry == FileSymmetry::skew ? rows - 1 : rows + 1) / 2;
}

/// A vector may have a matrix's size line. Its own has the length, and perhaps a count of entries.
void takeSizes(const Place& place, std::string_view& line, Header& header) {
  const int words = wordsIn(line);
  const bool isVector = !header.hasColumnIndices;
  if (!header.array && words > 2) header.hasColumnIndices = true;
  const bool hasOneColumn = header.array ? words == 1 : !header.hasColumnIndices;
  header.rows = static_cast<int>(takeCount(place, line, "rows", INT_MAX));
  header.cols = hasOneColumn ? 1 : static_cast<int>(takeCount(place, line, "columns", INT_MAX));
  if (header.array) {
    if (isVector && header.cols == header.rows) header.cols = 1;
    header.entries = valuesInArray(header);
  } else if (isVector && words == 1) {
    header.entries = Header::uncounted;
  } else {
    header.entries = takeCount(place, line, "entries", Header::uncounted - 1);
  }
}

}  // namespace

int64_t checkedCount(const Place& place, const char* what, int64_t count, int64_t most) {
  if (count < 0 || count > most)
    place.failInLine("the number of ", what, " is ", count, ", but must be from 0 to ", most);
  return count;
}

int64_t takeCount(const Place& place, std::string_view& line, const char* what, int64_t most) {
  const std::string_view word = takeWord(line);
  if (word.empty()) place.failInLine("the size line lacks the number of ", what);
  const std::optional<int64_t> size = parseInteger(word);
  if (!size || *size < 0 || *size > most) {
    place.failInLine("the number of ", what, " is ", quoted(word),
                     ", but must be a whole number from 0 to ", most);
  }
  return *size;
}

void requireFewEmptyRows(const Place& place, const Header& header) {
  constexpr int rowsAlwaysRead = 1 << 24;
  constexpr int mostRowsPerEntry = 64;
  if (header.rows <= rowsAlwaysRead || divideUp(header.rows, mostRowsPerEntry) <= header.entries)
    return;
  place.failInLine(header.rows, " rows for only ", header.entries, " entries; beyond ",
                   rowsAlwaysRead, " rows, the limit is ", mostRowsPerEntry,
                   " rows for each entry");
}

void requireSquareIfSymmetric(const Place& place, const Header& header) {
  if (header.symmetry == FileSymmetry::general || header.rows == header.cols) return;
  place.failInLine("a ", nameOf(header.symmetry), " matrix must be square, but this is ",
                   header.rows, " x ", header.cols);
}

void requireSuitsSymmetry(const Place& place, const Header& header, ComplexDouble value) {
  if (header.symmetry == FileSymmetry::skew && !isZero(value))
    place.failInLine("the diagonal of a skew-symmetric matrix must be zero");
  if (header.symmetry == FileSymmetry::hermitian && value.imaginary != 0)
    place.failInLine("the diagonal of a Hermitian matrix must be real");
}

const char* nameOf(FileSymmetry symmetry) {
  return symmetryNames.at(static_cast<size_t>(symmetry));
}

std::string_view withoutComment(std::string_view line) {
  // A percent sign glued to a number is no comment: "5%" may mean 0.05.
  std::string_view rest = line;
  std::string_view word = takeWord(rest);
  constexpr std::string_view endOfDosText = "\x1a";
  if (word.empty() || word[0] == '%' || line == endOfDosText) return {};
  while (!word.empty() && word[0] != '%') word = takeWord(rest);
  return line.substr(0, word.data() - line.data());
}

Header readHeader(LineReader& lines) {
  Header header = readBanner(lines);
  std::string_view line = findSizeLine(lines, header.comments);
  takeSizes(lines.place(), line, header);
  if (const std::string_view extra = takeWord(line); !extra.empty()) {
    lines.place().failInLine("unexpected ", quoted(extra), " after the size of ",
                             header.array ? "an array" : "the matrix");
  }
  requireSquareIfSymmetric(lines.place(), header);
  requireFewEmptyRows(lines.place(), header);
  return header;
}

}  // namespace spgpu
