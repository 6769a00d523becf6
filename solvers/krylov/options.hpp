// The kinds of Krylov method, and the options of a solver.
#pragma once

#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {

class Method;
struct System;
struct SolverOptions;

/// For `width` columns at a time.
using MakeMethod = std::unique_ptr<Method>(const Space& space, const System& system,
                                           const SolverOptions& options, int width);
MakeMethod makeCg, makeBicgstab, makeGmres, makeFlexibleGmres, makeMinres, makeLsqr, makeBlockCg,
    makeBlockGmres, makeRefinement;

struct MethodKind {
  /// Columns side by side share each pass over A and M, and nothing else.
  enum class Takes { oneColumn, sideBySide, blocks };
  /// The last two need a definite preconditioner too.
  enum class Needs { nothing, transpose, hermitian, definite };

  std::string_view name;
  MakeMethod* make;  ///< Null for `auto`.
  Takes takes;
  Needs needs;

  [[nodiscard]] bool needsHermitian() const { return needs >= Needs::hermitian; }
  [[nodiscard]] bool solvesLeastSquares() const { return needs == Needs::transpose; }
};

const std::vector<MethodKind>& methodKinds();
const MethodKind& methodNamed(std::string_view name);

enum class GraphUse { automatic, no, yes };

struct SolverOptions {
  const MethodKind* method = &methodNamed("auto");
  PreconditionerOptions preconditioner{};
  double relativeTolerance = 1e-8;
  double absoluteTolerance = 0;
  bool isToleranceGiven = false;  ///< By the user, so that missing it is always a failure.
  int mostIterations = 10000;
  int restart = 30;
  double damping = 0;
  int guessHistory = 0;
  int interval = 256;  ///< The most iterations between two synchronisations.
  GraphUse graph = GraphUse::automatic;

  [[nodiscard]] double targetFor(double rightSide) const {
    return greater(relativeTolerance * rightSide, absoluteTolerance);
  }
  [[nodiscard]] bool choosesMethod() const { return method->make == nullptr; }
  [[nodiscard]] bool choosesPreconditioner() const { return preconditioner.isAutomatic(); }
  [[nodiscard]] bool meansLeastSquares(bool isSquare) const {
    return choosesMethod() ? !isSquare || damping > 0 : method->solvesLeastSquares();
  }
};

/// Words for what must be the same on all ranks.
std::string termsOf(const SolverOptions& options);

/// With the rows of the preconditioners.
const OptionTable<SolverOptions>& solverOptionTable();

/// Single precision has a looser default tolerance. Naming only the method means no preconditioner,
/// and naming only the preconditioner means GMRES, or for `direct` auto.
SolverOptions parseSolverOptions(const std::string& words, Type type);

/// The facts among the options that its method reads.
std::string describeMethod(const SolverOptions& options);

}  // namespace spgpu::solvers
