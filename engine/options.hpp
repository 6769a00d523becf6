// The options of a matrix, from their `key=value` words.
#pragma once

#include <string>

namespace spgpu {

template <class Options>
class OptionTable;

/// The last three cannot be asked for by name: only `automatic` leads to them.
enum class Format { automatic, csr, ell, hell, dia, hdia, mixed, popular, ranked };

const char* nameOf(Format format);

inline bool isPadded(Format format) {
  return format >= Format::ell && format <= Format::hdia;
}

struct MatrixOptions {
  Format format = Format::automatic;
  int hackSize = 32;
  bool updatable = false;
  bool singleStorage = false;
};

const OptionTable<MatrixOptions>& matrixOptionTable();
MatrixOptions parseMatrixOptions(const std::string& words);

}  // namespace spgpu
