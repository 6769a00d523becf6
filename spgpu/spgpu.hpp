// spgpu for C++17: types that own their objects, calls that take their letter from the value type,
// and failures as exceptions. T is float, double, std::complex<float> or std::complex<double>.
// Each call means what its namesake in spgpu.h does, and get() gives the C object for the others.
#ifndef SPGPU_SPGPU_HPP
#define SPGPU_SPGPU_HPP

#include <initializer_list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "detail.hpp"

namespace spgpu {
inline namespace v1 {

/// Copies share one handle, which goes with the last of them.
class Handle {
 public:
  explicit Handle(int device = SPGPU_DEVICE_AUTO) {
    spgpuHandle_t handle = nullptr;
    check(spgpuCreate(&handle, device));
    handle_.reset(handle, spgpuDestroy);
  }

  [[nodiscard]] spgpuHandle_t get() const noexcept { return handle_.get(); }
  [[nodiscard]] std::string deviceName() const {
    const char* name = nullptr;
    check(spgpuGetDeviceName(get(), &name, nullptr));
    return name;
  }
  void setStream(cudaStream_t stream) const { spgpuSetStream(get(), stream); }
  void synchronize() const { check(spgpuSynchronize(get())); }

 private:
  std::shared_ptr<const SpgpuHandleStruct> handle_;
};

/// Elements of any plain type, on a handle's device. It keeps that handle alive.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// Uninitialised.
  Array(const Handle& handle, std::int64_t size) : elements_(nullptr, Free{handle}), size_(size) {
    constexpr auto most = static_cast<std::int64_t>(INT64_MAX / sizeof(T));
    void* memory = nullptr;
    check(spgpuMalloc(handle.get(), &memory,
                      size < 0      ? size
                      : size > most ? INT64_MAX
                                    : size * elementBytes));
    elements_.reset(static_cast<T*>(memory));
  }
  Array(const Handle& handle, const std::vector<T>& elements)
      : Array(handle, static_cast<std::int64_t>(elements.size())) {
    upload(elements.data());
  }
  Array(const Handle& handle, std::initializer_list<T> elements)
      : Array(handle, static_cast<std::int64_t>(elements.size())) {
    upload(elements.begin());
  }
  /// A size is a whole number.
  template <class Size, class = std::enable_if_t<std::is_floating_point_v<Size>>>
  Array(const Handle& handle, Size size) = delete;

  [[nodiscard]] T* data() noexcept { return elements_.get(); }
  [[nodiscard]] const T* data() const noexcept { return elements_.get(); }
  [[nodiscard]] std::int64_t size() const noexcept { return elements_ ? size_ : 0; }

  /// Both copy all elements, and have finished on return.
  void upload(const T* source) { copy(data(), source); }
  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> elements(static_cast<std::size_t>(size()));
    copy(elements.data(), data());
    return elements;
  }

 private:
  static constexpr std::int64_t elementBytes = sizeof(T);
  struct Free {
    Handle handle;
    void operator()(T* elements) const noexcept { spgpuFree(handle.get(), elements); }
  };

  void copy(T* destination, const T* source) const {
    if (elements_)
      check(spgpuMemcpy(elements_.get_deleter().handle.get(), destination, source,
                        size_ * elementBytes));
  }

  std::unique_ptr<T, Free> elements_;
  std::int64_t size_;
};

template <class T>
class Matrix {
 public:
  /// Takes over one that a C call has made. One of another type is destroyed, and refused.
  explicit Matrix(spgpuMatrix_t matrix) : matrix_(matrix) {
    spgpuType_t type = detail::typeOf<T>();
    if (matrix != nullptr) check(spgpuMatrixGetType(matrix, &type));
    if (type != detail::typeOf<T>())
      detail::refuse("spgpu::Matrix", "matrix has values of another type");
  }

  template <class Offset, class Index>
  static Matrix fromCsr(const Handle& handle, std::int64_t rows, std::int64_t cols,
                        std::int64_t nnz, const Offset* rowOffsets, const Index* colIndices,
                        const T* values, int baseIndex = 0, detail::Text options = {}) {
    spgpuMatrix_t matrix = nullptr;
    check(spgpuMatrixCreateCsr(handle.get(), &matrix, detail::typeOf<T>(), rows, cols, nnz,
                               detail::indexOf<Offset>(), rowOffsets, detail::indexOf<Index>(),
                               colIndices, values, baseIndex, options.get()));
    return Matrix(matrix);
  }

