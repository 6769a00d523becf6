#include "engine/options.hpp"

#include <array>

#include "runtime/option_table.hpp"

namespace spgpu {

const char* nameOf(Format format) {
  constexpr std::array names{"auto",         "csr",           "ell",      "hell",
                             "dia",          "hdia",          "mixed",    "mixed-popular",
                             "mixed-ranked", "dia-symmetric", "dia-table"};
  return names.at(static_cast<size_t>(format));
}

const OptionTable<MatrixOptions>& matrixOptionTable() {
  using Options = MatrixOptions;
  static const OptionTable<Options> table({
      choiceOption("format", &Options::format, {"auto", "csr", "ell", "hell", "dia", "hdia"},
                   "The layout"),
      wholeOption("hack", &Options::hackSize, 1, 1 << 30, "The rows in a hack")
          .onlyFor({"hell", "hdia"}),
      choiceOption("updatable", &Options::updatable, {"no", "yes"}, "Whether it takes new values"),
      choiceOption("storage", &Options::singleStorage, {"native", "fp32"},
                   "The precision of the stored values"),
      choiceOption("symmetry", &Options::symmetry, {"unknown", "symmetric", "hermitian"},
                   "What holds for these values and all later ones"),
      choiceOption("compression", &Options::ignoresValues, {"auto", "none"},
                   "Whether symmetric and repeated values are stored once"),
      choiceOption("clustering", &Options::clustering, {"auto", "none"},
                   "Whether products with several columns may keep a second copy"),
  });
  return table;
}

MatrixOptions parseMatrixOptions(const std::string& words) {
  return matrixOptionTable().parse(words.c_str());
}

}  // namespace spgpu
