// docs/files.md states the rules.
#include "io/plain_numbers.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "io/cells.hpp"
#include "io/listed.hpp"

namespace spgpu {
namespace {

using Cells = std::vector<std::string_view>;

/// Octave describes each variable in comments. Only a full matrix is a table of its values.
class OctaveComments {
 public:
  void check(std::string_view comment, const Place& place) {
    constexpr std::array tables{"matrix",       "complex matrix",       "bool matrix",
                                "float matrix", "float complex matrix", "scalar",
                                "float scalar", "complex scalar",       "float complex scalar"};
    comment = trimmed(comment.substr(1));
    if (startsWith(comment, "name: ")) ++names_;
    if (names_ == 0 || !startsWith(comment, "type: ")) return;
    const std::string_view type = comment.substr(comment.find(' ') + 1);
    if (++variables_ > 1) place.failInLine("a second variable of Octave's; save one to a file");
    if (std::find(tables.begin(), tables.end(), type) == tables.end())
      place.failInLine("Octave's type ", quoted(type),
                       " is not read; save full(double(x)) with -ascii -double");
  }

 private:
  int64_t names_ = 0;
  int64_t variables_ = 0;
};

/// Each pattern is short, so a longer text does not match it.
bool matches(std::string_view text, const std::regex& pattern) {
  return text.size() < 64 && std::regex_match(text.begin(), text.end(), pattern);
}

/// Like 2,5 or 1,234.5 or 1.234,5 or 1 234,5.
bool mayBeOneNumber(std::string_view line) {
  static const std::regex pattern(
      R"([+-]?([0-9]+,[0-9]+([eE][+-]?[0-9]+)?|[1-9][0-9]{0,2}(,[0-9]{3}\.[0-9]*|([. ][0-9]{3})+,[0-9]+)))");
  return matches(trimmed(line), pattern);
}

bool mayMarkThousands(std::string_view word) {
  static const std::regex pattern("[+-]?[1-9][0-9]{0,2},[0-9]{3}");
  return matches(word, pattern);
}

/// 0, 1, 2 and so on, as pandas titles columns that have no names.
bool areCounters(Cells::const_iterator first, Cells::const_iterator end) {
  int counter = 0;
  return std::all_of(first, end, [&](auto cell) { return cell == std::to_string(counter++); });
}

/// Up to the last one that is not empty.
size_t filledCount(const Cells& cells) {
  const auto isFilled = [](std::string_view cell) { return !withoutQuotes(cell).empty(); };
  return cells.rend() - std::find_if(cells.rbegin(), cells.rend(), isFilled);
}

/// Like 2.O or ~2, or with a typographic minus or full-width digits. It must not pass for a title.
bool resemblesNumber(std::string_view cell) {
  const bool hasLetters =
      lowerCase(cell).find_first_of("abcdfghklmnopqrstuvwxyz") != std::string::npos;
  const size_t digit = cell.find_first_of("0123456789");
  const bool startsWithMark =
      contains("+-.,([$~<>='*?", cell.substr(0, 1)) || startsWith(cell, "\u2212");
  return digit == 0 || (digit != std::string_view::npos && startsWithMark && !hasLetters) ||
         (cell >= "\uff10" && cell < "\uff1a");
}

/// It starts with text, or with the empty title of the rows' names. "Load case 3" may open a file,
/// but "about 3" after a title is a faulty row.
bool isTitle(std::string_view line, bool isFirstLine) {
  const char separator = separatorOf(line);
  const Cells cells = cellsOf(line, separator);
  const std::string_view first = withoutQuotes(cells.front());
  const bool hasNumber = std::any_of(cells.begin(), cells.end(), isNumber);
  if (first.empty())
    return !hasNumber || (separator != '\t' && areCounters(cells.begin() + 1, cells.end()));
  if (isNumber(first) || isMissingValue(first) || resemblesNumber(first)) return false;
  return !hasNumber || (separator == ' ' && isFirstLine);
}

/// A line that has two readings, until something shows which.
struct Doubt {
  Place place;
  std::string text;
};

class TableReader {
 public:
  explicit TableReader(const Place& place) : place_(place) {}

  void take(std::string_view line) {
    line = withoutByteOrderMark(line);
    std::string_view rest = line;
    const std::string_view word = takeWord(rest);
    if ((startsWith(word, "#") || startsWith(word, "%")) &&
        !isMissingValue(word.substr(0, word.find_first_of(",;"))))
      return octave_.check(trimmed(line), place_);
    if (!word.empty()) line = withoutComment(line);
    line = line.substr(0, std::min(line.find(" # "), line.find("\t# ")));
    if (line.find_first_not_of(",; \t") == std::string_view::npos) {
      const bool hasCells = line.find_first_of(separator_ == '\t' ? ",;\t" : ",;") != line.npos;
      if (hasCells && !emptyRow_) emptyRow_ = place_;
    } else if (rows_ == 0 && !hasRowNames_ && isTitle(line, title_.empty())) {
      title_ = line;
      separator_ = separatorOf(line);
      hasRowNames_ = withoutQuotes(cellsOf(line, separator_).front()).empty();
      emptyRow_.reset();
    } else {
      takeRow(line);
    }
  }

