/* Preconditioners as objects, to apply alone or to share among solvers. Include <spgpu/spgpu.h>. */
#ifndef SPGPU_PRECONDITIONER_H
#define SPGPU_PRECONDITIONER_H

#include "matrix.h"

/* It belongs to a device, and keeps its matrix alive. All handles and solvers of that device may
 * apply it at once, but none while it is being refreshed. */
typedef struct spgpuPreconditionerStruct* spgpuPreconditioner_t;

#ifdef __cplusplus
extern "C" {
#endif

/* Builds it from the present values of A, which must be square, and has finished on return. One
 * that cannot be built, as from a zero on the diagonal, is an SPGPU_INVALID_ARGUMENT. On failure *M
 * is NULL. options is a string of key=value words, and must have the first:
 *   preconditioner=none|jacobi|block-jacobi|chebyshev|amg|ilu|ic|schur|klu|direct|auto
 *   jacobi-block=4         the rows in a block of block-jacobi, up to 32
 *   chebyshev-degree=4     the products in an application of chebyshev, up to 100
 *   amg-coarsening=auto|classical|aggregation
 *   amg-block=0            the unknowns of a node, up to 32; 0 finds that out
 *   amg-smoother=jacobi|ilu
 *   amg-sweeps=0           before and after each coarse level, up to 8; 0 suits the coarsening
 *   amg-storage=auto|native   auto keeps the levels in fp32 where their scaling allows
 *   amg-reuse=yes|no       whether new values keep the coarsening
 *   ilu-fill=0             the levels of fill in ilu, ic and amg's ilu, up to 1000
 *   ilu-sweeps=0           the Jacobi sweeps that replace a triangular solve; 0 solves exactly
 *   schur-form=auto|diagonal|triangular   auto is diagonal, which suits every method
 *   amg-ilu-*              an option of ilu, for the smoother of amg alone
 *   schur-amg-*            an option of amg, for the Schur complement
 *   direct-kind=auto|cholesky|ldl|lu
 *   direct-ordering=auto|dissection|minimum-degree|natural
 *   refresh=auto|manual    auto rebuilds it at its first use after A gets new values; manual keeps
 *                          it until it is refreshed */
spgpuStatus_t spgpuPreconditionerCreate(spgpuHandle_t handle, spgpuPreconditioner_t* M,
                                        spgpuMatrix_t A, const char* options);

/* NULL is ignored. A solver that uses it keeps it alive. */
spgpuStatus_t spgpuPreconditionerDestroy(spgpuPreconditioner_t M);

/* Rebuilds it from the present values of its matrix, and has finished on return. Captured graphs
 * then apply the new one, except for schur and klu, and after a full set-up of amg, which its fact
 * `setups` counts: they then apply the old one until they are captured again. After a failure, its
 * next use tries again. For direct alone, this call can itself be captured. It then only queues the
 * factorisation, and checks nothing: where a pivot fails, M gives NaN. */
spgpuStatus_t spgpuPreconditionerRefresh(spgpuHandle_t handle, spgpuPreconditioner_t M);

/* Lines of key=value: its options, and facts such as builds, bytes and setup-microseconds. Later
 * releases may add keys. The string lives until this thread's next call that describes. */
spgpuStatus_t spgpuPreconditionerDescribe(spgpuPreconditioner_t M, const char** facts);

/* Z = op(inverse(M)) * R, for count column-major columns on the handle's device. Z may be R, but
 * must not overlap it otherwise. Queued, and the same bits on every run. After a first call of that
 * shape on that stream it can be captured in a CUDA graph, which never refreshes M. */
spgpuStatus_t spgpuSprecondition(spgpuHandle_t handle, spgpuPreconditioner_t M, spgpuOperation_t op,
                                 int64_t count, const float* R, int64_t ldr, float* Z, int64_t ldz);
spgpuStatus_t spgpuDprecondition(spgpuHandle_t handle, spgpuPreconditioner_t M, spgpuOperation_t op,
                                 int64_t count, const double* R, int64_t ldr, double* Z,
                                 int64_t ldz);
spgpuStatus_t spgpuCprecondition(spgpuHandle_t handle, spgpuPreconditioner_t M, spgpuOperation_t op,
                                 int64_t count, const cuFloatComplex* R, int64_t ldr,
                                 cuFloatComplex* Z, int64_t ldz);
spgpuStatus_t spgpuZprecondition(spgpuHandle_t handle, spgpuPreconditioner_t M, spgpuOperation_t op,
                                 int64_t count, const cuDoubleComplex* R, int64_t ldr,
                                 cuDoubleComplex* Z, int64_t ldz);

#ifdef __cplusplus
}
#endif

#endif
