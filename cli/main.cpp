#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <set>

#include "cli/commands.hpp"
#include "cli/destinations.hpp"
#include "cli/report/text.hpp"
#include "cli/solve_settings.hpp"
#include "cli/suggestion.hpp"
#include "io/options.hpp"
#include "io/output.hpp"
#include "solvers/eigen/options.hpp"
#include "solvers/krylov/options.hpp"

using namespace spgpu::cli;

namespace {

constexpr const char* matrixHelp =
    "MATRIX is a file, - for standard input, or a generator's KIND:SIZE, such as stencil7:100.\n"
    "Files are Matrix Market, Harwell-Boeing, Rutherford-Boeing or PETSc binary; plain, gzip or\n"
    ".tar.gz. Vectors may also be plain numbers, CSV or .npy. The kinds are stencil5, stencil7,\n"
    "stencil27, elasticity, mesh, scattered-mesh, circuit, rmat, uniform, spike, wide, tall,\n"
    "long-rows, web and documents, with random values; and the problems poisson5, poisson7,\n"
    "poisson27, anisotropic, jumps, lognormal, convection, wind and solid.";

/// A list is one word with commas, or the flag repeated, so that it never swallows a matrix.
CLI::Option* addList(CLI::App& command, const char* flag, std::vector<std::string>& words,
                     const char* help) {
  return command.add_option(flag, words, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
}

/// An empty name is most likely a shell variable that was not set.
CLI::Option* addFile(CLI::App& command, const char* name, std::string& path, const char* help) {
  const auto tidy = [](const std::string& word) {
    if (word.empty()) throw CLI::ValidationError("the name is empty");
    return spgpu::descriptorNamed(word) == STDOUT_FILENO ? "-" : word;
  };
  return command.add_option(name, path, help)->transform(tidy)->type_name("FILE");
}

CLI::App& addCommand(CLI::App& app, const char* name, const char* help, const char* examples,
                     Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.footer(std::string(matrixHelp) + "\n\nExamples:\n" + examples);
  command.add_flag("--json", arguments.json, "Print one JSON object");
  command.add_option("--device", arguments.device, "auto (default), host or a GPU's number");
  command.add_option("--options", arguments.options, "For the matrix, as in \"storage=fp32\"");
  command.add_option("--reader", arguments.reader, "Of files: spgpu (default) or cholmod")
      ->check(CLI::IsMember({"spgpu", "cholmod"}).description(""));
  for (const spgpu::OptionInfo& option : spgpu::fileOptionTable().rows()) {
    const std::string key(option.key);
    const auto keep = [&arguments, key](const std::string& value) {
      arguments.fileOptions += spgpu::text(' ', key, '=', value);
    };
    const std::vector<std::string> choices(option.choices.begin(), option.choices.end());
    command
        .add_option_function<std::string>(
            "--" + key, keep, spgpu::text(option.help, ": ", spgpu::joined(option.choices)))
        ->check(CLI::IsMember(choices).description(""));
  }
  return command;
}

CLI::Option* addWord(CLI::App& command, const char* name, std::vector<std::string>& words,
                     const char* help) {
  return command.add_option(name, words, help)->expected(1)->allow_extra_args(false);
}

/// For a subcommand that takes one matrix, in one type.
void addMatrix(CLI::App& command, Arguments& arguments) {
  addWord(command, "MATRIX", arguments.matrices, "The matrix")->required();
  addWord(command, "--type", arguments.types, "float, double, complex-float or complex-double");
}

CLI::App& addInfo(CLI::App& app, Arguments& arguments) {
  CLI::App& info =
      addCommand(app, "info", "Describe a matrix, how it is stored and how it would be solved",
                 "  spgpu info matrix.mtx\n"
                 "  spgpu info stencil7:100 --json",
                 arguments);
  addMatrix(info, arguments);
  return info;
}

CLI::App& addMultiply(CLI::App& app, Arguments& arguments) {
  CLI::App& multiply =
      addCommand(app, "multiply", "Multiply a matrix by a vector, a block or another matrix",
                 "  spgpu multiply matrix.mtx x.mtx -o y.mtx\n"
                 "  spgpu multiply matrix.mtx x.mtx --op t\n"
                 "  spgpu multiply a.mtx b.mtx --sparse -o c.mtx",
                 arguments);
  addMatrix(multiply, arguments);
  addFile(multiply, "X", arguments.block, "The file of the columns")->required();
  addFile(multiply, "-o,--output", arguments.output,
          "The product's file (default: standard output)");
  multiply.add_flag("--sparse", arguments.sparse, "X is a sparse matrix, and so is the product");
  addWord(multiply, "--op", arguments.operations, "n (default), t or c");
  return multiply;
}

/// A flag for one row of a solver's options.
void addOption(CLI::App& solve, const spgpu::OptionInfo& option, const char* singleTolerance,
               Arguments& arguments) {
  using Kind = spgpu::OptionInfo::Kind;
  const std::string key(option.key);
  const std::string inSingle =
      key == "rtol" ? spgpu::text(", or ", singleTolerance, " in single precision") : "";
  const std::string help =
      spgpu::text(option.help, option.appliesTo.empty() ? "" : " of ", readersOf(option),
                  option.choices.empty() ? "" : ": ", spgpu::joined(option.choices),
                  " (default: ", option.byDefault, inSingle, ')');
  const auto keep = [&arguments, key](const std::string& value) {
    arguments.solverOptions[key] = value;
  };
  solve.add_option_function<std::string>("--" + key, keep, help)
      ->type_name(option.kind == Kind::choice        ? "NAME"
                  : option.kind == Kind::wholeNumber ? "N"
                                                     : "NUMBER");
}

void addHintsForMultigrid(CLI::App& command, Arguments& arguments) {
  addFile(command, "--coordinates", arguments.coordinates, "For amg: a row for each node");
  addFile(command, "--near-null-space", arguments.nearNullSpace,
          "For amg: a column for each near-null vector");
}

CLI::App& addSolve(CLI::App& app, Arguments& arguments) {
  CLI::App& solve = addCommand(app, "solve", "Solve A X = B, or its least-squares problem",
                               "  spgpu solve matrix.mtx b.mtx -o x.mtx\n"
                               "  spgpu solve solid.mtx b.mtx --coordinates nodes.mtx\n"
                               "  spgpu solve stencil7:50:spd --method cg --rtol 1e-10",
                               arguments);
  addMatrix(solve, arguments);
  CLI::Option* block =
      addFile(solve, "B", arguments.block,
              "The right-hand sides (default: an archive's, or A times a known X)");
  solve
      .add_option("--columns", arguments.rightSides, "Make so many right-hand sides from a known X")
      ->excludes(block)
      ->type_name("N");
  addFile(solve, "-o,--output", arguments.solution, "The solution's file");
  addFile(solve, "--history", arguments.history, "A CSV file for each iteration's residual");
  solve.add_flag("--phases", arguments.phases, "Show the time of each phase of the set-up");
  addFile(solve, "--guess", arguments.guess, "The X to start from (default: zeros)");
  addHintsForMultigrid(solve, arguments);
  addFile(solve, "--null-space", arguments.nullSpace, "A column for each null vector of A");
  addFile(solve, "--constraint-rows", arguments.constraintRows,
          "For schur: a column with 1 in the second block's rows, and else 0");
  for (const spgpu::OptionInfo& option : spgpu::solvers::solverOptionTable().rows())
    addOption(solve, option, "1e-5", arguments);
  return solve;
}

CLI::App& addEigen(CLI::App& app, Arguments& arguments) {
  CLI::App& eigen =
      addCommand(app, "eigen", "Find eigenvalues and vectors of a Hermitian matrix",
                 "  spgpu eigen poisson7:50 --count 10\n"
                 "  spgpu eigen k.mtx --mass m.mtx --coordinates nodes.mtx -o modes.mtx",
                 arguments);
  addMatrix(eigen, arguments);
  eigen.add_option("--count", arguments.count, "How many (default: 6)")->type_name("K");
  eigen.add_flag("--largest", arguments.largest, "The largest values, rather than the smallest");
  addFile(eigen, "--mass", arguments.mass, "B of A x = value B x, or one column with its diagonal");
  addFile(eigen, "-o,--output", arguments.solution, "The file of the vectors");
  addFile(eigen, "--guess", arguments.guess, "Up to K columns to start from");
  addHintsForMultigrid(eigen, arguments);
  for (const spgpu::OptionInfo& option : spgpu::solvers::eigenOptionTable().rows()) {
    if (option.key != "which") addOption(eigen, option, "1e-4", arguments);
  }
  return eigen;
}

void addBench(CLI::App& app, Arguments& arguments) {
  CLI::App& bench =
      addCommand(app, "bench", "Check and time products, beside cuSPARSE",
                 "  spgpu bench matrix.mtx\n"
                 "  spgpu bench folder/ stencil7:100 --format auto --report report.html\n"
                 "  spgpu bench --solvers poisson7:48 --report solves.html\n"
                 "  spgpu bench --suite --columns 1,8,32 --csv > results.csv",
                 arguments);
  bench.add_option("MATRIX", arguments.matrices, "The matrices, or folders of them");
  bench.add_flag("--csv", arguments.csv, "Print a line for each measurement")->excludes("--json");
  addFile(bench, "--report", arguments.report, "Write a page with pictures and bars")
      ->type_name("FILE.html");
  addFile(bench, "--chart", arguments.chart, "Write a chart of the speeds")->type_name("FILE.svg");
  addFile(bench, "--from", arguments.from, "Take the figures of an earlier --json")
      ->type_name("FILE.json");
  bench.add_flag("--suite", arguments.suite, "Run the ten matrices of the standard suite");
  addList(bench, "--type", arguments.types, "float, double, complex-float, complex-double");
  CLI::Option* format =
      addList(bench, "--format", arguments.formats,
              "auto, csr, ell, hell, dia, hdia (default: these), or classic-csr and so on");
  const auto chooseClassic = [&arguments] {
    arguments.formats = {"classic-csr", "classic-ell", "classic-hell", "classic-dia",
                         "classic-hdia"};
  };
  bench.add_flag_callback("--classic", chooseClassic, "Time the calls on a caller's own arrays")
      ->excludes(format);
  addList(bench, "--columns", arguments.columns,
          "Counts or ranges, as in 1,4-8 (default: 1,8; solvers: 1)");
  addList(bench, "--layout", arguments.layouts, "col (default), row");
  addList(bench, "--op", arguments.operations, "n (default), t, c");
  bench.add_flag("--no-peer", arguments.noPeer, "Leave cuSPARSE and cuBLAS out");
  CLI::Option* solvers =
      bench.add_flag("--solvers", arguments.solvers, "Time whole solves, in place of products");
  addList(bench, "--method", arguments.methods,
          "Their methods (default: those that suit the matrix)")
      ->needs(solvers);
  addList(bench, "--preconditioner", arguments.preconditioners,
          "Their preconditioners (default: likewise)")
      ->needs(solvers);
  bench
      .add_flag("--sparse", arguments.sparse,
                "Time A times A as CSR, in place of products with vectors")
      ->excludes(solvers);
  bench
      .add_flag("--triangular", arguments.triangular,
                "Time ILU(0) and its triangular solves, in place of products")
      ->excludes(solvers)
      ->excludes("--sparse");
  bench
      .add_option("--eigen", arguments.count, "Time the K lowest eigenpairs, in place of products")
      ->type_name("K")
      ->excludes(solvers)
      ->excludes("--sparse")
      ->excludes("--triangular");
  CLI::Option* vectors =
      bench.add_flag("--vectors", arguments.vectors, "Time the vector calls, beside cuBLAS");
  addList(bench, "--elements", arguments.elements, "Their lengths (default: 1000 to 8000000)")
      ->needs(vectors);
  CLI::Option* dense =
      bench.add_flag("--dense", arguments.dense, "Time the dense products, beside cuBLAS");
  addList(bench, "--kind", arguments.kinds, "tall, vector, square, narrow (default: all)")
      ->check(CLI::IsMember(arguments.kinds).description(""))
      ->needs(dense);
  addList(bench, "--rows", arguments.rows, "Of tall blocks (default on a GPU: 4000000)")
      ->needs(dense);
  addList(bench, "--widths", arguments.widths, "Of tall blocks (default: 2,4,8,16,32)")
      ->needs(dense);
  addList(bench, "--size", arguments.sizes, "Of squares (default on a GPU: 4096)")->needs(dense);
}

/// Those of bench that would be ignored.
void rejectIdleFlags(const CLI::App& bench) {
  const std::set<std::string> ofOutput{"--from", "--json", "--csv", "--report", "--chart"};
  const std::set<std::string> ofProducts{"--format", "--classic", "--columns", "--layout", "--op"};
  for (const CLI::Option* option : bench.parse_order()) {
    const std::string name = option->get_name();
    if (bench.count("--from") > 0 && ofOutput.count(name) == 0)
      throw UsageError("--from measures nothing, so it takes no " + name);
    if (bench.count("--sparse") > 0 && ofProducts.count(name) > 0)
      throw UsageError("--sparse times A times A as CSR, so it takes no " + name);
    for (const char* other : {"--solvers", "--triangular", "--eigen"}) {
      const bool countsSides = name == "--columns" && other == std::string_view("--solvers");
      if (bench.count(other) > 0 && ofProducts.count(name) > 0 && !countsSides)
        throw UsageError(other + (" times no products, so it takes no " + name));
    }
  }
}

/// CLI11 would only say that a word was not expected, or blame what it then finds missing.
void rejectUnknownWords(CLI::App& app, const std::vector<std::string>& words) {
  if (app.get_subcommands().empty()) {
    std::vector<std::string> names{"--help", "--version"};
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    throw UsageError("there is no subcommand " + words.front() + suggest(words.front(), names));
  }
  const CLI::App& command = *app.get_subcommands().front();
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const std::string& word : command.remaining()) {
    const std::string flag = word.substr(0, word.find('='));
    if (flag.size() > 1 && flag != "--" && flag.front() == '-')
      throw UsageError(command.get_name() + " has no flag " + flag + suggest(flag, flags));
  }
}

std::string withHint(const std::exception& error) {
  return printable(error.what()) + "\nRun with --help for more information.\n";
}

int run(int count, char** words) {
  CLI::App app("Sparse products at the speed of the memory bus.", "spgpu");
  app.set_version_flag("--version", std::string("spgpu ") + spgpuVersionString());
  app.failure_message(
      [](const CLI::App* /*app*/, const CLI::Error& error) { return withHint(error); });
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  spgpu info matrix.mtx\n"
      "  spgpu bench matrix.mtx stencil7:100\n"
      "  spgpu multiply matrix.mtx x.mtx -o y.mtx\n"
      "  spgpu solve matrix.mtx b.mtx -o x.mtx\n"
      "  spgpu eigen matrix.mtx --count 10\n"
      "Each subcommand has its own --help.");
  Arguments arguments;
  const CLI::App& info = addInfo(app, arguments);
  addBench(app, arguments);
  const CLI::App& multiply = addMultiply(app, arguments);
  const CLI::App& solve = addSolve(app, arguments);
  const CLI::App& eigen = addEigen(app, arguments);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) rejectUnknownWords(app, {words + 1, words + count});
    return app.exit(error) == 0 ? success : badUsage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return badUsage;
  }
  if (app.got_subcommand("bench")) rejectIdleFlags(*app.get_subcommands().front());
  checkDestinations(arguments);
  const ExitStatus status = (info.parsed()       ? runInfo
                             : multiply.parsed() ? runMultiply
                             : solve.parsed()    ? runSolve
                             : eigen.parsed()    ? runEigen
                                                 : runBench)(arguments);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error("cannot write to standard output");
  }
  return status;
}

}  // namespace

int main(int count, char** words) {
  try {
    return run(count, words);
  } catch (const UsageError& error) {
    std::cerr << "spgpu: " << withHint(error);
    return badUsage;
  } catch (const std::exception& error) {
    std::cerr << "spgpu: " << printable(causeOf(error)) << '\n';
    return failure;
  }
}
