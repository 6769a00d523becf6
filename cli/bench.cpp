#include <fmt/core.h>

#include "bench/vectors.hpp"
#include "cli/bench_report.hpp"
#include "cli/commands.hpp"
#include "matrices/generators.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {

ExitStatus runBench(const Arguments& arguments) {
  std::vector<std::string> names = arguments.suite ? suiteNames() : std::vector<std::string>{};
  names.insert(names.end(), arguments.matrices.begin(), arguments.matrices.end());
  if (names.empty() && !arguments.vectors)
    throw UsageError("bench needs a MATRIX, --suite or --vectors");
  checkMatrixOptions(arguments);
  const bench::Request request{arguments.formats, arguments.options, formsOf(arguments)};
  const std::vector<Type> types = typesOf(arguments);
  const std::vector<int64_t> lengths = lengthsOf(arguments);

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
  if (arguments.vectors) {
    const bench::OperationBench operations(
        device.handle, runner.copyBytesPerMicrosecond(), runner.hasPeer(),
        [&](const bench::OperationResult& result) { report.measured(result); });
    for (const Type type : types.empty() ? std::vector{Type::realDouble} : types) {
      for (const int64_t length : lengths)
        bench::measureVectors(operations, type, static_cast<int>(length));
    }
  }
  return report.finish() ? success : failure;
}

}  // namespace spgpu::cli