  template <class Index>
  static Matrix fromCoo(const Handle& handle, std::int64_t rows, std::int64_t cols,
                        std::int64_t nnz, const Index* rowIndices, const Index* colIndices,
                        const T* values, int baseIndex = 0, detail::Text options = {}) {
    spgpuMatrix_t matrix = nullptr;
    check(spgpuMatrixCreateCoo(handle.get(), &matrix, detail::typeOf<T>(), rows, cols, nnz,
                               detail::indexOf<Index>(), rowIndices, colIndices, values, baseIndex,
                               options.get()));
    return Matrix(matrix);
  }

  static Matrix read(const Handle& handle, const std::string& path, detail::Text options = {}) {
    spgpuMatrix_t matrix = nullptr;
    check(spgpuMatrixRead(handle.get(), &matrix, detail::typeOf<T>(), path.c_str(), options.get()));
    return Matrix(matrix);
  }

  [[nodiscard]] spgpuMatrix_t get() const noexcept { return matrix_.get(); }
  [[nodiscard]] std::int64_t rows() const { return std::get<0>(sizes()); }
  [[nodiscard]] std::int64_t cols() const { return std::get<1>(sizes()); }
  [[nodiscard]] std::int64_t nnz() const { return std::get<2>(sizes()); }
  [[nodiscard]] std::string format() const {
    const char* name = nullptr;
    check(spgpuMatrixGetFormat(get(), &name, nullptr));
    return name;
  }

  void setValues(const Handle& handle, const T* values) {
    check(spgpuMatrixSetValues(handle.get(), get(), values));
  }
  void recompute(const Handle& handle) { check(spgpuMatrixRecompute(handle.get(), get())); }
  void setCoordinates(const Handle& handle, spgpuLayout_t layout, std::int64_t nodes,
                      std::int64_t dimensions, const double* coordinates, std::int64_t ld) {
    check(
        spgpuMatrixSetCoordinates(handle.get(), get(), layout, nodes, dimensions, coordinates, ld));
  }
  void setNearNullSpace(const Handle& handle, spgpuLayout_t layout, std::int64_t count,
                        const T* vectors, std::int64_t ld) {
    check(spgpuMatrixSetNearNullSpace(handle.get(), get(), layout, count, vectors, ld));
  }
  void setNullSpace(const Handle& handle, spgpuLayout_t layout, std::int64_t count,
                    const T* vectors, std::int64_t ld) {
    check(spgpuMatrixSetNullSpace(handle.get(), get(), layout, count, vectors, ld));
  }
  void setConstraintRows(const Handle& handle, std::int64_t count, const int* rows,
                         int baseIndex = 0) {
    check(spgpuMatrixSetConstraintRows(handle.get(), get(), count, rows, baseIndex));
  }
  void prepare(const Handle& handle, spgpuOperation_t op = SPGPU_OP_N,
               spgpuLayout_t layout = SPGPU_COL_MAJOR, std::int64_t count = 1) const {
    check(spgpuMatrixPrepare(handle.get(), get(), op, layout, count));
  }
  void write(const Handle& handle, const std::string& path) const {
    check(spgpuMatrixWrite(handle.get(), get(), path.c_str()));
  }

 private:
  [[nodiscard]] auto sizes() const {
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::int64_t entries = 0;
    check(spgpuMatrixGetSize(get(), &height, &width, &entries));
    return std::tuple(height, width, entries);
  }

