// Reads Matrix Market files. One with a single meaning is read; any other is refused with the
// line and the cause.
#pragma once

#include <optional>
#include <string>

#include "formats/csr.hpp"

namespace spgpu {

struct MatrixFile {
  Csr matrix;
  std::string
      comments{};  ///< The first few kilobytes of those before the size line, with line ends.
  std::optional<Csr> rightSides{};  ///< An archive's NAME/NAME_b.mtx.

  /// Complex if either is.
  [[nodiscard]] Type typeOfSystem() const {
    return rightSides && isComplexType(rightSides->type) ? rightSides->type : matrix.type;
  }
};

enum class RightSides { skipped, wanted };

/// Plain, gzip or in a tar archive; "-" is standard input. Symmetric storage is expanded.
MatrixFile readMatrixFile(const std::string& path, RightSides rightSides = RightSides::skipped);

inline Csr readMatrixMarket(const std::string& path) {
  return readMatrixFile(path).matrix;
}

}  // namespace spgpu
