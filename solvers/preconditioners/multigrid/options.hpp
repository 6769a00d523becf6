#pragma once

#include "solvers/preconditioners/incomplete_factors.hpp"

namespace spgpu::solvers {

enum class Coarsening { automatic, classical, aggregation };

constexpr int mostSweeps = 8;

/// Those of the factors serve the smoother.
struct MultigridOptions : FactorOptions {
  Coarsening coarsening = Coarsening::automatic;
  int unknownsPerNode = 0;  ///< 0, here and for the sweeps: as suits the matrix.
  int sweeps = 0;
  bool smoothsByIlu = false;
  bool nativeLevels = false;
  bool reusesCoarsening = true;
};

}  // namespace spgpu::solvers
