#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {

const std::vector<PreconditionerKind>& preconditionerKinds() {
  using Needs = PreconditionerKind::Needs;
  static const std::vector<PreconditionerKind> kinds{
      {"none", makeIdentity, Needs::nothing},
      {"jacobi", makeJacobi, Needs::entries},
      {"block-jacobi", makeBlockJacobi, Needs::entries},
      {"chebyshev", makeChebyshev, Needs::positiveSpectrum},
      {"amg", makeMultigrid, Needs::entries},
      {"ilu", makeIlu, Needs::entries},
      {"ic", makeIc, Needs::positiveDefinite},
      {"schur", makeSchur, Needs::entries},
      {"klu", makeDirect, Needs::entries},
      {"auto", makeAutomatic, Needs::nothing},
  };
  return kinds;
}

const PreconditionerKind& preconditionerNamed(std::string_view name) {
  return kindNamed(preconditionerKinds(), name);
}

const OptionTable<PreconditionerOptions>& preconditionerOptionTable() {
  using Options = PreconditionerOptions;
  const auto ofMultigrid = [](const Option<MultigridOptions>& row) {
    return Option<Options>(row).onlyFor({"amg", "schur", "auto"});
  };
  const auto ofFactors = [](const Option<FactorOptions>& row) {
    return Option<Options>(row).onlyFor({"ilu", "ic", "amg", "schur", "auto"});
  };
  static const OptionTable<Options> table({
      kindOption("preconditioner", &Options::preconditioner, preconditionerKinds(),
                 "The preconditioner"),
      wholeOption("jacobi-block", &Options::blockSize, 1, largestJacobiBlock, "The rows in a block")
          .onlyFor({"block-jacobi"}),
      wholeOption("chebyshev-degree", &Options::degree, 1, 100, "The products in an application")
          .onlyFor({"chebyshev"}),
      ofMultigrid(choiceOption("amg-coarsening", &Options::coarsening,
                               {"auto", "classical", "aggregation"}, "The coarsening")),
      ofMultigrid(wholeOption("amg-block", &Options::unknownsPerNode, 0, mostUnknownsPerNode,
                              "The unknowns at a node (0 finds them)")),
      ofMultigrid(
          choiceOption("amg-smoother", &Options::smoothsByIlu, {"jacobi", "ilu"}, "The smoother")),
      ofMultigrid(wholeOption("amg-sweeps", &Options::sweeps, 0, mostSweeps,
                              "The sweeps (0 suits the coarsening)")),
      ofMultigrid(choiceOption("amg-storage", &Options::nativeLevels, {"auto", "native"},
                               "The precision of the levels")),
      ofMultigrid(choiceOption("amg-reuse", &Options::reusesCoarsening, {"no", "yes"},
                               "Whether new values keep the coarsening")),
      ofFactors(wholeOption("ilu-fill", &Options::fill, 0, 1000, "The levels of fill")),
      ofFactors(wholeOption("ilu-sweeps", &Options::jacobiSweeps, 0, 1000,
                            "The Jacobi sweeps for a triangle (0 solves it)")),
      choiceOption("schur-form", &Options::schurForm, {"auto", "diagonal", "triangular"},
                   "The block form")
          .onlyFor({"schur", "auto"}),
      choiceOption("refresh", &Options::refresh, {"auto", "manual"},
                   "Whether new values rebuild the preconditioner unasked"),
  });
  return table;
}

std::unique_ptr<Preconditioner> makePreconditioner(const Space& space,
                                                   std::shared_ptr<Operator> system,
                                                   const PreconditionerOptions& options) {
  const PreconditionerKind& kind = *options.preconditioner;
  require(!kind.needsEntries() || system->localMatrix() != nullptr,
          "options: preconditioner=", kind.name,
          " would need the entries of a matrix; without them use none, "
          "chebyshev or spgpuSolverSetPreconditioner");
  return kind.make(
      space,
      {std::move(system), options.refresh, preconditionerOptionTable().facts(options, kind.name)},
      options);
}

}  // namespace spgpu::solvers
