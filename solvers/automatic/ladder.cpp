#include "solvers/automatic/ladder.hpp"

#include <algorithm>
#include <array>

#include "solvers/krylov/pace.hpp"

namespace spgpu::solvers {
namespace {

/// As a bit for each.
enum Kind {
  definite = 1,    ///< Hermitian, with one sign on the diagonal, until CG shows otherwise.
  indefinite = 2,  ///< Any other Hermitian system.
  general = 4,
};

enum class Diagonal { any, positive, withoutZeros, withZeros, ofSaddlePoint };

constexpr int whileCheaper = 0;  ///< For an interval: see probeInterval.

struct Row {
  int kinds;
  Diagonal diagonal;
  std::string_view method;
  std::string_view preconditioner;
  int interval;  ///< Between the reviews of its rate.
  int fill = 0;
  int restart = 0;
};

// clang-format off
constexpr std::array table{
    Row{definite,                        Diagonal::any,           "cg",       "jacobi", whileCheaper},
    Row{definite,                        Diagonal::any,           "cg",       "amg",    60},
    Row{definite,                        Diagonal::positive,      "cg",       "ic",     150},
    Row{indefinite,                      Diagonal::withoutZeros,  "minres",   "jacobi", whileCheaper},
    Row{indefinite,                      Diagonal::ofSaddlePoint, "minres",   "schur",  100},
    Row{indefinite,                      Diagonal::withZeros,     "minres",   "none",   100},
    Row{general,                         Diagonal::withoutZeros,  "bicgstab", "jacobi", whileCheaper},
    Row{general,                         Diagonal::withoutZeros,  "bicgstab", "amg",    30},
    Row{indefinite | general,            Diagonal::ofSaddlePoint, "gmres",    "schur",  100, 0, 100},
    Row{indefinite | general,            Diagonal::any,           "bicgstab", "ilu",    100},
    Row{indefinite | general,            Diagonal::any,           "gmres",    "ilu",    100, 2, 100},
    Row{definite | indefinite | general, Diagonal::any,           "gmres",    "klu",    30, 0, 100},
};
// clang-format on
constexpr int tableLength = table.size();

enum LastResort { resume, withoutPreconditioner, fallBackOnLsqr, lastResortCount };

struct PatiencePolicy {
  /// Multigrid's set-up and solve take as long as so many iterations with Jacobi (205 to 670 on an
  /// H100), and on a GPU as long again as it takes to move so many bytes (8 ms).
  static constexpr double multigridIterations = 220;
  static constexpr double multigridBytes = 2.2e10;
  static constexpr double launchBytes = 2.2e7;  ///< The same for an iteration's launches.
  static constexpr double shareRisked = 1.0 / 5;

