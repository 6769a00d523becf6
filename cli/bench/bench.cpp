#include <fmt/core.h>

#include <set>

#include "cli/bench/bench_report.hpp"
#include "cli/bench/operations.hpp"
#include "cli/commands.hpp"
#include "cli/report/exports.hpp"
#include "cli/report/timings.hpp"
#include "cli/sources.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "matrices/generators.hpp"

namespace spgpu::cli {
namespace {

constexpr std::array checkedLists{"results", "setups", "operations", "solves"};

class Benchmark {
 public:
  /// Refuses bad usage before it opens the device.
  explicit Benchmark(const Arguments& arguments)
      : arguments_(arguments),
        request_{arguments.formats, arguments.options, formsOf(arguments)},
        types_(typesOf(arguments)),
        pairs_(arguments.count.empty() ? 0 : countOf("--eigen", arguments.count)),
        operations_(arguments),
        device_(deviceOf(arguments)),
        runner_(device_.handle, !arguments.noPeer),
        report_(device_, runner_, arguments) {}

  Json run(std::vector<Portrait>& portraits) {
    const std::vector<std::string> names = listMatrices();
    for (size_t index = 0; index < names.size(); ++index) {
      const std::string& name = names[index];
      const std::string count = text('[', index + 1, '/', names.size(), "] ");
      attempt(name, [&] {
        report_.announce(text(count, isGenerated(name) ? "making " : "reading ", name));
        const MatrixFile file = loadSystem(name);
        if (!arguments_.report.empty())
          portraits.emplace_back(name, file.matrix.pattern.view(), file.comments);
        report_.announce(text(count, "timing ", name));
        for (const Type type : types_.empty() ? std::vector{file.typeOfSystem()} : types_) {
          attempt(name, [&] { measure(name, file, type); });
        }
      });
    }
    if (arguments_.vectors || arguments_.dense) {
      report_.announce("timing the dense calls");
      operations_.measure(bench::OperationBench(
          device_.handle, runner_.copyBytesPerMicrosecond(), runner_.hasPeer(),
          [&](const bench::OperationResult& result) { report_.measured(result); }));
    }
    return report_.finish();
  }

 private:
  /// After a failure, the other types and matrices are still worth their figures.
  template <class Work>
  void attempt(const std::string& name, const Work& work) {
    try {
      work();
    } catch (const std::exception& error) {
      report_.failed(name, causeOf(error));
    }
  }

  std::vector<std::string> listMatrices() {
    std::vector<std::string> names = arguments_.suite ? suiteNames() : std::vector<std::string>{};
    if (arguments_.solvers && names.empty() && arguments_.matrices.empty())
      return bench::solverSuiteNames(device_.handle.queue());
    for (const std::string& given : arguments_.matrices) {
      attempt(given, [&] {
        const std::vector<std::string> found = matricesIn(given);
        names.insert(names.end(), found.begin(), found.end());
      });
    }
    return names;
  }

  [[nodiscard]] MatrixFile loadSystem(const std::string& name) const {
    if (!arguments_.solvers) return load(arguments_, name);
    MatrixFile file = load(arguments_, name, Reading::system);
    const Shape shape = file.matrix.shape();
    requireSquare(name, shape);
    if (const auto beside = file.rightSides ? std::nullopt : fileBeside(name, "_b"))
      file.rightSides = loadColumns(arguments_, *beside, file.matrix.pattern.rows);
    if (file.rightSides) {
      const Shape given = file.rightSides->shape();
      require(given.rows == shape.rows && given.cols > 0, "its right-hand side is ", given.rows,
              " by ", given.cols, ", but it has ", shape.rows, " rows");
    }
    return file;
  }

  /// With its name in the report.
  static std::pair<HostArray, const char*> rightSideFor(const std::string& name,
                                                        const MatrixFile& file,
                                                        const client::UploadedCsr& workload) {
    if (file.rightSides) {
      HostArray b = blockOf(*file.rightSides, workload.type, "its right-hand side");
      b.cols = 1;
      b.values.shorten(int64_t{b.rows} * sizeOf(b.type));
      return {std::move(b), "file"};
    }
    // The rows of :spd all have one sum, so that ones would be an eigenvector.
    if (isGenerated(name) && hasRandomValues(name))
      return {client::knownRightSides(workload, 1), "generated"};
    return {client::onesFor(workload), "ones"};
  }

  [[nodiscard]] client::Geometry geometryBeside(const std::string& name,
                                                const client::UploadedCsr& workload) const {
    return {coordinatesOf(arguments_, name, fileBeside(name, "_coordinates").value_or("")),
            columnsFrom(arguments_, fileBeside(name, "_modes").value_or(""), workload.host.rows, "",
                        workload.type)};
  }

