#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

const OptionTable<SchurOptions>& schurOptionTable() {
  static const OptionTable<SchurOptions> table([] {
    std::vector rows{choiceOption("form", &SchurOptions::form, {"auto", "diagonal", "triangular"},
                                  "The block form")};
    nestOptions(rows, &SchurOptions::amg, multigridOptionTable(), {"amg-", " in the complement"});
    return rows;
  }());
  return table;
}

/// ilu-fill and ilu-sweeps serve multigrid's smoother too, unless that gets its own.
void passOnToSmoother(Option<PreconditionerOptions>& row) {
  row.read = [read = row.read](PreconditionerOptions& options, const OptionWord& word) {
    read(options, word);
    options.amg.ilu = options.ilu;
  };
}

}  // namespace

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
      {"klu", makeKlu, Needs::entries},
      {"direct", makeDirect, Needs::entries},
      {"auto", nullptr, Needs::nothing},
  };
  return kinds;
}

const PreconditionerKind& preconditionerNamed(std::string_view name) {
  return kindNamed(preconditionerKinds(), name);
}

const OptionTable<PreconditionerOptions>& preconditionerOptionTable() {
  using Options = PreconditionerOptions;
  static const OptionTable<Options> table([] {
    std::vector rows{
        kindOption("preconditioner", &Options::kind, preconditionerKinds(), "The preconditioner"),
        wholeOption("jacobi-block", &Options::jacobiBlock, 1, largestJacobiBlock,
                    "The rows in a block")
            .onlyFor({"block-jacobi"}),
        wholeOption("chebyshev-degree", &Options::chebyshevDegree, 1, 100,
                    "The products in an application")
            .onlyFor({"chebyshev"})};
    nestOptions(rows, &Options::ilu, factorOptionTable(),
                {"ilu-", "", {"ilu", "ic", "amg", "schur", "auto"}});
    std::for_each_n(rows.rbegin(), factorOptionTable().rows().size(), passOnToSmoother);
    nestOptions(rows, &Options::amg, multigridOptionTable(),
                {"amg-", "", {"amg", "schur", "auto"}});
    nestOptions(rows, &Options::schur, schurOptionTable(), {"schur-", "", {"schur", "auto"}});
    nestOptions(rows, &Options::direct, direct::optionTable(), {"direct-", "", {"direct", "auto"}});
    rows.push_back(choiceOption("refresh", &Options::refresh, {"auto", "manual"},
                                "Whether new values rebuild the preconditioner unasked"));
    return rows;
  }());
  return table;
}

std::unique_ptr<Preconditioner> makePreconditioner(const Space& space,
                                                   std::shared_ptr<Operator> system,
                                                   const PreconditionerOptions& options) {
  const PreconditionerKind& kind = *options.kind;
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
