// Preconditioners, solvers and eigensolvers. Include <spgpu/spgpu.hpp> for them.
#ifndef SPGPU_SOLVER_HPP
#define SPGPU_SOLVER_HPP

#include <optional>

#include "callbacks.hpp"
#include "matrix.hpp"

namespace spgpu {
inline namespace v1 {

template <class T>
class Preconditioner {
 public:
  Preconditioner(const Handle& handle, const Matrix<T>& A, detail::Text options) : rows_(A.rows()) {
    spgpuPreconditioner_t made = nullptr;
    check(spgpuPreconditionerCreate(handle.get(), &made, A.get(), options.get()));
    preconditioner_.reset(made);
  }

  [[nodiscard]] spgpuPreconditioner_t get() const noexcept { return preconditioner_.get(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return rows_; }
  [[nodiscard]] Facts describe() const {
    return detail::factsOf(spgpuPreconditionerDescribe, get());
  }
  void refresh(const Handle& handle) { check(spgpuPreconditionerRefresh(handle.get(), get())); }

 private:
  std::unique_ptr<spgpuPreconditionerStruct, detail::Destroy> preconditioner_;
  std::int64_t rows_;
};

/// Of one column.
struct SolveResult {
  spgpuSolverStop_t stop;
  std::int64_t iterations;
  double residual;
  double relativeResidual;
};

template <class T>
class Solver {
 public:
  /// Takes over one that a C call has made.
  explicit Solver(spgpuSolver_t solver) noexcept : solver_(solver) {}
  Solver(const Handle& handle, const Matrix<T>& A, detail::Text options = {})
      : rows_(A.rows()), cols_(A.cols()) {
    spgpuSolver_t solver = nullptr;
    check(spgpuSolverCreate(handle.get(), &solver, A.get(), options.get()));
    solver_.reset(solver);
  }

  /// For a square matrix that is known only by its products.
  static Solver matrixFree(const Handle& handle, std::int64_t rows, Apply<T> A,
                           detail::Text options = {}) {
    Solver made(nullptr);
    made.rows_ = made.cols_ = rows;
    const spgpuSolverApply_t applyA = A ? &Callbacks::template apply<&Callbacks::a> : nullptr;
    made.callbacks_->a = std::move(A);
    spgpuSolver_t solver = nullptr;
    made.callbacks_.finish(spgpuSolverCreateMatrixFree(handle.get(), &solver, detail::typeOf<T>(),
                                                       rows, applyA, made.callbacks_.get(),
                                                       options.get()));
    made.solver_.reset(solver);
    return made;
  }

  [[nodiscard]] spgpuSolver_t get() const noexcept { return solver_.get(); }
  void setTolerances(double rtol, double atol, std::int64_t maxIterations) {
    check(spgpuSolverSetTolerances(get(), rtol, atol, maxIterations));
  }

  /// The solver keeps M alive. Null brings back the one in the options.
  void usePreconditioner(const Preconditioner<T>& M) {
    check(spgpuSolverUsePreconditioner(get(), M.get()));
  }
  void usePreconditioner(std::nullptr_t) { check(spgpuSolverUsePreconditioner(get(), nullptr)); }
  void refresh(const Handle& handle) { callbacks_.finish(spgpuSolverRefresh(handle.get(), get())); }
  [[nodiscard]] Facts describe() const { return detail::factsOf(spgpuSolverDescribe, get()); }

  /// An empty function removes either. What one throws ends the solve, which throws it on.
  void setPreconditioner(Apply<T> apply) {
    check(spgpuSolverSetPreconditioner(
        get(), apply ? &Callbacks::template apply<&Callbacks::preconditioner> : nullptr,
        callbacks_.get()));
    callbacks_->preconditioner = std::move(apply);
  }
  void setMonitor(Monitor monitor) {
    check(spgpuSolverSetMonitor(get(), monitor ? &Callbacks::hear : nullptr, callbacks_.get()));
    monitor.swap(callbacks_->monitor);
  }
  /// Only for the monitor.
  void copyIterate(T* x) { check(spgpuSolverCopyIterate(get(), x)); }

  /// Not converging throws too. X and the results are then there all the same.
  void solve(const Handle& handle, std::int64_t count, const T* B, std::int64_t ldb, T* X,
             std::int64_t ldx) {
    callbacks_.finish(
        detail::statusOf<T>(std::make_tuple(spgpuSsolve, spgpuDsolve, spgpuCsolve, spgpuZsolve),
                            handle.get(), get(), count, B, ldb, X, ldx));
  }
  SolveResult solve(const Handle& handle, const Array<T>& b, Array<T>& x) {
    requireSizes(rows_, cols_, b, x);
    solve(handle, 1, b.data(), b.size(), x.data(), x.size());
    return result();
  }

  /// The same for op(A)·X = B, with the same set-up.
  void solve(const Handle& handle, spgpuOperation_t op, std::int64_t count, const T* B,
             std::int64_t ldb, T* X, std::int64_t ldx) {
    callbacks_.finish(detail::statusOf<T>(
        std::make_tuple(spgpuSsolveOp, spgpuDsolveOp, spgpuCsolveOp, spgpuZsolveOp), handle.get(),
        get(), op, count, B, ldb, X, ldx));
  }
  SolveResult solve(const Handle& handle, spgpuOperation_t op, const Array<T>& b, Array<T>& x) {
    requireSizes(op == SPGPU_OP_N ? rows_ : cols_, op == SPGPU_OP_N ? cols_ : rows_, b, x);
    solve(handle, op, 1, b.data(), b.size(), x.data(), x.size());
    return result();
  }

  [[nodiscard]] SolveResult result(std::int64_t column = 0) const {
    SolveResult found{};
    check(spgpuSolverGetResult(get(), column, &found.stop, &found.iterations, &found.residual,
                               &found.relativeResidual));
    return found;
  }

 private:
  using Callbacks = detail::Callbacks<T>;

  static void requireSizes(std::optional<std::int64_t> rows, std::optional<std::int64_t> unknowns,
                           const Array<T>& b, const Array<T>& x) {
    if (rows) detail::requireSize("spgpu::Solver::solve", "b", b.size(), *rows);
    detail::requireSize("spgpu::Solver::solve", "x", x.size(), unknowns.value_or(b.size()));
  }

  detail::CallbackStore<T> callbacks_;
  std::unique_ptr<spgpuSolverStruct, detail::Destroy> solver_;
  std::optional<std::int64_t> rows_;  ///< Both are unknown for one that was taken over.
  std::optional<std::int64_t> cols_;
};

template <class T>
class Eigensolver {
 public:
  using Real = decltype(std::abs(T{}));

  /// Takes over one that a C call has made.
  explicit Eigensolver(spgpuEigensolver_t solver) noexcept : solver_(solver) {}
  Eigensolver(const Handle& handle, const Matrix<T>& A, detail::Text options = {})
      : Eigensolver(handle, A, nullptr, options) {}
  Eigensolver(const Handle& handle, const Matrix<T>& A, const Matrix<T>& B,
              detail::Text options = {})
      : Eigensolver(handle, A, B.get(), options) {}

  /// For matrices that are known only by their products. B may be empty.
  static Eigensolver matrixFree(const Handle& handle, std::int64_t rows, Apply<T> A,
                                Apply<T> B = {}, detail::Text options = {}) {
    Eigensolver made(nullptr);
    made.rows_ = rows;
    const spgpuSolverApply_t applyA = A ? &Callbacks::template apply<&Callbacks::a> : nullptr;
    const spgpuSolverApply_t applyB = B ? &Callbacks::template apply<&Callbacks::b> : nullptr;
    made.callbacks_->a = std::move(A);
    made.callbacks_->b = std::move(B);
    void* data = made.callbacks_.get();
    spgpuEigensolver_t solver = nullptr;
    made.callbacks_.finish(spgpuEigensolverCreateMatrixFree(handle.get(), &solver,
                                                            detail::typeOf<T>(), rows, applyA, data,
                                                            applyB, data, options.get()));
    made.solver_.reset(solver);
    return made;
  }

  [[nodiscard]] spgpuEigensolver_t get() const noexcept { return solver_.get(); }

  /// It keeps M alive. Null brings back the one in the options.
  void usePreconditioner(const Preconditioner<T>& M) {
    check(spgpuEigensolverUsePreconditioner(get(), M.get()));
  }
  void usePreconditioner(std::nullptr_t) {
    check(spgpuEigensolverUsePreconditioner(get(), nullptr));
  }
  [[nodiscard]] Facts describe() const { return detail::factsOf(spgpuEigensolverDescribe, get()); }

  /// An empty function removes either. What one throws ends the solve, which throws it on.
  void setPreconditioner(Apply<T> apply) {
    check(spgpuEigensolverSetPreconditioner(
        get(), apply ? &Callbacks::template apply<&Callbacks::preconditioner> : nullptr,
        callbacks_.get()));
    callbacks_->preconditioner = std::move(apply);
  }
  void setMonitor(Monitor monitor) {
    check(
        spgpuEigensolverSetMonitor(get(), monitor ? &Callbacks::hear : nullptr, callbacks_.get()));
    monitor.swap(callbacks_->monitor);
  }

  /// Not converging throws too. The values, X and the results are then there all the same.
  void solve(const Handle& handle, std::int64_t count, Real* values, T* X, std::int64_t ldx,
             std::int64_t starts = 0) {
    callbacks_.finish(
        detail::statusOf<T>(std::make_tuple(spgpuSeigen, spgpuDeigen, spgpuCeigen, spgpuZeigen),
                            handle.get(), get(), count, values, X, ldx, starts));
  }
  /// Returns the values. X has so many columns, without gaps.
  std::vector<Real> solve(const Handle& handle, int count, Array<T>& X, int starts = 0) {
    const std::int64_t rows = rows_.value_or(count > 0 ? X.size() / count : 0);
    detail::requireSize("spgpu::Eigensolver::solve", "X", X.size(), rows * count);
    std::vector<Real> values(static_cast<std::size_t>(count > 0 ? count : 0));
    solve(handle, count, values.data(), X.data(), rows, starts);
    return values;
  }

  [[nodiscard]] SolveResult result(std::int64_t pair = 0) const {
    SolveResult found{};
    check(spgpuEigensolverGetResult(get(), pair, &found.stop, &found.iterations, &found.residual,
                                    &found.relativeResidual));
    return found;
  }

 private:
  using Callbacks = detail::Callbacks<T>;

  Eigensolver(const Handle& handle, const Matrix<T>& A, spgpuMatrix_t B, detail::Text options)
      : rows_(A.rows()) {
    spgpuEigensolver_t solver = nullptr;
    check(spgpuEigensolverCreate(handle.get(), &solver, A.get(), B, options.get()));
    solver_.reset(solver);
  }

  detail::CallbackStore<T> callbacks_;
  std::unique_ptr<spgpuEigensolverStruct, detail::Destroy> solver_;
  std::optional<std::int64_t> rows_;  ///< Unknown for one that was taken over.
};

template <class T>
void precondition(const Handle& handle, const Preconditioner<T>& M, spgpuOperation_t op,
                  std::int64_t count, const detail::Given<T>* R, std::int64_t ldr, T* Z,
                  std::int64_t ldz) {
  detail::call<T>(std::make_tuple(spgpuSprecondition, spgpuDprecondition, spgpuCprecondition,
                                  spgpuZprecondition),
                  handle.get(), M.get(), op, count, R, ldr, Z, ldz);
}

/// The same on whole arrays, whose sizes are checked.
template <class T>
void precondition(const Handle& handle, const Preconditioner<T>& M, spgpuOperation_t op,
                  const Array<T>& r, Array<T>& z) {
  detail::requireSize("spgpu::precondition", "r", r.size(), M.rows());
  detail::requireSize("spgpu::precondition", "z", z.size(), M.rows());
  precondition(handle, M, op, 1, r.data(), r.size(), z.data(), z.size());
}

/// It returns a result for each system, and does not throw because some of them have failed.
template <class T>
[[nodiscard]] std::vector<spgpuBatchResult_t> solveBatch(
    const Handle& handle, const Matrix<T>& A, std::int64_t count, const detail::Given<T>* values,
    std::int64_t ldv, const detail::Given<T>* B, std::int64_t ldb, T* X, std::int64_t ldx,
    detail::Text options = {}) {
  std::vector<spgpuBatchResult_t> results(static_cast<std::size_t>(count > 0 ? count : 0));
  const spgpuStatus_t status = detail::statusOf<T>(
      std::make_tuple(spgpuSsolveBatch, spgpuDsolveBatch, spgpuCsolveBatch, spgpuZsolveBatch),
      handle.get(), A.get(), count, values, ldv, B, ldb, X, ldx, options.get(), results.data());
  if (status != SPGPU_NOT_CONVERGED && status != SPGPU_BREAKDOWN) check(status);
  return results;
}

}  // namespace v1
}  // namespace spgpu

#endif
