// Checks and times the lowest eigenpairs of a matrix.
#pragma once

#include "client/uploaded_csr.hpp"

namespace spgpu::bench {

struct EigenResult {
  int count = 0;
  client::ColumnFacts worst{};
  double microseconds = 0;  ///< From CSR on the device, with the matrix's creation and all set-up.
  int64_t peakBytes = 0;
  bool correct = false;  ///< Whether the host finds the residuals that the library reports.
  client::Facts facts{};
};

/// With the default options.
EigenResult measureEigenpairs(const client::Handle& handle, const client::UploadedCsr& workload,
                              const std::string& matrixOptions, const client::Geometry& geometry,
                              int count);

}  // namespace spgpu::bench
