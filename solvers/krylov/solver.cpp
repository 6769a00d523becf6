#include "solvers/krylov/solver.hpp"

#include <algorithm>

#include "algebra/transpose.hpp"
#include "runtime/error.hpp"
#include "solvers/core/collectives.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

/// The user has not asked for a block, so its vectors must not take much of the memory.
struct SideBySidePolicy {
  static constexpr int64_t bytesOnHost = 1 << 30;
  static constexpr int partsOfGpu = 16;
  static constexpr int vectors = 12;  ///< For each column: the method's and the preconditioner's.
};

/// A rank cannot leave an iteration alone. So a failure is kept for later, and NaN in its place
/// ends the solve on all ranks at the next sum.
class DeferringFailure : public Operator {
 public:
  DeferringFailure(std::shared_ptr<Operator> inner, std::exception_ptr& failure)
      : Operator(inner->rows(), inner->cols()), inner_(std::move(inner)), failure_(failure) {}

  [[nodiscard]] const void* diagonal() const override { return inner_->diagonal(); }
  [[nodiscard]] bool hasCallbacks() const override { return inner_->hasCallbacks(); }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    try {
      inner_->apply(space.local(), x, y, {operation});
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
      for (int column = 0; column < y.count; ++column)
        fillBytes(space.queue(), space.columnOf(y, column).data, 0xff,
                  space.rows * sizeOf(space.type));
    }
  }

  std::shared_ptr<Operator> inner_;
  std::exception_ptr& failure_;
};

/// For least squares, jacobi and auto mean a scaling of the columns, which is part of the goal.
bool needsBuilding(const SolverOptions& options, const Operator& matrix) {
  return !options.preconditioner.isNone() && !options.meansLeastSquares(matrix.isSquare());
}

/// By all that a choice may change.
bool areAlike(const PreconditionerOptions& one, const PreconditionerOptions& other) {
  return one.kind == other.kind && one.ilu.fill == other.ilu.fill &&
         (one.kind->make != makeSchur ||
          (one.schur.form == SchurForm::triangular) == (other.schur.form == SchurForm::triangular));
}

void requireSuitable(const Operator& matrix, const SolverOptions& options, const Ranks* ranks) {
  const bool isSquare = matrix.isSquare();
  const bool isLeastSquares = options.meansLeastSquares(isSquare);
  require(isSquare || isLeastSquares, "A has ", matrix.rows(), " rows and ", matrix.cols(),
          " columns, but must be square, unless the method is lsqr or auto");
  if (!isLeastSquares) return;
  require(matrix.hasTranspose(),
          "options: least squares needs the transpose of A, which a callback does not have");
  if (options.preconditioner.kind->make == makeDirect) {
    require(ranks == nullptr,
            "options: preconditioner=direct solves least squares on one rank only");
    return;
  }
  require(
      options.preconditioner.isNone() || options.choosesPreconditioner() ||
          options.preconditioner.kind->make == makeJacobi,
      "options: for least squares the preconditioner must be jacobi, which scales the columns, "
      "direct, none or auto; or give the solver an object that is built from the normal equations");
}

std::string describeResults(const std::vector<ColumnResult>& results, const NullSpace* nullSpace,
                            bool isLeastSquares) {
  std::string facts = nullSpace != nullptr ? fact("null-vectors", nullSpace->dimension()) : "";
  const auto addWorst = [&](const char* key, const auto& measure) {
    std::optional<double> worst;
    for (const ColumnResult& result : results) {
      if (const std::optional<double> own = measure(result))
        worst = greater(worst.value_or(0), *own);
    }
    if (worst) facts += fact(key, *worst);
  };
  if (nullSpace != nullptr && nullSpace->isAlsoLeft()) {
    addWorst("inconsistency", [](const ColumnResult& result) {
      return result.unreachable > 0 ? result.unreachable / result.rightSide : 0;
    });
  }
  if (isLeastSquares) addWorst("normal-residual", std::mem_fn(&ColumnResult::normalResidual));
  addWorst("error-estimate", std::mem_fn(&ColumnResult::errorEstimate));
  return facts;
}

/// Of groups of equal size, so that one set of vectors and graphs serves all.
int evenWidth(int columns, int most) {
  return static_cast<int>(divideUp(columns, divideUp(columns, most)));
}

void conjugateColumns(const Space& space, const Columns& columns) {
  for (int column = 0; column < columns.count; ++column)
    conjugate(space.queue(), space.type, space.columnOf(columns, column).data, space.rows);
}

}  // namespace

Solver::Solver(const Space& space, const std::shared_ptr<Operator>& matrix,
               const SolverOptions& options)
    : Operator(matrix->cols(), matrix->rows()),
      device_(space.queue().device),
      type_(space.type),
      ranks_(space.ranks),
      options_(options),
      analysis_(matrix, space.type, options.choosesMethod() || options.choosesPreconditioner()),
      choice_{options} {
  collectively(ranks_, [&] { requireSuitable(*matrix, options, ranks_); });
}

