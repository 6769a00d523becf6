/* Eigenvalues and eigenvectors. Include <spgpu/spgpu.h> for them. */
#ifndef SPGPU_EIGEN_H
#define SPGPU_EIGEN_H

#include "solver.h"

/* It belongs to a device, and keeps its matrices alive. One thread at a time uses it. */
typedef struct spgpuEigensolverStruct* spgpuEigensolver_t;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- LOBPCG for A * x = lambda * B * x ----
 *
 * A is Hermitian, and B is Hermitian and positive definite. A null B stands for the identity.
 * options is NULL or a string of key=value words. The first value is the default:
 *   which=smallest|largest   the end of the spectrum, by sign and not by magnitude
 *   preconditioner=auto      or any other of spgpuSolverCreate, with its options; built from A
 *   rtol=1e-6                1e-4 in single precision
 *   atol=0
 *   max-iterations=10000
 * A pair has converged when |A x - lambda B x| <= max(rtol |lambda|, atol) |B x|, or when that
 * residual is no more than rounding leaves and lambda is either 0 or accurate to 1e-4 (1e-2 in
 * single precision). */

/* The matrices' values are first looked at in a solve. On failure *E is NULL. */
spgpuStatus_t spgpuEigensolverCreate(spgpuHandle_t handle, spgpuEigensolver_t* E, spgpuMatrix_t A,
                                     spgpuMatrix_t B, const char* options);

/* For matrices of so many rows that are known only by their products. applyB may be NULL. */
spgpuStatus_t spgpuEigensolverCreateMatrixFree(spgpuHandle_t handle, spgpuEigensolver_t* E,
                                               spgpuType_t type, int64_t rows,
                                               spgpuSolverApply_t applyA, void* dataA,
                                               spgpuSolverApply_t applyB, void* dataB,
                                               const char* options);

/* NULL is ignored. */
spgpuStatus_t spgpuEigensolverDestroy(spgpuEigensolver_t E);

/* These four are as the solver's calls of the same names. For the smallest values a preconditioner
 * should be near the inverse of A, or of A less a multiple of B that makes it definite. A monitor
 * hears of each wanted pair in each iteration, with the pair's number as the column. */

spgpuStatus_t spgpuEigensolverSetPreconditioner(spgpuEigensolver_t E, spgpuSolverApply_t apply,
                                                void* data);
spgpuStatus_t spgpuEigensolverUsePreconditioner(spgpuEigensolver_t E, spgpuPreconditioner_t M);
spgpuStatus_t spgpuEigensolverSetMonitor(spgpuEigensolver_t E, spgpuSolverMonitor_t monitor,
                                         void* data);
spgpuStatus_t spgpuEigensolverDescribe(spgpuEigensolver_t E, const char** facts);

/* Finds count pairs, the most extreme first. values is on the host. X is column-major on the
 * handle's device, and gets B-orthonormal vectors. Its first `starts` columns hold vectors to start
 * from, which need not be independent; the others are seeded. Without any, X may be NULL.
 *
 * It has finished on return, gives the same bits on every run, and cannot be captured. After
 * SPGPU_NOT_CONVERGED, values and X hold the last approximations. After any other failure they are
 * as they were. A matrix that is not Hermitian, or a B that is not positive definite, is an
 * SPGPU_INVALID_ARGUMENT. */
spgpuStatus_t spgpuSeigen(spgpuHandle_t handle, spgpuEigensolver_t E, int64_t count, float* values,
                          float* X, int64_t ldx, int64_t starts);
spgpuStatus_t spgpuDeigen(spgpuHandle_t handle, spgpuEigensolver_t E, int64_t count, double* values,
                          double* X, int64_t ldx, int64_t starts);
spgpuStatus_t spgpuCeigen(spgpuHandle_t handle, spgpuEigensolver_t E, int64_t count, float* values,
                          cuFloatComplex* X, int64_t ldx, int64_t starts);
spgpuStatus_t spgpuZeigen(spgpuHandle_t handle, spgpuEigensolver_t E, int64_t count, double* values,
                          cuDoubleComplex* X, int64_t ldx, int64_t starts);

/* Of one pair of the last solve. iterations are those of the whole solve. residual is the true
 * |A x - lambda B x| / |B x|. relativeResidual is that over |lambda| or, where lambda is 0 up to
 * rounding, over the size of A's entries. Any output may be NULL. */
spgpuStatus_t spgpuEigensolverGetResult(spgpuEigensolver_t E, int64_t pair, spgpuSolverStop_t* stop,
                                        int64_t* iterations, double* residual,
                                        double* relativeResidual);

#ifdef __cplusplus
}
#endif

#endif
