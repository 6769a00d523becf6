#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/commands.hpp"

using namespace spgpu::cli;

namespace {

constexpr const char* matrixHelp =
    "MATRIX is a Matrix Market file (.mtx, .mtx.gz or .tar.gz), - for standard input, or a\n"
    "generator's KIND:SIZE, such as stencil7:100. The kinds are stencil5, stencil7, stencil27,\n"
    "elasticity, mesh, circuit, rmat, uniform and spike.";

/// A list is one word with commas, or the flag repeated, so that it never swallows a matrix.
CLI::Option* addList(CLI::App& command, const char* flag, std::vector<std::string>& words,
                     const char* help) {
  return command.add_option(flag, words, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
}

CLI::App& addCommand(CLI::App& app, const char* name, const char* help, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.footer(matrixHelp);
  command.add_flag("--json", arguments.json, "Print one JSON object");
  command.add_option("--device", arguments.device, "auto (default), host or a GPU's number");
  command.add_option("--options", arguments.options, "For the matrix, as in \"storage=fp32\"");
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
  CLI::App& info = addCommand(app, "info", "Describe a matrix and how it is stored", arguments);
  addMatrix(info, arguments);
  return info;
}

CLI::App& addMultiply(CLI::App& app, Arguments& arguments) {
  CLI::App& multiply =
      addCommand(app, "multiply", "Multiply a matrix by a vector or a block", arguments);
  addMatrix(multiply, arguments);
  multiply.add_option("X", arguments.block, "The columns, as a Matrix Market file")->required();
  multiply.add_option("-o,--output", arguments.output,
                      "The product's file (default: standard output)");
  addWord(multiply, "--op", arguments.operations, "n (default), t or c");
  return multiply;
}

CLI::App& addSolve(CLI::App& app, Arguments& arguments) {
  CLI::App& solve = addCommand(app, "solve", "Solve A X = B by a Krylov method", arguments);
  addMatrix(solve, arguments);
  CLI::Option* block = solve.add_option("B", arguments.block,
                                        "The right-hand sides (default: A times a known solution)");
  solve.add_option("--columns", arguments.rightSides, "How many of those to make (default: 1)")
      ->excludes(block)
      ->type_name("N");
  solve.add_option("-o,--output", arguments.solution, "The solution's file")->type_name("FILE");
  solve.add_option("--history", arguments.history, "A CSV file for each iteration's residual")
      ->type_name("FILE");
  const auto addKey = [&](const std::string& key, const char* kind, const char* help) {
    const auto keep = [&arguments, key](const std::string& value) {
      arguments.solverOptions[key] = value;
    };
    solve.add_option_function<std::string>("--" + key, keep, help)->type_name(kind);
  };
  addKey("method", "NAME", "cg, bicgstab, gmres, block-cg, block-gmres (default: as suits A)");
  addKey("preconditioner", "NAME", "none, jacobi (default, if A allows), block-jacobi, chebyshev");
  addKey("rtol", "NUMBER", "Relative tolerance (default: 1e-8, or 1e-5 in single precision)");
  addKey("atol", "NUMBER", "Absolute tolerance (default: 0)");
  addKey("max-iterations", "N", "The most for each column (default: 10000)");
  addKey("restart", "N", "Of gmres and block-gmres (default: 30)");
  addKey("jacobi-block", "N", "The rows in a block of block-jacobi (default: 4)");
  addKey("chebyshev-degree", "N", "Its products (default: 4)");
  return solve;
}

void addBench(CLI::App& app, Arguments& arguments) {
  CLI::App& bench = addCommand(app, "bench", "Check and time products, beside cuSPARSE", arguments);
  bench.add_option("MATRIX", arguments.matrices, "The matrices");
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
  addList(bench, "--columns", arguments.columns, "Counts or ranges, as in 1,4-8 (default: 1,8)");
  addList(bench, "--layout", arguments.layouts, "col (default), row");
  addList(bench, "--op", arguments.operations, "n (default), t, c");
  bench.add_flag("--no-peer", arguments.noPeer, "Leave cuSPARSE and cuBLAS out");
  bench.add_flag("--solvers", arguments.solvers, "Time whole solves, in place of products");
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

int run(int count, char** words) {
  CLI::App app("Sparse products at the speed of the memory bus.", "spgpu");
  app.set_version_flag("--version", std::string("spgpu ") + spgpuVersionString());
  app.require_subcommand(0, 1);
  Arguments arguments;
  const CLI::App& info = addInfo(app, arguments);
  addBench(app, arguments);
  const CLI::App& multiply = addMultiply(app, arguments);
  const CLI::App& solve = addSolve(app, arguments);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? success : badUsage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return badUsage;
  }
  const ExitStatus status = (info.parsed()       ? runInfo
                             : multiply.parsed() ? runMultiply
                             : solve.parsed()    ? runSolve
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
    std::cerr << "spgpu: " << error.what() << "\nRun with --help for more information.\n";
    return badUsage;
  } catch (const std::exception& error) {
    std::cerr << "spgpu: " << error.what() << '\n';
    return failure;
  }
}
