#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/destinations.hpp"
#include "cli/device.hpp"
#include "cli/facts.hpp"
#include "cli/solve_monitor.hpp"
#include "cli/solve_settings.hpp"
#include "cli/sources.hpp"
#include "client/system.hpp"
#include "io/writer.hpp"
#include "runtime/error.hpp"
#include "runtime/phases.hpp"
#include "runtime/stopwatch.hpp"

namespace spgpu::cli {
namespace {

Json toJson(const client::ColumnFacts& facts) {
  return {{"converged", facts.hasSucceeded()},
          {"iterations", facts.iterations},
          {"residual", facts.relativeResidual},
          {"stop", spgpuSolverStopString(facts.stop)}};
}

void print(std::FILE* stream, const client::SolveSummary& summary, double microseconds) {
  const auto describe = [](const client::ColumnFacts& facts) {
    return fmt::format("{} after {} {}, with a relative residual of {:.2e}",
                       facts.stop == SPGPU_STOP_CONVERGED ? "converged"
                       : facts.hasSucceeded()
                           ? "converged as far as rounding allows"
                           : text("stopped (", spgpuSolverStopString(facts.stop), ')'),
                       withCommas(facts.iterations),
                       facts.iterations == 1 ? "iteration" : "iterations", facts.relativeResidual);
  };
  for (size_t column = 0; summary.columns.size() > 1 && column < summary.columns.size(); ++column) {
    fmt::print(stream, "  column {}: {}\n", column, describe(summary.columns[column]));
  }
  fmt::print(stream, "Result: {}, in {:.1f} ms\n", describe(summary.worst), microseconds / 1000);
}

void setGuess(const Arguments& arguments, const client::LinearSystem& system, int unknowns,
              Type type) {
  const auto guess = columnsFrom(arguments, arguments.guess, unknowns, " columns", type);
  if (!guess) return;
  require(guess->cols == system.count(), arguments.guess, " has ", guess->cols,
          " column(s), but B has ", system.count());
  system.setGuess(*guess);
}

}  // namespace

ExitStatus runSolve(const Arguments& arguments) {
  checkMatrixOptions(arguments);
  checkStreams(arguments);
  const SolveSettings settings(arguments);
  const std::vector<std::string>& warnings = settings.warnings();
  for (const std::string& warning : warnings) warn(warning);
  const std::vector<Type> types = typesOf(arguments);
  const int count = arguments.rightSides.empty() ? 1 : countOf("--columns", arguments.rightSides);
  const Device device(deviceOf(arguments));
  const Queue queue = device.handle.queue();

  const std::string& name = arguments.matrices.front();
  const bool wantsOwn = arguments.block.empty() && arguments.rightSides.empty();
  MatrixFile file = load(arguments, name, wantsOwn ? Reading::system : Reading::matrix);
  const Csr& matrix = file.matrix;
  const Shape shape = matrix.pattern.shape();
  std::optional<Csr>& given = file.rightSides;
  if (!arguments.block.empty()) given = loadColumns(arguments, arguments.block, shape.rows);
  const std::string origin = !given           ? "A times a known solution"
                             : !wantsOwn      ? arguments.block
                             : file.isArchive ? "the archive's _b.mtx"
                                              : "in the matrix's file";
  if (given) {
    require(given->pattern.rows == shape.rows, origin, " has ", given->pattern.rows, " rows, but ",
            name, " has ", shape.rows);
  }
  const Type type = types.empty() ? file.typeOfSystem() : types.front();
  const client::UploadedCsr uploaded(queue, matrix, type, false);
  const client::LinearSystem system(
      uploaded, given ? blockOf(*given, type, origin) : client::knownRightSides(uploaded, count));
  const client::Geometry geometry = geometryOf(arguments, shape.rows, type);
  setGuess(arguments, system, shape.cols, type);

  std::FILE* stream = arguments.solution == "-" || arguments.history == "-" ? stderr : stdout;
  if (!arguments.json) {
    device.print(stream);
    fmt::print(stream, "System: {}, {}; B is {}\nSolver: {}\n", describeShape(shape), nameOf(type),
               printable(origin), settings.words());
    std::fflush(stream);
  }
  client::OwnedMatrix prepared;
  const double matrixMicroseconds = timeOnce(queue, [&] {
    prepared = uploaded.create(device.handle, arguments.options);
    geometry.giveTo(device.handle, prepared.get());
  });
  client::OwnedSolver solver;
  const double solverMicroseconds = timeOnce(queue, [&] {
    StatusLine status;
    const PhaseListener listener(
        [&](const char* name) { status.show(text("setting up: ", name)); });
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
                     {"cols", shape.cols},
                     {"columns", system.count()},
                     {"right_sides", !given                       ? "generated"
                                     : wantsOwn && file.isArchive ? "archive"
                                                                  : "file"},
                     {"method", facts.at("method")},
                     {"preconditioner", facts.at("preconditioner")}});
    document.update(toJson(summary.worst));
    document["microseconds"] = std::round(microseconds);
    document["setup_microseconds"] = std::round(matrixMicroseconds + solverMicroseconds);
    document["solver"] = facts;
    document["warnings"] = warnings;
    document["results"] = Json::array();
    for (const client::ColumnFacts& column : summary.columns)
      document["results"].push_back(toJson(column));
    printJson(document);
  } else {
    fmt::print(stream, "{}{}", describeChoice(facts), describePreconditioner(facts));
    if (arguments.phases) fmt::print(stream, "{}", describePhases(facts, matrixMicroseconds));
    print(stream, summary, microseconds);
    fmt::print(stream, "{}", describeResidual(facts));
  }
  if (complaint.empty()) return success;
  std::fflush(stdout);
  fmt::print(stderr, "spgpu: {}\n", complaint.substr(complaint.find(": ") + 2));
  return failure;
}

}  // namespace spgpu::cli