void Solver::setUpEarly(const Space& space, const std::function<Choice()>& firstChoice) {
  const Context::Redirection redirection(space.context, space.queue(), scratch_);
  // The first values of an updatable matrix may be mere placeholders, and a callback not ready.
  const Matrix* stored = matrix().localMatrix();
  const bool isReady = stored != nullptr && !stored->isUpdatable();
  if (isReady) {
    analyse(space);
    choice_ = firstChoice();
  }
  if (!options_.choosesPreconditioner()) {
    createPreconditioner(space);
    if (isReady) refreshPreconditioner(space, &Preconditioner::refresh);
  }
  space.queue().wait();
}

void Solver::setPreconditioner(std::shared_ptr<Operator> callback) {
  if (callback && ranks_ != nullptr)
    callback = std::make_shared<DeferringFailure>(std::move(callback), deferredFailure_);
  dropAttempts();
  startOver();
  given_ = std::move(callback);
  object_.reset();
}

void Solver::usePreconditioner(const std::shared_ptr<Preconditioner>& object) {
  setPreconditioner(object);
  object_ = object;
}

void Solver::copyIterate(Context& context, const Columns& x) const {
  require(iterate_ != nullptr, "this call is for the monitor of S");
  iterate_(x);
  if (conjugates()) conjugateColumns({context, type_, unknowns(), nullptr}, x);
}

void Solver::setTolerances(double relative, double absolute, int mostIterations) {
  for (SolverOptions* options : {&options_, &choice_.options}) {
    options->relativeTolerance = relative;
    options->absoluteTolerance = absolute;
    options->isToleranceGiven = true;
    options->mostIterations = mostIterations;
  }
}

std::string Solver::terms() const {
  if (ranks_ == nullptr) return {};
  return termsOf(options_) + (object_  ? ", and a preconditioner object"
                              : given_ ? ", and a preconditioner callback"
                                       : "");
}

bool Solver::hasExactPreconditioner() const {
  if (ranks_ != nullptr || options_.meansLeastSquares(isSquare())) return false;
  return given_ ? object_ && object_->isExact() : options_.preconditioner.kind->make == makeDirect;
}

bool Solver::usesExact() const {
  return ranks_ == nullptr && !options_.meansLeastSquares(isSquare()) && inUse() != nullptr &&
         inUse()->isExact();
}

std::optional<Age> Solver::ageFor(const Space& space, const Choice& choice) const {
  if (given_ || !builtIn_ ||
      !areAlike(choice.options.preconditioner, choice_.options.preconditioner))
    return {};
  return builtIn_->age(space);
}

bool Solver::scalesColumns() const {
  const std::optional<Attempt>& attempt = kept_.at(isAdjoint() ? 1 : 0).attempt;
  return attempt && attempt->scalesColumns();
}

std::string Solver::describe() const {
  SolverOptions shown = choice_.options;
  shown.mostIterations = options_.mostIterations;
  const bool isLeastSquares = shown.method->solvesLeastSquares();
  std::string facts = describeMethod(shown) + analysis_.phases();
  if (inUse() != nullptr) {
    facts += inUse()->describe();
  } else if (isLeastSquares && !results_.empty() && !given_) {
    facts += fact("preconditioner", scalesColumns() ? "jacobi" : "none");
  } else {
    facts += fact("preconditioner", given_ ? "callback" : shown.preconditioner.kind->name);
  }
  return facts + describeLastSolve();
}

std::string Solver::describeLastSolve() const {
  std::string facts = describeResults(results_, side().nullSpace.get(),
                                      choice_.options.method->solvesLeastSquares());
  const Matrix* stored = matrix().localMatrix();
  if (stored != nullptr && stored->storedType() != type_) facts += fact("residual-of", "rounded");
  return facts;
}

void Solver::analyse(const Space& space) {
  const Traits old = traits();
  analysis_.update(space);
  if (traits().words() != old.words() || traits().isSaddlePoint() != old.isSaddlePoint())
    startOver();
  if (isAdjoint()) analysis_.updateAdjoint(space);
}

/// Unless it is there. It is not built yet.
void Solver::createPreconditioner(const Space& space) {
  if (builtIn_ || !needsBuilding(choice_.options, matrix())) return;
  PreconditionerOptions options = choice_.options.preconditioner;
  options.direct.knowsConstants = options_.choosesMethod();
  collectively(
      ranks_, [&] { builtIn_ = makePreconditioner(space, analysis_.side(false).matrix, options); });
}

