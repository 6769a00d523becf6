// The kinds of preconditioner, and their options.
#pragma once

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
    makeIc, makeSchur, makeDirect, makeAutomatic;

struct PreconditionerKind {
  enum class Needs { nothing, entries, positiveSpectrum, positiveDefinite };

  std::string_view name;
  MakePreconditioner* make;
  Needs needs;

  [[nodiscard]] bool needsEntries() const {
    return needs == Needs::entries || needs == Needs::positiveDefinite;
  }
  [[nodiscard]] bool needsDefinite() const {
    return needs == Needs::positiveSpectrum || needs == Needs::positiveDefinite;
  }
};

/// The first is `none`.
const std::vector<PreconditionerKind>& preconditionerKinds();
const PreconditionerKind& preconditionerNamed(std::string_view name);

constexpr int largestJacobiBlock = 32;

/// Left to itself it is diagonal, which suits every method.
enum class SchurForm { automatic, diagonal, triangular };

struct PreconditionerOptions : MultigridOptions {
  const PreconditionerKind* preconditioner = &preconditionerKinds().front();
  int blockSize = 4;
  int degree = 4;
  SchurForm schurForm = SchurForm::automatic;
  Refresh refresh = Refresh::automatic;
  Factoriser* factoriser = nullptr;  ///< It has no key, but is the handle's.

  [[nodiscard]] bool hasPreconditioner() const {
    return preconditioner != &preconditionerKinds().front();
  }
  [[nodiscard]] bool isSchurTriangular() const { return schurForm == SchurForm::triangular; }
};

const OptionTable<PreconditionerOptions>& preconditionerOptionTable();

/// It is not built yet.
std::unique_ptr<Preconditioner> makePreconditioner(const Space& space,
                                                   std::shared_ptr<Operator> system,
                                                   const PreconditionerOptions& options);

}  // namespace spgpu::solvers
