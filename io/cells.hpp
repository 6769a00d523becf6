// The cells of a line of plain numbers.
#pragma once

#include <vector>

#include "io/words.hpp"

namespace spgpu {

/// The first that it has of a semicolon, a tab, a comma and a blank, which stands for any run of
/// blanks and tabs.
char separatorOf(std::string_view line);

/// Quotes and parentheses hold a cell together.
std::vector<std::string_view> cellsOf(std::string_view line, char separator);

std::string_view withoutQuotes(std::string_view cell);

/// The words for a cell's number. A real one has no imaginary part.
struct NumberText {
  std::string real;
  std::optional<std::string> imaginary{};
};

/// Complex numbers look like 2+3i, (2+3j) or (2,3).
NumberText numberTextOf(std::string_view cell);

bool isNumber(std::string_view cell);

/// Empty, or what spreadsheets and R write in place of a number.
bool isMissingValue(std::string_view cell);

}  // namespace spgpu
