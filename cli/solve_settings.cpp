#include "cli/solve_settings.hpp"

#include "client/traits.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {

SolveSettings::SolveSettings(const Arguments& arguments) : options_(arguments.solverOptions) {
  for (const auto& [key, value] : options_) checkSolverOption(key, value);
}

void SolveSettings::fillIn(const Csr& matrix, int columns) {
  if (options_.count("method") == 0) {
    // The pivots of an ILU can be negative even where the matrix is definite.
    const auto isIlu = [&](const char* key) {
      return options_.count(key) > 0 && options_[key] == "ilu";
    };
    const bool suitsCg =
        !isIlu("preconditioner") && !isIlu("amg-smoother") && client::looksDefinite(matrix);
    options_["method"] = !suitsCg ? "bicgstab" : columns > 1 ? "block-cg" : "cg";
  }
  if (options_.count("preconditioner") == 0) {
    options_["preconditioner"] = client::hasZeroOnDiagonal(matrix) ? "none" : "jacobi";
  }
}

std::string SolveSettings::words() const {
  std::string words = text("method=", method());
  for (const auto& [key, value] : options_) {
    if (key != "method") words += text(' ', key, '=', value);
  }
  return words;
}

}  // namespace spgpu::cli
