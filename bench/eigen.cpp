#include "bench/eigen.hpp"

#include "bench/timer.hpp"
#include "client/eigenproblem.hpp"

namespace spgpu::bench {
namespace {

/// Residuals at the level of rounding differ from one way of summing to another.
bool reportsTruly(const client::Eigenproblem& problem, spgpuEigensolver_t solver, double rounding) {
  const std::vector<double> residuals = problem.residuals();
  for (int pair = 0; pair < problem.count(); ++pair) {
    double reported = 0;
    client::check(spgpuEigensolverGetResult(solver, pair, nullptr, nullptr, &reported, nullptr));
    if (!(residuals[pair] <= 2 * reported + rounding)) return false;
  }
  return true;
}

double largestEntryOf(const client::UploadedCsr& workload) {
  return withType(workload.type, [&](auto zero) {
    const auto* values = elementsOf<decltype(zero)>(workload.hostValues);
    double largest = 0;
    for (int64_t entry = 0; entry < workload.host.entries; ++entry)
      largest = greater<double>(largest, modulus(values[entry]));
    return largest;
  });
}

}  // namespace

EigenResult measureEigenpairs(const client::Handle& handle, const client::UploadedCsr& workload,
                              const std::string& matrixOptions, const client::Geometry& geometry,
                              int count) {
  const client::Eigenproblem problem(workload, nullptr, count);
  client::OwnedEigensolver solver;
  MemoryTally& tally = memoryTally();
  const int64_t before = tally.peak = tally.current;
  EigenResult result{count};
  result.microseconds = timeRuns(
      workload.queue, [&] { solver.reset(); },
      [&] {
        solver = problem.createSolver(handle, geometry, matrixOptions, "");
        problem.solve(handle, solver.get());
      });
  result.peakBytes = tally.peak - before;
  result.worst = client::summarize(solver.get(), count).worst;
  result.correct = reportsTruly(problem, solver.get(),
                                8 * epsilonOfType(workload.type) * largestEntryOf(workload));
  result.facts = client::factsOf(solver.get());
  return result;
}

}  // namespace spgpu::bench
