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

void refuseOtherEncodings(const LineReader& lines, std::string_view line) {
  const auto startsWith = [&](std::string_view mark) {
    return line.substr(0, mark.size()) == mark;
  };
  if (startsWith("\xff\xfe") || startsWith("\xfe\xff"))
    lines.place().failInFile("the text is UTF-16; save it as ASCII or UTF-8");
  for (const auto& [mark, packer] : {std::pair{"BZh", "bzip2"},
                                     {"\3757zXZ", "xz"},
                                     {"\x28\xb5\x2f\xfd", "zstd"},
                                     {"PK\3\4", "zip"},
                                     {"\x1f\x8b", "a second gzip"}}) {
    if (startsWith(mark))
      lines.place().failInFile("it is packed with ", packer, "; unpack it first");
  }
}

/// What follows "%%MatrixMarket" on the first line that is not blank.
std::string_view findBanner(LineReader& lines) {
  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  while (std::optional<std::string_view> line = lines.next()) {
    const std::string_view whole = *line;
    if (whole.substr(0, 3) == byteOrderMark) line->remove_prefix(3);
    const std::string_view word = takeWord(*line);
    if (word.empty()) continue;
    const std::string lower = lowerCase(word);
    if (lower == "%%matrixmarket" || lower == "%matrixmarket") return *line;
    refuseOtherEncodings(lines, whole);
    lines.place().failInLine("expected the banner '%%MatrixMarket matrix ...', but found ",
                             quoted(whole));
  }
  lines.place().failInFile("the file is empty");
}

Header readBanner(LineReader& lines) {
  std::string_view banner = findBanner(lines);
  takeKeyword(lines, banner, "object", std::array{"matrix"});
  Header header;
  header.array = takeKeyword(lines, banner, "format", formatNames) == 1;
  header.field = fields.at(takeKeyword(lines, banner, "field", fieldNames));
  header.symmetry = static_cast<Symmetry>(takeKeyword(lines, banner, "symmetry", symmetryNames));
  if (const std::string_view extra = takeWord(banner); !extra.empty() && extra[0] != '%') {
    lines.place().failInLine("unexpected ", quoted(extra), " after the banner");
  }
  if (header.field == Field::pattern && (header.array || header.symmetry == Symmetry::skew)) {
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

/// Each row takes memory, so beyond a modest number they must be backed by entries.
void requireFewEmptyRows(const LineReader& lines, const Header& header) {
  constexpr int rowsAlwaysRead = 1 << 24;
  constexpr int mostRowsPerEntry = 64;
  if (header.rows <= rowsAlwaysRead || divideUp(header.rows, mostRowsPerEntry) <= header.entries)
    return;
  lines.place().failInLine(header.rows, " rows for only ", header.entries, " entries; beyond ",
                           rowsAlwaysRead, " rows, the limit is ", mostRowsPerEntry,
                           " rows for each entry");
}

int64_t takeSize(const LineReader& lines, std::string_view& line, const char* what, int64_t most) {
  const std::string_view word = takeWord(line);
  if (word.empty()) lines.place().failInLine("the size line lacks the number of ", what);
  const std::optional<int64_t> size = parseInteger(word);
  if (!size || *size < 0 || *size > most) {
    lines.place().failInLine("the number of ", what, " is ", quoted(word),
                             ", but must be a whole number from 0 to ", most);
  }
  return *size;
}

int64_t valuesInArray(const Header& header) {
  const int64_t rows = header.rows;
  if (header.symmetry == Symmetry::general) return rows * header.cols;
  return rows * (header.symmetry == Symmetry::skew ? rows - 1 : rows + 1) / 2;
}

}  // namespace

const char* nameOf(Symmetry symmetry) {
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
  header.rows = static_cast<int>(takeSize(lines, line, "rows", INT_MAX));
  header.cols = static_cast<int>(takeSize(lines, line, "columns", INT_MAX));
  header.entries =
      header.array ? valuesInArray(header) : takeSize(lines, line, "entries", INT64_MAX);
  if (const std::string_view extra = takeWord(line); !extra.empty()) {
    lines.place().failInLine("unexpected ", quoted(extra), " after the size of ",
                             header.array ? "an array" : "the matrix");
  }
  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    lines.place().failInLine("a ", nameOf(header.symmetry), " matrix must be square, but this is ",
                             header.rows, " x ", header.cols);
  }
  requireFewEmptyRows(lines, header);
  return header;
}

}  // namespace spgpu
