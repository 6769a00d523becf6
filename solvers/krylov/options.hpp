// The options of a solver, from their `key=value` words.
#pragma once

#include <string>

#include "runtime/scalar.hpp"

namespace spgpu::solvers {

enum class MethodKind { cg, bicgstab, gmres, blockCg, blockGmres };
enum class PreconditionerKind { none, jacobi, blockJacobi, chebyshev };
enum class GraphUse { automatic, no, yes };

constexpr int largestJacobiBlock = 32;

struct SolverOptions {
  MethodKind method = MethodKind::gmres;
  PreconditionerKind preconditioner = PreconditionerKind::none;
  double relativeTolerance = 1e-8;
  double absoluteTolerance = 0;
  int mostIterations = 10000;
  int restart = 30;
  int blockSize = 4;
  int degree = 4;
  int interval = INT32_MAX;  ///< The most iterations between two synchronisations.
  GraphUse graph = GraphUse::automatic;

  [[nodiscard]] bool takesBlocks() const { return method >= MethodKind::blockCg; }
  /// Words for those that must be the same on all ranks.
  [[nodiscard]] std::string terms() const;
};

SolverOptions parseSolverOptions(std::string_view words, Type type);

}  // namespace spgpu::solvers
