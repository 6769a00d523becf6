#include "solvers/automatic/candidates.hpp"

#include <algorithm>
#include <array>

namespace spgpu::solvers {
namespace {

enum class Diagonal { any, positive, withoutZeros, withZeros, ofSaddlePoint };

constexpr int whileCheaper = 0;  ///< For an interval: see trialOfJacobi.

struct TableRow {
  int purposes;
  Diagonal diagonal;
  std::string_view preconditioner;
  std::string_view method{};
  int interval = 0;  ///< Between the reviews of its rate.
  int fill = 0;
  int restart = 0;
};

// clang-format off
constexpr std::array table{
    TableRow{definite,                        Diagonal::any,           "jacobi", "cg",       whileCheaper},
    TableRow{definite,                        Diagonal::any,           "amg",    "cg",       60},
    TableRow{definite,                        Diagonal::positive,      "ic",     "cg",       150},
    TableRow{indefinite,                      Diagonal::withoutZeros,  "jacobi", "minres",   whileCheaper},
    TableRow{indefinite | alone,              Diagonal::ofSaddlePoint, "schur",  "minres",   100},
    TableRow{indefinite,                      Diagonal::withZeros,     "none",   "minres",   100},
    TableRow{general,                         Diagonal::withoutZeros,  "jacobi", "bicgstab", whileCheaper},
    TableRow{general | alone,                 Diagonal::withoutZeros,  "amg",    "bicgstab", 30},
    TableRow{indefinite | general,            Diagonal::ofSaddlePoint, "schur",  "gmres",    100, 0, 100},
    TableRow{indefinite | general | alone,    Diagonal::any,           "ilu",    "bicgstab", 100},
    TableRow{indefinite | general,            Diagonal::any,           "ilu",    "gmres",    100, 2, 100},
    TableRow{definite | indefinite | general, Diagonal::any,           "klu",    "gmres",    30, 0, 100},
    TableRow{eigenvalues,                     Diagonal::any,           "amg"},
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
    case Diagonal::ofSaddlePoint:
      return traits.isSaddlePoint();
    case Diagonal::any:
      break;
  }
  return true;
}

bool suits(const TableRow& row, Purpose purpose, const Traits& traits) {
  return (row.purposes & purpose) != 0 && holds(row.diagonal, traits);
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

bool Candidate::isLike(const Candidate& other) const {
  return method == other.method && preconditioner == other.preconditioner && fill == other.fill;
}

Choice Candidate::applyTo(SolverOptions options) const {
  const bool isUnasked = options.choosesPreconditioner();
  PreconditionerOptions& own = options.preconditioner;
  if (isUnasked) {
    own.klu.mostEntries = FactorBudget::entries;
    own.klu.mostOperations = FactorBudget::operations;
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
  candidate.patience = patienceUntilStall(*candidate.method, options,
                                          options.choosesMethod() ? 0 : system.traits.rows);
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
    if (!suits(row, purpose, system.traits)) continue;
    const int interval = row.interval == whileCheaper ? trialOfJacobi(system) : row.interval;
    Candidate candidate = restricted({&methodNamed(row.method),
                                      &preconditionerNamed(row.preconditioner),
                                      row.fill,
                                      row.restart,
                                      {interval, true}},
                                     options, system);
    const PreconditionerKind& kind = *candidate.preconditioner;
    if (chooses && kind.make == makeKlu && options.preconditioner.klu.factoriser == nullptr)
      continue;
    if (system.given == Given::nothing && candidate.method->needsHermitian() &&
        mayBeIndefinite(kind, options.preconditioner)) {
      if (chooses && kind.make == makeIlu) continue;
      if (options.choosesMethod()) candidate.method = &methodNamed("bicgstab");
    }
    candidates.push_back(candidate);
  }
  return candidates;
}

const PreconditionerKind& preconditionerFor(Purpose purpose, const Traits& traits) {
  const auto isIt = [&](const TableRow& row) { return suits(row, purpose, traits); };
  return preconditionerNamed(std::find_if(table.begin(), table.end(), isIt)->preconditioner);
}

}  // namespace spgpu::solvers
