// The one table of what `auto` may use: for solves, for preconditioner objects and for eigenvalues.
// These are pure functions.
#pragma once

#include "solvers/automatic/cost.hpp"

namespace spgpu::solvers {

/// What a row of the table serves, as a bit for each.
enum Purpose {
  definite = 1,  ///< To solve a Hermitian system with one sign on its diagonal, unless CG objects;
  indefinite = 2,  ///< any other Hermitian system;
  general = 4,     ///< or one that is not Hermitian.
  alone = 8,       ///< A preconditioner object, which has no residuals to go by.
  eigenvalues = 16,
};

/// The iterations for which a residual may stand still and then fall, over the order of the system.
constexpr int64_t stallPerRow = 10;

/// The most that is spent on factors which the user has not asked for, where no forecast limits it.
struct FactorBudget {
  /// Meshes stay far below this at two levels of fill. A few dense rows and columns do not.
  static constexpr int incompleteGrowth = 12;
  static constexpr double flops = 3e11;  ///< A core does these in about ten seconds.
};

struct Candidate {
  const MethodKind* method;
  const PreconditionerKind* preconditioner;
  int fill = 0;  ///< These two raise the options of their name.
  int restart = 0;
  Patience patience{};
  double mostFlops = INFINITY;  ///< Of direct factors.
  /// Least squares for a square system, which starts afresh and may find it inconsistent.
  bool isFallback = false;
  bool acceptsSingular = false;  ///< For direct factors.

  [[nodiscard]] bool isDirect() const { return preconditioner->make == makeDirect; }
  [[nodiscard]] bool sharesPreconditioner(const Candidate& other) const {
    return preconditioner == other.preconditioner && fill == other.fill;
  }
  /// The same, whatever the limits.
  [[nodiscard]] bool isLike(const Candidate& other) const {
    return method == other.method && sharesPreconditioner(other);
  }
  /// The user's options, with this candidate's choices.
  [[nodiscard]] Choice applyTo(SolverOptions options) const;
};

/// From the weakest to the strongest. What the options name stays as it is in each, so some may be
/// alike. If the preconditioner is left to `auto`, each has the least patience that it needs.
std::vector<Candidate> candidatesFor(Purpose purpose, const SolverOptions& options,
                                     const SystemProfile& system);

/// With what the user has fixed in place of its own parts.
Candidate restricted(Candidate candidate, const SolverOptions& options,
                     const SystemProfile& system);

/// Whether that is left to `auto`, and there are entries to build one from.
bool choosesPreconditioner(const SolverOptions& options, const SystemProfile& system);

}  // namespace spgpu::solvers
