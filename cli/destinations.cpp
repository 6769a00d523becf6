#include "cli/destinations.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/sources.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {
namespace {

namespace fs = std::filesystem;

/// Empty for what is written in place, and so loses nothing.
fs::path placeOf(const std::string& name) {
  std::error_code ignored;
  if (name.empty() || name == "-" || fs::is_other(name, ignored)) return {};
  return fs::weakly_canonical(fs::absolute(name, ignored), ignored);
}

}  // namespace

void checkDestinations(const Arguments& arguments) {
  std::map<fs::path, std::string> uses;
  for (const std::string& name : arguments.otherInputs()) uses.emplace(placeOf(name), "an input");
  // A solution may replace its own guess, which has been read by then.
  if (placeOf(arguments.guess) != placeOf(arguments.solution))
    uses.emplace(placeOf(arguments.guess), "an input");
  for (const std::string& name : arguments.matrices) uses.emplace(placeOf(name), "an input");
  const std::pair<std::string, std::string> outputs[] = {{"-o", arguments.output},
                                                         {"-o", arguments.solution},
                                                         {"--history", arguments.history},
                                                         {"--report", arguments.report},
                                                         {"--chart", arguments.chart}};
  for (const auto& [flag, name] : outputs) {
    // With the name forgotten, the flag would take a matrix's.
    if (flag != "-o" && (hasMatrixEnding(name) || (name == "-" && flag != "--history"))) {
      throw UsageError(text(flag, " needs the name of a file to write, which ", name, " is not"));
    }
    const auto [use, isNew] = uses.emplace(placeOf(name), "given to " + flag);
    if (!isNew && !use->first.empty())
      throw UsageError(text(flag, " would replace ", name, ", which is ", use->second));
  }
}

void checkStreams(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.otherInputs();
  inputs.insert(inputs.end(), {arguments.matrices.front(), arguments.guess});
  if (std::count(inputs.begin(), inputs.end(), "-") > 1)
    throw UsageError("only one of MATRIX, B and the other files can be standard input");
  const int writers = (arguments.solution == "-" ? 1 : 0) + (arguments.history == "-" ? 1 : 0) +
                      (arguments.json ? 1 : 0);
  if (writers > 1)
    throw UsageError("only one of --json, -o and --history can have standard output");
}

}  // namespace spgpu::cli
