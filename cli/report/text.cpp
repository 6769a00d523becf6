#include "cli/report/text.hpp"

#include <fmt/core.h>

namespace spgpu::cli {
namespace {

/// Of valid UTF-8: the controls of C0 and C1, which a terminal obeys, and U+FFFE and U+FFFF, which
/// XML forbids.
template <class Replacement>
std::string withControlsReplaced(std::string_view utf8, const Replacement& replacement) {
  std::string result;
  while (!utf8.empty()) {
    const unsigned char lead = utf8.front();
    const size_t length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned code = length == 1 ? lead : lead & (0x7fU >> length);
    for (const unsigned char byte : utf8.substr(1, length - 1)) code = code << 6 | (byte & 0x3fU);
    if (code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0xfffe || code == 0xffff) {
      result += replacement(code);
    } else {
      result += utf8.substr(0, length);
    }
    utf8.remove_prefix(length);
  }
  return result;
}

}  // namespace

void printJson(const Json& document) {
  // A file's name need not be UTF-8. JSON itself escapes only the controls below the space.
  const std::string json = document.dump(1, ' ', false, Json::error_handler_t::replace);
  fmt::print("{}\n", withControlsReplaced(json, [](unsigned code) {
               return code == '\n' ? std::string("\n") : fmt::format("\\u{:04x}", code);
             }));
}

std::string printable(const std::string& bytes) {
  const std::string valid =
      Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
  return withControlsReplaced(valid, [](unsigned code) { return code == '\t' ? " " : "�"; });
}

std::string causeOf(const std::exception& error) {
  const bool lacksMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
                           dynamic_cast<const std::length_error*>(&error) != nullptr;
  return lacksMemory ? "the host is out of memory" : error.what();
}

std::string withCommas(int64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string describeShape(const Shape& shape) {
  return fmt::format("{} × {}, {} {}", withCommas(shape.rows), withCommas(shape.cols),
                     withCommas(shape.entries), shape.entries == 1 ? "entry" : "entries");
}

}  // namespace spgpu::cli
