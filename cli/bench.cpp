#include <fmt/core.h>

#include "cli/bench_report.hpp"
#include "cli/commands.hpp"
#include "matrices/generators.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {

ExitStatus runBench(const Arguments& arguments) {
  std::vector<std::string> names = arguments.suite ? suiteNames() : std::vector<std::string>{};
  names.insert(names.end(), arguments.matrices.begin(), arguments.matrices.end());
  if (names.empty()) throw UsageError("bench needs a MATRIX, or --suite");
  checkMatrixOptions(arguments);
  const bench::Request request{arguments.formats, arguments.options, formsOf(arguments)};
  const std::vector<Type> types = typesOf(arguments);

  const Device device(deviceOf(arguments));
  const bench::Runner runner(device.handle, !arguments.noPeer);
  BenchReport report(device, runner, arguments);
  for (const std::string& name : names) {
    try {
      const HostMatrix matrix = loadMatrix(name);
      for (const Type type : types.empty() ? std::vector{matrix.type} : types) {
        const bench::Workload workload(device.handle.queue(), matrix, type, isGenerated(name));
        report.begin(name, workload);
        runner.run(workload, request, report);
      }
    } catch (const Error& error) {
      report.failed(name, error.what());  // The other matrices are still worth their figures.
    }
  }
  return report.finish() ? success : failure;
}

}  // namespace spgpu::cli
