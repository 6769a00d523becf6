// Follows a solve: a line of progress on a terminal, and the residual history as CSV.
#pragma once

#include <exception>
#include <optional>

#include "cli/status_line.hpp"
#include "io/output.hpp"
#include "spgpu/spgpu.h"

namespace spgpu::cli {

class SolveMonitor {
 public:
  /// An empty path asks for no history.
  SolveMonitor(spgpuSolver_t solver, const std::string& historyPath);

  /// Throws if the history could not be written.
  void finish();

 private:
  static int hear(void* data, int64_t column, int64_t iteration, double residual,
                  double relativeResidual) noexcept;

  StatusLine status_;
  std::optional<Output> history_;
  std::exception_ptr failure_;  ///< It must not pass through the library, nor cost the solve.
};

}  // namespace spgpu::cli
