#include "io/archive.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "io/words.hpp"

namespace spgpu {
namespace {

struct HeaderField {
  size_t first;
  size_t length;

  [[nodiscard]] std::string_view bytesIn(std::string_view header) const {
    return header.substr(first, length);
  }
  [[nodiscard]] std::string_view textIn(std::string_view header) const {
    return bytesIn(header).substr(0, bytesIn(header).find('\0'));
  }
};

constexpr HeaderField nameField{0, 100};
constexpr HeaderField sizeField{124, 12};
constexpr HeaderField checksumField{148, 8};
constexpr HeaderField targetField{157, 100};
constexpr HeaderField magicField{257, 6};
constexpr HeaderField prefixField{345, 155};
constexpr size_t kindPlace = 156;
constexpr int64_t longestExtension = 1 << 20;
constexpr int64_t largestFile = int64_t{1} << 55;

/// In octal, or from 8 GiB on in binary behind a set bit.
std::optional<int64_t> numberIn(std::string_view header, HeaderField field) {
  int64_t number = 0;
  if (header[field.first] == '\x80') {
    for (const unsigned char byte : field.bytesIn(header).substr(1)) {
      if (number >= largestFile / 256) return {};
      number = number * 256 + byte;
    }
    return number;
  }
  std::string_view text = field.textIn(header);
  const std::string_view digits = takeWord(text);
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, 8);
  if (error != std::errc() || end != digits.data() + digits.size() || number < 0) return {};
  return number;
}

/// What a pax header or one of GNU's says about the file after it.
struct Overrides {
  std::optional<std::string> path;
  std::optional<int64_t> size;

  /// Each record is "LENGTH key=value\n". False if they are not.
  bool readPax(std::string_view records) {
    while (!records.empty()) {
      const size_t space = records.find(' ');
      const int64_t length = parseInteger(records.substr(0, space)).value_or(0);
      if (space == std::string_view::npos || length < static_cast<int64_t>(space) + 2 ||
          length > static_cast<int64_t>(records.size())) {
        return false;
      }
      const std::string_view record = records.substr(space + 1, length - space - 2);
      if (record.substr(0, 5) == "path=") path = record.substr(5);
      if (record.substr(0, 5) == "size=") size = parseInteger(record.substr(5)).value_or(-1);
      records.remove_prefix(length);
    }
    return !size || (*size >= 0 && *size < largestFile);
  }
};

std::string pathIn(std::string_view header) {
  // GNU's magic differs, and it keeps other things in that place.
  const std::string_view prefix =
      magicField.textIn(header) == "ustar" ? prefixField.textIn(header) : "";
  return text(prefix, prefix.empty() ? "" : "/", nameField.textIn(header));
}

}  // namespace

bool Archive::startsWithHeader(std::string_view bytes) {
  if (bytes.size() < blockBytes) return false;
  int64_t sum = 0;
  for (size_t place = 0; place < blockBytes; ++place) {
    sum += place - checksumField.first < checksumField.length
               ? ' '
               : static_cast<unsigned char>(bytes[place]);
  }
  return bytes.substr(0, blockBytes).find('\0') != std::string_view::npos &&
         numberIn(bytes, checksumField) == sum;
}

std::optional<Archive::Member> Archive::next() {
  Overrides overrides;
  for (std::array<char, blockBytes> block{};;) {
    skipRest();
    take(block.data(), block.size());
    const std::string_view header(block.data(), block.size());
    if (header.find_first_not_of('\0') == std::string_view::npos) {
      while (input_.read(block.data(), block.size()) > 0) continue;  // gzip's checksum comes last.
      return {};
    }
    const std::optional<int64_t> size = numberIn(header, sizeField);
    if (!startsWithHeader(header) || !size) input_.fail("the tar archive has a damaged header");
    const char kind = header[kindPlace];
    const bool isFile = kind == '0' || kind == '\0' || kind == '7';
    left_ = isFile ? overrides.size.value_or(*size) : *size;
    padding_ = roundUp(left_, blockBytes) - left_;
    if (kind == 'L') {
      overrides.path = readExtension();
      overrides.path->resize(std::min(overrides.path->find('\0'), overrides.path->size()));
    } else if (kind == 'x') {
      if (!overrides.readPax(readExtension())) input_.fail("the tar archive has a damaged header");
    } else if (kind != 'K' && kind != 'g') {  // A long target, and words on the whole archive.
      return Member{overrides.path.value_or(pathIn(header)), isFile,
                    std::string(targetField.textIn(header))};
    }
  }
}

size_t Archive::read(char* bytes, size_t count) {
  count = std::min(count, static_cast<size_t>(left_));
  take(bytes, count);
  left_ -= static_cast<int64_t>(count);
  return count;
}

void Archive::take(char* bytes, size_t count) {
  if (input_.read(bytes, count) < count) input_.fail("the tar archive ends early: it is truncated");
}

void Archive::skipRest() {
  left_ += std::exchange(padding_, 0);
  for (std::array<char, 16 * blockBytes> ignored{}; left_ > 0;)
    read(ignored.data(), ignored.size());
}

std::string Archive::readExtension() {
  if (left_ > longestExtension)
    input_.fail("the tar archive has a header of over ", longestExtension, " bytes");
  std::string bytes(left_, '\0');
  read(bytes.data(), bytes.size());
  return bytes;
}

}  // namespace spgpu
