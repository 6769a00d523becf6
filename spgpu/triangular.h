/* Solves with one triangle of a sparse matrix. Include <spgpu/spgpu.h> for them. */
#ifndef SPGPU_TRIANGULAR_H
#define SPGPU_TRIANGULAR_H

#include "matrix.h"

typedef int spgpuTriangle_t;
#define SPGPU_LOWER 0
#define SPGPU_UPPER 1

typedef int spgpuDiagonal_t;
#define SPGPU_DIAGONAL_STORED 0
#define SPGPU_DIAGONAL_UNIT 1 /* It counts as ones, whatever A has there. */

#ifdef __cplusplus
extern "C" {
#endif

/* x = alpha * inverse(op(T)) * b, for one column or for count column-major ones. T is that triangle
 * of A, which must be square; the other triangle is ignored. x may be b, but must not overlap it
 * otherwise. alpha = 0 reads neither A nor b, which may then be NULL.
 *
 * Queued, and the same bits on every run, for any number of columns. The first call for a triangle
 * and an op analyses it, and waits. A keeps that analysis, also through new values. After one call
 * of that shape on that stream, a call can be captured in a CUDA graph.
 *
 * A zero or missing entry on a stored diagonal is an SPGPU_INVALID_ARGUMENT that names the row. The
 * first call after new values waits to check that. A captured call cannot, and divides by zero. */

spgpuStatus_t spgpuSspsv(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, float alpha, spgpuMatrix_t A, const float* b,
                         float* x);
spgpuStatus_t spgpuDspsv(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, double alpha, spgpuMatrix_t A, const double* b,
                         double* x);
spgpuStatus_t spgpuCspsv(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, cuFloatComplex alpha, spgpuMatrix_t A,
                         const cuFloatComplex* b, cuFloatComplex* x);
spgpuStatus_t spgpuZspsv(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, cuDoubleComplex alpha, spgpuMatrix_t A,
                         const cuDoubleComplex* b, cuDoubleComplex* x);

spgpuStatus_t spgpuSspsm(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, int64_t count, float alpha, spgpuMatrix_t A,
                         const float* B, int64_t ldb, float* X, int64_t ldx);
spgpuStatus_t spgpuDspsm(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, int64_t count, double alpha, spgpuMatrix_t A,
                         const double* B, int64_t ldb, double* X, int64_t ldx);
spgpuStatus_t spgpuCspsm(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, int64_t count, cuFloatComplex alpha,
                         spgpuMatrix_t A, const cuFloatComplex* B, int64_t ldb, cuFloatComplex* X,
                         int64_t ldx);
spgpuStatus_t spgpuZspsm(spgpuHandle_t handle, spgpuOperation_t op, spgpuTriangle_t triangle,
                         spgpuDiagonal_t diagonal, int64_t count, cuDoubleComplex alpha,
                         spgpuMatrix_t A, const cuDoubleComplex* B, int64_t ldb, cuDoubleComplex* X,
                         int64_t ldx);

#ifdef __cplusplus
}
#endif

#endif
