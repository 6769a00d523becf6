/* Dense products, column-major and with the meaning that BLAS gives them. Include <spgpu/spgpu.h>.
 *
 * All are queued, give the same bits on every run, and can be captured in a CUDA graph without
 * preparation, on the terms of arrays.h. A zero beta never reads the output, and a zero alpha reads
 * neither factor. The output must not overlap an input. A leading dimension is at least 1. A vector
 * is given by its lowest address, and with a negative increment its first element lies at the
 * highest; an increment of 0 is an error. */
#ifndef SPGPU_DENSE_H
#define SPGPU_DENSE_H

#include <stdint.h>

#define SPGPU_INSIDE_NEW_HEADER
#include "classic/core.h"
#undef SPGPU_INSIDE_NEW_HEADER

typedef int spgpuOperation_t;
#define SPGPU_OP_N 0 /* A */
#define SPGPU_OP_T 1 /* Its transpose. */
#define SPGPU_OP_C 2 /* Its conjugate transpose. */

#ifdef __cplusplus
extern "C" {
#endif

/* A = alpha * x * transpose(y) + A, for m rows and n columns. gerc conjugates y. */
spgpuStatus_t spgpuSger(spgpuHandle_t handle, int64_t m, int64_t n, float alpha, const float* x,
                        int64_t incx, const float* y, int64_t incy, float* A, int64_t lda);
spgpuStatus_t spgpuDger(spgpuHandle_t handle, int64_t m, int64_t n, double alpha, const double* x,
                        int64_t incx, const double* y, int64_t incy, double* A, int64_t lda);
spgpuStatus_t spgpuCgeru(spgpuHandle_t handle, int64_t m, int64_t n, cuFloatComplex alpha,
                         const cuFloatComplex* x, int64_t incx, const cuFloatComplex* y,
                         int64_t incy, cuFloatComplex* A, int64_t lda);
spgpuStatus_t spgpuZgeru(spgpuHandle_t handle, int64_t m, int64_t n, cuDoubleComplex alpha,
                         const cuDoubleComplex* x, int64_t incx, const cuDoubleComplex* y,
                         int64_t incy, cuDoubleComplex* A, int64_t lda);
spgpuStatus_t spgpuCgerc(spgpuHandle_t handle, int64_t m, int64_t n, cuFloatComplex alpha,
                         const cuFloatComplex* x, int64_t incx, const cuFloatComplex* y,
                         int64_t incy, cuFloatComplex* A, int64_t lda);
spgpuStatus_t spgpuZgerc(spgpuHandle_t handle, int64_t m, int64_t n, cuDoubleComplex alpha,
                         const cuDoubleComplex* x, int64_t incx, const cuDoubleComplex* y,
                         int64_t incy, cuDoubleComplex* A, int64_t lda);

/* y = alpha * op(A) * x + beta * y, where A has m rows and n columns. If either is 0, y stays. */
spgpuStatus_t spgpuSgemv(spgpuHandle_t handle, spgpuOperation_t op, int64_t m, int64_t n,
                         float alpha, const float* A, int64_t lda, const float* x, int64_t incx,
                         float beta, float* y, int64_t incy);
spgpuStatus_t spgpuDgemv(spgpuHandle_t handle, spgpuOperation_t op, int64_t m, int64_t n,
                         double alpha, const double* A, int64_t lda, const double* x, int64_t incx,
                         double beta, double* y, int64_t incy);
spgpuStatus_t spgpuCgemv(spgpuHandle_t handle, spgpuOperation_t op, int64_t m, int64_t n,
                         cuFloatComplex alpha, const cuFloatComplex* A, int64_t lda,
                         const cuFloatComplex* x, int64_t incx, cuFloatComplex beta,
                         cuFloatComplex* y, int64_t incy);
spgpuStatus_t spgpuZgemv(spgpuHandle_t handle, spgpuOperation_t op, int64_t m, int64_t n,
                         cuDoubleComplex alpha, const cuDoubleComplex* A, int64_t lda,
                         const cuDoubleComplex* x, int64_t incx, cuDoubleComplex beta,
                         cuDoubleComplex* y, int64_t incy);

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n. */
spgpuStatus_t spgpuSgemm(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB,
                         int64_t m, int64_t n, int64_t k, float alpha, const float* A, int64_t lda,
                         const float* B, int64_t ldb, float beta, float* C, int64_t ldc);
spgpuStatus_t spgpuDgemm(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB,
                         int64_t m, int64_t n, int64_t k, double alpha, const double* A,
                         int64_t lda, const double* B, int64_t ldb, double beta, double* C,
                         int64_t ldc);
spgpuStatus_t spgpuCgemm(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB,
                         int64_t m, int64_t n, int64_t k, cuFloatComplex alpha,
                         const cuFloatComplex* A, int64_t lda, const cuFloatComplex* B, int64_t ldb,
                         cuFloatComplex beta, cuFloatComplex* C, int64_t ldc);
spgpuStatus_t spgpuZgemm(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB,
                         int64_t m, int64_t n, int64_t k, cuDoubleComplex alpha,
                         const cuDoubleComplex* A, int64_t lda, const cuDoubleComplex* B,
                         int64_t ldb, cuDoubleComplex beta, cuDoubleComplex* C, int64_t ldc);

/* The same for 8-bit integers. It is exact, modulo 2^32. */
spgpuStatus_t spgpuGemmInt8(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB,
                            int64_t m, int64_t n, int64_t k, int32_t alpha, const int8_t* A,
                            int64_t lda, const int8_t* B, int64_t ldb, int32_t beta, int32_t* C,
                            int64_t ldc);

/* The same for factors of IEEE binary16 or of bfloat16 numbers, summed as floats. */
spgpuStatus_t spgpuGemmFp16(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB,
                            int64_t m, int64_t n, int64_t k, float alpha, const void* A,
                            int64_t lda, const void* B, int64_t ldb, float beta, float* C,
                            int64_t ldc);
spgpuStatus_t spgpuGemmBf16(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB,
                            int64_t m, int64_t n, int64_t k, float alpha, const void* A,
                            int64_t lda, const void* B, int64_t ldb, float beta, float* C,
                            int64_t ldc);

#ifdef __cplusplus
}
#endif

#endif
