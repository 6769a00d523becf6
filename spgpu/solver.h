/* Krylov solvers. Include <spgpu/spgpu.h> for them. */
#ifndef SPGPU_SOLVER_H
#define SPGPU_SOLVER_H

#include "preconditioner.h"

/* A solver belongs to a device too, and keeps its matrix alive. One thread at a time uses it. */
typedef struct spgpuSolverStruct* spgpuSolver_t;

/* Why a column's iterations ended, and the status that this calls for. */
typedef int spgpuSolverStop_t;
#define SPGPU_STOP_CONVERGED 0
#define SPGPU_STOP_ITERATIONS 1 /* SPGPU_NOT_CONVERGED: max-iterations was reached. */
#define SPGPU_STOP_STAGNATION 2 /* SPGPU_NOT_CONVERGED: the residual no longer falls. */
#define SPGPU_STOP_MONITOR 3    /* SPGPU_NOT_CONVERGED: the monitor ended the solve. */
#define SPGPU_STOP_BREAKDOWN 4  /* SPGPU_BREAKDOWN: a restart did not cure it. */
#define SPGPU_STOP_INDEFINITE 5 /* SPGPU_BREAKDOWN: the method needs a definite A or M. */
#define SPGPU_STOP_NOT_FINITE 6 /* SPGPU_BREAKDOWN: NaN or infinity came up. */
#define SPGPU_STOP_DIVERGENCE 7 /* SPGPU_BREAKDOWN: the residual grew until no digit was left. */
/* SPGPU_NOT_CONVERGED: auto found A singular and B out of its range; X is the closest. */
#define SPGPU_STOP_INCONSISTENT 8
/* SPGPU_SUCCESS: rounding errors keep the residual above the default tolerance, but the estimated
 * relative error of X is below 1e-4, or 1e-2 in single precision. */
#define SPGPU_STOP_ROUNDING 9
#define SPGPU_STOP_SINGULAR 10 /* SPGPU_BREAKDOWN: a system of a batch is singular. */

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Solvers for A * X = B ----
 *
 * options is NULL or a string of key=value words. The defaults suit any matrix. A method that is
 * named alone gets no preconditioner, and a preconditioner that is named alone gets gmres; but
 * direct gets auto, which refines. Otherwise the first value is the default:
 *   method=auto|gmres|cg|bicgstab|block-cg|block-gmres|minres|fgmres|lsqr|refinement
 *   preconditioner=auto|none|jacobi|block-jacobi|chebyshev|amg|ilu|ic|schur|klu|direct
 *   rtol=1e-8              1e-5 in single precision
 *   atol=0                 a column has converged when |b - A x| <= max(rtol |b|, atol)
 *   max-iterations=10000   for each column
 *   restart=30             the iterations in a cycle of gmres, block-gmres and fgmres
 *   lsqr-damping=0         lsqr minimises |b - A x|^2 + damping^2 |x|^2
 *   guess-history=0        up to 32; the earlier solutions whose best combination improves a guess
 *   jacobi-block=4         the rows in a block of block-jacobi, up to 32
 *   chebyshev-degree=4     the products in an application of chebyshev
 *   amg-coarsening=auto|classical|aggregation
 *   amg-block=0            the unknowns of a node, up to 32; 0 finds that out
 *   amg-smoother=jacobi|ilu
 *   amg-sweeps=0           before and after each coarse level, up to 8; 0 suits the coarsening
 *   amg-storage=auto|native   auto keeps the levels in fp32 where their scaling allows
 *   amg-reuse=yes|no       whether new values keep the coarsening
 *   ilu-fill=0             the levels of fill in ilu, ic and amg's ilu, up to 1000
 *   ilu-sweeps=0           the Jacobi sweeps that replace a triangular solve; 0 solves exactly
 *   schur-form=auto|diagonal|triangular   auto is triangular where the method allows
 *   amg-ilu-*              an option of ilu, for the smoother of amg alone
 *   schur-amg-*            an option of amg, for the Schur complement
 *   direct-kind=auto|cholesky|ldl|lu
 *   direct-ordering=auto|dissection|minimum-degree|natural
 *   refresh=auto|manual    whether solves rebuild the preconditioner for new values, once that pays
 *   check-every=256        the most iterations that are queued before the host synchronises
 *   graph=auto|no|yes      whether iterations replay as a CUDA graph; auto does without callbacks
 * All norms are Euclidean. Where the rows' scales are uneven, the residual must also be small with
 * all rows scaled alike. A tolerance that is given here or later rules out SPGPU_STOP_ROUNDING. */

