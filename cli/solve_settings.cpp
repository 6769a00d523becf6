#include "cli/solve_settings.hpp"

#include <fmt/core.h>

#include "solvers/krylov/options.hpp"

namespace spgpu::cli {

std::string readersOf(const OptionInfo& option) {
  Names names = option.appliesTo;
  names.erase(std::remove(names.begin(), names.end(), "auto"), names.end());
  return joined(names);
}

void warn(const std::string& warning) {
  std::fflush(stdout);
  fmt::print(stderr, "spgpu: warning: {}\n", warning);
}

SolveSettings::SolveSettings(const Arguments& arguments) : options_(arguments.solverOptions) {
  for (const auto& [key, value] : options_) checkSolverOption(key, value);
  options_.emplace("method", "auto");
  options_.emplace("preconditioner", "auto");
  const auto& ofPreconditioners = solvers::preconditionerOptionTable().rows();
  for (const OptionInfo& option : solvers::solverOptionTable().rows()) {
    if (options_.count(option.key) == 0) continue;
    const bool isOfMethod =
        std::none_of(ofPreconditioners.begin(), ofPreconditioners.end(),
                     [&](const OptionInfo& row) { return row.key == option.key; });
    warnUnlessRead(option, isOfMethod ? "method" : "preconditioner");
  }
  const auto warnOfFile = [&](const char* key, const std::string& name, Names readers) {
    OptionInfo option{key, {}, {}};
    option.appliesTo = std::move(readers);
    if (!name.empty()) warnUnlessRead(option, "preconditioner");
  };
  warnOfFile("coordinates", arguments.coordinates, {"amg", "schur", "auto"});
  warnOfFile("near-null-space", arguments.nearNullSpace, {"amg", "schur", "auto"});
  warnOfFile("constraint-rows", arguments.constraintRows, {"schur", "auto"});
}

void SolveSettings::warnUnlessRead(const OptionInfo& option, const char* chooser) {
  const std::string& chosen = options_.at(chooser);
  if (option.isReadBy(chosen)) return;
  warnings_.push_back(text("--", option.key, " is ignored: it is for ", readersOf(option),
                           ", but the ", chooser, " is ", chosen));
}

std::string SolveSettings::words() const {
  std::string words = text("method=", options_.at("method"));
  for (const auto& [key, value] : options_) {
    if (key != "method") words += text(' ', key, '=', value);
  }
  return words;
}

}  // namespace spgpu::cli
