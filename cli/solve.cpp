#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "cli/facts.hpp"
#include "cli/solve_monitor.hpp"
#include "cli/solve_settings.hpp"
#include "cli/sources.hpp"
#include "client/system.hpp"
#include "io/writer.hpp"
#include "runtime/error.hpp"
#include "runtime/stopwatch.hpp"

namespace spgpu::cli {
namespace {

Json toJson(const client::ColumnFacts& facts) {
  return {{"converged", facts.stop == SPGPU_STOP_CONVERGED},
          {"iterations", facts.iterations},
          {"residual", facts.relativeResidual},
          {"stop", spgpuSolverStopString(facts.stop)}};
}

void print(std::FILE* stream, const client::SolveSummary& summary, double microseconds) {
  const auto describe = [](const client::ColumnFacts& facts) {
    return fmt::format("{} after {} {}, with a relative residual of {:.2e}",
                       facts.stop == SPGPU_STOP_CONVERGED
                           ? "converged"
                           : text("stopped (", spgpuSolverStopString(facts.stop), ')'),
                       withCommas(facts.iterations),
                       facts.iterations == 1 ? "iteration" : "iterations", facts.relativeResidual);
  };
  for (size_t column = 0; summary.columns.size() > 1 && column < summary.columns.size(); ++column) {
    fmt::print(stream, "  column {}: {}\n", column, describe(summary.columns[column]));
  }
  fmt::print(stream, "Result: {}, in {:.1f} ms\n", describe(summary.worst), microseconds / 1000);
}

void checkStreams(const Arguments& arguments) {
  const std::array inputs{arguments.matrices.front(), arguments.block, arguments.coordinates,
                          arguments.nearNullSpace};
  if (std::count(inputs.begin(), inputs.end(), "-") > 1)
    throw UsageError("only one of MATRIX, B and the other files can be standard input");
  const int writers = (arguments.solution == "-" ? 1 : 0) + (arguments.history == "-" ? 1 : 0) +
                      (arguments.json ? 1 : 0);
  if (writers > 1)
    throw UsageError("only one of --json, -o and --history can have standard output");
}

client::Geometry geometryOf(const Arguments& arguments, int rows, Type type) {
  const std::string& name = arguments.matrices.front();
  client::Geometry geometry{coordinatesOf(arguments, name, arguments.coordinates), {}};
  if (const std::string& file = arguments.nearNullSpace; !file.empty()) {
    const Csr vectors = load(arguments, file).matrix;
    require(vectors.pattern.rows == rows, file, " has ", vectors.pattern.rows, " rows, but ", name,
            " has ", rows);
    geometry.nearNullSpace = blockOf(vectors, type, file);
  }
  return geometry;
}

}  // namespace

ExitStatus runSolve(const Arguments& arguments) {
  checkMatrixOptions(arguments);
  checkStreams(arguments);
  SolveSettings settings(arguments);
  const std::vector<Type> types = typesOf(arguments);
  const std::vector<int> counts =
      arguments.rightSides.empty() ? std::vector{1} : countsOf("--columns", {arguments.rightSides});
  if (counts.size() > 1) throw UsageError("--columns: solve takes one count, not a range");
  const Device device(deviceOf(arguments));
  const Queue queue = device.handle.queue();

  const std::string& name = arguments.matrices.front();
  const bool wantsOwn = arguments.block.empty() && arguments.rightSides.empty();
  MatrixFile file = load(arguments, name, wantsOwn ? RightSides::wanted : RightSides::skipped);
  const Csr& matrix = file.matrix;
  const Shape shape = matrix.pattern.shape();
  requireSquare(name, shape);
  std::optional<Csr>& given = file.rightSides;
  if (!arguments.block.empty()) given = load(arguments, arguments.block).matrix;
  const std::string origin = !given     ? "A times a known solution"
                             : wantsOwn ? "the archive's _b.mtx"
                                        : arguments.block;
  if (given) {
    require(given->pattern.rows == shape.rows, origin, " has ", given->pattern.rows, " rows, but ",
            name, " has ", shape.rows);
  }
  const Type type = types.empty() ? file.typeOfSystem() : types.front();
  const client::UploadedCsr uploaded(queue, matrix, type, false);
  const client::LinearSystem system(uploaded, given ? blockOf(*given, type, origin)
                                                    : client::knownRightSides(uploaded, counts[0]));
  const client::Geometry geometry = geometryOf(arguments, shape.rows, type);
  settings.fillIn(matrix, system.count());

  std::FILE* stream = arguments.solution == "-" || arguments.history == "-" ? stderr : stdout;
  if (!arguments.json) {
    device.print(stream);
    fmt::print(stream, "System: {}, {}; B is {}\nSolver: {}\n", describeShape(shape), nameOf(type),
               printable(origin), settings.words());
    std::fflush(stream);
  }
  client::OwnedSolver solver;
  const double setupMicroseconds = timeOnce(queue, [&] {
    const client::OwnedMatrix prepared = uploaded.create(device.handle, arguments.options);
    geometry.giveTo(device.handle, prepared.get());
    solver = client::createSolver(device.handle, prepared.get(), settings.words());
  });
  // Opened now, so that a path that cannot be written costs no solve.
  std::optional<Output> output;
  if (!arguments.solution.empty()) output.emplace(arguments.solution);
  SolveMonitor monitor(solver.get(), arguments.history);
  std::string complaint;
  const double microseconds = timeOnce(queue, [&] {
    if (system.solve(device.handle, solver.get()) != SPGPU_SUCCESS) complaint = spgpuErrorMessage();
  });
  if (output) writeMatrixMarket(*output, system.solution());
  monitor.finish();

  const client::SolveSummary summary = client::summarize(solver.get(), system.count());
  const Json facts = factsAsJson(client::factsOf(solver.get()));
  if (arguments.json) {
    Json document = device.toJson();
    document.update({{"matrix", name},
                     {"type", nameOf(type)},
                     {"rows", shape.rows},
                     {"columns", system.count()},
                     {"right_sides", !given     ? "generated"
                                     : wantsOwn ? "archive"
                                                : "file"},
                     {"method", settings.method()},
                     {"preconditioner", settings.preconditioner()}});
    document.update(toJson(summary.worst));
    document["microseconds"] = std::round(microseconds);
    document["setup_microseconds"] = std::round(setupMicroseconds);
    document["solver"] = facts;
    document["results"] = Json::array();
    for (const client::ColumnFacts& column : summary.columns)
      document["results"].push_back(toJson(column));
    printJson(document);
  } else {
    fmt::print(stream, "{}", describePreconditioner(facts));
    print(stream, summary, microseconds);
  }
  if (complaint.empty()) return success;
  std::fflush(stdout);
  fmt::print(stderr, "spgpu: {}\n", complaint.substr(complaint.find(": ") + 2));
  return failure;
}

}  // namespace spgpu::cli
