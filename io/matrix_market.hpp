// Reads Matrix Market files. One with a single meaning is read; any other is refused with the
// line and the cause.
#pragma once

#include <optional>
#include <string>

#include "io/host_matrix.hpp"

namespace spgpu {

struct MatrixFile {
  HostMatrix matrix;
  std::string
      comments{};  ///< The first few kilobytes of those before the size line, with line ends.
  std::optional<HostMatrix> rightSides{};  ///< An archive's NAME/NAME_b.mtx.
};

enum class RightSides { skipped, wanted };

/// Plain, gzip or in a tar archive; "-" is standard input. Symmetric storage is expanded.
MatrixFile readMatrixFile(const std::string& path, RightSides rightSides = RightSides::skipped);

inline HostMatrix readMatrixMarket(const std::string& path) {
  return readMatrixFile(path).matrix;
}

}  // namespace spgpu
