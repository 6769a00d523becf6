#include "io/npy.hpp"

#include <algorithm>

#include "io/binary.hpp"
#include "io/listed.hpp"
#include "io/words.hpp"

namespace spgpu {
namespace {

constexpr std::string_view signature = "\x93NUMPY";

/// A Python dictionary, with the keys descr, fortran_order and shape.
std::string takeDictionary(LineReader& file) {
  const int version = takeBytes(file, signature.size() + 2, 1, "header")[signature.size()] & 0xff;
  if (version < 1 || version > 3)
    file.place().failInFile("its version of .npy is ", version, ", but must be from 1 to 3");
  const std::string length = takeBytes(file, version == 1 ? 2 : 4, 1, "header") + '\0';
  return takeBytes(file, integerOf(length, ByteOrder::little), 1, "header");
}

/// What follows the key and its colon.
std::string_view entryOf(std::string_view dictionary, const char* key, const Place& place) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) place.failInFile("the .npy header lacks ", quoted(key));
  return trimmed(dictionary.substr(colon + 1));
}

struct DataType {
  Encoding part;
  bool isComplex;
};

/// From an entry like '<f8'.
DataType dataTypeOf(std::string_view entry, const Place& place) {
  using Kind = Encoding::Kind;
  const std::string_view name = entry.substr(0, entry.find_first_of("'\"", 1));
  const char kind = name.size() > 3 ? name[2] : '?';
  const int64_t size = kind == '?' ? 0 : parseInteger(name.substr(3)).value_or(0);
  const ByteOrder order = contains(name, ">") ? ByteOrder::big : ByteOrder::little;
  const int bytes = static_cast<int>(std::clamp<int64_t>(size, 0, 32)) / (kind == 'c' ? 2 : 1);
  const bool isWide = bytes == 4 || bytes == 8;
  if ((kind == 'f' || kind == 'c') && isWide) return {{Kind::real, bytes, order}, kind == 'c'};
  if ((kind == 'i' || kind == 'u' || kind == 'b') && (isWide || bytes == 1 || bytes == 2))
    return {{kind == 'i' ? Kind::signedInteger : Kind::unsignedInteger, bytes, order}, false};
  if (contains(name, "|O"))
    place.failInFile("it holds Python objects; write a sparse matrix with scipy.io.mmwrite");
  place.failInFile("its dtype is ",
                   startsWith(entry, "[") ? "structured" : quoted(name.substr(!name.empty())),
                   "; save the array as float64 or complex128");
}

/// From an entry like (3, 4).
Header shapeOf(std::string_view entry, bool isComplex, const Place& place) {
  std::string sizes(entry.substr(0, entry.find(')')));
  std::replace_if(  // Python 2 wrote an L after each.
      sizes.begin(), sizes.end(), [](char c) { return c == '(' || c == ',' || c == 'L'; }, ' ');
  std::string_view rest = sizes;
  const auto take = [&](const char* what) {
    return trimmed(rest).empty() ? 1 : takeCount(place, rest, what, INT64_MAX);
  };
  const int64_t rows = take("rows");
  const int64_t cols = take("columns");
  if (!trimmed(rest).empty())
    place.failInFile("the array has more than two dimensions; reshape it before you save it");
  return denseHeader(rows, cols, isComplex, place);
}

}  // namespace

bool looksLikeNpy(std::string_view start) {
  return startsWith(start, signature);
}

Csr readNpy(LineReader& file) {
  const Place& place = file.place();
  const std::string dictionary = takeDictionary(file);
  const DataType type = dataTypeOf(entryOf(dictionary, "descr", place), place);
  const Header header = shapeOf(entryOf(dictionary, "shape", place), type.isComplex, place);
  const bool isFortran = startsWith(entryOf(dictionary, "fortran_order", place), "True");
  const std::vector<double> parts =
      numbersOf(takeBytes(file, header.entries, header.partsPerValue() * type.part.bytes, "values"),
                type.part);
  if (!file.peek(1).empty()) place.failInFile("more follows the array; save one array to a file");
  return denseOf(header, isFortran ? ValueOrder::byColumns : ValueOrder::byRows, parts);
}

}  // namespace spgpu
