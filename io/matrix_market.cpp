#include "io/matrix_market.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "io/archive.hpp"
#include "io/header.hpp"
#include "io/words.hpp"

namespace spgpu {
namespace {

struct Position {
  int row = 0;
  int column = 0;
};

/// Collects the entries as they come, so that a size line alone allocates nothing.
class EntryReader {
 public:
  explicit EntryReader(LineReader lines) : lines_(std::move(lines)), header_(readHeader(lines_)) {
    if (header_.symmetry == Symmetry::skew) nextInArray_.row = 1;
  }

  HostMatrix read() {
    int64_t found = 0;
    while (const std::optional<std::string_view> line = nextDataLine(lines_)) {
      if (found++ == header_.entries) {
        lines_.failInLine("more entries than the ", header_.entries, " declared");
      }
      readEntry(*line);
    }
    if (found < header_.entries) {
      lines_.failInFile("too few entries: ", header_.entries, " declared, ", found, " found");
    }
    if (header_.symmetry != Symmetry::general) mirror();
    const Shape shape{header_.rows, header_.cols, static_cast<int64_t>(rows_.size())};
    return HostMatrix::fromEntries(
        {shape, false, {rows_.data()}, {columns_.data()}},
        {hasImaginaryParts() ? Type::complexDouble : Type::realDouble, parts_.data()});
  }

 private:
  [[nodiscard]] bool hasImaginaryParts() const { return header_.field == Field::complex; }

  void readEntry(std::string_view line) {
    Position position;
    if (header_.array) {
      position = advanceInArray();
    } else {
      position.row = takeIndex(line, "row", header_.rows);
      position.column = takeIndex(line, "column", header_.cols);
    }
    ComplexDouble value{1, 0};
    if (header_.field != Field::pattern) value.real = takeValue(line, "value");
    if (hasImaginaryParts()) value.imaginary = takeValue(line, "imaginary part");
    if (const std::string_view extra = takeWord(line); !extra.empty()) {
      lines_.failInLine("unexpected ", quoted(extra),
                        " after the entry; is the banner's field right?");
    }
    if (position.row == position.column) checkDiagonal(value);
    append(position, value);
  }

  /// Arrays go column by column, through the lower triangle if they are symmetric in any way.
  Position advanceInArray() {
    const Position position = nextInArray_;
    if (++nextInArray_.row == header_.rows) {
      const int column = ++nextInArray_.column;
      nextInArray_.row = header_.symmetry == Symmetry::general ? 0 : column;
      if (header_.symmetry == Symmetry::skew) ++nextInArray_.row;
    }
    return position;
  }

  int takeIndex(std::string_view& line, const char* what, int size) const {
    const std::string_view word = takeWord(line);
    if (word.empty()) lines_.failInLine("the entry lacks its ", what, " index");
    const std::optional<int64_t> index = parseInteger(word);
    if (!index) lines_.failInLine("the ", what, " index ", quoted(word), " is not a whole number");
    if (*index == 0) {
      lines_.failInLine(what, " index 0; indices start at 1, and the file looks zero-based");
    }
    if (*index < 0 || *index > size) {
      lines_.failInLine(what, " index ", *index, " is out of range: the matrix has ", size, ' ',
                        what, 's');
    }
    return static_cast<int>(*index - 1);
  }

  double takeValue(std::string_view& line, const char* what) const {
    const std::string_view word = takeWord(line);
    if (word.empty()) lines_.failInLine("the entry lacks its ", what);
    double value = 0;
    const NumberFault fault = parseReal(word, value);
    if (fault == NumberFault::tooLarge) {
      lines_.failInLine("the ", what, ' ', quoted(word), " is too large for double precision");
    }
    if (fault == NumberFault::malformed && word.find(',') != std::string_view::npos) {
      lines_.failInLine("comma in the ", what, ' ', quoted(word),
                        "; the decimal separator must be a point");
    }
    if (fault == NumberFault::malformed) {
      lines_.failInLine("the ", what, ' ', quoted(word), " is not a number");
    }
    if (header_.field == Field::integer && (!std::isfinite(value) || value != std::trunc(value))) {
      lines_.failInLine("the value ", quoted(word),
                        " is not an integer, but the banner says integer");
    }
    return value;
  }

