#include "cli/solve_monitor.hpp"

#include <fmt/core.h>

#include "cli/device.hpp"

namespace spgpu::cli {

SolveMonitor::SolveMonitor(spgpuSolver_t solver, const std::string& historyPath) {
  if (!historyPath.empty()) history_.emplace(historyPath).write("column,iteration,residual\n");
  if (history_ || status_.isShown()) client::check(spgpuSolverSetMonitor(solver, hear, this));
}

int SolveMonitor::hear(void* data, int64_t column, int64_t iteration, double /*residual*/,
                       double relativeResidual) noexcept {
  SolveMonitor& monitor = *static_cast<SolveMonitor*>(data);
  try {
    if (monitor.status_.isDue()) {
      monitor.status_.show(fmt::format("column {}, iteration {}: residual {:.2e}", column,
                                       withCommas(iteration), relativeResidual));
    }
    if (monitor.history_ && !monitor.failure_)
      monitor.history_->write(fmt::format("{},{},{}\n", column, iteration, relativeResidual));
  } catch (...) {
    monitor.failure_ = std::current_exception();
  }
  return 0;
}

void SolveMonitor::finish() {
  status_.clear();
  if (failure_) std::rethrow_exception(failure_);
  if (history_) history_->finish();
}

}  // namespace spgpu::cli
