// The options of a matrix, from their `key=value` words.
#pragma once

#include <string>

#include "formats/symmetry.hpp"

namespace spgpu {

template <class Options>
class OptionTable;

/// The last five cannot be asked for by name: only `automatic` leads to them.
enum class Format { automatic, csr, ell, hell, dia, hdia, mixed, popular, ranked, mirrored, table };

const char* nameOf(Format format);

inline bool isPadded(Format format) {
  return format >= Format::ell && format <= Format::hdia;
}

/// Only tests ask for the last.
enum class Clustering { automatic, none, always };

struct MatrixOptions {
  Format format = Format::automatic;
  int hackSize = 32;
  bool updatable = false;
  bool singleStorage = false;
  Symmetry symmetry = Symmetry::unknown;
  bool ignoresValues = false;
  Clustering clustering = Clustering::automatic;

  /// Whether a layout may rest on what today's values happen to be.
  [[nodiscard]] bool trustsValues() const { return !ignoresValues && !updatable; }
};

const OptionTable<MatrixOptions>& matrixOptionTable();
MatrixOptions parseMatrixOptions(const std::string& words);

}  // namespace spgpu
