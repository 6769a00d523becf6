#include "solvers/krylov/options.hpp"

#include <iomanip>

#include "runtime/error.hpp"
#include "runtime/option_words.hpp"

namespace spgpu::solvers {
namespace {

constexpr double toleranceForSingle = 1e-5;
constexpr int longestRestart = 2000;
constexpr int highestDegree = 100;
const std::initializer_list<std::string_view> methodNames = {"cg", "bicgstab", "gmres", "block-cg",
                                                             "block-gmres"};
const std::initializer_list<std::string_view> preconditionerNames = {"none", "jacobi",
                                                                     "block-jacobi", "chebyshev"};

void apply(SolverOptions& options, const OptionWord& word) {
  if (word.key == "method") {
    options.method = static_cast<MethodKind>(word.choice(methodNames));
  } else if (word.key == "preconditioner") {
    options.preconditioner = static_cast<PreconditionerKind>(word.choice(preconditionerNames));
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

std::string SolverOptions::terms() const {
  return text(std::setprecision(17), "method=", methodNames.begin()[static_cast<int>(method)],
              " preconditioner=", preconditionerNames.begin()[static_cast<int>(preconditioner)],
              " rtol=", relativeTolerance, " atol=", absoluteTolerance,
              " max-iterations=", mostIterations, " restart=", restart, " jacobi-block=", blockSize,
              " chebyshev-degree=", degree);
}

}  // namespace spgpu::solvers