  /// A restarted method's residual falls steadily, if at all. Others can stand still for a
  /// multiple of the order, and then converge.
  static constexpr int shortestStall = 1000;
  static constexpr int64_t stallPerRow = 10;
  /// For the last rung before least squares, which must leave that some iterations.
  static constexpr int64_t shortestLastStall = 100;
  static constexpr int64_t longestLastStall = 2000;
};

/// So long that a system which is too hard for Jacobi loses a small share of multigrid's time.
int probeInterval(const SystemProfile& system) {
  const Traits& traits = system.traits;
  const auto iterationWith = [&](int64_t matrixBytes) {
    return static_cast<double>(bytesPerIteration(matrixBytes, traits.rows, system.type)) +
           (system.onHost ? 0 : PatiencePolicy::launchBytes);
  };
  // Multigrid's set-up reads every value, however few of them a product does.
  const int64_t everyValue = greater(traits.bytes, traits.entries * sizeOf(system.type));
  const double multigrid = PatiencePolicy::multigridIterations * iterationWith(everyValue) +
                           (system.onHost ? 0 : PatiencePolicy::multigridBytes);
  return static_cast<int>(PatiencePolicy::shareRisked * multigrid / iterationWith(traits.bytes));
}

Patience patienceUntilStall(const MethodKind& method, const SolverOptions& options, int64_t rows) {
  if (method.solvesLeastSquares()) return {};  // Its residual is meant to level off.
  const bool restarts = method.make == makeGmres || method.make == makeFlexibleGmres;
  const int64_t own = restarts ? int64_t{4} * options.restart : PatiencePolicy::stallPerRow * rows;
  return {static_cast<int>(std::clamp<int64_t>(own, PatiencePolicy::shortestStall, INT32_MAX))};
}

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

const char* wordsFor(Outcome outcome) {
  switch (outcome) {
    case Outcome::tooSlow:
      return "was too slow";
    case Outcome::stalled:
    case Outcome::stagnated:
      return "stagnated";
    case Outcome::atFloor:
      return "met the floor of rounding errors";
    case Outcome::singular:
      return "found A singular";
    case Outcome::breakdown:
      return "broke down";
    case Outcome::indefiniteMatrix:
      return "found A indefinite";
    case Outcome::indefinitePreconditioner:
      return "found its preconditioner indefinite";
    case Outcome::notFinite:
    case Outcome::diverged:
      return "diverged";
    case Outcome::running:
    case Outcome::converged:
    case Outcome::rounding:
    case Outcome::outOfIterations:
    case Outcome::interrupted:
    case Outcome::inconsistent:
      break;
  }
  return "did not finish";
}

}  // namespace

bool Rung::isLike(const Rung& other) const {
  return method == other.method && preconditioner == other.preconditioner && fill == other.fill;
}

SolverOptions Rung::applyTo(SolverOptions options) const {
  options.needsModestFill = options.choosesPreconditioner() &&
                            (preconditioner->make == makeDirect || fill > options.fill);
  options.method = method;
  options.preconditioner = preconditioner;
  options.fill = greater(options.fill, fill);
  options.restart = greater(options.restart, restart);
  if (options.schurForm == SchurForm::automatic)
    options.schurForm = method->needsHermitian() ? SchurForm::diagonal : SchurForm::triangular;
  return options;
}

Ladder::Ladder(const SolverOptions& options, const SystemProfile& system)
    : options_(options), system_(system) {
  const bool isGiven = system.given != SystemProfile::Given::nothing;
  choosesPreconditioner_ = options.choosesPreconditioner() && !isGiven && system.traits.hasEntries;
  isFixed_ = !options.choosesMethod() && (isGiven || !options.choosesPreconditioner());
  if (options.meansLeastSquares(system.traits.isSquare)) {
    rung_ = {&methodNamed("lsqr"), options.preconditioner};
    position_.next = tableLength + lastResortCount;
  } else if (!options.choosesMethod() && !choosesPreconditioner_) {
    rung_ = restricted({});
    position_.next = tableLength + lastResortCount;
  } else {
    climb();
  }
  remember();
}

void Ladder::begin() {
  std::tie(rung_, position_) = home_;
}

/// With what the user has fixed.
Rung Ladder::restricted(Rung rung) const {
  if (!options_.choosesMethod()) {
    rung.method = options_.method;
    rung.restart = 0;
  } else if (system_.given == SystemProfile::Given::callback) {
    rung.method = &methodNamed("fgmres");
  }
  if (choosesPreconditioner_) return rung;
  rung.preconditioner =
      options_.choosesPreconditioner() ? &preconditionerNamed("none") : options_.preconditioner;
  rung.fill = 0;
  // Another method with the same preconditioner is seldom faster, so only a stall ends this one.
  rung.patience = patienceUntilStall(*rung.method, options_,
                                     options_.choosesMethod() ? 0 : system_.traits.rows);
  return rung;
}

bool Ladder::usesIlu(const Rung& rung) const {
  return system_.given == SystemProfile::Given::nothing &&
         (rung.preconditioner->make == makeIlu ||
          (rung.preconditioner->make == makeMultigrid && options_.smoothsByIlu));
}

std::optional<Rung> Ladder::rungAt(int index) const {
  const Row& row = table.at(index);
  const Traits& traits = system_.traits;
  const Kind kind = traits.mayBeDefinite() && !position_.isIndefinite ? definite
                    : traits.isHermitian                              ? indefinite
                                                                      : general;
  if ((row.kinds & kind) == 0 || !holds(row.diagonal, traits)) return {};
  const int interval = row.interval == whileCheaper ? probeInterval(system_) : row.interval;
  Rung rung = restricted({&methodNamed(row.method),
                          &preconditionerNamed(row.preconditioner),
                          row.fill,
                          row.restart,
                          {interval, true}});
  // The pivots of an ILU can be negative even where the matrix is definite.
  if (usesIlu(rung) && rung.method->needsHermitian()) {
    if (choosesPreconditioner_ && rung.preconditioner->make == makeIlu) return {};
    if (options_.choosesMethod()) rung.method = &methodNamed("bicgstab");
  }
  if (std::any_of(position_.tried.begin(), position_.tried.end(),
                  [&](const Rung& old) { return old.isLike(rung); }))
    return {};
  if (choosesPreconditioner_ && rung.preconditioner->make == makeDirect &&
      options_.factoriser == nullptr)
    return {};
  return rung;
}

std::optional<Rung> Ladder::lastResortAt(int index) const {
  std::optional<Rung> rung;
  if (index == resume) {
    rung = position_.fastest;
  } else if (index == withoutPreconditioner && position_.run.empty()) {
    rung = restricted({&methodNamed("gmres"), &preconditionerNamed("none")});
  }
  if (rung) {
    rung->patience = {static_cast<int>(std::clamp(PatiencePolicy::stallPerRow * system_.traits.rows,
                                                  PatiencePolicy::shortestLastStall,
                                                  PatiencePolicy::longestLastStall))};
  }
  if (index == fallBackOnLsqr && options_.choosesMethod() && choosesPreconditioner_ &&
      system_.hasTranspose)
    rung = {&methodNamed("lsqr"), options_.preconditioner, 0, 0, {}, true};
  return rung;
}

bool Ladder::climb() {
  while (position_.next < tableLength + lastResortCount) {
    const int index = position_.next++;
    const std::optional<Rung> found =
        index < tableLength ? rungAt(index) : lastResortAt(index - tableLength);
    if (!found) continue;
    rung_ = position_.tried.emplace_back(*found);
    return true;
  }
  return false;
}

void Ladder::tell(const std::string& what) {
  position_.story += text("; ", rung_.method->name);
  if (choosesPreconditioner_ && !rung_.isFallback) {
    position_.story += text(" with ", rung_.preconditioner->name,
                            rung_.fill > 0 ? text('(', rung_.fill, ')') : "");
  }
  position_.story += ' ' + what;
}

bool Ladder::climbAfter(const ColumnResult& result) {
  tell(text(wordsFor(result.outcome), " by iteration ", result.iterations));
  position_.run.push_back(rung_);
  if (result.outcome == Outcome::indefiniteMatrix) {
    position_.isIndefinite = true;
    position_.fastest.reset();
  }
  if (result.outcome == Outcome::tooSlow &&
      (!position_.fastest || result.rate >= position_.fastestRate)) {
    position_.fastest = rung_;
    position_.fastestRate = result.rate;
  }
  return climb();
}

bool Ladder::skip(const std::string& obstacle) {
  tell(text("could not be built (", obstacle, ')'));
  return climb();
}

bool Ladder::climbToLeastSquares(const ColumnResult& result) {
  position_.next = greater(position_.next, tableLength + fallBackOnLsqr);
  return climbAfter(result);
}

bool Ladder::hasRun(std::string_view name) const {
  const auto hasIt = [&](const Rung& rung) {
    return rung.method->name == name || rung.preconditioner->name == name;
  };
  return hasIt(rung_) || std::any_of(position_.run.begin(), position_.run.end(), hasIt);
}

std::string Ladder::reason() const {
  return system_.traits.words() + position_.story;
}

}  // namespace spgpu::solvers