  void measure(const std::string& name, const MatrixFile& file, Type type) {
    // Random imaginary parts would make a system indefinite.
    const client::UploadedCsr workload(device_.handle.queue(), file.matrix, type,
                                       isGenerated(name) && !arguments_.solvers && pairs_ == 0);
    if (pairs_ > 0) {
      requireSquare(name, file.matrix.shape());
      report_.begin(name, workload);
      return report_.measured(bench::measureEigenpairs(device_.handle, workload, arguments_.options,
                                                       geometryBeside(name, workload), pairs_));
    }
    if (!arguments_.solvers) {
      report_.begin(name, workload);
      if (arguments_.sparse || arguments_.triangular) requireSquare(name, file.matrix.shape());
      const auto report = [&](auto measureIt) {
        report_.measured(
            measureIt(device_.handle, workload, arguments_.options, runner_.hasPeer()));
      };
      if (arguments_.sparse) return report(bench::measureSparseProduct);
      if (arguments_.triangular) return report(bench::measureFactors);
      return runner_.run(workload, request_, report_);
    }
    auto [b, origin] = rightSideFor(name, file, workload);
    report_.begin(name, workload, origin);
    const client::Geometry geometry = geometryBeside(name, workload);
    bench::measureSolves(
        {device_.handle, workload, arguments_.options, geometry}, std::move(b),
        bench::solveCasesFor(file.matrix, arguments_.methods, arguments_.preconditioners,
                             countsOf("--columns", arguments_.columns)),
        runner_.hasPeer(), report_);
  }

  const Arguments& arguments_;
  bench::Request request_;
  std::vector<Type> types_;
  int pairs_;
  Operations operations_;
  Device device_;
  bench::Runner runner_;
  BenchReport report_;
};

void checkUsage(const Arguments& arguments) {
  const bool measures = !arguments.matrices.empty() || arguments.suite || arguments.solvers ||
                        arguments.vectors || arguments.dense;
  if (!measures && arguments.from.empty())
    throw UsageError("bench needs a MATRIX, a folder, --suite, --solvers, --vectors or --dense");
  checkMatrixOptions(arguments);
  for (const std::string& name : arguments.methods) checkSolverOption("method", name);
  for (const std::string& name : arguments.preconditioners)
    checkSolverOption("preconditioner", name);
}

std::string readAll(const std::string& path) {
  Input input(path);
  std::string content;
  std::array<char, 1 << 16> block{};
  while (true) {
    const size_t count = input.read(block.data(), block.size());
    if (count == 0) return content;
    content.append(block.data(), count);
  }
}

/// Another program's JSON fails here, before any of it is printed.
Json readEarlierRun(const std::string& path) {
  Json document = Json::parse(readAll(path));
  for (const char* list : checkedLists) static_cast<void>(document.at(list));
  return document;
}

/// Whether every matrix was measured and every result was right.
bool judge(const Json& document) {
  int wrong = 0;
  for (const char* list : checkedLists) {
    for (const Json& record : document.at(list)) wrong += record.at("correct") ? 0 : 1;
  }
  for (const char* list : {"sparse_products", "factors", "eigenproblems"}) {
    for (const Json& record : laterList(document, list)) wrong += record.at("correct") ? 0 : 1;
  }
  std::set<std::string> failed;
  for (const Json& error : document.at("errors"))
    failed.insert(error.at("matrix").get<std::string>());
  const size_t errors = failed.size();
  std::fflush(stdout);
  if (wrong > 0) fmt::print(stderr, "spgpu: {} of the results failed their check\n", wrong);
  if (errors > 0) fmt::print(stderr, "spgpu: {} of the matrices could not be measured\n", errors);
  return wrong == 0 && errors == 0;
}

}  // namespace

ExitStatus runBench(const Arguments& arguments) try {
  checkUsage(arguments);
  // Opened now, so that a path that cannot be written costs no run.
  std::optional<Output> page;
  std::optional<Output> chart;
  if (!arguments.report.empty()) page.emplace(arguments.report);
  if (!arguments.chart.empty()) chart.emplace(arguments.chart);

  std::vector<Portrait> portraits;
  const Json document =
      arguments.from.empty() ? Benchmark(arguments).run(portraits) : readEarlierRun(arguments.from);
  if (arguments.json) printJson(document);
  if (arguments.csv) fmt::print("{}", toCsv(document));
  if (arguments.wantsTable()) {
    if (!arguments.from.empty()) BenchTable::printOpening(document);
    BenchTable::printSummary(document);
  }
  if (page) {
    page->write(toPage(document, portraits));
    page->finish();
  }
  if (chart) {
    chart->write(toChart(document));
    chart->finish();
  }
  return judge(document) ? success : failure;
} catch (const Json::exception& error) {
  fail(Status::ioError, arguments.from, " is not what spgpu bench --json prints: ", error.what());
}

}  // namespace spgpu::cli
