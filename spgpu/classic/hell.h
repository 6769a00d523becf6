/* HELL: ELL for each hack of hackSize rows. Entry k of row r, for k below rS[r], is in slot
 * hackOffsets[r / hackSize] + r % hackSize + k * hackSize of the values cM and the columns rP,
 * which count from baseIndex. */
#include "core.h" /* Outside the guard, for its macros. */

#ifndef SPGPU_CLASSIC_HELL_H
#define SPGPU_CLASSIC_HELL_H

#include <cuComplex.h>

#define HELL_PITCH_ALIGN_BYTE 128

#ifdef __cplusplus
extern "C" {
#endif

/* z = alpha * A * x + beta * y, for one column or for count of them. Queued, capturable, and the
 * same bits on every run. With beta = 0, y is not read. z may be y, but must not overlap x.
 * Unless rIdx is NULL, row r goes with element rIdx[r] of y and z, counted from 0. */
void spgpuShellspmv(spgpuHandle_t handle, float* z, const float* y, float alpha, const float* cM,
                    const int* rP, int hackSize, const int* hackOffsets, const int* rS,
                    const int* rIdx, int avgNnzPerRow, int rows, const float* x, float beta,
                    int baseIndex);
void spgpuDhellspmv(spgpuHandle_t handle, double* z, const double* y, double alpha,
                    const double* cM, const int* rP, int hackSize, const int* hackOffsets,
                    const int* rS, const int* rIdx, int avgNnzPerRow, int rows, const double* x,
                    double beta, int baseIndex);
void spgpuChellspmv(spgpuHandle_t handle, cuFloatComplex* z, const cuFloatComplex* y,
                    cuFloatComplex alpha, const cuFloatComplex* cM, const int* rP, int hackSize,
                    const int* hackOffsets, const int* rS, const int* rIdx, int avgNnzPerRow,
                    int rows, const cuFloatComplex* x, cuFloatComplex beta, int baseIndex);
void spgpuZhellspmv(spgpuHandle_t handle, cuDoubleComplex* z, const cuDoubleComplex* y,
                    cuDoubleComplex alpha, const cuDoubleComplex* cM, const int* rP, int hackSize,
                    const int* hackOffsets, const int* rS, const int* rIdx, int avgNnzPerRow,
                    int rows, const cuDoubleComplex* x, cuDoubleComplex beta, int baseIndex);

void spgpuShellspmm(spgpuHandle_t handle, int count, float* z, int zpitch, const float* y,
                    int ypitch, float alpha, const float* cM, const int* rP, int hackSize,
                    const int* hackOffsets, const int* rS, const int* rIdx, int rows,
                    const float* x, int xpitch, float beta, int baseIndex);
void spgpuDhellspmm(spgpuHandle_t handle, int count, double* z, int zpitch, const double* y,
                    int ypitch, double alpha, const double* cM, const int* rP, int hackSize,
                    const int* hackOffsets, const int* rS, const int* rIdx, int rows,
                    const double* x, int xpitch, double beta, int baseIndex);
void spgpuChellspmm(spgpuHandle_t handle, int count, cuFloatComplex* z, int zpitch,
                    const cuFloatComplex* y, int ypitch, cuFloatComplex alpha,
                    const cuFloatComplex* cM, const int* rP, int hackSize, const int* hackOffsets,
                    const int* rS, const int* rIdx, int rows, const cuFloatComplex* x, int xpitch,
                    cuFloatComplex beta, int baseIndex);
void spgpuZhellspmm(spgpuHandle_t handle, int count, cuDoubleComplex* z, int zpitch,
                    const cuDoubleComplex* y, int ypitch, cuDoubleComplex alpha,
                    const cuDoubleComplex* cM, const int* rP, int hackSize, const int* hackOffsets,
                    const int* rS, const int* rIdx, int rows, const cuDoubleComplex* x, int xpitch,
                    cuDoubleComplex beta, int baseIndex);

#ifdef __cplusplus
}
#endif

#endif
