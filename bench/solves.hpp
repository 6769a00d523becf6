// Checks and times whole solves of one matrix, from a guess of zero to the default tolerance.
#pragma once

#include <functional>
#include <optional>

#include "client/uploaded_csr.hpp"

namespace spgpu::bench {

struct SolveResult {
  std::string method;
  std::string preconditioner;
  int columns = 1;
  /// Those of a block's slowest column, or else those of all columns together.
  int64_t iterations = 0;
  double microseconds = 0;
  spgpuSolverStop_t stop = SPGPU_STOP_CONVERGED;
  bool correct = false;  ///< Whether the host finds the residual that the solver reported.
  /// For an iteration of CG made of cuSPARSE and cuBLAS calls.
  std::optional<double> peerWithHostScalars{};
  std::optional<double> peerInGraph{};
};

/// The matrices that show the solvers on this device when none is named.
std::vector<std::string> solverSuiteNames(const Queue& queue);

void measureSolves(const client::Handle& handle, const client::UploadedCsr& workload,
                   const std::string& matrixOptions, bool withPeer,
                   const std::function<void(const SolveResult&)>& report);

}  // namespace spgpu::bench