  std::unique_ptr<spgpuMatrixStruct, detail::Destroy> matrix_;
};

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

  [[nodiscard]] spgpuSolver_t get() const noexcept { return solver_.get(); }
  void setTolerances(double rtol, double atol, std::int64_t maxIterations) {
    check(spgpuSolverSetTolerances(get(), rtol, atol, maxIterations));
  }

  /// The solver keeps M alive. Null brings back the one in the options.
  void usePreconditioner(const Preconditioner<T>& M) {
    check(spgpuSolverUsePreconditioner(get(), M.get()));
  }
  void usePreconditioner(std::nullptr_t) { check(spgpuSolverUsePreconditioner(get(), nullptr)); }
  void refresh(const Handle& handle) { check(spgpuSolverRefresh(handle.get(), get())); }
  [[nodiscard]] Facts describe() const { return detail::factsOf(spgpuSolverDescribe, get()); }

  /// Not converging throws too. X and the results are then there all the same.
  void solve(const Handle& handle, std::int64_t count, const T* B, std::int64_t ldb, T* X,
             std::int64_t ldx) {
    detail::call<T>(std::make_tuple(spgpuSsolve, spgpuDsolve, spgpuCsolve, spgpuZsolve),
                    handle.get(), get(), count, B, ldb, X, ldx);
  }
  SolveResult solve(const Handle& handle, const Array<T>& b, Array<T>& x) {
    if (rows_) detail::requireSize("spgpu::Solver::solve", "b", b.size(), *rows_);
    detail::requireSize("spgpu::Solver::solve", "x", x.size(), cols_.value_or(b.size()));
    solve(handle, 1, b.data(), b.size(), x.data(), x.size());
    return result();
  }

  [[nodiscard]] SolveResult result(std::int64_t column = 0) const {
    SolveResult found{};
    check(spgpuSolverGetResult(get(), column, &found.stop, &found.iterations, &found.residual,
                               &found.relativeResidual));
    return found;
  }

 private:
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

  [[nodiscard]] spgpuEigensolver_t get() const noexcept { return solver_.get(); }

  /// It keeps M alive. Null brings back the one in the options.
  void usePreconditioner(const Preconditioner<T>& M) {
    check(spgpuEigensolverUsePreconditioner(get(), M.get()));
  }
  void usePreconditioner(std::nullptr_t) {
    check(spgpuEigensolverUsePreconditioner(get(), nullptr));
  }
  [[nodiscard]] Facts describe() const { return detail::factsOf(spgpuEigensolverDescribe, get()); }

  /// Not converging throws too. The values, X and the results are then there all the same.
  void solve(const Handle& handle, std::int64_t count, Real* values, T* X, std::int64_t ldx,
             std::int64_t starts = 0) {
    detail::call<T>(std::make_tuple(spgpuSeigen, spgpuDeigen, spgpuCeigen, spgpuZeigen),
                    handle.get(), get(), count, values, X, ldx, starts);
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
  Eigensolver(const Handle& handle, const Matrix<T>& A, spgpuMatrix_t B, detail::Text options)
      : rows_(A.rows()) {
    spgpuEigensolver_t solver = nullptr;
    check(spgpuEigensolverCreate(handle.get(), &solver, A.get(), B, options.get()));
    solver_.reset(solver);
  }

  std::unique_ptr<spgpuEigensolverStruct, detail::Destroy> solver_;
  std::optional<std::int64_t> rows_;  ///< Unknown for one that was taken over.
};

template <class T>
void spmv(const Handle& handle, spgpuOperation_t op, detail::Given<T> alpha, const Matrix<T>& A,
          const detail::Given<T>* x, detail::Given<T> beta, T* y) {
  detail::call<T>(std::make_tuple(spgpuSspmv, spgpuDspmv, spgpuCspmv, spgpuZspmv), handle.get(), op,
                  alpha, A.get(), x, beta, y);
}

template <class T>
void spmm(const Handle& handle, spgpuOperation_t op, spgpuLayout_t layout, std::int64_t count,
          detail::Given<T> alpha, const Matrix<T>& A, const detail::Given<T>* X, std::int64_t ldx,
          detail::Given<T> beta, T* Y, std::int64_t ldy) {
  detail::call<T>(std::make_tuple(spgpuSspmm, spgpuDspmm, spgpuCspmm, spgpuZspmm), handle.get(), op,
                  layout, count, alpha, A.get(), X, ldx, beta, Y, ldy);
}

/// The same as spmv on whole arrays, whose sizes are checked.
template <class T>
void spmv(const Handle& handle, spgpuOperation_t op, detail::Given<T> alpha, const Matrix<T>& A,
          const Array<T>& x, detail::Given<T> beta, Array<T>& y) {
  const bool isPlain = op == SPGPU_OP_N;
  detail::requireSize("spgpu::spmv", "x", x.size(), isPlain ? A.cols() : A.rows());
  detail::requireSize("spgpu::spmv", "y", y.size(), isPlain ? A.rows() : A.cols());
  spmv(handle, op, alpha, A, x.data(), beta, y.data());
}

template <class T>
void spsv(const Handle& handle, spgpuOperation_t op, spgpuTriangle_t triangle,
          spgpuDiagonal_t diagonal, detail::Given<T> alpha, const Matrix<T>& A,
          const detail::Given<T>* b, T* x) {
  detail::call<T>(std::make_tuple(spgpuSspsv, spgpuDspsv, spgpuCspsv, spgpuZspsv), handle.get(), op,
                  triangle, diagonal, alpha, A.get(), b, x);
}

