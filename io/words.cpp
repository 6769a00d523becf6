#include "io/words.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

namespace spgpu {
namespace {

bool isBlank(char c) {
  return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}
bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

std::string_view withoutPlus(std::string_view word) {
  return word.size() > 1 && word[0] == '+' && word[1] != '-' ? word.substr(1) : word;
}

/// For a number out of a double's range: whether it is so by being small.
bool isTiny(std::string_view number) {
  const size_t letter = std::min(number.find_first_of("eE"), number.size());
  const std::string_view mantissa = number.substr(0, letter);
  const auto point = static_cast<int64_t>(std::min(mantissa.find('.'), mantissa.size()));
  const auto leading = static_cast<int64_t>(mantissa.find_first_of("123456789"));
  if (letter == number.size()) return leading > point;
  const std::string_view exponent = number.substr(letter + 1);
  const std::optional<int64_t> power = parseInteger(exponent);
  return power ? *power < leading - point : exponent[0] == '-';
}

constexpr uint64_t fractionMask = (uint64_t{1} << 52) - 1;
constexpr uint64_t plainNanFraction = uint64_t{1} << 51;

uint64_t bitsOf(double value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// from_chars drops both the sign and the fraction of "-nan(0x8000000000001)".
double nanOf(std::string_view word) {
  uint64_t fraction = 0;
  const size_t start = word.find("(0x");
  if (start != std::string_view::npos)
    std::from_chars(word.data() + start + 3, word.data() + word.size(), fraction, 16);
  fraction &= fractionMask;
  const uint64_t bits =
      bitsOf(word[0] == '-' ? -HUGE_VAL : HUGE_VAL) | (fraction != 0 ? fraction : plainNanFraction);
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

NumberFault parseStandard(std::string_view word, double& value, size_t& used) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  used = end - word.data();
  if (error == std::errc::invalid_argument || used < word.size()) return NumberFault::malformed;
  if (error == std::errc() && std::isnan(value)) value = nanOf(word);
  if (error == std::errc()) return NumberFault::none;
  if (!isTiny(word)) return NumberFault::tooLarge;
  value = word[0] == '-' ? -0.0 : 0.0;
  return NumberFault::none;
}

}  // namespace

std::string_view takeWord(std::string_view& line) {
  const char* end = line.data() + line.size();
  const char* first = std::find_if_not(line.data(), end, isBlank);
  const char* last = std::find_if(first, end, isBlank);
  line = {last, static_cast<size_t>(end - last)};
  return {first, static_cast<size_t>(last - first)};
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view withoutByteOrderMark(std::string_view line) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return line.substr(startsWith(line, mark) ? mark.size() : 0);
}

std::string lowerCase(std::string_view word) {
  std::string result(word);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string quoted(std::string_view word) {
  constexpr size_t longest = 40;
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result = "'";
  for (const unsigned char c : word.substr(0, longest)) {
    if (c >= ' ' && c <= '~') {
      result += static_cast<char>(c);
    } else {
      result += {'\\', 'x', digits[c / 16], digits[c % 16]};
    }
  }
  return result + (word.size() > longest ? "...'" : "'");
}

std::optional<int64_t> parseInteger(std::string_view word) {
  word = withoutPlus(word);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return value;
}

NumberFault parseReal(std::string_view word, double& value) {
  word = withoutPlus(word);
  size_t used = 0;
  const NumberFault fault = parseStandard(word, value, used);
  if (fault != NumberFault::malformed || used == 0) return fault;

  // Fortran writes D or Q for E, and drops the letter before a signed exponent of three digits.
  const std::string_view mantissa = word.substr(0, used);
  std::string_view exponent = word.substr(used);
  if (std::string_view("dDqQ").find(exponent[0]) != std::string_view::npos) {
    exponent.remove_prefix(1);
  } else if (exponent.size() != 4 || (exponent[0] != '+' && exponent[0] != '-') ||
             !isDigit(exponent[1]) || mantissa.find('.') == std::string_view::npos) {
    return NumberFault::malformed;
  }
  return parseStandard(std::string(mantissa).append("e").append(exponent), value, used);
}

double checkedReal(const Place& place, const char* what, std::string_view word) {
  double value = 0;
  const NumberFault fault = parseReal(word, value);
  if (fault == NumberFault::none) return value;
  if (fault == NumberFault::tooLarge)
    place.failInLine("the ", what, ' ', quoted(word), " is too large for double precision");
  if (contains(word, ",")) {
    place.failInLine("comma in the ", what, ' ', quoted(word),
                     "; the decimal separator must be a point");
  }
  place.failInLine("the ", what, ' ', quoted(word), " is not a number");
}

void appendReal(std::string& text, double value) {
  std::array<char, longestNumber> letters{};
  text.append(letters.data(), std::to_chars(letters.begin(), letters.end(), value).ptr);
  const uint64_t fraction = bitsOf(value) & fractionMask;
  if (!std::isnan(value) || fraction == plainNanFraction) return;
  text.append("(0x").append(letters.data(),
                            std::to_chars(letters.begin(), letters.end(), fraction, 16).ptr) += ')';
}

}  // namespace spgpu
