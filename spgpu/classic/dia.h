/* DIA. On diagonal d, row r has the value dM[r + d * dMPitch] and the column r + offsets[d]. */
#include "core.h" /* Outside the guard, for its macros. */

#ifndef SPGPU_CLASSIC_DIA_H
#define SPGPU_CLASSIC_DIA_H

#include <cuComplex.h>

#define DIA_PITCH_ALIGN_BYTE 128

#ifdef __cplusplus
extern "C" {
#endif

/* z = alpha * A * x + beta * y. Queued, capturable, and the same bits on every run.
 * With beta = 0, y is not read. z may be y, but must not overlap x. */
void spgpuSdiaspmv(spgpuHandle_t handle, float* z, const float* y, float alpha, const float* dM,
                   const int* offsets, int dMPitch, int rows, int cols, int diags, const float* x,
                   float beta);
void spgpuDdiaspmv(spgpuHandle_t handle, double* z, const double* y, double alpha, const double* dM,
                   const int* offsets, int dMPitch, int rows, int cols, int diags, const double* x,
                   double beta);
void spgpuCdiaspmv(spgpuHandle_t handle, cuFloatComplex* z, const cuFloatComplex* y,
                   cuFloatComplex alpha, const cuFloatComplex* dM, const int* offsets, int dMPitch,
                   int rows, int cols, int diags, const cuFloatComplex* x, cuFloatComplex beta);
void spgpuZdiaspmv(spgpuHandle_t handle, cuDoubleComplex* z, const cuDoubleComplex* y,
                   cuDoubleComplex alpha, const cuDoubleComplex* dM, const int* offsets,
                   int dMPitch, int rows, int cols, int diags, const cuDoubleComplex* x,
                   cuDoubleComplex beta);

#ifdef __cplusplus
}
#endif

#endif