template <class T>
void spsm(const Handle& handle, spgpuOperation_t op, spgpuTriangle_t triangle,
          spgpuDiagonal_t diagonal, std::int64_t count, detail::Given<T> alpha, const Matrix<T>& A,
          const detail::Given<T>* B, std::int64_t ldb, T* X, std::int64_t ldx) {
  detail::call<T>(std::make_tuple(spgpuSspsm, spgpuDspsm, spgpuCspsm, spgpuZspsm), handle.get(), op,
                  triangle, diagonal, count, alpha, A.get(), B, ldb, X, ldx);
}

/// The same as spsv on whole arrays, whose sizes are checked.
template <class T>
void spsv(const Handle& handle, spgpuOperation_t op, spgpuTriangle_t triangle,
          spgpuDiagonal_t diagonal, detail::Given<T> alpha, const Matrix<T>& A, const Array<T>& b,
          Array<T>& x) {
  detail::requireSize("spgpu::spsv", "b", b.size(), A.rows());
  detail::requireSize("spgpu::spsv", "x", x.size(), A.rows());
  spsv(handle, op, triangle, diagonal, alpha, A, b.data(), x.data());
}

template <class T>
Matrix<T> matrixMultiply(const Handle& handle, spgpuOperation_t opA, const Matrix<T>& A,
                         spgpuOperation_t opB, const Matrix<T>& B, detail::Text options = {}) {
  spgpuMatrix_t C = nullptr;
  check(spgpuMatrixMultiply(handle.get(), &C, opA, A.get(), opB, B.get(), options.get()));
  return Matrix<T>(C);
}

template <class T>
Matrix<T> matrixAdd(const Handle& handle, detail::Given<T> alpha, spgpuOperation_t opA,
                    const Matrix<T>& A, detail::Given<T> beta, spgpuOperation_t opB,
                    const Matrix<T>& B, detail::Text options = {}) {
  spgpuMatrix_t C = nullptr;
  detail::call<T>(
      std::make_tuple(spgpuSmatrixAdd, spgpuDmatrixAdd, spgpuCmatrixAdd, spgpuZmatrixAdd),
      handle.get(), &C, alpha, opA, A.get(), beta, opB, B.get(), options.get());
  return Matrix<T>(C);
}

template <class T>
Matrix<T> matrixTranspose(const Handle& handle, spgpuOperation_t op, const Matrix<T>& A,
                          detail::Text options = {}) {
  spgpuMatrix_t C = nullptr;
  check(spgpuMatrixTranspose(handle.get(), &C, op, A.get(), options.get()));
  return Matrix<T>(C);
}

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

/// For real values, these two are both ger.
template <class T>
void geru(const Handle& handle, std::int64_t m, std::int64_t n, detail::Given<T> alpha,
          const detail::Given<T>* x, std::int64_t incx, const detail::Given<T>* y,
          std::int64_t incy, T* A, std::int64_t lda) {
  detail::call<T>(std::make_tuple(spgpuSger, spgpuDger, spgpuCgeru, spgpuZgeru), handle.get(), m, n,
                  alpha, x, incx, y, incy, A, lda);
}
template <class T>
void gerc(const Handle& handle, std::int64_t m, std::int64_t n, detail::Given<T> alpha,
          const detail::Given<T>* x, std::int64_t incx, const detail::Given<T>* y,
          std::int64_t incy, T* A, std::int64_t lda) {
  detail::call<T>(std::make_tuple(spgpuSger, spgpuDger, spgpuCgerc, spgpuZgerc), handle.get(), m, n,
                  alpha, x, incx, y, incy, A, lda);
}

template <class T>
void gemv(const Handle& handle, spgpuOperation_t op, std::int64_t m, std::int64_t n,
          detail::Given<T> alpha, const detail::Given<T>* A, std::int64_t lda,
          const detail::Given<T>* x, std::int64_t incx, detail::Given<T> beta, T* y,
          std::int64_t incy) {
  detail::call<T>(std::make_tuple(spgpuSgemv, spgpuDgemv, spgpuCgemv, spgpuZgemv), handle.get(), op,
                  m, n, alpha, A, lda, x, incx, beta, y, incy);
}

template <class T>
void gemm(const Handle& handle, spgpuOperation_t opA, spgpuOperation_t opB, std::int64_t m,
          std::int64_t n, std::int64_t k, detail::Given<T> alpha, const detail::Given<T>* A,
          std::int64_t lda, const detail::Given<T>* B, std::int64_t ldb, detail::Given<T> beta,
          T* C, std::int64_t ldc) {
  detail::call<T>(std::make_tuple(spgpuSgemm, spgpuDgemm, spgpuCgemm, spgpuZgemm), handle.get(),
                  opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc);
}

}  // namespace v1
}  // namespace spgpu

#endif
