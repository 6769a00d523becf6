/* HDIA: DIA for each hack of hackSize rows. Hack q has the diagonals d from hackOffsets[q] to below
 * hackOffsets[q + 1], where row r has the value dM[r % hackSize + d * hackSize] and the column
 * r + offsets[d]. */
#include "core.h" /* Outside the guard, for its macros. */

#ifndef SPGPU_CLASSIC_HDIA_H
#define SPGPU_CLASSIC_HDIA_H

#define DIA_PITCH_ALIGN_BYTE 128

#ifdef __cplusplus
extern "C" {
#endif

/* z = alpha * A * x + beta * y, for one column or for count of them. Queued, capturable, and the
 * same bits on every run. With beta = 0, y is not read. z may be y, but must not overlap x. */
void spgpuShdiaspmv(spgpuHandle_t handle, float* z, const float* y, float alpha, const float* dM,
                    const int* offsets, int hackSize, const int* hackOffsets, int rows, int cols,
                    const float* x, float beta);
void spgpuDhdiaspmv(spgpuHandle_t handle, double* z, const double* y, double alpha,
                    const double* dM, const int* offsets, int hackSize, const int* hackOffsets,
                    int rows, int cols, const double* x, double beta);
void spgpuChdiaspmv(spgpuHandle_t handle, cuFloatComplex* z, const cuFloatComplex* y,
                    cuFloatComplex alpha, const cuFloatComplex* dM, const int* offsets,
                    int hackSize, const int* hackOffsets, int rows, int cols,
                    const cuFloatComplex* x, cuFloatComplex beta);
void spgpuZhdiaspmv(spgpuHandle_t handle, cuDoubleComplex* z, const cuDoubleComplex* y,
                    cuDoubleComplex alpha, const cuDoubleComplex* dM, const int* offsets,
                    int hackSize, const int* hackOffsets, int rows, int cols,
                    const cuDoubleComplex* x, cuDoubleComplex beta);

void spgpuShdiaspmm(spgpuHandle_t handle, int count, float* z, int zpitch, const float* y,
                    int ypitch, float alpha, const float* dM, const int* offsets, int hackSize,
                    const int* hackOffsets, int rows, int cols, const float* x, int xpitch,
                    float beta);
void spgpuDhdiaspmm(spgpuHandle_t handle, int count, double* z, int zpitch, const double* y,
                    int ypitch, double alpha, const double* dM, const int* offsets, int hackSize,
                    const int* hackOffsets, int rows, int cols, const double* x, int xpitch,
                    double beta);
void spgpuChdiaspmm(spgpuHandle_t handle, int count, cuFloatComplex* z, int zpitch,
                    const cuFloatComplex* y, int ypitch, cuFloatComplex alpha,
                    const cuFloatComplex* dM, const int* offsets, int hackSize,
                    const int* hackOffsets, int rows, int cols, const cuFloatComplex* x, int xpitch,
                    cuFloatComplex beta);
void spgpuZhdiaspmm(spgpuHandle_t handle, int count, cuDoubleComplex* z, int zpitch,
                    const cuDoubleComplex* y, int ypitch, cuDoubleComplex alpha,
                    const cuDoubleComplex* dM, const int* offsets, int hackSize,
                    const int* hackOffsets, int rows, int cols, const cuDoubleComplex* x,
                    int xpitch, cuDoubleComplex beta);

#ifdef __cplusplus
}
#endif

#endif
