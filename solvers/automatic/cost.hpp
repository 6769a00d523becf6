// What `auto` expects its candidates to cost. The unit is bytes: time, at the speed of the device's
// memory. These are pure functions, so a machine without a GPU can test the choices for one.
#pragma once

#include "solvers/krylov/solver.hpp"

namespace spgpu::solvers {

/// All that a choice rests on, beside the options.
struct SystemProfile {
  Traits traits;
  Type type;
  bool onHost;
  bool hasTranspose;
  Given given;
  bool hasExactPreconditioner = false;
};

/// Of one iteration with Jacobi.
double iterationCost(const SystemProfile& system);
/// Of multigrid's set-up and one solve with it.
double multigridCost(const SystemProfile& system);

/// The iterations after which Jacobi is first judged. A system that is too hard for it then loses a
/// small share of multigrid's time.
int trialOfJacobi(const SystemProfile& system);

/// The most that is spent on factors which the user has not asked for.
struct FactorBudget {
  /// Meshes stay far below this at two levels of fill. A few dense rows and columns do not.
  static constexpr int incompleteGrowth = 12;
  /// A core factors this in about ten seconds, and in under 2 GB.
  static constexpr double entries = 3e7;
  static constexpr double operations = 2e10;
  /// The direct solver takes about as long for this.
  static constexpr double directOperations = 3e11;
};

}  // namespace spgpu::solvers
