#include "runtime/option_words.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

int positionOf(std::string_view what, std::string_view given, const Names& known) {
  const auto found = std::find(known.begin(), known.end(), given);
  if (found != known.end()) return static_cast<int>(found - known.begin());
  fail(Status::invalidArgument, "options: unknown ", what, " '", given, "'; known are ",
       joined(known));
}

template <class Number>
bool parse(std::string_view word, Number& number) {
  const char* end = word.data() + word.size();
  const std::from_chars_result result = std::from_chars(word.data(), end, number);
  return result.ec == std::errc() && result.ptr == end;
}

}  // namespace

std::string joined(const Names& names) {
  std::string list;
  for (const std::string_view name : names) list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

std::string shortest(double number) {
  std::array<char, 32> letters{};
  std::string digits(letters.data(), std::to_chars(letters.begin(), letters.end(), number).ptr);
  if (const size_t padded = digits.find("e-0"); padded != std::string::npos)
    digits.erase(padded + 2, 1);
  return digits;
}

int OptionWord::choice(const Names& known) const {
  return positionOf(text("value of ", key), value, known);
}

int OptionWord::wholeNumber(int least, int most) const {
  int number = 0;
  require(parse(value, number) && number >= least && number <= most, "options: ", key, " is '",
          value, "', but must be a whole number from ", least, " to ", most);
  return number;
}

double OptionWord::tolerance(double most) const {
  double number = 0;
  require(parse(value, number) && number >= 0 && number <= most, "options: ", key, " is '", value,
          "', but must be a number from 0 up, such as 1e-8");
  return number;
}

std::vector<OptionWord> splitOptions(std::string_view words, const Names& keys) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<OptionWord> options;
  for (size_t first = words.find_first_not_of(blanks); first != std::string_view::npos;) {
    const size_t end = words.find_first_of(blanks, first);
    const std::string_view word = words.substr(first, end - first);
    const size_t equals = word.find('=');
    positionOf("key", word.substr(0, equals), keys);
    require(equals != std::string_view::npos, "options: '", word, "' has no value; write ", word,
            "=VALUE, without spaces");
    options.push_back({word.substr(0, equals), word.substr(equals + 1)});
    first = words.find_first_not_of(blanks, end);
  }
  return options;
}

}  // namespace spgpu