void Solver::refresh(Context& context) {
  const Context::Redirection redirection(context, context.queue(), scratch_);
  refreshPreconditioner({context, type_, matrix().rows(), ranks_}, &Preconditioner::refresh);
}

void Solver::refreshPreconditioner(const Space& space, void (Preconditioner::*how)(const Space&)) {
  Preconditioner* preconditioner = inUse();
  if (preconditioner == nullptr) return;
  if (given_) {
    collectively(ranks_, [&] { (preconditioner->*how)(space.local().withRows(matrix().cols())); });
  } else {
    (preconditioner->*how)(space);
  }
  // Another solver that shares it may have been the one to refresh it.
  const int64_t placement = preconditioner->placement();
  // Their graphs point into its arrays, and the parts of their dots follow its layout.
  if (std::exchange(placement_, placement) != placement) dropAttempts();
}

void Solver::dropAttempts() {
  for (Kept& kept : kept_) kept.attempt.reset();
}

std::unique_ptr<Goal> Solver::makeGoal(const Space& space) const {
  const SolverOptions& chosen = choice_.options;
  const Side& system = side();
  std::unique_ptr<Goal> goal;
  if (chosen.method->solvesLeastSquares()) {
    const ColumnScaling scaling = chosen.choosesPreconditioner()   ? ColumnScaling::ifUneven
                                  : chosen.preconditioner.isNone() ? ColumnScaling::never
                                                                   : ColumnScaling::always;
    const LeastSquaresSettings settings{chosen.damping, scaling, system.rowWeights,
                                        choice_.provesSingular};
    collectively(ranks_, [&] { goal = leastSquares(space, system.matrix, settings); });
    return goal;
  }
  goal = system.nullSpace ? withNullSpace(system.matrix, system.nullSpace)
                          : std::make_unique<Goal>(system.matrix);
  if (!system.rowWeights) return goal;
  // A pair that the user has named keeps the residual that it was chosen for.
  const bool isNamedPair = !options_.choosesMethod() && (given_ || builtIn_);
  return withRowWeights(space, std::move(goal), system.rowWeights,
                        !isNamedPair && !chosen.method->needsHermitian());
}

/// One that must be Hermitian is its own adjoint, which then need not be built.
std::shared_ptr<Operator> Solver::preconditionerOfSide() const {
  std::shared_ptr<Operator> preconditioner = given_ ? given_ : builtIn_;
  if (!preconditioner || !isAdjoint() ||
      choice_.options.method->needs != MethodKind::Needs::nothing)
    return preconditioner;
  return adjointOf(std::move(preconditioner), type_);
}

/// Its own bound holds only for the system that it was built from, and for rows of even scale.
ExactInverse Solver::exactInverse() const {
  if (!usesExact() || choice_.renewal == Renewal::none) return {};
  return {inUse(), given_ || side().rowWeights ? INFINITY : builtIn_->errorOfApplication(),
          options_.isToleranceGiven || !hasExactPreconditioner()};
}

Task Solver::taskOf(Job& job) {
  return {job.space,
          choice_.options,
          scratch_,
          monitor_,
          iterate_,
          choice_.patience,
          choice_.doubtsUnevenRows && side().rowWeights,
          exactInverse(),
          job.isInterrupted,
          job.results};
}

void Solver::prepare(Job& job, const Choice& choice) {
  const SolverOptions& last = choice_.options;
  const SolverOptions& next = choice.options;
  const bool isSame = areAlike(next.preconditioner, last.preconditioner);
  if (!isSame || next.method != last.method || next.restart != last.restart) dropAttempts();
  if (!isSame || !needsBuilding(next, matrix())) builtIn_.reset();
  choice_ = choice;

  // Only the plain goal does not depend on the values.
  Kept& kept = this->kept();
  const bool isPlain =
      !side().nullSpace && !side().rowWeights && !next.method->solvesLeastSquares();
  if (kept.version != side().version && !(kept.hasPlainGoal && isPlain)) kept.attempt.reset();
  kept.version = side().version;
  kept.hasPlainGoal = isPlain;

  createPreconditioner(job.space);
  if (choice.renewal == Renewal::none) {
    builtIn_->keep();
  } else {
    refreshPreconditioner(job.space, choice.renewal == Renewal::whole
                                         ? &Preconditioner::renew
                                         : &Preconditioner::refreshIfStale);
  }
  if (!kept.attempt) kept.attempt.emplace(job.space, makeGoal(job.space), preconditionerOfSide());
  kept.attempt->prepare(taskOf(job), widthOf(job));
}

void Solver::iterate(Job& job, const Columns& b, const Columns& x, int64_t first,
                     std::optional<Patience> patience) {
  if (patience) choice_.patience = *patience;
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it has been prepared.
  kept().attempt->solve(taskOf(job), widthOf(job), b, x, first);
}

