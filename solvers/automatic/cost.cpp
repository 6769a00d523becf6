#include "solvers/automatic/cost.hpp"

#include "solvers/krylov/pace.hpp"

namespace spgpu::solvers {
namespace {

struct CostPolicy {
  /// Multigrid's set-up and solve take as long as so many iterations with Jacobi (205 to 670 on an
  /// H100), and on a GPU as long again as it takes to move so many bytes (8 ms).
  static constexpr double multigridIterations = 220;
  static constexpr double multigridBytes = 2.2e10;
  static constexpr double launchBytes = 2.2e7;  ///< The same for an iteration's launches.
  static constexpr double shareRisked = 1.0 / 5;
};

double iterationWith(const SystemProfile& system, int64_t matrixBytes) {
  return static_cast<double>(bytesPerIteration(matrixBytes, system.traits.rows, system.type)) +
         (system.onHost ? 0 : CostPolicy::launchBytes);
}

}  // namespace

double iterationCost(const SystemProfile& system) {
  return iterationWith(system, system.traits.bytes);
}

double multigridCost(const SystemProfile& system) {
  // Its set-up reads every value, however few of them a product does.
  const int64_t everyValue =
      greater(system.traits.bytes, system.traits.entries * sizeOf(system.type));
  return CostPolicy::multigridIterations * iterationWith(system, everyValue) +
         (system.onHost ? 0 : CostPolicy::multigridBytes);
}

int trialOfJacobi(const SystemProfile& system) {
  return static_cast<int>(CostPolicy::shareRisked * multigridCost(system) / iterationCost(system));
}

}  // namespace spgpu::solvers
