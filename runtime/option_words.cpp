#include "runtime/option_words.hpp"

#include <charconv>
#include <cmath>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

int positionOf(std::string_view what, std::string_view given, Names known) {
  std::string list;
  int position = 0;
  for (const std::string_view name : known) {
    if (name == given) return position;
    list += text(position++ > 0 ? ", " : "", name);
  }
  fail(Status::invalidArgument, "options: unknown ", what, " '", given, "'; known are ", list);
}

template <class Number>
bool parse(std::string_view word, Number& number) {
  const char* end = word.data() + word.size();
  const std::from_chars_result result = std::from_chars(word.data(), end, number);
  return result.ec == std::errc() && result.ptr == end;
}

}  // namespace

int OptionWord::choice(Names known) const {
  return positionOf(text("value of ", key), value, known);
}

int OptionWord::wholeNumber(int least, int most) const {
  int number = 0;
  require(parse(value, number) && number >= least && number <= most, "options: ", key, " is '",
          value, "', but must be a whole number from ", least, " to ", most);
  return number;
}

double OptionWord::tolerance() const {
  double number = 0;
  require(parse(value, number) && number >= 0 && std::isfinite(number), "options: ", key, " is '",
          value, "', but must be a number from 0 up, such as 1e-8");
  return number;
}

std::vector<OptionWord> splitOptions(std::string_view words, Names keys) {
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
