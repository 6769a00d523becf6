/* Siblings of the classic calls, on the caller's own arrays. Include <spgpu/spgpu.h> for them.
 *
 * All are queued, give the same bits on every run, and can be captured in a CUDA graph without
 * preparation. A graph uses the scratch of the stream it was captured on, so it must not run beside
 * other work of that stream. Every array, results and scalars too, must be reachable from the
 * handle's device. A negative size is an error. The operands of a zero coefficient are not read,
 * and may be NULL. */
#ifndef SPGPU_ARRAYS_H
#define SPGPU_ARRAYS_H

#include <stdint.h>

#define SPGPU_INSIDE_NEW_HEADER
#include "classic/core.h"
#undef SPGPU_INSIDE_NEW_HEADER

typedef int spgpuIndex_t;
#define SPGPU_INDEX_32 32 /* int32_t */
#define SPGPU_INDEX_64 64 /* int64_t */

#ifdef __cplusplus
extern "C" {
#endif

/* ---- z = alpha * A * x + beta * y. z may be y, but must not overlap x ---- */

/* CSR, with no copy and no analysis; the indices are not checked. Offsets and columns count from
 * baseIndex, 0 or 1. nnz is the last offset less the first: it shares the work out, and a wrong one
 * costs only time and scratch. */
spgpuStatus_t spgpuScsrspmv(spgpuHandle_t handle, float* z, const float* y, float alpha,
                            const float* values, const int* colIndices, spgpuIndex_t offsetType,
                            const void* rowOffsets, int64_t rows, int64_t cols, int64_t nnz,
                            const float* x, float beta, int baseIndex);
spgpuStatus_t spgpuDcsrspmv(spgpuHandle_t handle, double* z, const double* y, double alpha,
                            const double* values, const int* colIndices, spgpuIndex_t offsetType,
                            const void* rowOffsets, int64_t rows, int64_t cols, int64_t nnz,
                            const double* x, double beta, int baseIndex);
spgpuStatus_t spgpuCcsrspmv(spgpuHandle_t handle, cuFloatComplex* z, const cuFloatComplex* y,
                            cuFloatComplex alpha, const cuFloatComplex* values,
                            const int* colIndices, spgpuIndex_t offsetType, const void* rowOffsets,
                            int64_t rows, int64_t cols, int64_t nnz, const cuFloatComplex* x,
                            cuFloatComplex beta, int baseIndex);
spgpuStatus_t spgpuZcsrspmv(spgpuHandle_t handle, cuDoubleComplex* z, const cuDoubleComplex* y,
                            cuDoubleComplex alpha, const cuDoubleComplex* values,
                            const int* colIndices, spgpuIndex_t offsetType, const void* rowOffsets,
                            int64_t rows, int64_t cols, int64_t nnz, const cuDoubleComplex* x,
                            cuDoubleComplex beta, int baseIndex);

spgpuStatus_t spgpuScsrspmm(spgpuHandle_t handle, int64_t count, float* z, int64_t zpitch,
                            const float* y, int64_t ypitch, float alpha, const float* values,
                            const int* colIndices, spgpuIndex_t offsetType, const void* rowOffsets,
                            int64_t rows, int64_t cols, int64_t nnz, const float* x, int64_t xpitch,
                            float beta, int baseIndex);
spgpuStatus_t spgpuDcsrspmm(spgpuHandle_t handle, int64_t count, double* z, int64_t zpitch,
                            const double* y, int64_t ypitch, double alpha, const double* values,
                            const int* colIndices, spgpuIndex_t offsetType, const void* rowOffsets,
                            int64_t rows, int64_t cols, int64_t nnz, const double* x,
                            int64_t xpitch, double beta, int baseIndex);
spgpuStatus_t spgpuCcsrspmm(spgpuHandle_t handle, int64_t count, cuFloatComplex* z, int64_t zpitch,
                            const cuFloatComplex* y, int64_t ypitch, cuFloatComplex alpha,
                            const cuFloatComplex* values, const int* colIndices,
                            spgpuIndex_t offsetType, const void* rowOffsets, int64_t rows,
                            int64_t cols, int64_t nnz, const cuFloatComplex* x, int64_t xpitch,
                            cuFloatComplex beta, int baseIndex);
spgpuStatus_t spgpuZcsrspmm(spgpuHandle_t handle, int64_t count, cuDoubleComplex* z, int64_t zpitch,
                            const cuDoubleComplex* y, int64_t ypitch, cuDoubleComplex alpha,
                            const cuDoubleComplex* values, const int* colIndices,
                            spgpuIndex_t offsetType, const void* rowOffsets, int64_t rows,
                            int64_t cols, int64_t nnz, const cuDoubleComplex* x, int64_t xpitch,
                            cuDoubleComplex beta, int baseIndex);

/* DIA, as in dia.h. A stored 0 carries no Inf or NaN of x into z. */
spgpuStatus_t spgpuSdiaspmm(spgpuHandle_t handle, int64_t count, float* z, int64_t zpitch,
                            const float* y, int64_t ypitch, float alpha, const float* dM,
                            const int* offsets, int64_t dMPitch, int64_t rows, int64_t cols,
                            int64_t diags, const float* x, int64_t xpitch, float beta);
spgpuStatus_t spgpuDdiaspmm(spgpuHandle_t handle, int64_t count, double* z, int64_t zpitch,
                            const double* y, int64_t ypitch, double alpha, const double* dM,
                            const int* offsets, int64_t dMPitch, int64_t rows, int64_t cols,
                            int64_t diags, const double* x, int64_t xpitch, double beta);
spgpuStatus_t spgpuCdiaspmm(spgpuHandle_t handle, int64_t count, cuFloatComplex* z, int64_t zpitch,
                            const cuFloatComplex* y, int64_t ypitch, cuFloatComplex alpha,
                            const cuFloatComplex* dM, const int* offsets, int64_t dMPitch,
                            int64_t rows, int64_t cols, int64_t diags, const cuFloatComplex* x,
                            int64_t xpitch, cuFloatComplex beta);
spgpuStatus_t spgpuZdiaspmm(spgpuHandle_t handle, int64_t count, cuDoubleComplex* z, int64_t zpitch,
                            const cuDoubleComplex* y, int64_t ypitch, cuDoubleComplex alpha,
                            const cuDoubleComplex* dM, const int* offsets, int64_t dMPitch,
                            int64_t rows, int64_t cols, int64_t diags, const cuDoubleComplex* x,
                            int64_t xpitch, cuDoubleComplex beta);

/* ---- Reductions that leave their results on the device, with the bits of those in vector.h ----
 *
 * An m form takes count columns that lie pitch elements apart, and gives a result for each. */

/* The sum of conj(a[i]) * b[i]. */
spgpuStatus_t spgpuSdotDevice(spgpuHandle_t handle, float* result, int64_t n, const float* a,
                              const float* b);
spgpuStatus_t spgpuDdotDevice(spgpuHandle_t handle, double* result, int64_t n, const double* a,
                              const double* b);
spgpuStatus_t spgpuCdotDevice(spgpuHandle_t handle, cuFloatComplex* result, int64_t n,
                              const cuFloatComplex* a, const cuFloatComplex* b);
spgpuStatus_t spgpuZdotDevice(spgpuHandle_t handle, cuDoubleComplex* result, int64_t n,
                              const cuDoubleComplex* a, const cuDoubleComplex* b);

spgpuStatus_t spgpuSmdotDevice(spgpuHandle_t handle, float* results, int64_t n, const float* a,
                               const float* b, int64_t count, int64_t pitch);
spgpuStatus_t spgpuDmdotDevice(spgpuHandle_t handle, double* results, int64_t n, const double* a,
                               const double* b, int64_t count, int64_t pitch);
spgpuStatus_t spgpuCmdotDevice(spgpuHandle_t handle, cuFloatComplex* results, int64_t n,
                               const cuFloatComplex* a, const cuFloatComplex* b, int64_t count,
                               int64_t pitch);
spgpuStatus_t spgpuZmdotDevice(spgpuHandle_t handle, cuDoubleComplex* results, int64_t n,
                               const cuDoubleComplex* a, const cuDoubleComplex* b, int64_t count,
                               int64_t pitch);

/* The Euclidean norm. */
spgpuStatus_t spgpuSnrm2Device(spgpuHandle_t handle, float* result, int64_t n, const float* x);
spgpuStatus_t spgpuDnrm2Device(spgpuHandle_t handle, double* result, int64_t n, const double* x);
spgpuStatus_t spgpuCnrm2Device(spgpuHandle_t handle, float* result, int64_t n,
                               const cuFloatComplex* x);
spgpuStatus_t spgpuZnrm2Device(spgpuHandle_t handle, double* result, int64_t n,
                               const cuDoubleComplex* x);

spgpuStatus_t spgpuSmnrm2Device(spgpuHandle_t handle, float* results, int64_t n, const float* x,
                                int64_t count, int64_t pitch);
spgpuStatus_t spgpuDmnrm2Device(spgpuHandle_t handle, double* results, int64_t n, const double* x,
                                int64_t count, int64_t pitch);
spgpuStatus_t spgpuCmnrm2Device(spgpuHandle_t handle, float* results, int64_t n,
                                const cuFloatComplex* x, int64_t count, int64_t pitch);
spgpuStatus_t spgpuZmnrm2Device(spgpuHandle_t handle, double* results, int64_t n,
                                const cuDoubleComplex* x, int64_t count, int64_t pitch);

/* ---- Updates that read their scalars on the device; an m form reads one for each column ---- */

/* z = (beta * *betaTop / *betaBottom) * y + (alpha * *alphaTop / *alphaBottom) * x, since the steps
 * of a solver are ratios of dots. NULL stands for 1. A top of 0 gives 0 whatever the bottom, so
 * that a loop which runs on after it has converged does no harm. z may be x or y. x or y may be
 * NULL only if alpha or beta itself is 0. */
spgpuStatus_t spgpuSaxpbyDevice(spgpuHandle_t handle, float* z, int64_t n, float beta,
                                const float* betaTop, const float* betaBottom, const float* y,
                                float alpha, const float* alphaTop, const float* alphaBottom,
                                const float* x);
spgpuStatus_t spgpuDaxpbyDevice(spgpuHandle_t handle, double* z, int64_t n, double beta,
                                const double* betaTop, const double* betaBottom, const double* y,
                                double alpha, const double* alphaTop, const double* alphaBottom,
                                const double* x);
spgpuStatus_t spgpuCaxpbyDevice(spgpuHandle_t handle, cuFloatComplex* z, int64_t n,
                                cuFloatComplex beta, const cuFloatComplex* betaTop,
                                const cuFloatComplex* betaBottom, const cuFloatComplex* y,
                                cuFloatComplex alpha, const cuFloatComplex* alphaTop,
                                const cuFloatComplex* alphaBottom, const cuFloatComplex* x);
spgpuStatus_t spgpuZaxpbyDevice(spgpuHandle_t handle, cuDoubleComplex* z, int64_t n,
                                cuDoubleComplex beta, const cuDoubleComplex* betaTop,
                                const cuDoubleComplex* betaBottom, const cuDoubleComplex* y,
                                cuDoubleComplex alpha, const cuDoubleComplex* alphaTop,
                                const cuDoubleComplex* alphaBottom, const cuDoubleComplex* x);

spgpuStatus_t spgpuSmaxpbyDevice(spgpuHandle_t handle, float* z, int64_t n, float beta,
                                 const float* betaTop, const float* betaBottom, const float* y,
                                 float alpha, const float* alphaTop, const float* alphaBottom,
                                 const float* x, int64_t count, int64_t pitch);
spgpuStatus_t spgpuDmaxpbyDevice(spgpuHandle_t handle, double* z, int64_t n, double beta,
                                 const double* betaTop, const double* betaBottom, const double* y,
                                 double alpha, const double* alphaTop, const double* alphaBottom,
                                 const double* x, int64_t count, int64_t pitch);
spgpuStatus_t spgpuCmaxpbyDevice(spgpuHandle_t handle, cuFloatComplex* z, int64_t n,
                                 cuFloatComplex beta, const cuFloatComplex* betaTop,
                                 const cuFloatComplex* betaBottom, const cuFloatComplex* y,
                                 cuFloatComplex alpha, const cuFloatComplex* alphaTop,
                                 const cuFloatComplex* alphaBottom, const cuFloatComplex* x,
                                 int64_t count, int64_t pitch);
spgpuStatus_t spgpuZmaxpbyDevice(spgpuHandle_t handle, cuDoubleComplex* z, int64_t n,
                                 cuDoubleComplex beta, const cuDoubleComplex* betaTop,
                                 const cuDoubleComplex* betaBottom, const cuDoubleComplex* y,
                                 cuDoubleComplex alpha, const cuDoubleComplex* alphaTop,
                                 const cuDoubleComplex* alphaBottom, const cuDoubleComplex* x,
                                 int64_t count, int64_t pitch);

/* y = x / *divisor, for a real divisor such as a norm. A divisor of 0 gives zeros. y may be x. */
spgpuStatus_t spgpuSrscalDevice(spgpuHandle_t handle, float* y, int64_t n, const float* divisor,
                                const float* x);
spgpuStatus_t spgpuDrscalDevice(spgpuHandle_t handle, double* y, int64_t n, const double* divisor,
                                const double* x);
spgpuStatus_t spgpuCrscalDevice(spgpuHandle_t handle, cuFloatComplex* y, int64_t n,
                                const float* divisor, const cuFloatComplex* x);
spgpuStatus_t spgpuZrscalDevice(spgpuHandle_t handle, cuDoubleComplex* y, int64_t n,
                                const double* divisor, const cuDoubleComplex* x);

spgpuStatus_t spgpuSmrscalDevice(spgpuHandle_t handle, float* y, int64_t n, const float* divisor,
                                 const float* x, int64_t count, int64_t pitch);
spgpuStatus_t spgpuDmrscalDevice(spgpuHandle_t handle, double* y, int64_t n, const double* divisor,
                                 const double* x, int64_t count, int64_t pitch);
spgpuStatus_t spgpuCmrscalDevice(spgpuHandle_t handle, cuFloatComplex* y, int64_t n,
                                 const float* divisor, const cuFloatComplex* x, int64_t count,
                                 int64_t pitch);
spgpuStatus_t spgpuZmrscalDevice(spgpuHandle_t handle, cuDoubleComplex* y, int64_t n,
                                 const double* divisor, const cuDoubleComplex* x, int64_t count,
                                 int64_t pitch);

#ifdef __cplusplus
}
#endif

#endif
