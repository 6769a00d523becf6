#include "io/plain_numbers.hpp"

#include <algorithm>
#include <array>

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

/// A comma can part cells, or mark decimals or thousands. The file as a whole must show which.
class CommaEvidence {
 public:
  /// A line whose cells are parted by commas.
  void noteRow(std::string_view line, const Cells& cells, const Place& place) {
    line = trimmed(line);
    const std::string withPoint = text(cells.front(), '.', cells.back());
    const bool isDecimal =
        cells.size() == 2 && line.size() == withPoint.size() && isNumber(withPoint);
    if (!isDecimal && !(cells.size() == 2 && mayHaveThousandsComma(line))) partsCells_ = true;
    if (!doubtfulRow_) doubtfulRow_ = Doubt{place, quoted(line)};
  }
  /// A line whose cells are parted by blanks. Where commas mark decimals, blanks may mark
  /// thousands.
  void noteRowWithBlanks(std::string_view line, const Place& place) {
    if (blanksPartCells_) return;
    line = trimmed(line);
    std::string inEnglish(line);
    std::replace(inEnglish.begin(), inEnglish.end(), ',', '.');
    std::replace(inEnglish.begin(), inEnglish.end(), ' ', ',');
    const bool endsWithDecimals = contains(line, ",") && line.rfind(' ') < line.find(',');
    blanksPartCells_ = !endsWithDecimals || !mayHaveThousandsComma(inEnglish);
    if (!doubtfulBlanks_) doubtfulBlanks_ = Doubt{place, quoted(line)};
  }
  void noteTitleWithCommas() { partsCells_ = true; }

  /// A number within a cell, in which it turns a decimal comma into a point.
  void noteNumber(std::string& word, const Place& place) {
    const size_t comma = word.find(',');
    hasPoints_ = hasPoints_ || contains(word, ".");
    if (comma == std::string::npos) return;
    if (!doubtfulNumber_) doubtfulNumber_ = Doubt{place, quoted(word)};
    if (contains(word, ".") || word.rfind(',') != comma)
      place.failInLine("the value ", quoted(word), " has a mark for thousands; save it without");
    marksDecimals_ = marksDecimals_ || !mayHaveThousandsComma(word);
    word[comma] = '.';
  }

  void requireOneMeaning() const {
    if (doubtfulRow_ && !partsCells_) {
      doubtfulRow_->place.failInLine(
          doubtfulRow_->text,
          " may be two columns, or one number with a decimal comma or a comma for "
          "thousands; write decimals with a point, or part columns with a blank");
    }
    if (doubtfulBlanks_ && !blanksPartCells_) {
      doubtfulBlanks_->place.failInLine(
          doubtfulBlanks_->text,
          " may be several columns, or one number with blanks for thousands; write "
          "thousands with no mark, or part columns with a semicolon");
    }
    if (doubtfulNumber_ && (hasPoints_ || !marksDecimals_)) {
      doubtfulNumber_->place.failInLine(
          "in ", doubtfulNumber_->text,
          " the comma may be a decimal comma or mark thousands; write "
          "decimals with a point, and thousands with no mark");
    }
  }

 private:
  struct Doubt {
    Place place;
    std::string text;
  };

  std::optional<Doubt> doubtfulRow_;
  std::optional<Doubt> doubtfulNumber_;
  std::optional<Doubt> doubtfulBlanks_;
  bool partsCells_ = false;
  bool blanksPartCells_ = false;
  bool marksDecimals_ = false;
  bool hasPoints_ = false;
};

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

/// pandas and R leave the title of the rows' names empty, and pandas numbers untitled columns.
bool isTitle(std::string_view line, bool isFirstLine) {
  const char separator = separatorOf(line);
  const Cells cells = cellsOf(line, separator);
  if (cells.empty()) return false;
  const std::string_view first = withoutQuotes(cells.front());
  if (first.empty()) {
    for (size_t index = 1; index < cells.size(); ++index) {
      const bool isCounter = separator != '\t' && cells[index] == std::to_string(index - 1);
      if (isNumber(cells[index]) && !isCounter) return false;
    }
    return true;
  }
  if (isNumber(first) || isMissingValue(first) || resemblesNumber(first)) return false;
  // "Load case 3" may open a file, but "about 3" after a title is a faulty row.
  const auto hasNumber = [&](char between) {
    const Cells parts = cellsOf(line, between);
    return std::any_of(parts.begin(), parts.end(), isNumber);
  };
  return !hasNumber(',') && (!hasNumber(separator) || (separator == ' ' && isFirstLine));
}

