#include "solvers/krylov/solver.hpp"

#include <algorithm>

#include "runtime/error.hpp"
#include "solvers/krylov/pace.hpp"

namespace spgpu::solvers {
namespace {

std::unique_ptr<Preconditioner> makePreconditioner(const Space& space, Operator& system,
                                                   const SolverOptions& options) {
  if (options.preconditioner == PreconditionerKind::none) return nullptr;
  if (options.preconditioner == PreconditionerKind::chebyshev)
    return makeChebyshev(space, system, options.degree);
  const Matrix* matrix = system.localMatrix();
  require(matrix != nullptr,
          "options: jacobi and block-jacobi need the entries of a matrix; without "
          "them use none, chebyshev or spgpuSolverSetPreconditioner");
  return makeJacobi(space, *matrix,
                    options.preconditioner == PreconditionerKind::jacobi ? 1 : options.blockSize);
}

std::unique_ptr<Method> makeMethod(const Space& space, const System& system,
                                   const SolverOptions& options, int width) {
  if (options.method == MethodKind::cg) return makeCg(space, system);
  if (options.method == MethodKind::bicgstab) return makeBicgstab(space, system);
  if (options.method == MethodKind::blockCg) return makeBlockCg(space, system, width);
  // There are no more directions than rows.
  const int64_t longest =
      space.ranks == nullptr ? greater<int64_t>(space.rows, 1) : options.restart;
  return makeGmres(space, system, width,
                   static_cast<int>(lesser<int64_t>(options.restart, longest)));
}

/// A rank cannot leave an iteration alone. So a failure is kept for later, and NaN in its place
/// ends the solve on all ranks at the next sum.
class DeferringFailure : public Operator {
 public:
  DeferringFailure(std::unique_ptr<Operator> inner, std::exception_ptr& failure)
      : inner_(std::move(inner)), failure_(failure) {}

  void apply(const Space& space, const Columns& x, const Columns& y) override {
    try {
      inner_->apply(space, x, y);
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
      for (int column = 0; column < y.count; ++column)
        fillBytes(space.queue(), space.columnOf(y, column).data, 0xff,
                  space.rows * sizeOf(space.type));
    }
  }
  [[nodiscard]] bool isCapturable() const override { return false; }

 private:
  std::unique_ptr<Operator> inner_;
  std::exception_ptr& failure_;
};

bool hasFailed(const ColumnResult& result) {
  return result.outcome >= Outcome::breakdown && result.outcome != Outcome::interrupted;
}

}  // namespace

Solver::Solver(const Space& space, std::unique_ptr<Operator> matrix, const SolverOptions& options)
    : device_(space.queue().device),
      type_(space.type),
      rows_(space.rows),
      ranks_(space.ranks),
      options_(options),
      matrix_(std::move(matrix)) {
  collectively(ranks_, [&] {
    builtIn_ = makePreconditioner(space, *matrix_, options);
    progress_ = Buffer<Progress>::filled(space.queue(), 1, 0);
  });
  // The first values of an updatable matrix may be mere placeholders.
  const Matrix* stored = matrix_->localMatrix();
  if (stored != nullptr && !stored->isUpdatable()) refreshPreconditioner(space);
  space.queue().wait();
}

void Solver::setPreconditioner(std::unique_ptr<Operator> preconditioner) {
  method_.reset();
  given_ = preconditioner && ranks_ != nullptr
               ? std::make_unique<DeferringFailure>(std::move(preconditioner), deferredFailure_)
               : std::move(preconditioner);
}

void Solver::setTolerances(double relative, double absolute, int mostIterations) {
  options_.relativeTolerance = relative;
  options_.absoluteTolerance = absolute;
  options_.mostIterations = mostIterations;
}

std::string Solver::terms() const {
  if (ranks_ == nullptr) return {};
  return options_.terms() + (given_ ? ", and a preconditioner callback" : "");
}

void Solver::refreshPreconditioner(const Space& space) {
  if (given_ || !builtIn_) return;
  const Matrix* stored = matrix_->localMatrix();
  const auto revision = stored != nullptr ? std::optional(stored->revision()) : std::nullopt;
  if (!onAnyRank(ranks_, !revision || revision != revision_)) return;
  revision_.reset();
  builtIn_->refresh(space);
  revision_ = revision;
}

bool Solver::hasCallbacks() const {
  return !matrix_->isCapturable() || (given_ && !given_->isCapturable());
}

void Solver::prepareMethod(const Space& space, int width) {
  const bool fits = method_ && method_->residual().count == width;
  if (!fits || hasCallbacks()) replay_.forget();  // A callback may do something else this time.
  if (fits) return;
  method_.reset();
  method_ = makeMethod(space, {*matrix_, preconditioner(), progress_.data()}, options_, width);
}

Driver Solver::driverFor(const Space& space, int width, bool& isInterrupted) {
  Driver driver{space,
                options_,
                *matrix_,
                *method_,
                progress_.data(),
                monitor_,
                isInterrupted,
                onAnyRank(ranks_, monitor_ != nullptr)};
  // Where work is not queued, or ranks must meet anyway, synchronising costs next to nothing.
  if (space.queue().onHost() || ranks_ != nullptr) return driver;
  driver.interval = lesser(options_.interval, Progress::historyLength);
  if (options_.graph == GraphUse::no || (options_.graph == GraphUse::automatic && hasCallbacks()))
    return driver;
  constexpr int64_t vectorsMoved = 12;
  const Matrix* stored = matrix_->localMatrix();
  const int64_t bytes = (stored != nullptr ? stored->stored().bytes() : 0) +
                        vectorsMoved * rows_ * width * sizeOf(type_);
  driver.perBatch = lesser(iterationsPerBatch(bytes), driver.interval);
  driver.replay = [this, &space](int key, const std::function<void()>& work) {
    replay_.run(space.context, scratch_, key, work, hasCallbacks());
  };
  return driver;
}

void Solver::solve(Context& context, const Columns& b, const Columns& x) {
  results_.clear();
  deferredFailure_ = nullptr;
  if (b.count == 0) return;
  const Context::Redirection redirection(context, context.queue(), scratch_);
  const Space space{context, type_, rows_, ranks_};
  // Groups of equal size, so that one set of vectors and graphs serves all.
  const auto width = static_cast<int>(
      options_.takesBlocks() ? divideUp(b.count, divideUp(b.count, widestBlock)) : 1);
  refreshPreconditioner(space);
  std::vector<ColumnResult> results(b.count);
  bool isInterrupted = false;
  const auto solveThose = [&](int atOnce, const auto& isWanted) {
    collectively(ranks_, [&] { prepareMethod(space, atOnce); });
    Driver driver = driverFor(space, atOnce, isInterrupted);
    for (int64_t first = 0; first < b.count; first += atOnce) {
      if (!isWanted(results[first])) continue;
      const auto count = static_cast<int>(lesser<int64_t>(atOnce, b.count - first));
      solveGroup(driver, space.columnOf(b, first, count), space.columnOf(x, first, count), first,
                 results);
    }
  };
  solveThose(width, [](const ColumnResult& /*result*/) { return true; });
  // What failed in a block may be another column's fault, or the block's.
  if (width > 1 && std::any_of(results.begin(), results.end(), hasFailed)) solveThose(1, hasFailed);
  collectively(ranks_, [&] {
    if (deferredFailure_) std::rethrow_exception(deferredFailure_);
  });
  results_ = std::move(results);
}

}  // namespace spgpu::solvers