  void checkDiagonal(ComplexDouble value) const {
    if (header_.symmetry == Symmetry::skew && !isZero(value)) {
      lines_.failInLine("the diagonal of a skew-symmetric matrix must be zero");
    }
    if (header_.symmetry == Symmetry::hermitian && value.imaginary != 0) {
      lines_.failInLine("the diagonal of a Hermitian matrix must be real");
    }
  }

  void append(Position position, ComplexDouble value) {
    rows_.push_back(position.row);
    columns_.push_back(position.column);
    parts_.push_back(value.real);
    if (hasImaginaryParts()) parts_.push_back(value.imaginary);
  }

  /// With both (i,j) and (j,i) stored, the file might mean either their sum or a full matrix.
  void refuseBothTriangles() const {
    const auto keyOf = [](uint64_t row, uint64_t column) { return row << 32 | column; };
    std::vector<uint64_t> upper;
    for (size_t entry = 0; entry < rows_.size(); ++entry) {
      if (rows_[entry] < columns_[entry]) upper.push_back(keyOf(columns_[entry], rows_[entry]));
    }
    std::sort(upper.begin(), upper.end());
    for (size_t entry = 0; entry < rows_.size(); ++entry) {
      if (!std::binary_search(upper.begin(), upper.end(), keyOf(rows_[entry], columns_[entry]))) {
        continue;
      }
      const int row = rows_[entry] + 1;
      const int column = columns_[entry] + 1;
      lines_.failInFile("the ", nameOf(header_.symmetry), " file stores both (", row, ',', column,
                        ") and (", column, ',', row, "); keep one triangle, or call it general");
    }
  }

  void mirror() {
    refuseBothTriangles();
    const size_t stored = rows_.size();
    for (size_t entry = 0; entry < stored; ++entry) {
      if (rows_[entry] == columns_[entry]) continue;
      ComplexDouble value = hasImaginaryParts()
                                ? ComplexDouble{parts_[2 * entry], parts_[2 * entry + 1]}
                                : ComplexDouble{parts_[entry], 0};
      if (header_.symmetry == Symmetry::skew) value = {-value.real, -value.imaginary};
      append({columns_[entry], rows_[entry]},
             conjugateIf(header_.symmetry == Symmetry::hermitian, value));
    }
  }

  LineReader lines_;
  Header header_;
  Position nextInArray_;
  std::vector<int> rows_;
  std::vector<int> columns_;
  std::vector<double> parts_;
};

template <class Source>
HostMatrix readText(const std::string& name, Source& source) {
  return EntryReader({name, [&](char* bytes, size_t count) { return source.read(bytes, count); }})
      .read();
}

/// The collection's archives hold NAME/NAME.mtx, beside right-hand sides and the like. Any other
/// name will do if it is the only one; as that shows last, the archive is then read again.
// NOLINTNEXTLINE(misc-no-recursion): once at most.
HostMatrix readArchive(const std::string& path, Input& input, const std::string& wanted = "") {
  constexpr int mostListed = 5;
  Archive archive(input);
  std::optional<HostMatrix> matrix;
  int64_t count = 0;
  std::string list;
  std::string last;
  while (const std::optional<std::string> name = archive.nextFile()) {
    const std::filesystem::path file = *name;
    if (file.extension() != ".mtx" || file.filename().string().front() == '.') continue;
    if (++count <= mostListed)
      list += text(count > 1 ? ", " : "", spgpu::quoted(std::string_view(*name)));
    last = *name;
    if (*name != wanted && file.stem() != file.parent_path().filename()) continue;
    if (matrix)
      input.fail("the archive holds more than one matrix (", list, "); unpack it and name one");
    matrix = readText(text(input.name(), ": ", spgpu::quoted(std::string_view(*name))), archive);
  }
  if (matrix) return std::move(*matrix);
  if (count == 0) input.fail("the archive holds no .mtx file");
  std::error_code ignored;
  if (count > 1 || !wanted.empty() || path == "-" ||
      !std::filesystem::is_regular_file(path, ignored)) {
    input.fail("the archive holds no NAME/NAME.mtx, but ", list,
               count > mostListed ? " and more" : "", "; unpack it and name one");
  }
  Input again(path);
  return readArchive(path, again, last);
}

}  // namespace

HostMatrix readMatrixMarket(const std::string& path) {
  Input input(path);
  if (Archive::startsWithHeader(input.peek(Archive::blockBytes))) return readArchive(path, input);
  return readText(input.name(), input);
}

}  // namespace spgpu