/* Queues Y = A * X, or a preconditioner's Y = inverse(M) * X, on the handle's current stream. Both
 * are count column-major columns of the solver's type, on its device. The map must be linear and
 * stay the same during a solve, unless it is the preconditioner of fgmres or auto: that may be
 * another solver's solve. Y holds no guess. It may be called more often than the iterations need,
 * and with random columns, which find the scales of A's rows.
 * Any status but SPGPU_SUCCESS ends the solve with that status; the two that promise results become
 * SPGPU_UNSPECIFIED. With graph=yes it is also called while the stream is being captured, and what
 * it queued then is replayed in its place. As with any capture, a cudaDeviceSynchronize on another
 * thread then makes both fail. */
typedef spgpuStatus_t (*spgpuSolverApply_t)(void* data, spgpuHandle_t handle, int64_t count,
                                            const void* X, int64_t ldx, void* Y, int64_t ldy);

/* Hears of every iteration of every column, from iteration 0, on the thread that solves. The
 * residual is the method's estimate of |b - A x|, and relativeResidual is that over |b|. Returning
 * non-zero ends the solve. A GPU may be some iterations ahead by then, unless check-every=1. */
typedef int (*spgpuSolverMonitor_t)(void* data, int64_t column, int64_t iteration, double residual,
                                    double relativeResidual);

/* A must be square, unless the method is lsqr or auto. A preconditioner that cannot be built, as
 * from a zero on the diagonal, is an SPGPU_INVALID_ARGUMENT: here, or for an updatable matrix in
 * the solve. preconditioner=auto builds what it needs during the solves. On failure *S is NULL. */
spgpuStatus_t spgpuSolverCreate(spgpuHandle_t handle, spgpuSolver_t* S, spgpuMatrix_t A,
                                const char* options);

/* For a system of so many rows that is known only by its products. */
spgpuStatus_t spgpuSolverCreateMatrixFree(spgpuHandle_t handle, spgpuSolver_t* S, spgpuType_t type,
                                          int64_t rows, spgpuSolverApply_t apply, void* data,
                                          const char* options);

/* NULL is ignored. */
spgpuStatus_t spgpuSolverDestroy(spgpuSolver_t S);

/* In place of the options rtol, atol and max-iterations. It rebuilds nothing. */
spgpuStatus_t spgpuSolverSetTolerances(spgpuSolver_t S, double rtol, double atol,
                                       int64_t maxIterations);

/* Takes the place of the preconditioner in the options, until apply is NULL. */
spgpuStatus_t spgpuSolverSetPreconditioner(spgpuSolver_t S, spgpuSolverApply_t apply, void* data);

/* The same with an object, which S keeps alive, and which follows new values as its own option
 * refresh says. M needs the type of S and a row for each unknown, but may come from another matrix.
 * For lsqr it stands for the normal equations. The later of this call and the one above holds. */
spgpuStatus_t spgpuSolverUsePreconditioner(spgpuSolver_t S, spgpuPreconditioner_t M);

/* Rebuilds the preconditioner in use from the present values, and has finished on return. It does
 * nothing to a callback. */
spgpuStatus_t spgpuSolverRefresh(spgpuHandle_t handle, spgpuSolver_t S);

