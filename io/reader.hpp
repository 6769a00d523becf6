// Reads matrices and blocks from files. A file with a single meaning is read; any other is refused
// with the line and the cause.
#pragma once

#include "io/contents.hpp"
#include "io/options.hpp"

namespace spgpu {

/// Plain, gzip or in a tar archive; "-" is standard input. Symmetric storage is expanded.
MatrixFile readMatrixFile(const std::string& path, Reading reading = Reading::matrix,
                          const FileOptions& options = {});

inline Csr readMatrix(const std::string& path) {
  return readMatrixFile(path).matrix;
}

inline Csr readBlock(const std::string& path) {
  return readMatrixFile(path, Reading::block).matrix;
}

}  // namespace spgpu
