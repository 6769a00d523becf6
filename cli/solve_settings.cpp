#include "cli/solve_settings.hpp"

#include <algorithm>

#include "runtime/error.hpp"
#include "solvers/krylov/options.hpp"

namespace spgpu::cli {
namespace {

ComplexDouble elementAt(const Csr& matrix, int row, int column) {
  const PatternView pattern = matrix.pattern.view();
  const int* end = pattern.columns + pattern.offsets[row + 1];
  const int* found = std::lower_bound(pattern.columns + pattern.offsets[row], end, column);
  return found != end && *found == column ? matrix.value(found - pattern.columns) : ComplexDouble{};
}

template <class Predicate>
bool holdsForAllRows(const Csr& matrix, const Predicate& predicate) {
  bool holds = true;
#pragma omp parallel for reduction(&& : holds)
  for (int row = 0; row < matrix.pattern.rows; ++row) holds = holds && predicate(row);
  return holds;
}

/// Hermitian, with a positive diagonal.
bool looksDefinite(const Csr& matrix) {
  const PatternView pattern = matrix.pattern.view();
  return holdsForAllRows(matrix, [&](int row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      const ComplexDouble mirrored =
          conjugateIf(true, elementAt(matrix, pattern.columns[entry], row));
      if (!isZero(matrix.value(entry) + -mirrored)) return false;
    }
    return elementAt(matrix, row, row).real > 0;
  });
}

}  // namespace

SolveSettings::SolveSettings(const Arguments& arguments) : options_(arguments.solverOptions) {
  for (const auto& [key, value] : options_) {
    try {
      require(value.find_first_of(" \t\r\n") == std::string::npos, "options: '", value,
              "' is more than one word");
      solvers::parseSolverOptions(text(key, '=', value), Type::realDouble);
    } catch (const Error& error) {
      const std::string message = error.what();
      throw UsageError(text("--", key, message.substr(message.find(':'))));
    }
  }
}

void SolveSettings::fillIn(const Csr& matrix, int columns) {
  if (options_.count("method") == 0) {
    options_["method"] = !looksDefinite(matrix) ? "bicgstab" : columns > 1 ? "block-cg" : "cg";
  }
  if (options_.count("preconditioner") == 0) {
    const bool divides =
        holdsForAllRows(matrix, [&](int row) { return !isZero(elementAt(matrix, row, row)); });
    options_["preconditioner"] = divides ? "jacobi" : "none";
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
