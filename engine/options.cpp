#include "engine/options.hpp"

#include <array>
#include <charconv>
#include <initializer_list>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr int largestHack = 1 << 30;

/// The position of `given` among `known`.
int choose(std::string_view what, std::string_view given,
           std::initializer_list<std::string_view> known) {
  std::string list;
  int position = 0;
  for (const std::string_view name : known) {
    if (name == given) return position;
    list += text(position++ > 0 ? ", " : "", name);
  }
  fail(Status::invalidArgument, "options: unknown ", what, " '", given, "'; known are ", list);
}

int parseHackSize(std::string_view value) {
  int size = 0;
  const char* end = value.data() + value.size();
  require(std::from_chars(value.data(), end, size).ptr == end && size >= 1 && size <= largestHack,
          "options: hack is '", value, "', but must be a whole number from 1 to ", largestHack);
  return size;
}

void apply(MatrixOptions& options, std::string_view word) {
  const size_t equals = word.find('=');
  const std::string_view key = word.substr(0, equals);
  choose("key", key, {"format", "hack", "updatable", "storage"});
  require(equals != std::string_view::npos, "options: '", word, "' has no value; write ", word,
          "=VALUE, without spaces");
  const std::string_view value = word.substr(equals + 1);
  if (key == "format") {
    options.format =
        static_cast<Format>(choose(key, value, {"auto", "csr", "ell", "hell", "dia", "hdia"}));
  } else if (key == "hack") {
    options.hackSize = parseHackSize(value);
  } else if (key == "updatable") {
    options.updatable = choose("value of updatable", value, {"no", "yes"}) == 1;
  } else {
    options.singleStorage = choose(key, value, {"native", "fp32"}) == 1;
  }
}

}  // namespace

const char* nameOf(Format format) {
  constexpr std::array names{"auto", "csr", "ell", "hell", "dia", "hdia", "mixed", "mixed-popular"};
  return names.at(static_cast<size_t>(format));
}

MatrixOptions parseMatrixOptions(std::string_view words) {
  MatrixOptions options;
  for (size_t first = words.find_first_not_of(blanks); first != std::string_view::npos;) {
    const size_t end = words.find_first_of(blanks, first);
    apply(options, words.substr(first, end - first));
    first = words.find_first_not_of(blanks, end);
  }
  return options;
}

}  // namespace spgpu
