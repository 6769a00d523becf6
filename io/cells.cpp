#include "io/cells.hpp"

#include <algorithm>
#include <array>

namespace spgpu {
namespace {

constexpr size_t none = std::string_view::npos;

/// The first of `letters` that is outside quotes and parentheses.
size_t findUnenclosed(std::string_view line, std::string_view letters) {
  bool isQuoted = false;
  int depth = 0;
  for (size_t index = 0; index < line.size(); ++index) {
    const char letter = line[index];
    if (letter == '"') isQuoted = !isQuoted;
    if (isQuoted) continue;
    depth += letter == '(' ? 1 : letter == ')' && depth > 0 ? -1 : 0;
    if (depth == 0 && letters.find(letter) != none) return index;
  }
  return none;
}

std::string_view within(std::string_view text, char first, char last) {
  const bool isEnclosed = text.size() >= 2 && text.front() == first && text.back() == last;
  return isEnclosed ? trimmed(text.substr(1, text.size() - 2)) : text;
}

/// A sign alone stands for 1, and NumPy once wrote a negative part as +-3j.
std::string imaginaryPart(std::string_view word) {
  if (startsWith(word, "+-")) word.remove_prefix(1);
  return std::string(word) + (word == "+" || word == "-" ? "1" : "");
}

bool holdsTwoNumbers(std::string_view cell) {
  const std::vector<std::string_view> words = cellsOf(cell, ' ');
  return words.size() > 1 && isNumber(words[0]) && isNumber(words[1].substr(0, words[1].find(',')));
}

}  // namespace

char separatorOf(std::string_view line) {
  if (findUnenclosed(line, ";") != none) return ';';
  for (const char separator : {'\t', ','}) {
    if (findUnenclosed(line, {&separator, 1}) == none) continue;
    // In "2,5 3,5" it is the blanks that part the numbers.
    const std::vector<std::string_view> cells = cellsOf(line, separator);
    if (std::none_of(cells.begin(), cells.end(), holdsTwoNumbers)) return separator;
  }
  return ' ';
}

std::vector<std::string_view> cellsOf(std::string_view line, char separator) {
  const std::string_view separators = separator == ' ' ? " \t" : std::string_view(&separator, 1);
  std::vector<std::string_view> cells;
  for (bool isLast = false; !isLast;) {
    if (separator == ' ') line = trimmed(line);
    const size_t end = findUnenclosed(line, separators);
    cells.push_back(trimmed(line.substr(0, end)));
    isLast = end == none;
    if (!isLast) line.remove_prefix(end + 1);
  }
  return cells;
}

std::string_view withoutQuotes(std::string_view cell) {
  return within(cell, '"', '"');
}

NumberText numberTextOf(std::string_view cell) {
  const std::string_view whole = withoutQuotes(cell);
  std::string_view word = within(whole, '(', ')');
  const bool hasParentheses = word.size() < whole.size();
  if (word.size() > 1 && (word.back() == 'i' || word.back() == 'j')) {
    word.remove_suffix(1);
    for (size_t sign = word.size() - 1; sign > 0; --sign) {
      if (contains("+-", word.substr(sign, 1)) && !contains("eE+", word.substr(sign - 1, 1)))
        return {std::string(word.substr(0, sign)), imaginaryPart(word.substr(sign))};
    }
    double ignored = 0;
    if (parseReal(imaginaryPart(word), ignored) == NumberFault::none)
      return {"0", imaginaryPart(word)};
  } else if (const size_t comma = word.find(','); hasParentheses && comma != none) {
    return {std::string(trimmed(word.substr(0, comma))),
            std::string(trimmed(word.substr(comma + 1)))};
  }
  // Accountants put a negative number in parentheses, so that alone is none here.
  return {std::string(whole)};
}

bool isNumber(std::string_view cell) {
  double ignored = 0;
  return parseReal(numberTextOf(cell).real, ignored) != NumberFault::malformed;
}

bool isMissingValue(std::string_view cell) {
  constexpr std::array marks{"",      "na",    "n/a",    "null",    "none",   "missing", "#n/a",
                             "#num!", "#ref!", "#name?", "#div/0!", "#null!", "#value!"};
  return std::find(marks.begin(), marks.end(), lowerCase(withoutQuotes(cell))) != marks.end();
}

}  // namespace spgpu
