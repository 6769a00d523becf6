#include "engine/options.hpp"

#include <array>

#include "runtime/option_words.hpp"

namespace spgpu {

const char* nameOf(Format format) {
  constexpr std::array names{"auto", "csr",   "ell",           "hell",        "dia",
                             "hdia", "mixed", "mixed-popular", "mixed-ranked"};
  return names.at(static_cast<size_t>(format));
}

MatrixOptions parseMatrixOptions(std::string_view words) {
  constexpr int largestHack = 1 << 30;
  MatrixOptions options;
  for (const OptionWord& word : splitOptions(words, {"format", "hack", "updatable", "storage"})) {
    if (word.key == "format") {
      options.format =
          static_cast<Format>(word.choice({"auto", "csr", "ell", "hell", "dia", "hdia"}));
    } else if (word.key == "hack") {
      options.hackSize = word.wholeNumber(1, largestHack);
    } else if (word.key == "updatable") {
      options.updatable = word.choice({"no", "yes"}) == 1;
    } else {
      options.singleStorage = word.choice({"native", "fp32"}) == 1;
    }
  }
  return options;
}

}  // namespace spgpu