  Csr finish() {
    if (rows_ == 0) place_.failInFile("the file holds no numbers");
    if (!isPadded_) requireNoEmptyRow();
    if (oneNumber_) {
      oneNumber_->place.failInLine(
          oneNumber_->text,
          " may be two columns, or one number with a decimal comma or marks "
          "for thousands; write decimals with a point and thousands with no "
          "mark, or give the columns titles");
    }
    if (comma_ && (hasPoints_ || !marksDecimals_)) {
      comma_->place.failInLine(
          "in ", comma_->text,
          " the comma may be a decimal comma or mark thousands; write decimals "
          "with a point, and thousands with no mark");
    }
    if (counters_ && rows_ > 1 && (cols_ > 1 || hasPointZero_)) {
      counters_->place.failInLine(
          counters_->text,
          " may be numbers, or the titles that pandas gives to columns; write "
          "numbers as 0.0, or save the table with header=False");
    }
    const Place file{place_.name};
    return denseOf(denseHeader(rows_, static_cast<int64_t>(cols_), isComplex_, file),
                   ValueOrder::byRows, parts_);
  }

 private:
  void requireNoEmptyRow() const {
    if (emptyRow_) emptyRow_->failInLine("a value is missing in every column");
  }

  void takeRow(std::string_view line) {
    requireNoEmptyRow();
    if (rows_++ == 0) learnLayout(line);
    Cells cells = cellsOf(line, separator_);
    if (hasRowNames_ || (hasMargin_ && cells.front().empty())) cells.erase(cells.begin());
    // With one column so far, a comma is either a decimal one or a cell too many.
    const bool hasStrayComma =
        cols_ == 1 && separator_ == ' ' && !hasRowNames_ && separatorOf(line) == ',';
    if (cells.size() < cols_ || filledCount(cells) > cols_ || hasStrayComma) {
      place_.failInLine(quoted(line), " does not have the ", cols_,
                        cols_ == 1 ? " column" : " columns", " of the first row",
                        contains(line, ",") || separator_ == ','
                            ? "; if a decimal comma is meant, write it as a point"
                            : "");
    }
    if (oneNumber_ && !mayBeOneNumber(line)) oneNumber_.reset();
    std::for_each_n(cells.begin(), cols_, [&](std::string_view cell) { takeCell(cell); });
  }

  void learnLayout(std::string_view line) {
    if (!hasRowNames_) separator_ = separatorOf(line);
    const Cells titles = cellsOf(title_, separator_);
    const Cells cells = cellsOf(line, separator_);
    const bool isTitled = !title_.empty() && titles.size() == cells.size();
    // R leaves out the title of the rows' names, and puts all text in quotes.
    hasRowNames_ = hasRowNames_ || (titles.size() + 1 == cells.size() && startsWith(title_, "\"") &&
                                    startsWith(cells.front(), "\""));
    hasMargin_ = !isTitled && startsWith(line, "\t") && separator_ == '\t';
    const size_t filled = greater(filledCount(cells), isTitled ? filledCount(titles) : 0);
    const size_t skipped = hasRowNames_ || hasMargin_ ? 1 : 0;
    cols_ = greater(filled, skipped + 1) - skipped;
    isPadded_ = cells.size() > skipped + cols_;
    if (!isTitled && !hasRowNames_) oneNumber_ = {place_, quoted(line)};
    if (title_.empty() && areCounters(cells.begin(), cells.end()))
      counters_ = {place_, quoted(line)};
  }

  void takeCell(std::string_view cell) {
    if (isMissingValue(cell))
      place_.failInLine("a value is missing", cell.empty() ? "" : ": " + quoted(cell));
    NumberText number = numberTextOf(cell);
    if (number.imaginary && !isComplex_) becomeComplex();
    parts_.push_back(partOf(number.real));
    if (isComplex_) parts_.push_back(number.imaginary ? partOf(*number.imaginary) : 0);
    if (counters_ && rows_ > 1) {
      if (cell.find_first_of(".eE") == cell.npos) counters_.reset();
      hasPointZero_ = hasPointZero_ || cell.substr(greater<size_t>(cell.size(), 2) - 2) == ".0";
    }
  }

  double partOf(std::string& word) {
    hasPoints_ = hasPoints_ || contains(word, ".");
    if (const size_t comma = word.find(','); comma != word.npos) {
      if (contains(word, ".") || word.rfind(',') != comma)
        place_.failInLine("the value ", quoted(word), " has a mark for thousands; save it without");
      if (!comma_) comma_ = {place_, quoted(word)};
      marksDecimals_ = marksDecimals_ || !mayMarkThousands(word);
      word[comma] = '.';
    }
    return checkedReal(place_, "value", word);
  }

  void becomeComplex() {
    std::vector<double> pairs(2 * parts_.size());
    for (size_t index = 0; index < parts_.size(); ++index) pairs[2 * index] = parts_[index];
    parts_ = std::move(pairs);
    isComplex_ = true;
  }

  const Place& place_;
  OctaveComments octave_;
  std::string title_;  ///< The last before the numbers.
  char separator_ = ' ';
  bool hasMargin_ = false;  ///< Lines are indented with a tab.
  bool hasRowNames_ = false;
  bool isPadded_ =
      false;  ///< With empty columns, so a spreadsheet has saved more than its numbers.
  bool isComplex_ = false;
  int64_t rows_ = 0;
  size_t cols_ = 0;
  std::vector<double> parts_;

  std::optional<Place> emptyRow_;
  std::optional<Doubt> oneNumber_;  ///< While every line may be one.
  std::optional<Doubt> comma_;      ///< The first within a cell.
  std::optional<Doubt> counters_;   ///< While no other number is written as an integer.
  bool hasPoints_ = false;
  bool marksDecimals_ = false;
  bool hasPointZero_ = false;
};

}  // namespace

Csr readPlainNumbers(LineReader& lines) {
  TableReader table(lines.place());
  while (const std::optional<std::string_view> line = lines.next()) table.take(*line);
  return table.finish();
}

}  // namespace spgpu