void Solver::abandon(const Choice& lastRun) {
  dropAttempts();
  builtIn_.reset();
  choice_ = lastRun;
}

void Solver::requireSolvable(Operation operation) const {
  if (operation == Operation::plain) return;
  if (!matrix().hasTranspose())
    fail(Status::unsupported,
         "op must be SPGPU_OP_N, since A is a callback, which has no transpose");
  if (given_ && !given_->hasTranspose() && options_.method->needs == MethodKind::Needs::nothing) {
    fail(Status::unsupported,
         "op must be SPGPU_OP_N, since the preconditioner is a callback, which has no transpose");
  }
  require(!given_ || isSquare(),
          "op must be SPGPU_OP_N, since the preconditioner is for the unknowns of A, which is not "
          "square");
}

void Solver::multiply(const Space& space, Operation operation, const Columns& b, const Columns& x) {
  requireSolvable(operation);
  combine(space.withRows(operation == Operation::plain ? rows() : cols()), 0, {}, 0, x);
  solve(space.context, operation, b, x);
}

void Solver::solve(Context& context, Operation operation, const Columns& b, const Columns& x) {
  results_.clear();
  deferredFailure_ = nullptr;
  operation_ = operation;
  if (b.count == 0) return;
  const Context::Redirection redirection(context, context.queue(), scratch_);
  analyse({context, type_, matrix().rows(), ranks_});
  const Space space{context, type_, side().matrix->rows(), ranks_};
  if (!conjugates()) return solveSide(space, b, x);

  // Aᵀ·x = b is Aᴴ·conj(x) = conj(b), so one side serves both.
  OwnColumns conjugateB;
  collectively(ranks_, [&] { conjugateB = {space, b.count}; });
  combine(space, 1, b, 0, conjugateB.all());
  conjugateColumns(space, conjugateB.all());
  conjugateColumns(space.withRows(unknowns()), x);
  solveSide(space, conjugateB.all(), x);
  conjugateColumns(space.withRows(unknowns()), x);
  space.queue().wait();
}

/// If they leave the method to `auto`, the most for any that it may choose.
int Solver::mostColumnsAtOnce(const Space& space, const SolverOptions& chosen) const {
  using Takes = MethodKind::Takes;
  if (chosen.method->takes == Takes::blocks || (chosen.choosesMethod() && hasExactPreconditioner()))
    return widestBlock;
  const bool hasCallbacks = matrix().hasCallbacks() || (given_ && given_->hasCallbacks());
  if (chosen.meansLeastSquares(isSquare()) || ranks_ != nullptr || hasCallbacks) return 1;
  if (chosen.choosesMethod()) return widestBlock;
  const int64_t room = space.queue().onHost()
                           ? SideBySidePolicy::bytesOnHost
                           : memoryBytesOf(device_) / SideBySidePolicy::partsOfGpu;
  MakeMethod* make = chosen.method->make;
  const int64_t bases = make == makeFlexibleGmres ? 2 : make == makeGmres ? 1 : 0;
  const int64_t vectors = SideBySidePolicy::vectors + bases * chosen.restart;
  return static_cast<int>(std::clamp<int64_t>(
      room / vectors / greater<int64_t>(space.rows * sizeOf(type_), 1), 1, widestBlock));
}

int Solver::widthOf(const Job& job) const {
  return evenWidth(job.width, mostColumnsAtOnce(job.space, choice_.options));
}

void Solver::solveSide(const Space& space, const Columns& b, const Columns& x) {
  Job job{space, evenWidth(b.count, mostColumnsAtOnce(space, options_)), false,
          std::vector<ColumnResult>(b.count)};
  std::unique_ptr<GuessHistory>& history = kept().history;
  if (!history && options_.guessHistory > 0) {
    collectively(ranks_, [&] { history = makeGuessHistory(space, *side().matrix, options_); });
  }
  // An exact inverse needs no guess, and takes longer with one.
  if (history && !(usesExact() && inUse()->age(space) == Age::fresh))
    history->improve(space, side(), b, x);
  search(job, b, x);
  collectively(ranks_, [&] {
    if (deferredFailure_) std::rethrow_exception(deferredFailure_);
  });
  // The least residual is an answer only to those who know that it may not be zero.
  const bool isExpected = analysis_.isNullSpaceGiven() || options_.meansLeastSquares(isSquare());
  for (ColumnResult& result : job.results) {
    if (isSuccess(result.outcome) && result.isMinimal && !isExpected)
      result.outcome = Outcome::inconsistent;
  }
  for (int column = 0; history && column < x.count; ++column) {
    if (isSuccess(job.results[column].outcome)) history->add(space, space.columnOf(x, column));
  }
  results_ = std::move(job.results);
}

}  // namespace spgpu::solvers
