#include "solvers/krylov/options.hpp"

namespace spgpu::solvers {
namespace {

constexpr double toleranceForSingle = 1e-5;

const OptionTable<SolverOptions>& methodOptionTable() {
  using Options = SolverOptions;
  static const OptionTable<Options> table({
      kindOption("method", &Options::method, methodKinds(), "The Krylov method"),
      toleranceOption("rtol", &Options::relativeTolerance, "The residual to reach, relative to b"),
      toleranceOption("atol", &Options::absoluteTolerance,
                      "A residual that is small enough, whatever b", INFINITY),
      wholeOption("max-iterations", &Options::mostIterations, 0, INT32_MAX,
                  "The most for each column"),
      wholeOption("restart", &Options::restart, 1, 2000, "The iterations in a cycle")
          .onlyFor({"gmres", "block-gmres", "fgmres", "auto"}),
      toleranceOption("lsqr-damping", &Options::damping, "The weight of the solution's norm")
          .onlyFor({"lsqr", "auto"}),
      wholeOption("guess-history", &Options::guessHistory, 0, 32,
                  "The earlier solutions that improve each guess"),
      wholeOption("check-every", &Options::interval, 1, INT32_MAX,
                  "The most iterations that a GPU runs before the host synchronises")
          .ownToEachRank(),
      choiceOption("graph", &Options::graph, {"auto", "no", "yes"},
                   "Whether iterations replay as a CUDA graph")
          .ownToEachRank(),
  });
  return table;
}

}  // namespace

const std::vector<MethodKind>& methodKinds() {
  using Takes = MethodKind::Takes;
  using Needs = MethodKind::Needs;
  static const std::vector<MethodKind> kinds{
      {"cg", makeCg, Takes::sideBySide, Needs::definite},
      {"bicgstab", makeBicgstab, Takes::sideBySide, Needs::nothing},
      {"gmres", makeGmres, Takes::sideBySide, Needs::nothing},
      {"block-cg", makeBlockCg, Takes::blocks, Needs::definite},
      {"block-gmres", makeBlockGmres, Takes::blocks, Needs::nothing},
      {"minres", makeMinres, Takes::sideBySide, Needs::hermitian},
      {"fgmres", makeFlexibleGmres, Takes::sideBySide, Needs::nothing},
      {"lsqr", makeLsqr, Takes::oneColumn, Needs::transpose},
      {"refinement", makeRefinement, Takes::blocks, Needs::nothing},
      {"auto", nullptr, Takes::oneColumn, Needs::nothing},
  };
  return kinds;
}

const MethodKind& methodNamed(std::string_view name) {
  return kindNamed(methodKinds(), name);
}

const OptionTable<SolverOptions>& solverOptionTable() {
  static const OptionTable<SolverOptions> table([] {
    std::vector<Option<SolverOptions>> rows = methodOptionTable().rows();
    nestOptions(rows, &SolverOptions::preconditioner, preconditionerOptionTable());
    // Messages and help list the two choices first.
    const auto choice = rows.begin() + static_cast<int64_t>(methodOptionTable().rows().size());
    std::rotate(rows.begin() + 1, choice, choice + 1);
    return rows;
  }());
  return table;
}

SolverOptions parseSolverOptions(const std::string& words, Type type) {
  SolverOptions defaults;
  if (singleOf(type) == type) defaults.relativeTolerance = toleranceForSingle;
  const auto isNamed = [&](std::string_view key) { return solverOptionTable().names(words, key); };
  if (isNamed("method")) defaults.preconditioner.kind = &preconditionerNamed("none");
  SolverOptions options = solverOptionTable().parse(words.c_str(), defaults);
  if (isNamed("preconditioner") && !isNamed("method") &&
      options.preconditioner.kind->make != makeDirect)
    options.method = &methodNamed("gmres");
  options.isToleranceGiven = isNamed("rtol") || options.absoluteTolerance > 0;
  return options;
}

std::string termsOf(const SolverOptions& options) {
  return solverOptionTable().terms(options) +
         (options.isToleranceGiven ? ", a tolerance that is given" : "");
}

std::string describeMethod(const SolverOptions& options) {
  return methodOptionTable().facts(options, options.method->name);
}

}  // namespace spgpu::solvers
