// The options of multigrid, wherever it is a part.
#pragma once

#include "solvers/preconditioners/multigrid/smoothers/smoother.hpp"

namespace spgpu::solvers {

enum class Coarsening { automatic, classical, aggregation };

struct MultigridOptions {
  Coarsening coarsening = Coarsening::automatic;
  int unknownsPerNode = 0;  ///< 0, here and for the sweeps: as suits the matrix.
  const SmootherKind* smoother = &smootherKinds().front();
  int sweeps = 0;
  bool nativeLevels = false;
  bool reusesCoarsening = true;
  FactorOptions ilu{};  ///< For that smoother.
};

const OptionTable<MultigridOptions>& multigridOptionTable();

}  // namespace spgpu::solvers
