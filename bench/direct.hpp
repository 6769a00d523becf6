// Checks and times the steps of the direct solver, beside those of cuDSS.
#pragma once

#include <optional>

#include "client/system.hpp"

namespace spgpu::bench {

struct DirectSteps {
  static constexpr int blockColumns = 16;

  double total = 0;  ///< The analysis, the factorisation and one solve, from CSR on the device.
  double refactoring = 0;
  double solve = 0;  ///< This and the next are one pass each way, without a test of the residual.
  double blockSolve = 0;
  int64_t entries = 0;
};

struct DirectResult {
  DirectSteps ours;
  int64_t peakBytes = 0;  ///< Of the first factorisation, without the matrix.
  bool correct = false;
  std::optional<DirectSteps> peer{};  ///< Each figure is the best of its orderings.
  std::string peerVersion{};
};

DirectResult measureDirect(const client::Handle& handle, const client::UploadedCsr& workload,
                           const std::string& matrixOptions, bool withPeer);

}  // namespace spgpu::bench
