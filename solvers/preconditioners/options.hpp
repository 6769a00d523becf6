// The kinds of preconditioner, and their options.
#pragma once

#include "direct/options.hpp"
#include "runtime/option_table.hpp"
#include "solvers/core/preconditioner.hpp"
#include "solvers/preconditioners/factoriser.hpp"
#include "solvers/preconditioners/multigrid/options.hpp"

namespace spgpu::solvers {

struct PreconditionerOptions;

/// What it makes is not built yet.
using MakePreconditioner = std::unique_ptr<Preconditioner>(const Space& space,
                                                           const Preconditioner::Origin& origin,
                                                           const PreconditionerOptions& options);
MakePreconditioner makeIdentity, makeJacobi, makeBlockJacobi, makeChebyshev, makeMultigrid, makeIlu,
    makeIc, makeSchur, makeKlu, makeDirect;

struct PreconditionerKind {
  enum class Needs { nothing, entries, positiveSpectrum, positiveDefinite };

  std::string_view name;
  MakePreconditioner* make;  ///< Null for `auto`.
  Needs needs;

  [[nodiscard]] bool needsEntries() const {
    return needs == Needs::entries || needs == Needs::positiveDefinite;
  }
  [[nodiscard]] bool needsDefinite() const {
    return needs == Needs::positiveSpectrum || needs == Needs::positiveDefinite;
  }
};

const std::vector<PreconditionerKind>& preconditionerKinds();
const PreconditionerKind& preconditionerNamed(std::string_view name);

constexpr int largestJacobiBlock = 32;

/// Left to itself it is diagonal, which suits every method.
enum class SchurForm { automatic, diagonal, triangular };

struct SchurOptions {
  SchurForm form = SchurForm::automatic;
  MultigridOptions amg{};  ///< For the complement. The first block gets the preconditioner's own.
};

struct PreconditionerOptions {
  const PreconditionerKind* kind = &preconditionerNamed("auto");
  int jacobiBlock = 4;
  int chebyshevDegree = 4;
  FactorOptions ilu{};
  MultigridOptions amg{};
  SchurOptions schur{};
  Factoriser* factoriser = nullptr;  ///< The handle's, for `klu`. It has no key.
  direct::Options direct{};
  Refresh refresh = Refresh::automatic;

  [[nodiscard]] bool isNone() const { return kind->make == makeIdentity; }
  [[nodiscard]] bool isAutomatic() const { return kind->make == nullptr; }
};

const OptionTable<PreconditionerOptions>& preconditionerOptionTable();

/// Of any kind but `auto`. It is not built yet.
std::unique_ptr<Preconditioner> makePreconditioner(const Space& space,
                                                   std::shared_ptr<Operator> system,
                                                   const PreconditionerOptions& options);

}  // namespace spgpu::solvers
