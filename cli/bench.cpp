#include "cli/bench_report.hpp"
#include "cli/commands.hpp"
#include "cli/operations.hpp"
#include "matrices/generators.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {

ExitStatus runBench(const Arguments& arguments) {
  std::vector<std::string> names = arguments.suite ? suiteNames() : std::vector<std::string>{};
  names.insert(names.end(), arguments.matrices.begin(), arguments.matrices.end());
  const bool hasOperations = arguments.vectors || arguments.dense;
  if (names.empty() && !hasOperations && !arguments.solvers) {
    throw UsageError("bench needs a MATRIX, --suite, --solvers, --vectors or --dense");
  }
  checkMatrixOptions(arguments);
  const bench::Request request{arguments.formats, arguments.options, formsOf(arguments)};
  const std::vector<Type> types = typesOf(arguments);
  const Operations operations(arguments);

  const Device device(deviceOf(arguments));
  const bench::Runner runner(device.handle, !arguments.noPeer);
  if (names.empty() && arguments.solvers) names = bench::solverSuiteNames(device.handle.queue());
  BenchReport report(device, runner, arguments);
  for (const std::string& name : names) {
    // After a failure, the other types and matrices are still worth their figures.
    const auto attempt = [&](const auto& work) {
      try {
        work();
      } catch (const Error& error) {
        report.failed(name, error.what());
      }
    };
    attempt([&] {
      const HostMatrix matrix = loadMatrix(name);
      for (const Type type : types.empty() ? std::vector{matrix.type} : types) {
        attempt([&] {
          // Random imaginary parts would make a system indefinite.
          const bench::Workload workload(device.handle.queue(), matrix, type,
                                         isGenerated(name) && !arguments.solvers);
          report.begin(name, workload);
          if (!arguments.solvers) return runner.run(workload, request, report);
          bench::measureSolves(device.handle, workload, arguments.options, runner.hasPeer(),
                               [&](const bench::SolveResult& result) { report.measured(result); });
        });
      }
    });
  }
  if (hasOperations) {
    const bench::OperationBench bench(
        device.handle, runner.copyBytesPerMicrosecond(), runner.hasPeer(),
        [&](const bench::OperationResult& result) { report.measured(result); });
    operations.measure(bench);
  }
  return report.finish() ? success : failure;
}

}  // namespace spgpu::cli
