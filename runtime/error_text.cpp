// The text of messages. It needs nothing else, so the libraries beside libspgpu can have a copy.
#include <array>
#include <iomanip>
#include <locale>
#include <sstream>

#include "runtime/error.hpp"

namespace spgpu {

#define SPGPU_STAMP(T) template void writePart<T>(std::ostream&, const void*);
SPGPU_FOR_EACH_USUAL_PART(SPGPU_STAMP)

std::string joinParts(std::initializer_list<TextPart> parts) {
  std::ostringstream stream;
  stream.exceptions(std::ios::badbit);  // Or a lack of memory would only cut the text short.
  stream.imbue(std::locale::classic());
  for (const TextPart& part : parts) part.write(stream, part.value);
  return stream.str();
}

std::string describeBytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return text(&std::fixed, std::setprecision(unit == 0 ? 0 : 1), bytes, ' ', units[unit]);
}

}  // namespace spgpu