/* As spgpuPreconditionerDescribe: the options of the method in use, the preconditioner in use, and
 * what auto found. Its fact `reason` says why it chose them. */
spgpuStatus_t spgpuSolverDescribe(spgpuSolver_t S, const char** facts);

/* NULL removes it. */
spgpuStatus_t spgpuSolverSetMonitor(spgpuSolver_t S, spgpuSolverMonitor_t monitor, void* data);

/* Only for the monitor of S: queues a copy of its column's newest iterate, to the device. That is
 * the iterate of the monitor's iteration if check-every=1. The kinds of GMRES form
 * theirs only at the end of a cycle, and give SPGPU_UNSUPPORTED. */
spgpuStatus_t spgpuSolverCopyIterate(spgpuSolver_t S, void* x);

/* Solves for count column-major columns on the handle's device. B has A's rows, and X its columns.
 * X holds the first guess, and must not overlap B. It has finished on return, gives the same bits
 * on every run, and cannot be captured. After spgpuMatrixSetValues it rebuilds the preconditioner,
 * unless refresh=manual. A column of zeros in B gives zeros. Unless every column has succeeded, the
 * status is SPGPU_BREAKDOWN if any column calls for it and else SPGPU_NOT_CONVERGED; X then holds
 * the best iterates whose residual was computed, and none worse than the guess. After any other
 * failure in mid-solve it may have been changed. */
spgpuStatus_t spgpuSsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count, const float* B,
                          int64_t ldb, float* X, int64_t ldx);
spgpuStatus_t spgpuDsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count, const double* B,
                          int64_t ldb, double* X, int64_t ldx);
spgpuStatus_t spgpuCsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count,
                          const cuFloatComplex* B, int64_t ldb, cuFloatComplex* X, int64_t ldx);
spgpuStatus_t spgpuZsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count,
                          const cuDoubleComplex* B, int64_t ldb, cuDoubleComplex* X, int64_t ldx);

/* The same for op(A) * X = B, with the set-up that S has: its preconditioner is applied transposed,
 * and not built again. B has the rows of op(A). A callback has no transpose, so it gives
 * SPGPU_UNSUPPORTED, unless it is the preconditioner of a method that needs a Hermitian one. */
spgpuStatus_t spgpuSsolveOp(spgpuHandle_t handle, spgpuSolver_t S, spgpuOperation_t op,
                            int64_t count, const float* B, int64_t ldb, float* X, int64_t ldx);
spgpuStatus_t spgpuDsolveOp(spgpuHandle_t handle, spgpuSolver_t S, spgpuOperation_t op,
                            int64_t count, const double* B, int64_t ldb, double* X, int64_t ldx);
spgpuStatus_t spgpuCsolveOp(spgpuHandle_t handle, spgpuSolver_t S, spgpuOperation_t op,
                            int64_t count, const cuFloatComplex* B, int64_t ldb, cuFloatComplex* X,
                            int64_t ldx);
spgpuStatus_t spgpuZsolveOp(spgpuHandle_t handle, spgpuSolver_t S, spgpuOperation_t op,
                            int64_t count, const cuDoubleComplex* B, int64_t ldb,
                            cuDoubleComplex* X, int64_t ldx);

/* Of one column of the last solve whose arguments were accepted. residual is the true |b - A x| of
 * the X that it returned, and relativeResidual is that over |b|. With storage=fp32, A is the
 * rounded matrix. Any output may be NULL. */
spgpuStatus_t spgpuSolverGetResult(spgpuSolver_t S, int64_t column, spgpuSolverStop_t* stop,
                                   int64_t* iterations, double* residual, double* relativeResidual);

/* One word for it: "converged", "iterations", "stagnation", "monitor", "breakdown", "indefinite",
 * "not-finite", "divergence", "inconsistent", "rounding" or "singular". */
const char* spgpuSolverStopString(spgpuSolverStop_t stop);

#ifdef __cplusplus
}
#endif

#endif