class TableReader {
 public:
  explicit TableReader(const Place& place) : place_(place) {}

  void take(std::string_view line) {
    line = withoutByteOrderMark(line);
    std::string_view rest = line;
    const std::string_view word = takeWord(rest);
    if ((startsWith(word, "#") || startsWith(word, "%")) &&
        !isMissingValue(word.substr(0, word.find_first_of(",;")))) {
      octave_.check(trimmed(line), place_);
      return;
    }
    line = withoutComment(line);
    line = line.substr(0, std::min(line.find(" # "), line.find("\t# ")));
    if (line.find_first_not_of(",; \t") == std::string_view::npos) return;
    if (rows_ == 0 && isTitle(line, title_.empty())) {
      title_ = line;
    } else {
      takeRow(line);
    }
  }

  Csr finish() {
    if (rows_ == 0) place_.failInFile("the file holds no numbers");
    commas_.requireOneMeaning();
    const Place file{place_.name};
    return denseOf(denseHeader(rows_, static_cast<int64_t>(cols_), isComplex_, file),
                   ValueOrder::byRows, parts_);
  }

 private:
  void takeRow(std::string_view line) {
    if (rows_++ == 0) learnLayout(line);
    Cells cells = cellsOf(line, separator_);
    if (hasMargin_ && !cells.empty() && cells.front().empty()) cells.erase(cells.begin());
    if (hasRowNames_ && !cells.empty()) cells.erase(cells.begin());
    if (cells.empty()) cells.emplace_back();
    if (rows_ == 1) cols_ = cells.size();
    // With one column so far, a comma is either a decimal one or a cell too many.
    const bool hasStrayComma =
        cols_ == 1 && separator_ == ' ' && !hasRowNames_ && separatorOf(line) == ',';
    if (cells.size() != cols_ || hasStrayComma) {
      place_.failInLine(quoted(line), " does not have the ", cols_,
                        cols_ == 1 ? " column" : " columns", " of the first row",
                        contains(line, ",") || separator_ == ','
                            ? "; if a decimal comma is meant, write it as a point"
                            : "");
    }
    if (separator_ == ',' && !hasRowNames_) commas_.noteRow(line, cells, place_);
    if (separator_ == ' ') commas_.noteRowWithBlanks(line, place_);
    for (const std::string_view cell : cells) takeCell(cell);
  }

  void learnLayout(std::string_view line) {
    separator_ = separatorOf(line);
    hasMargin_ = separator_ == '\t' && startsWith(line, "\t");
    const Cells titles = cellsOf(title_, separator_);
    if (titles.empty() || hasMargin_) return;
    const size_t count = cellsOf(line, separator_).size();
    if (separator_ == ',' && titles.size() == count) commas_.noteTitleWithCommas();
    hasRowNames_ = titles.size() == count
                       ? withoutQuotes(titles.front()).empty()
                       : titles.size() + 1 == count && startsWith(trimmed(line), "\"") &&
                             startsWith(title_, "\"");
  }

  void takeCell(std::string_view cell) {
    if (isMissingValue(cell))
      place_.failInLine("a value is missing", cell.empty() ? "" : ": " + quoted(cell));
    NumberText number = numberTextOf(cell);
    if (number.imaginary && !isComplex_) becomeComplex();
    parts_.push_back(partOf(number.real));
    if (isComplex_) parts_.push_back(number.imaginary ? partOf(*number.imaginary) : 0);
  }

  double partOf(std::string& word) {
    commas_.noteNumber(word, place_);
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
  CommaEvidence commas_;
  std::string title_;  ///< The last before the numbers.
  char separator_ = ' ';
  bool hasMargin_ = false;  ///< Lines are indented with a tab.
  bool hasRowNames_ = false;
  bool isComplex_ = false;
  int64_t rows_ = 0;
  size_t cols_ = 0;
  std::vector<double> parts_;
};

}  // namespace

Csr readPlainNumbers(LineReader& lines) {
  TableReader table(lines.place());
  while (const std::optional<std::string_view> line = lines.next()) table.take(*line);
  return table.finish();
}

}  // namespace spgpu
