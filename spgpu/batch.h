/* Batches of linear systems. Include <spgpu/spgpu.h> for them. */
#ifndef SPGPU_BATCH_H
#define SPGPU_BATCH_H

#include "solver.h"

/* Of one system. The last two are NaN if it is singular or not finite. */
typedef struct {
  spgpuSolverStop_t stop;
  double relativeResidual; /* The true |b - A x| / |b|. */
  double errorEstimate;    /* Of x, relative to its norm. */
} spgpuBatchResult_t;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Many systems with one pattern ----
 *
 * Solves count square systems by a direct method, with one analysis of the pattern. That is A's,
 * which must be updatable; its own values are neither used nor changed. System k has column k of
 * values, in the order that spgpuMatrixSetValues takes, and column k of B and of X. Those three are
 * column-major and on the handle's device, and X must overlap neither of the others.
 *
 * options is NULL, or gives rtol and atol as for a solver. results is NULL, or count elements on
 * the host. Each system is solved and judged alone, and its x is NaN if its stop is
 * SPGPU_STOP_SINGULAR or SPGPU_STOP_NOT_FINITE. Unless all have succeeded, the status is
 * SPGPU_BREAKDOWN if any calls for it and else SPGPU_NOT_CONVERGED; X and results are then there
 * all the same. It has finished on return, gives the same bits on every run, and cannot be
 * captured. */
spgpuStatus_t spgpuSsolveBatch(spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,
                               const float* values, int64_t ldv, const float* B, int64_t ldb,
                               float* X, int64_t ldx, const char* options,
                               spgpuBatchResult_t* results);
spgpuStatus_t spgpuDsolveBatch(spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,
                               const double* values, int64_t ldv, const double* B, int64_t ldb,
                               double* X, int64_t ldx, const char* options,
                               spgpuBatchResult_t* results);
spgpuStatus_t spgpuCsolveBatch(spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,
                               const cuFloatComplex* values, int64_t ldv, const cuFloatComplex* B,
                               int64_t ldb, cuFloatComplex* X, int64_t ldx, const char* options,
                               spgpuBatchResult_t* results);
spgpuStatus_t spgpuZsolveBatch(spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,
                               const cuDoubleComplex* values, int64_t ldv, const cuDoubleComplex* B,
                               int64_t ldb, cuDoubleComplex* X, int64_t ldx, const char* options,
                               spgpuBatchResult_t* results);

#ifdef __cplusplus
}
#endif

#endif
