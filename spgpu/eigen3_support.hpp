// Sparse solvers for the matrices of the Eigen library, from version 3.4 on. They have the
// interface of its own, so a program changes one type:
//
//   spgpu::eigen3::SparseLU<Eigen::SparseMatrix<double>> solver(A);
//   Eigen::VectorXd x = solver.solve(b);
//
// For eigenvalues, see <spgpu/eigen.h>.
#ifndef SPGPU_EIGEN3_SUPPORT_HPP
#define SPGPU_EIGEN3_SUPPORT_HPP

#include <Eigen/SparseCore>
#include <limits>
#include <locale>
#include <mutex>

#include "solver.hpp"

namespace spgpu {
inline namespace v1 {
namespace eigen3 {

/// UpLo is Eigen::Lower or Eigen::Upper for a Hermitian matrix of which only that triangle is read.
template <class SparseMatrix, int UpLo = Eigen::Lower | Eigen::Upper>
class SparseSolver : public Eigen::SparseSolverBase<SparseSolver<SparseMatrix, UpLo>> {
 public:
  using MatrixType = SparseMatrix;
  using Scalar = typename MatrixType::Scalar;
  using RealScalar = typename MatrixType::RealScalar;
  using StorageIndex = typename MatrixType::StorageIndex;
  enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

  SparseSolver() = default;
  /// The options are those of spgpuSolverCreate. Without any, it factors.
  explicit SparseSolver(Handle handle, std::optional<std::string> options = std::nullopt)
      : handle_(std::move(handle)), options_(std::move(options)) {}
  explicit SparseSolver(const MatrixType& A) { compute(A); }

  /// The analysis itself waits for the values, since those decide on the kind of factors.
  SparseSolver& analyzePattern(const MatrixType& A) {
    solver_.reset();
    read(A);
    return *this;
  }

  /// It keeps the analysis for as long as the pattern is the same.
  SparseSolver& factorize(const MatrixType& A) {
    const std::vector<Scalar> values = read(A);
    isFactored_ = solver_ && attempt(Eigen::NumericalIssue, [&] {
                    matrix_->setValues(handle_, values.data());
                    solver_->refresh(handle_);
                  });
    return *this;
  }
  SparseSolver& compute(const MatrixType& A) { return factorize(A); }

  [[nodiscard]] Eigen::Index rows() const { return rows_; }
  [[nodiscard]] Eigen::Index cols() const { return cols_; }
  /// Of the last call, a solve included.
  [[nodiscard]] Eigen::ComputationInfo info() const { return info_; }
  [[nodiscard]] std::string lastErrorMessage() const { return message_; }

  /// These three are for a matrix that has been taken without InvalidInput. The first is for hints.
  [[nodiscard]] Matrix<Scalar>& matrix() { return matrix_.value(); }
  [[nodiscard]] Facts describe() const { return solver_.value().describe(); }
  [[nodiscard]] RealScalar logAbsDeterminant() const {
    std::istringstream number(describe().at("log-determinant"));
    number.imbue(std::locale::classic());
    RealScalar value = 0;
    return number >> value ? value : -std::numeric_limits<RealScalar>::infinity();
  }

  /// Solves with op(A), on the same factors.
  class View : public Eigen::SparseSolverBase<View> {
   public:
    using Scalar = SparseSolver::Scalar;
    using StorageIndex = SparseSolver::StorageIndex;
    enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

    View(const SparseSolver& solver, spgpuOperation_t op) : solver_(solver), op_(op) {
      this->m_isInitialized = true;
    }
    [[nodiscard]] Eigen::Index rows() const { return solver_.cols(); }
    [[nodiscard]] Eigen::Index cols() const { return solver_.rows(); }

    template <class B, class X>
    void _solve_impl(const Eigen::MatrixBase<B>& b, Eigen::MatrixBase<X>& x) const {
      x = solver_.solutionOf(op_, b);
    }
    template <class B, class X>
    void _solve_impl(const Eigen::SparseMatrixBase<B>& b, Eigen::SparseMatrixBase<X>& x) const {
      x.derived() = solver_.sparseSolutionOf(op_, b.derived());
    }

   private:
    const SparseSolver& solver_;
    spgpuOperation_t op_;
  };
  [[nodiscard]] View transpose() const { return {*this, SPGPU_OP_T}; }
  [[nodiscard]] View adjoint() const { return {*this, SPGPU_OP_C}; }

  /// For the base's `solve`.
  template <class B, class X>
  void _solve_impl(const Eigen::MatrixBase<B>& b, Eigen::MatrixBase<X>& x) const {
    x = solutionOf(SPGPU_OP_N, b);
  }
  template <class B, class X>
  void _solve_impl(const Eigen::SparseMatrixBase<B>& b, Eigen::SparseMatrixBase<X>& x) const {
    x.derived() = sparseSolutionOf(SPGPU_OP_N, b.derived());
  }

 private:
  using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;
  using Columns = Eigen::SparseMatrix<Scalar, Eigen::ColMajor, StorageIndex>;

  /// A refusal becomes that info. Failures of the machine, such as a lack of memory, are thrown.
  template <class Work>
  bool attempt(Eigen::ComputationInfo ifRefused, const Work& work) const {
    try {
      work();
      info_ = Eigen::Success;
      message_.clear();
    } catch (const Error& error) {
      const spgpuStatus_t status = error.status();
      const bool hasIterated = status == SPGPU_NOT_CONVERGED || status == SPGPU_BREAKDOWN;
      info_ = hasIterated ? Eigen::NoConvergence : ifRefused;
      message_ = error.what();
      if (!hasIterated && status != SPGPU_INVALID_ARGUMENT) throw;
    }
    return info_ == Eigen::Success;
  }

  /// Returns the values, and makes a new matrix and solver unless the pattern is the last one's.
  std::vector<Scalar> read(const MatrixType& A) {
    constexpr bool mirrors = UpLo != (Eigen::Lower | Eigen::Upper);
    std::vector<StorageIndex> rows;
    std::vector<StorageIndex> columns;
    std::vector<Scalar> values;
    const auto append = [&](Eigen::Index row, Eigen::Index column, Scalar value) {
      rows.push_back(static_cast<StorageIndex>(row));
      columns.push_back(static_cast<StorageIndex>(column));
      values.push_back(value);
    };
    for (Eigen::Index outer = 0; outer < A.outerSize(); ++outer) {
      for (typename MatrixType::InnerIterator entry(A, outer); entry; ++entry) {
        if (!mirrors) {
          append(entry.row(), entry.col(), entry.value());
        } else if (entry.row() == entry.col()) {
          append(entry.row(), entry.col(), Eigen::numext::real(entry.value()));
        } else if ((entry.row() > entry.col()) == (UpLo == Eigen::Lower)) {
          append(entry.row(), entry.col(), entry.value());
          append(entry.col(), entry.row(), Eigen::numext::conj(entry.value()));
        }
      }
    }
    this->m_isInitialized = true;
    isFactored_ = false;
    attempt(Eigen::InvalidInput, [&] {
      if (solver_ && A.rows() == rows_ && A.cols() == cols_ && rows == rowIndices_ &&
          columns == columnIndices_)
        return;
      solver_.reset();
      rows_ = A.rows();
      cols_ = A.cols();
      rowIndices_ = std::move(rows);
      columnIndices_ = std::move(columns);
      if (mirrors && rows_ != cols_)
        detail::refuse("spgpu::eigen3::SparseSolver", "A must be square, since it is Hermitian");
      matrix_ = Matrix<Scalar>::fromCoo(
          handle_, rows_, cols_, static_cast<std::int64_t>(values.size()), rowIndices_.data(),
          columnIndices_.data(), values.data(), 0, "updatable=yes");
      // With no method named, a singular A would be left to iterations.
      const char* factors = rows_ == cols_ ? "method=fgmres restart=8 preconditioner=direct"
                                           : "preconditioner=direct";
      solver_.emplace(handle_, *matrix_, options_.value_or(factors));
    });
    return values;
  }

  /// NaN unless there is at least an iterate. A later panel leaves an earlier one's failure be.
  [[nodiscard]] Dense solutionOf(spgpuOperation_t op, const Dense& b,
                                 bool isLaterPanel = false) const {
    const std::lock_guard lock(mutex_);
    const auto earlier = std::make_pair(info_, message_);
    const Eigen::Index unknowns = op == SPGPU_OP_N ? cols_ : rows_;
    Dense x = Dense::Zero(unknowns, b.cols());
    if (isFactored_) {
      Array<Scalar> onDeviceB(handle_, b.size());
      Array<Scalar> onDeviceX(handle_, x.size());
      onDeviceB.upload(b.data());
      onDeviceX.upload(x.data());
      attempt(Eigen::NumericalIssue, [&] {
        solver_.value().solve(handle_, op, b.cols(), onDeviceB.data(), b.rows(), onDeviceX.data(),
                              unknowns);
      });
      check(spgpuMemcpy(handle_.get(), x.data(), onDeviceX.data(),
                        x.size() * std::int64_t{sizeof(Scalar)}));
    } else if (info_ == Eigen::Success) {
      info_ = Eigen::InvalidInput;
      message_ = "call factorize or compute before solve";
    }
    if (info_ != Eigen::Success && info_ != Eigen::NoConvergence)
      x.setConstant(std::numeric_limits<RealScalar>::quiet_NaN());
    if (isLaterPanel && earlier.first != Eigen::Success) std::tie(info_, message_) = earlier;
    return x;
  }

  /// By panels, as the base would. But its own needs a square A, and keeps only the last's info.
  [[nodiscard]] Columns sparseSolutionOf(spgpuOperation_t op, const Columns& b) const {
    constexpr Eigen::Index panel = 16;
    Columns x(op == SPGPU_OP_N ? cols_ : rows_, b.cols());
    for (Eigen::Index first = 0; first < b.cols(); first += panel) {
      const Eigen::Index count = std::min(panel, b.cols() - first);
      x.middleCols(first, count) =
          solutionOf(op, b.middleCols(first, count), first > 0).sparseView();
    }
    return x;
  }

  Handle handle_;
  std::optional<std::string> options_;
  Eigen::Index rows_ = 0;
  Eigen::Index cols_ = 0;
  std::vector<StorageIndex> rowIndices_;
  std::vector<StorageIndex> columnIndices_;
  std::optional<Matrix<Scalar>> matrix_;
  bool isFactored_ = false;

  mutable std::mutex mutex_;  ///< Eigen's solvers let several threads solve at once.
  mutable std::optional<Solver<Scalar>> solver_;
  mutable Eigen::ComputationInfo info_ = Eigen::Success;
  mutable std::string message_;
};

// These take the arguments of their namesakes. The library finds its own ordering.

template <class SparseMatrix, class Ordering = void>
using SparseLU = SparseSolver<SparseMatrix>;

template <class SparseMatrix, int UpLo = Eigen::Lower, class Ordering = void>
using SimplicialLDLT = SparseSolver<SparseMatrix, UpLo>;

}  // namespace eigen3
}  // namespace v1
}  // namespace spgpu

#endif
