// What the readers make of some bytes.
#pragma once

#include "io/reader.hpp"
#include "runtime/error.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/shapes.hpp"

namespace spgpu::test {

/// Row by row.
using Table = std::vector<std::vector<Number>>;

inline Table tableOf(const Csr& matrix) {
  const PatternView pattern = matrix.pattern.view();
  Table table(pattern.rows, std::vector<Number>(pattern.cols));
  for (int row = 0; row < pattern.rows; ++row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      table[row][pattern.columns[entry]] = {matrix.value(entry).real,
                                            matrix.value(entry).imaginary};
    }
  }
  return table;
}

inline MatrixFile fileOf(const std::string& bytes, Reading reading,
                         const FileOptions& options = {}) {
  return readMatrixFile(TemporaryFile(bytes).path(), reading, options);
}

inline Table matrixIn(const std::string& bytes, const FileOptions& options = {}) {
  return tableOf(fileOf(bytes, Reading::matrix, options).matrix);
}

inline Table blockIn(const std::string& bytes) {
  return tableOf(fileOf(bytes, Reading::block).matrix);
}

inline std::string complaintAbout(const std::string& bytes, Reading reading) {
  try {
    fileOf(bytes, reading);
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), Status::ioError);
    return error.what();
  }
  return "no error";
}

}  // namespace spgpu::test
