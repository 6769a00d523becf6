#include "solvers/options.hpp"

#include "runtime/option_words.hpp"

namespace spgpu::solvers {
namespace {

constexpr double toleranceForSingle = 1e-5;
constexpr int longestRestart = 2000;
constexpr int highestDegree = 100;

void apply(SolverOptions& options, const OptionWord& word) {
  if (word.key == "method") {
    options.method = static_cast<MethodKind>(
        word.choice({"cg", "bicgstab", "gmres", "block-cg", "block-gmres"}));
  } else if (word.key == "preconditioner") {
    options.preconditioner = static_cast<PreconditionerKind>(
        word.choice({"none", "jacobi", "block-jacobi", "chebyshev"}));
  } else if (word.key == "rtol") {
    options.relativeTolerance = word.tolerance();
  } else if (word.key == "atol") {
    options.absoluteTolerance = word.tolerance();
  } else if (word.key == "max-iterations") {
    options.mostIterations = word.wholeNumber(0, INT32_MAX);
  } else if (word.key == "restart") {
    options.restart = word.wholeNumber(1, longestRestart);
  } else if (word.key == "jacobi-block") {
    options.blockSize = word.wholeNumber(1, largestJacobiBlock);
  } else if (word.key == "chebyshev-degree") {
    options.degree = word.wholeNumber(1, highestDegree);
  } else if (word.key == "check-every") {
    options.interval = word.wholeNumber(1, INT32_MAX);
  } else {
    options.graph = static_cast<GraphUse>(word.choice({"auto", "no", "yes"}));
  }
}

}  // namespace

SolverOptions parseSolverOptions(std::string_view words, Type type) {
  SolverOptions options;
  if (singleOf(type) == type) options.relativeTolerance = toleranceForSingle;
  for (const OptionWord& word :
       splitOptions(words, {"method", "preconditioner", "rtol", "atol", "max-iterations", "restart",
                            "jacobi-block", "chebyshev-degree", "check-every", "graph"})) {
    apply(options, word);
  }
  return options;
}

}  // namespace spgpu::solvers
