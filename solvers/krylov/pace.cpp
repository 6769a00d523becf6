#include "solvers/krylov/pace.hpp"

#include <algorithm>
#include <cmath>

namespace spgpu::solvers {
namespace {

struct PacePolicy {
  static constexpr int64_t bytesPerBatch = 300000000;  ///< About 100 µs.
  static constexpr int64_t longestBatch = 16;
  static constexpr double mostBatches = 64;  ///< So that a monitor hears of progress.
  /// Convergence often speeds up, so no more is risked than these shares of the iterations that
  /// are done, and of those that the mean rate so far would still need.
  static constexpr double shareOfDone = 0.25;
  static constexpr double shareOfExpected = 0.5;
};

}  // namespace

int64_t bytesPerIteration(int64_t operatorBytes, int64_t elements, Type type) {
  return operatorBytes + 12 * elements * sizeOf(type);
}

int iterationsPerBatch(int64_t bytes) {
  return static_cast<int>(std::clamp<int64_t>(
      PacePolicy::bytesPerBatch / greater<int64_t>(bytes, 1), 1, PacePolicy::longestBatch));
}

int batchesBeforeSynchronising(int perBatch, int64_t iterations, double first, double latest,
                               double target) {
  double share = PacePolicy::shareOfDone;
  if (latest < first && target > 0) {
    share = lesser(
        share, PacePolicy::shareOfExpected * std::log(target / latest) / std::log(latest / first));
  }
  return static_cast<int>(
      std::clamp(share * static_cast<double>(iterations) / perBatch, 1.0, PacePolicy::mostBatches));
}

}  // namespace spgpu::solvers
