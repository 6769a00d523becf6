// The solver's options from the flags.
#pragma once

#include "cli/arguments.hpp"
#include "runtime/option_table.hpp"

namespace spgpu::cli {

/// "gmres, block-gmres, fgmres"
std::string readersOf(const OptionInfo& option);

/// On standard error, after what has been printed.
void warn(const std::string& warning);

class SolveSettings {
 public:
  /// Refuses bad usage at once, before anything is read.
  explicit SolveSettings(const Arguments& arguments);

  [[nodiscard]] std::string words() const;
  /// One for each flag that neither the method nor the preconditioner can read.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void warnUnlessRead(const OptionInfo& option, const char* chooser);

  std::map<std::string, std::string> options_;
  std::vector<std::string> warnings_;
};

}  // namespace spgpu::cli
