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

struct Candidate {
  const MethodKind* method;
  const PreconditionerKind* preconditioner;
  int fill = 0;  ///< These two raise the options of their name.
  int restart = 0;
  Patience patience{};
  /// Least squares for a square system, which starts afresh and may find it inconsistent.
  bool isFallback = false;

  /// The same, whatever the patience.
  [[nodiscard]] bool isLike(const Candidate& other) const;
  /// The user's options, with this candidate's choices.
  [[nodiscard]] Choice applyTo(SolverOptions options) const;
};

/// Those for a solve, from the cheapest to the strongest. What the options name stays as it is in
/// each, so some may be alike.
std::vector<Candidate> candidatesFor(Purpose purpose, const SolverOptions& options,
                                     const SystemProfile& system);

/// With what the user has fixed in place of its own parts.
Candidate restricted(Candidate candidate, const SolverOptions& options,
                     const SystemProfile& system);

/// Whether that is left to `auto`, and there are entries to build one from.
bool choosesPreconditioner(const SolverOptions& options, const SystemProfile& system);

/// The first that suits, for the last two purposes. There always is one.
const PreconditionerKind& preconditionerFor(Purpose purpose, const Traits& traits);

}  // namespace spgpu::solvers
