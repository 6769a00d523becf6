/* ELL. Entry k of row r has the value cM[r + k * cMPitch] and the column rP[r + k * rPPitch], which
 * counts from baseIndex. rS holds the lengths of the rows. */
#include "core.h" /* Outside the guard, for its macros. */

#ifndef SPGPU_CLASSIC_ELL_H
#define SPGPU_CLASSIC_ELL_H

#include <cuComplex.h>

#define ELL_PITCH_ALIGN_BYTE 128

#ifdef __cplusplus
extern "C" {
#endif

/* z = alpha * A * x + beta * y, for one column or for count of them. Queued, capturable, and the
 * same bits on every run. With beta = 0, y is not read. z may be y, but must not overlap x.
 * Unless rIdx is NULL, row r goes with element rIdx[r] of y and z, counted from 0.
 * If rS is NULL, every row has maxNnzPerRow slots, and those that hold 0 are ignored. */
void spgpuSellspmv(spgpuHandle_t handle, float* z, const float* y, float alpha, const float* cM,
                   const int* rP, int cMPitch, int rPPitch, const int* rS, const int* rIdx,
                   int avgNnzPerRow, int maxNnzPerRow, int rows, const float* x, float beta,
                   int baseIndex);
void spgpuDellspmv(spgpuHandle_t handle, double* z, const double* y, double alpha, const double* cM,
                   const int* rP, int cMPitch, int rPPitch, const int* rS, const int* rIdx,
                   int avgNnzPerRow, int maxNnzPerRow, int rows, const double* x, double beta,
                   int baseIndex);
void spgpuCellspmv(spgpuHandle_t handle, cuFloatComplex* z, const cuFloatComplex* y,
                   cuFloatComplex alpha, const cuFloatComplex* cM, const int* rP, int cMPitch,
                   int rPPitch, const int* rS, const int* rIdx, int avgNnzPerRow, int maxNnzPerRow,
                   int rows, const cuFloatComplex* x, cuFloatComplex beta, int baseIndex);
void spgpuZellspmv(spgpuHandle_t handle, cuDoubleComplex* z, const cuDoubleComplex* y,
                   cuDoubleComplex alpha, const cuDoubleComplex* cM, const int* rP, int cMPitch,
                   int rPPitch, const int* rS, const int* rIdx, int avgNnzPerRow, int maxNnzPerRow,
                   int rows, const cuDoubleComplex* x, cuDoubleComplex beta, int baseIndex);

void spgpuSellspmm(spgpuHandle_t handle, int count, float* z, int zpitch, const float* y,
                   int ypitch, float alpha, const float* cM, const int* rP, int cMPitch,
                   int rPPitch, const int* rS, const int* rIdx, int avgNnzPerRow, int maxNnzPerRow,
                   int rows, const float* x, int xpitch, float beta, int baseIndex);
void spgpuDellspmm(spgpuHandle_t handle, int count, double* z, int zpitch, const double* y,
                   int ypitch, double alpha, const double* cM, const int* rP, int cMPitch,
                   int rPPitch, const int* rS, const int* rIdx, int avgNnzPerRow, int maxNnzPerRow,
                   int rows, const double* x, int xpitch, double beta, int baseIndex);
void spgpuCellspmm(spgpuHandle_t handle, int count, cuFloatComplex* z, int zpitch,
                   const cuFloatComplex* y, int ypitch, cuFloatComplex alpha,
                   const cuFloatComplex* cM, const int* rP, int cMPitch, int rPPitch, const int* rS,
                   const int* rIdx, int avgNnzPerRow, int maxNnzPerRow, int rows,
                   const cuFloatComplex* x, int xpitch, cuFloatComplex beta, int baseIndex);
void spgpuZellspmm(spgpuHandle_t handle, int count, cuDoubleComplex* z, int zpitch,
                   const cuDoubleComplex* y, int ypitch, cuDoubleComplex alpha,
                   const cuDoubleComplex* cM, const int* rP, int cMPitch, int rPPitch,
                   const int* rS, const int* rIdx, int avgNnzPerRow, int maxNnzPerRow, int rows,
                   const cuDoubleComplex* x, int xpitch, cuDoubleComplex beta, int baseIndex);

/* Overwrites the entry in row aI[t] and column aJ[t] with alpha * aVal[t], for each t below nnz.
 * Rows must ascend. An entry that is not stored, or whose row is below baseIndex, is skipped. */
void spgpuSellcsput(spgpuHandle_t handle, float alpha, float* cM, const int* rP, int cMPitch,
                    int rPPitch, const int* rS, int nnz, int* aI, int* aJ, float* aVal,
                    int baseIndex);
void spgpuDellcsput(spgpuHandle_t handle, double alpha, double* cM, const int* rP, int cMPitch,
                    int rPPitch, const int* rS, int nnz, int* aI, int* aJ, double* aVal,
                    int baseIndex);
void spgpuCellcsput(spgpuHandle_t handle, cuFloatComplex alpha, cuFloatComplex* cM, const int* rP,
                    int cMPitch, int rPPitch, const int* rS, int nnz, int* aI, int* aJ,
                    cuFloatComplex* aVal, int baseIndex);
void spgpuZellcsput(spgpuHandle_t handle, cuDoubleComplex alpha, cuDoubleComplex* cM, const int* rP,
                    int cMPitch, int rPPitch, const int* rS, int nnz, int* aI, int* aJ,
                    cuDoubleComplex* aVal, int baseIndex);

#ifdef __cplusplus
}
#endif

#endif
