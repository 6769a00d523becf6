// What the readers of every form of file are asked for, and what they give.
#pragma once

#include <optional>
#include <string>

#include "formats/csr.hpp"

namespace spgpu {

enum class Reading {
  matrix,
  system,  ///< A matrix, with its right-hand sides if the file has any.
  block,   ///< Vectors side by side. Of a file that holds a system, its right-hand sides.
  matrixOrBlock,
};

struct MatrixFile {
  Csr matrix;
  /// The first few kilobytes of those before the size line, with line ends.
  std::string comments{};
  std::optional<Csr> rightSides{};
  bool isArchive = false;

  /// Complex if either is.
  [[nodiscard]] Type typeOfSystem() const {
    return rightSides && isComplexType(rightSides->type) ? rightSides->type : matrix.type;
  }
};

}  // namespace spgpu
