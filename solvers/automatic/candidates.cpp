#include "solvers/automatic/candidates.hpp"

#include <algorithm>
#include <array>

namespace spgpu::solvers {
namespace {

enum class Diagonal { any, positive, withoutZeros, withZeros, mostlyZero, ofSaddlePoint };

struct TableRow {
  int purposes;
  Diagonal diagonal;
  std::string_view preconditioner;
  std::string_view method;
  int interval;  ///< The fewest iterations that show its rate.
  int fill = 0;
  int restart = 0;
};

constexpr int anySolve = definite | indefinite | general;
constexpr int anyUse = anySolve | alone | eigenvalues;

// clang-format off
constexpr std::array table{
    TableRow{definite,                       Diagonal::any,           "jacobi", "cg",         10},
    TableRow{definite | eigenvalues,         Diagonal::any,           "amg",    "cg",         15},
    TableRow{definite,                       Diagonal::positive,      "ic",     "cg",         20},
    TableRow{indefinite,                     Diagonal::withoutZeros,  "jacobi", "minres",     10},
    TableRow{indefinite | alone,             Diagonal::ofSaddlePoint, "schur",  "minres",     20},
    TableRow{indefinite,                     Diagonal::withZeros,     "none",   "minres",     20},
    TableRow{general,                        Diagonal::withoutZeros,  "jacobi", "bicgstab",   10},
    TableRow{general | alone,                Diagonal::withoutZeros,  "amg",    "bicgstab",   8},
    TableRow{indefinite | general,           Diagonal::ofSaddlePoint, "schur",  "gmres",      20, 0, 100},
    TableRow{indefinite | general | alone,   Diagonal::any,           "ilu",    "bicgstab",   15},
    TableRow{indefinite | general,           Diagonal::any,           "ilu",    "gmres",      30, 2, 100},
    TableRow{general,                        Diagonal::mostlyZero,    "none",   "lsqr",       20},
    TableRow{anyUse,                         Diagonal::any,           "direct", "refinement", 1},
    TableRow{anySolve,                       Diagonal::any,           "direct", "fgmres",     30},
};
// clang-format on

bool holds(Diagonal diagonal, const Traits& traits) {
  switch (diagonal) {
    case Diagonal::positive:
      return traits.positive() == traits.rows;
    case Diagonal::withoutZeros:
      return traits.zero == 0;
    case Diagonal::withZeros:
      return traits.zero + traits.empty > 0;
    case Diagonal::mostlyZero:
      return 2 * traits.zero > traits.rows;
    case Diagonal::ofSaddlePoint:
      return traits.isSaddlePoint();
    case Diagonal::any:
      break;
  }
  return true;
}

bool suits(const TableRow& row, Purpose purpose, const SystemProfile& system) {
  const Traits& traits = system.traits;
  if ((row.purposes & purpose) == 0 || !holds(row.diagonal, traits)) return false;
  if (row.method == "refinement" && system.isDivided) return false;
  if (purpose != alone) return true;
  // A caller's CG or MINRES needs a definite object, and gets no help with a null space.
  if (row.preconditioner == "direct")
    return !(traits.isSaddlePoint() && traits.isHermitian) && !traits.hasConstantNullVector;
  // No review would show that these two have failed, so they serve only for want of a better one.
  if (row.preconditioner == "amg") return !traits.isSaddlePoint();
  return row.preconditioner != "ilu" || (!traits.isSaddlePoint() && traits.zero > 0);
}

/// A restarted method's residual falls steadily, if at all. Others can stand still for a multiple
/// of the order, and then converge.
Patience patienceUntilStall(const MethodKind& method, const SolverOptions& options, int64_t rows) {
  constexpr int shortestStall = 1000;
  if (method.solvesLeastSquares()) return {};  // Its residual is meant to level off.
  const bool restarts = method.make == makeGmres || method.make == makeFlexibleGmres;
  const int64_t own = restarts ? int64_t{4} * options.restart : stallPerRow * rows;
  return {static_cast<int>(std::clamp<int64_t>(own, shortestStall, INT32_MAX))};
}

/// The pivots of an ILU can be negative even where the matrix is definite.
bool mayBeIndefinite(const PreconditionerKind& kind, const PreconditionerOptions& options) {
  return kind.make == makeIlu || (kind.make == makeMultigrid &&
                                  options.amg.smoother->definite != SmootherKind::Definite::always);
}

}  // namespace

Choice Candidate::applyTo(SolverOptions options) const {
  const bool isUnasked = options.choosesPreconditioner();
  PreconditionerOptions& own = options.preconditioner;
  if (isUnasked) {
    own.direct.mostFlops = mostFlops;
    own.direct.acceptsSingular = acceptsSingular;
    if (fill > own.ilu.fill) own.ilu.mostGrowth = FactorBudget::incompleteGrowth;
  }
  own.kind = preconditioner;
  own.ilu.fill = greater(own.ilu.fill, fill);
  if (own.schur.form == SchurForm::automatic)
    own.schur.form = method->needsHermitian() ? SchurForm::diagonal : SchurForm::triangular;
  options.method = method;
  options.restart = greater(options.restart, restart);
  // Uneven rows that no cheap solver could cope with often hide a tiny singular value.
  const bool doubts = isUnasked && preconditioner->make == makeIlu && !options.isToleranceGiven;
  return {options, patience, doubts, isFallback};
}

bool choosesPreconditioner(const SolverOptions& options, const SystemProfile& system) {
  return options.choosesPreconditioner() && system.given == Given::nothing &&
         system.traits.hasEntries;
}

Candidate restricted(Candidate candidate, const SolverOptions& options,
                     const SystemProfile& system) {
  if (!options.choosesMethod()) {
    candidate.method = options.method;
    candidate.restart = 0;
  } else if (system.given == Given::callback) {
    candidate.method = &methodNamed("fgmres");
  }
  if (choosesPreconditioner(options, system)) return candidate;
  candidate.preconditioner =
      options.choosesPreconditioner() ? &preconditionerNamed("none") : options.preconditioner.kind;
  candidate.fill = 0;
  // Another method with the same preconditioner is seldom faster, so only a stall ends this one.
  // None would do better where CG has found no fault with the matrix, however long its plateau is.
  const bool mayGiveWay = options.choosesMethod() && candidate.method->make != makeCg;
  candidate.patience =
      patienceUntilStall(*candidate.method, options, mayGiveWay ? 0 : system.traits.rows);
  return candidate;
}

std::vector<Candidate> candidatesFor(Purpose purpose, const SolverOptions& options,
                                     const SystemProfile& system) {
  const bool chooses = choosesPreconditioner(options, system);
  std::vector<Candidate> candidates;
  if (options.choosesMethod() && system.hasExactPreconditioner) {
    // Factors of older values may need a Krylov method after all.
    constexpr Patience oneStep{1, true};
    const PreconditionerKind* named =
        restricted({&methodNamed("cg"), {}}, options, system).preconditioner;
    candidates.push_back({&methodNamed("refinement"), named, 0, 0, oneStep});
    if (purpose != definite) {
      candidates.push_back(restricted({&methodNamed("fgmres"), named}, options, system));
      return candidates;
    }
  }
  for (const TableRow& row : table) {
    if (!suits(row, purpose, system) ||
        ((row.preconditioner == "direct" || row.method == "lsqr") && !chooses))
      continue;
    Candidate candidate = restricted({&methodNamed(row.method),
                                      &preconditionerNamed(row.preconditioner),
                                      row.fill,
                                      row.restart,
                                      {row.interval, true}},
                                     options, system);
    const PreconditionerKind& kind = *candidate.preconditioner;
    if (chooses && candidate.isDirect() && candidate.method->needsHermitian() &&
        purpose != definite)
      continue;
    if (system.given == Given::nothing && candidate.method->needsHermitian() &&
        mayBeIndefinite(kind, options.preconditioner)) {
      if (chooses && kind.make == makeIlu) continue;
      if (options.choosesMethod()) candidate.method = &methodNamed("bicgstab");
    }
    candidates.push_back(candidate);
  }
  // Whatever a matrix's signs seemed to say, GMRES may still work with the given preconditioner.
  if (!chooses)
    candidates.push_back(restricted({&methodNamed("gmres"), {}, 0, 100}, options, system));
  return candidates;
}

}  // namespace spgpu::solvers
