#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/destinations.hpp"
#include "cli/device.hpp"
#include "cli/facts.hpp"
#include "cli/solve_settings.hpp"
#include "cli/sources.hpp"
#include "cli/status_line.hpp"
#include "client/eigenproblem.hpp"
#include "io/writer.hpp"
#include "runtime/stopwatch.hpp"

namespace spgpu::cli {
namespace {

constexpr int defaultCount = 6;

/// Shows the worst pair of each iteration.
struct Progress {
  static int hear(void* data, int64_t pair, int64_t iteration, double /*residual*/,
                  double relativeResidual) noexcept try {
    Progress& progress = *static_cast<Progress*>(data);
    progress.worst = greater(pair > 0 ? progress.worst : 0, relativeResidual);
    if (pair + 1 == progress.count && progress.status.isDue()) {
      progress.status.show(fmt::format("iteration {}: the worst residual is {:.2e}",
                                       withCommas(iteration), progress.worst));
    }
    return 0;
  } catch (const std::exception&) {
    return 0;  // A line that cannot be shown must not cost the solve.
  }

  int count;
  double worst = 0;
  StatusLine status{};
};

std::string optionsOf(const Arguments& arguments) {
  std::string words = arguments.largest ? "which=largest" : "which=smallest";
  for (const auto& [key, value] : arguments.solverOptions) words += text(' ', key, '=', value);
  return words;
}

void setGuess(const Arguments& arguments, client::Eigenproblem& problem, int rows, Type type) {
  const auto guess = columnsFrom(arguments, arguments.guess, rows, "", type);
  if (!guess) return;
  require(guess->cols <= problem.count(), arguments.guess, " has ", guess->cols,
          " columns, but --count is ", problem.count());
  problem.setStartVectors(*guess);
}

Json toJson(const std::vector<double>& values, const client::SolveSummary& summary) {
  Json residuals = Json::array();
  for (const client::ColumnFacts& pair : summary.columns)
    residuals.push_back(pair.relativeResidual);
  return {{"converged", summary.worst.stop == SPGPU_STOP_CONVERGED},
          {"iterations", summary.worst.iterations},
          {"stop", spgpuSolverStopString(summary.worst.stop)},
          {"values", values},
          {"residuals", residuals}};
}

void print(std::FILE* stream, const std::vector<double>& values,
           const client::SolveSummary& summary, Type type, double microseconds) {
  const int digits = singleOf(type) == type ? 7 : 13;
  fmt::print(stream, "  pair{:>22}{:>20}\n", "eigenvalue", "relative residual");
  for (size_t pair = 0; pair < values.size(); ++pair) {
    const client::ColumnFacts& facts = summary.columns[pair];
    fmt::print(stream, "  {:4}{:22.{}g}{:20.2e}{}\n", pair, values[pair], digits,
               facts.relativeResidual, facts.stop == SPGPU_STOP_CONVERGED ? "" : "  not converged");
  }
  fmt::print(stream, "Result: {} after {} iteration(s), in {:.1f} ms with the set-up\n",
             summary.worst.stop == SPGPU_STOP_CONVERGED ? "converged" : "stopped",
             withCommas(summary.worst.iterations), microseconds / 1000);
}

}  // namespace

ExitStatus runEigen(const Arguments& arguments) {
  checkMatrixOptions(arguments);
  checkStreams(arguments);
  const std::vector<std::string> warnings = SolveSettings(arguments).warnings();
  for (const std::string& warning : warnings) warn(warning);
  const std::vector<Type> types = typesOf(arguments);
  const int asked = arguments.count.empty() ? 0 : countOf("--count", arguments.count);
  const Device device(deviceOf(arguments));
  const Queue queue = device.handle.queue();

  const std::string& name = arguments.matrices.front();
  const Csr matrix = load(arguments, name).matrix;
  const Shape shape = matrix.shape();
  requireSquare(name, shape);
  const std::optional<Csr> mass = massOf(arguments, shape.rows);
  const Type type = !types.empty()                      ? types.front()
                    : mass && isComplexType(mass->type) ? mass->type
                                                        : matrix.type;
  const client::UploadedCsr a(queue, matrix, type, false);
  std::optional<client::UploadedCsr> b;
  if (mass) b.emplace(queue, *mass, type, false);
  client::Eigenproblem problem(a, b ? &*b : nullptr,
                               asked > 0 ? asked : lesser(defaultCount, shape.rows));
  const client::Geometry geometry = geometryOf(arguments, shape.rows, type);
  setGuess(arguments, problem, shape.rows, type);

  std::FILE* stream = arguments.solution == "-" ? stderr : stdout;
  if (!arguments.json) {
    device.print(stream);
    fmt::print(stream, "Problem: {}, {}; the {} {} value(s){}\n", describeShape(shape),
               nameOf(type), problem.count(), arguments.largest ? "largest" : "smallest",
               mass ? ", with the mass " + printable(arguments.mass) : "");
    std::fflush(stream);
  }
  // Opened now, so that a path that cannot be written costs no solve.
  std::optional<Output> output;
  if (!arguments.solution.empty()) output.emplace(arguments.solution);
  client::OwnedEigensolver solver;
  std::string complaint;
  const double microseconds = timeOnce(queue, [&] {
    Progress progress{problem.count()};
    solver = problem.createSolver(device.handle, geometry, arguments.options, optionsOf(arguments));
    client::check(spgpuEigensolverSetMonitor(solver.get(), Progress::hear, &progress));
    if (problem.solve(device.handle, solver.get()) != SPGPU_SUCCESS)
      complaint = spgpuErrorMessage();
  });
  if (output) writeMatrixMarket(*output, problem.vectors());

  const client::SolveSummary summary = client::summarize(solver.get(), problem.count());
  const Json facts = factsAsJson(client::factsOf(solver.get()));
  if (arguments.json) {
    Json document = device.toJson();
    document.update({{"matrix", name}, {"type", nameOf(type)}, {"rows", shape.rows}});
    document.update(toJson(problem.values(), summary));
    document.update(
        {{"microseconds", std::round(microseconds)}, {"solver", facts}, {"warnings", warnings}});
    printJson(document);
  } else {
    fmt::print(stream, "{}", describeChoice(facts));
    print(stream, problem.values(), summary, type, microseconds);
  }
  if (complaint.empty()) return success;
  std::fflush(stdout);
  fmt::print(stderr, "spgpu: {}\n", complaint.substr(complaint.find(": ") + 2));
  return failure;
}

}  // namespace spgpu::cli
