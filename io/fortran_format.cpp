#include "io/fortran_format.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/words.hpp"

namespace spgpu {
namespace {

/// The number at the front of `rest`, if there is one that a line could hold.
std::optional<int> takeNumber(std::string_view& rest) {
  int16_t number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc()) return {};
  rest.remove_prefix(end - rest.data());
  return number;
}

bool takeLetter(std::string_view& rest, std::string_view letters) {
  if (rest.empty() || letters.find(rest[0]) == std::string_view::npos) return false;
  rest.remove_prefix(1);
  return true;
}

/// Of one kind of number, repeated. Nothing for any other format.
std::optional<FortranFormat> parseFormat(std::string_view given) {
  std::string letters = lowerCase(given);
  letters.erase(std::remove(letters.begin(), letters.end(), ' '), letters.end());
  FortranFormat format;
  int64_t repeats = 1;
  int gap = 0;
  for (std::string_view rest = letters; !rest.empty();) {
    if (takeLetter(rest, ",)")) continue;
    const int number = takeNumber(rest).value_or(1);
    if (takeLetter(rest, "p")) {
      format.scale = number;
      continue;
    }
    if (number < 1) return {};
    if (takeLetter(rest, "x")) {
      (repeats > 1 ? gap : format.margin) = number;
    } else if (takeLetter(rest, "(")) {
      repeats *= number;
    } else if (format.width == 0 && takeLetter(rest, "iedfg")) {
      takeLetter(rest, "sn");
      repeats *= number;
      format.width = takeNumber(rest).value_or(0);
      if (takeLetter(rest, ".")) format.decimals = takeNumber(rest).value_or(0);
      if (takeLetter(rest, "e")) takeNumber(rest);
    } else {
      return {};
    }
    if (repeats > static_cast<int64_t>(longestLine)) return {};
  }
  if (format.width < 1) return {};
  format.perLine = static_cast<int>(repeats);
  format.width += gap;
  return format;
}

}  // namespace

std::vector<FortranFormat> parseFormats(std::string_view line, const Place& place) {
  std::vector<FortranFormat> formats;
  size_t first = 0;
  int depth = 0;
  for (size_t index = 0; index < line.size(); ++index) {
    if (line[index] == '(' && depth++ == 0) first = index;
    if (line[index] != ')' || --depth != 0) continue;
    const std::string_view given = line.substr(first, index + 1 - first);
    const std::optional<FortranFormat> format = parseFormat(given);
    if (!format) place.failInLine("the format ", quoted(given), " is not like (16I5) or (4E20.12)");
    formats.push_back(*format);
  }
  return formats;
}

/// Fields have a fixed width and may touch. Some writers, SciPy's among them, do not keep the width
/// that they declare, so blanks decide wherever they give the right number of fields.
void FieldReader::splitNextLine() {
  const std::optional<std::string_view> line = lines_.next();
  if (!line) lines_.place().failInFile("the file ends within its ", what_, ": it is truncated");
  const auto count = static_cast<size_t>(std::min<int64_t>(unread_, format_.perLine));
  const auto width = static_cast<size_t>(format_.width);
  unread_ -= static_cast<int64_t>(count);
  next_ = 0;
  fields_.clear();
  std::string_view rest = *line;
  bool fits = true;
  for (std::string_view word; !(word = takeWord(rest)).empty(); fields_.push_back(word))
    fits = fits && word.size() <= width;
  if (fits && fields_.size() == count) return;
  fields_.clear();
  for (size_t first = format_.margin; fields_.size() < count; first += width) {
    fields_.push_back(trimmed(line->substr(std::min(first, line->size()), width)));
    if (fields_.back().empty())
      lines_.place().failInLine("expected ", count, ' ', what_, ", but found ", fields_.size() - 1);
  }
}

std::string_view FieldReader::take() {
  if (next_ == fields_.size()) splitNextLine();
  return fields_[next_++];
}

int64_t FieldReader::takeInteger() {
  const std::string_view field = take();
  const std::optional<int64_t> number = parseInteger(field);
  if (!number)
    lines_.place().failInLine(quoted(field), " among the ", what_, " is not a whole number");
  return *number;
}

double FieldReader::takeReal() {
  const Place& place = lines_.place();
  std::string field = lowerCase(take());
  const size_t exponent = field.find_first_of("edq+-", 1);
  // Old compilers wrote a blank for the exponent's plus.
  if (exponent != std::string::npos && field[exponent + 1] == ' ') field[exponent + 1] = '+';
  const double value = checkedReal(place, "value", field);
  if (value == 0 || !std::isfinite(value)) return value;
  if (format_.decimals > 0 && !contains(field, ".")) {
    place.failInLine("the value ", quoted(field),
                     " has no decimal point, so its format implies one ", format_.decimals,
                     " digits from the right; write the point");
  }
  if (exponent != std::string::npos || format_.scale == 0) return value;
  return checkedReal(place, "value", text(field, 'e', -format_.scale));
}

}  // namespace spgpu
