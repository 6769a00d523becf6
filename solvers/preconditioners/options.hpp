// The kinds of preconditioner, and their options.
#pragma once

#include "runtime/option_table.hpp"
#include "solvers/core/preconditioner.hpp"
#include "solvers/preconditioners/multigrid/options.hpp"

namespace spgpu::solvers {

struct PreconditionerOptions;

/// What it makes is not built yet.
using MakePreconditioner = std::unique_ptr<Preconditioner>(const Space& space,
                                                           const Preconditioner::Basis& basis,
                                                           const PreconditionerOptions& options);
MakePreconditioner makeIdentity, makeJacobi, makeBlockJacobi, makeChebyshev, makeMultigrid, makeIlu,
    makeIc;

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

constexpr int largestJacobiBlock = 32;

struct PreconditionerOptions : MultigridOptions {
  const PreconditionerKind* preconditioner = &preconditionerKinds().front();
  int blockSize = 4;
  int degree = 4;
  Refresh refresh = Refresh::automatic;

  [[nodiscard]] bool hasPreconditioner() const {
    return preconditioner != &preconditionerKinds().front();
  }
};

const OptionTable<PreconditionerOptions>& preconditionerOptionTable();

/// It is not built yet.
std::shared_ptr<Preconditioner> makePreconditioner(const Space& space,
                                                   std::shared_ptr<Operator> system,
                                                   const PreconditionerOptions& options);

}  // namespace spgpu::solvers
