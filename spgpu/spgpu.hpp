// spgpu for C++17: types that own their objects, calls that take their letter from the value type,
// and failures as exceptions. T is float, double, std::complex<float> or std::complex<double>.
// Each call means what its namesake in spgpu.h does, and get() gives the C object for the others.
#ifndef SPGPU_SPGPU_HPP
#define SPGPU_SPGPU_HPP

#include "matrix.hpp"
#include "solver.hpp"

namespace spgpu {
inline namespace v1 {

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
