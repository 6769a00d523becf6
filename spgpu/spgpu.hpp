// spgpu for C++17: types that own their objects, calls that take their letter from the value type,
// and failures as exceptions. T is float, double, std::complex<float> or std::complex<double>.
// Each call means what its namesake in spgpu.h does, and get() gives the C object for the others.
#ifndef SPGPU_SPGPU_HPP
#define SPGPU_SPGPU_HPP

#include <complex>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "spgpu.h"

namespace spgpu {
// It keeps these names apart from those inside the static library.
inline namespace v1 {

/// what() is spgpuErrorMessage.
class Error : public std::runtime_error {
 public:
  explicit Error(spgpuStatus_t status) : std::runtime_error(spgpuErrorMessage()), status_(status) {}
  [[nodiscard]] spgpuStatus_t status() const noexcept { return status_; }

 private:
  spgpuStatus_t status_;
};

/// For the status that a C call has just returned.
inline void check(spgpuStatus_t status) {
  if (status != SPGPU_SUCCESS) throw Error(status);
}

/// An object's description, by its keys.
using Facts = std::map<std::string, std::string>;

namespace detail {

template <class T>
constexpr spgpuType_t typeOf() {
  using std::is_same_v;
  constexpr spgpuType_t type = is_same_v<T, float>                  ? SPGPU_TYPE_FLOAT
                               : is_same_v<T, double>               ? SPGPU_TYPE_DOUBLE
                               : is_same_v<T, std::complex<float>>  ? SPGPU_TYPE_COMPLEX_FLOAT
                               : is_same_v<T, std::complex<double>> ? SPGPU_TYPE_COMPLEX_DOUBLE
                                                                    : SPGPU_TYPE_INT;
  static_assert(type != SPGPU_TYPE_INT, "values are float, double, or std::complex of either");
  return type;
}

template <class Index>
constexpr spgpuIndex_t indexOf() {
  static_assert(std::is_integral_v<Index> && std::is_signed_v<Index> &&
                    (sizeof(Index) == 4 || sizeof(Index) == 8),
                "indices are signed integers of 32 or 64 bits");
  return sizeof(Index) == 4 ? SPGPU_INDEX_32 : SPGPU_INDEX_64;
}

/// T, for an argument that has no say in what T is.
template <class T>
using Given = std::common_type_t<T>;

/// An argument as C takes it.
template <class Argument>
auto toC(Argument argument) {
  using Element = std::remove_const_t<std::remove_pointer_t<Argument>>;
  constexpr bool isSingle = std::is_same_v<Element, std::complex<float>>;
  using Complex = std::conditional_t<isSingle, cuFloatComplex, cuDoubleComplex>;
  if constexpr (!isSingle && !std::is_same_v<Element, std::complex<double>>) {
    return argument;
  } else if constexpr (std::is_pointer_v<Argument>) {
    return reinterpret_cast<Complex*>(const_cast<Element*>(argument));
  } else {
    return Complex{argument.real(), argument.imag()};
  }
}

/// Of the S, D, C and Z forms, the one for T.
template <class T, class Forms, class... Arguments>
void call(const Forms& forms, Arguments... arguments) {
  check(std::get<typeOf<T>() - SPGPU_TYPE_FLOAT>(forms)(toC(arguments)...));
}

/// A string or NULL, as an argument.
class Text {
 public:
  // NOLINTBEGIN(google-explicit-constructor): callers never name this type.
  Text(const char* letters = nullptr) noexcept : letters_(letters) {}
  Text(const std::string& letters) noexcept : letters_(letters.c_str()) {}
  // NOLINTEND(google-explicit-constructor)
  [[nodiscard]] const char* get() const noexcept { return letters_; }

 private:
  const char* letters_;
};

[[noreturn]] inline void refuse(const char* call, const std::string& cause) {
  throw Error(spgpuReportFailure(SPGPU_INVALID_ARGUMENT, call, cause.c_str()));
}

inline void requireSize(const char* call, const char* name, std::int64_t size,
                        std::int64_t wanted) {
  if (size == wanted) return;
  refuse(call, name + (" has " + std::to_string(size)) + " elements, but needs " +
                   std::to_string(wanted));
}

template <class Object>
Facts factsOf(spgpuStatus_t (*describe)(Object, const char**), Object object) {
  const char* description = nullptr;
  check(describe(object, &description));
  std::istringstream lines(description);
  Facts facts;
  for (std::string key; std::getline(lines, key, '=');) std::getline(lines, facts[key]);
  return facts;
}

struct Destroy {
  void operator()(spgpuMatrix_t matrix) const noexcept { spgpuMatrixDestroy(matrix); }
  void operator()(spgpuPreconditioner_t M) const noexcept { spgpuPreconditionerDestroy(M); }
  void operator()(spgpuSolver_t solver) const noexcept { spgpuSolverDestroy(solver); }
};

}  // namespace detail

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
  Solver(const Handle& handle, const Matrix<T>& A, detail::Text options = {}) : rows_(A.rows()) {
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
    detail::requireSize("spgpu::Solver::solve", "x", x.size(), b.size());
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
