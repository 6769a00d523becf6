#include "io/entry_parser.hpp"

#include <algorithm>
#include <charconv>

#include "io/words.hpp"

namespace spgpu {
namespace {

const char* skipBlanks(const char* next, const char* end) {
  while (next < end && (*next == ' ' || *next == '\t')) ++next;
  return next;
}

// The next two return what follows the number, or null if it is not a plain, good one.

const char* scanIndex(const char* next, const char* end, int size, int& index) {
  unsigned number = 0;
  const std::from_chars_result result = std::from_chars(skipBlanks(next, end), end, number);
  index = static_cast<int>(number - 1);
  return number - 1 < static_cast<unsigned>(size) ? result.ptr : nullptr;
}

const char* scanValue(const char* next, const char* end, bool followsWord, double& value) {
  const char* first = skipBlanks(next, end);
  if (followsWord && first == next) return nullptr;
  const std::from_chars_result result = std::from_chars(first, end, value);
  return result.ec == std::errc() && std::isfinite(value) ? result.ptr : nullptr;
}

const char* surplusCause(const Header& header) {
  const std::string comments = lowerCase(header.comments);
  if (comments.rfind("amgx", 0) != 0 && comments.rfind("nvamg", 0) != 0) return "";
  return "; AmgX keeps vectors after the matrix, so move the lines from here on to a file of their "
         "own";
}

}  // namespace

bool EntryParser::parse(std::string_view text) noexcept {
  try {
    parseLines(text, {}, false);
    return true;
  } catch (...) {
    return false;
  }
}

void EntryParser::follow(std::string_view text, bool wasWell, Preceding& preceding) {
  const bool hidesDiagonal = header_.array && header_.symmetry == FileSymmetry::hermitian;
  if (!wasWell || hidesDiagonal || count() > header_.entries - preceding.entries)
    parseLines(text, preceding, true);
  if (header_.array) {
    for (Position& position : positions_) position = advance(preceding.nextInArray);
  }
  preceding.entries += count();
  preceding.place.line += lines_;
}

void EntryParser::copyTo(const Slab& slab, int64_t first) const {
  std::copy(positions_.begin(), positions_.end(), slab.positions.data() + first);
  std::copy(parts_.begin(), parts_.end(), slab.parts.data() + first * header_.partsPerValue());
}

void EntryParser::parseLines(std::string_view text, Preceding context, bool knowsPlace) {
  positions_.clear();
  parts_.clear();
  const int64_t linesBefore = context.place.line;
  const char* end = text.data() + text.size();
  for (const char* line = text.data(); line < end;) {
    ++context.place.line;
    const char* lineEnd = knowsPlace ? nullptr : parsePlainLine(line, end);
    if (lineEnd == nullptr) {
      lineEnd = std::find_if(line, end, endsLine);
      parseAnyLine({line, static_cast<size_t>(lineEnd - line)}, context, knowsPlace);
    }
    line = afterLineEnd(lineEnd, end);
  }
  lines_ = context.place.line - linesBefore;
}

/// Nearly every line of nearly every file. Returns its end, or null to leave it to parseAnyLine.
const char* EntryParser::parsePlainLine(const char* line, const char* end) {
  const char* next = line;
  int row = -1;
  int column = 0;
  double real = 0;
  double imaginary = 0;
  if (!header_.array) {
    next = scanIndex(next, end, header_.rows, row);
    if (next != nullptr && header_.hasColumnIndices)
      next = scanIndex(next, end, header_.cols, column);
  }
  if (next != nullptr && header_.field != Field::pattern)
    next = scanValue(next, end, !header_.array, real);
  if (next != nullptr && header_.field == Field::complex)
    next = scanValue(next, end, true, imaginary);
  if (next == nullptr) return nullptr;
  next = skipBlanks(next, end);
  const bool isDoubtful =
      (header_.field == Field::integer && real != std::trunc(real)) ||
      (row == column && (header_.symmetry == FileSymmetry::skew ||
                         (header_.symmetry == FileSymmetry::hermitian && imaginary != 0)));
  if (isDoubtful || (next < end && !endsLine(*next)) ||
      static_cast<size_t>(next - line) > longestLine)
    return nullptr;
  append(row, column, real, imaginary);
  return next;
}

void EntryParser::parseAnyLine(std::string_view line, Preceding& context, bool knowsPlace) {
  const Place& place = context.place;
  place.requireShort(line.size());
  line = withoutComment(line);
  if (line.empty()) return;
  if (context.entries++ == header_.entries)
    place.failInLine("more entries than the ", header_.entries, " declared", surplusCause(header_));
  Position position{-1, 0};
  if (!header_.array) {
    position.row = takeIndex(line, "row", header_.rows, place);
    if (header_.hasColumnIndices) position.column = takeIndex(line, "column", header_.cols, place);
  } else if (knowsPlace) {
    position = advance(context.nextInArray);
  }
  ComplexDouble value{1, 0};
  if (header_.field != Field::pattern) value.real = takeValue(line, "value", place);
  if (header_.field == Field::complex) value.imaginary = takeValue(line, "imaginary part", place);
  if (const std::string_view extra = takeWord(line); !extra.empty()) {
    place.failInLine("unexpected ", quoted(extra),
                     " after the entry; is the banner's field right?");
  }
  if (position.row == position.column) requireSuitsSymmetry(place, header_, value);
  append(position.row, position.column, value.real, value.imaginary);
}

int EntryParser::takeIndex(std::string_view& line, const char* what, int size,
                           const Place& place) const {
  const std::string_view word = takeWord(line);
  if (word.empty()) place.failInLine("the entry lacks its ", what, " index");
  const std::optional<int64_t> index = parseInteger(word);
  if (!index) place.failInLine("the ", what, " index ", quoted(word), " is not a whole number");
  if (*index == 0) {
    place.failInLine(what, " index 0; indices start at 1, and the file looks zero-based");
  }
  if (*index < 0 || *index > size) {
    place.failInLine(what, " index ", *index, " is out of range: the matrix has ", size, ' ', what,
                     's');
  }
  return static_cast<int>(*index - 1);
}

double EntryParser::takeValue(std::string_view& line, const char* what, const Place& place) const {
  const std::string_view word = takeWord(line);
  if (word.empty()) place.failInLine("the entry lacks its ", what);
  const double value = checkedReal(place, what, word);
  if (header_.field == Field::integer && (!std::isfinite(value) || value != std::trunc(value))) {
    place.failInLine("the value ", quoted(word), " is not an integer, but the banner says integer");
  }
  return value;
}

/// Arrays go column by column, through the lower triangle if they are symmetric in any way.
Position EntryParser::advance(Position& next) const {
  const Position position = next;
  if (++next.row == header_.rows) next.row = header_.topOfArrayColumn(++next.column);
  return position;
}

// Field by field: a struct that is written in parts and at once read whole stalls the processor.
inline void EntryParser::append(int row, int column, double real, double imaginary) {
  Position& position = positions_.emplace_back();
  position.row = row;
  position.column = column;
  if (header_.field != Field::pattern) parts_.push_back(real);
  if (header_.field == Field::complex) parts_.push_back(imaginary);
}

}  // namespace spgpu
