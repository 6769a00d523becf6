#pragma once

namespace spgpu::solvers {

enum class Coarsening { automatic, classical, aggregation };

constexpr int mostSweeps = 8;

struct MultigridOptions {
  Coarsening coarsening = Coarsening::automatic;
  int unknownsPerNode = 0;  ///< 0, here and for the sweeps: as suits the matrix.
  int sweeps = 0;
  bool nativeLevels = false;
  bool reusesCoarsening = true;
};

}  // namespace spgpu::solvers
