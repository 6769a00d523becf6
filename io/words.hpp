// Words and numbers as text files have them. No locale affects any of this.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/lines.hpp"

namespace spgpu {

/// Takes the next word off the front of `line`; empty if there is none.
std::string_view takeWord(std::string_view& line);

/// Without blanks at either end.
std::string_view trimmed(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view line);

inline bool startsWith(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string lowerCase(std::string_view word);

/// In quotes, shortened, and with unprintable bytes escaped.
std::string quoted(std::string_view word);

std::optional<int64_t> parseInteger(std::string_view word);

enum class NumberFault { none, malformed, tooLarge };

/// Also reads Fortran's exponents (1.0D+03, 1.0-100), inf and nan. What is too small becomes 0.
NumberFault parseReal(std::string_view word, double& value);

/// The same, but it fails with the cause. `what` reads as in "the <what> is not a number".
double checkedReal(const Place& place, const char* what, std::string_view word);

constexpr size_t longestNumber = 32;

/// In the fewest letters from which parseReal gets every bit back.
void appendReal(std::string& text, double value);

}  // namespace spgpu
