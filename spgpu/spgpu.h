/* spgpu: sparse products at the speed of the memory bus, with the same bits on every run.
 *
 * A call that fails returns a status, leaves its outputs and objects as they were unless it says
 * otherwise, and explains itself through spgpuErrorMessage. Calls marked "queued" return before the
 * work is done, in the order of the handle's stream; on a host handle every call has finished when
 * it returns. */
#ifndef SPGPU_SPGPU_H
#define SPGPU_SPGPU_H

#include <stdint.h>

#define SPGPU_INSIDE_NEW_HEADER
#include "classic/core.h"
#include "classic/dia.h"
#include "classic/ell.h"
#include "classic/hdia.h"
#include "classic/hell.h"
#undef SPGPU_INSIDE_NEW_HEADER

#include "arrays.h"
#include "dense.h"

#define SPGPU_VERSION_MAJOR 1
#define SPGPU_VERSION_MINOR 0
#define SPGPU_VERSION_PATCH 0

typedef int spgpuLayout_t;
#define SPGPU_COL_MAJOR 0 /* Element (i, j) is at i + j * ld. */
#define SPGPU_ROW_MAJOR 1 /* Element (i, j) is at i * ld + j. */

/* A matrix belongs to a device, not to a handle: all handles of that device may use it at once,
 * and it may outlive them. */
typedef struct spgpuMatrixStruct* spgpuMatrix_t;

/* A solver belongs to a device too, and keeps its matrix alive. One thread at a time uses it. */
typedef struct spgpuSolverStruct* spgpuSolver_t;

/* Why a column's iterations ended, and the status that this calls for. */
typedef int spgpuSolverStop_t;
#define SPGPU_STOP_CONVERGED 0
#define SPGPU_STOP_ITERATIONS 1 /* SPGPU_NOT_CONVERGED: max-iterations was reached. */
#define SPGPU_STOP_STAGNATION 2 /* SPGPU_NOT_CONVERGED: restarts no longer lower the residual. */
#define SPGPU_STOP_MONITOR 3    /* SPGPU_NOT_CONVERGED: the monitor ended the solve. */
#define SPGPU_STOP_BREAKDOWN 4  /* SPGPU_BREAKDOWN: a restart did not cure it. */
#define SPGPU_STOP_INDEFINITE 5 /* SPGPU_BREAKDOWN: for CG, A or its preconditioner is. */
#define SPGPU_STOP_NOT_FINITE 6 /* SPGPU_BREAKDOWN: NaN or infinity came up. */
#define SPGPU_STOP_DIVERGENCE 7 /* SPGPU_BREAKDOWN: the residual grew until no digit was left. */

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Versions and statuses ---- */

/* Of the library that is running, as "1.0.0". */
const char* spgpuVersionString(void);

/* A few words for a status. */
const char* spgpuStatusString(spgpuStatus_t status);

/* Makes "call: cause" this thread's spgpuErrorMessage, and returns status. It is for libraries that
 * are built on this one. NULL stands for an empty string. */
spgpuStatus_t spgpuReportFailure(spgpuStatus_t status, const char* call, const char* cause);

/* ---- The device and its memory ---- */

/* What the handle runs on, and why; for instance why SPGPU_DEVICE_AUTO fell back to the host.
 * Either output may be NULL. The strings live as long as the handle. */
spgpuStatus_t spgpuGetDeviceName(spgpuHandle_t handle, const char** name, const char** reason);

/* Uninitialised memory on the handle's device. No bytes give NULL. */
spgpuStatus_t spgpuMalloc(spgpuHandle_t handle, void** pointer, int64_t bytes);

/* Releases what spgpuMalloc gave for the same device. NULL is ignored. */
spgpuStatus_t spgpuFree(spgpuHandle_t handle, void* pointer);

/* Copies in any direction, after the stream's earlier work. It has finished on return. */
spgpuStatus_t spgpuMemcpy(spgpuHandle_t handle, void* destination, const void* source,
                          int64_t bytes);

/* Waits for the current stream. */
spgpuStatus_t spgpuSynchronize(spgpuHandle_t handle);

/* ---- Matrices ----
 *
 * Creation copies from host or device arrays and has finished on return. Entries may come in any
 * order; every index is checked, duplicates are summed in the order given, and explicit zeros are
 * kept. rows and cols are below 2^31; baseIndex is 0 or 1. On failure *A is NULL.
 *
 * options is NULL or a string of key=value words:
 *   format=auto|csr|ell|hell|dia|hdia   auto, the default, decides from the structure
 *   hack=N                              the rows in a hack of hell and hdia; 32 by default
 *   updatable=no|yes                    whether spgpuMatrixSetValues may be called
 *   storage=native|fp32                 fp32 keeps the values of a double matrix as floats */

/* rowOffsets has rows + 1 elements, from baseIndex to nnz + baseIndex. */
spgpuStatus_t spgpuMatrixCreateCsr(spgpuHandle_t handle, spgpuMatrix_t* A, spgpuType_t type,
                                   int64_t rows, int64_t cols, int64_t nnz, spgpuIndex_t offsetType,
                                   const void* rowOffsets, spgpuIndex_t indexType,
                                   const void* colIndices, const void* values, int baseIndex,
                                   const char* options);

/* All three arrays have nnz elements. */
spgpuStatus_t spgpuMatrixCreateCoo(spgpuHandle_t handle, spgpuMatrix_t* A, spgpuType_t type,
                                   int64_t rows, int64_t cols, int64_t nnz, spgpuIndex_t indexType,
                                   const void* rowIndices, const void* colIndices,
                                   const void* values, int baseIndex, const char* options);

/* Reads a Matrix Market file: plain, gzip, or in a .tar.gz of the SuiteSparse collection.
 * A real file may be read as a complex type, but not the reverse. For spgpuMatrixSetValues, the
 * entries are in the order of spgpuMatrixExportCsr. */
spgpuStatus_t spgpuMatrixRead(spgpuHandle_t handle, spgpuMatrix_t* A, spgpuType_t type,
                              const char* path, const char* options);

/* NULL is ignored. Work that is queued on the matrix finishes first. */
spgpuStatus_t spgpuMatrixDestroy(spgpuMatrix_t A);

/* New values for the old pattern, as many and in the same order as at creation, from the host or
 * the device. The matrix keeps its addresses, so captured graphs see them. Queued and capturable
 * if the values are on the matrix's GPU and storage is native; otherwise finished on return.
 * Once it has been captured, the matrix builds no transpose that it does not have yet. */
spgpuStatus_t spgpuMatrixSetValues(spgpuHandle_t handle, spgpuMatrix_t A, const void* values);

/* Does what the first product of this shape would do before it multiplies: builds the transpose,
 * sizes the current stream's scratch and loads the kernels. spmv is SPGPU_COL_MAJOR, count 1. */
spgpuStatus_t spgpuMatrixPrepare(spgpuHandle_t handle, spgpuMatrix_t A, spgpuOperation_t op,
                                 spgpuLayout_t layout, int64_t count);

/* In the next four, any output may be NULL. */

/* nnz counts duplicates once. */
spgpuStatus_t spgpuMatrixGetSize(spgpuMatrix_t A, int64_t* rows, int64_t* cols, int64_t* nnz);

/* The type of its products, whatever the option storage says. */
spgpuStatus_t spgpuMatrixGetType(spgpuMatrix_t A, spgpuType_t* type);

/* The layout's name, and why it was chosen. The strings live as long as the matrix. Names other
 * than those of the format option may change between releases. */
spgpuStatus_t spgpuMatrixGetFormat(spgpuMatrix_t A, const char** name, const char** reason);

/* The bytes held for the matrix itself, for its transpose if that is built, and for the maps
 * that updatable=yes keeps. */
spgpuStatus_t spgpuMatrixGetBytes(spgpuMatrix_t A, int64_t* matrixBytes, int64_t* transposeBytes,
                                  int64_t* updateBytes);

/* Writes the matrix as CSR with ascending columns, to the host or the device: rows + 1 offsets,
 * and nnz columns and values. It has finished on return. If memory runs out, the offsets and
 * columns may have been written. */
spgpuStatus_t spgpuMatrixExportCsr(spgpuHandle_t handle, spgpuMatrix_t A, spgpuIndex_t offsetType,
                                   void* rowOffsets, spgpuIndex_t indexType, void* colIndices,
                                   void* values, int baseIndex);

/* Writes the min(rows, cols) values of the diagonal, zero where there is no entry, to the host or
 * the device. It has finished on return. */
spgpuStatus_t spgpuMatrixExportDiagonal(spgpuHandle_t handle, spgpuMatrix_t A, void* diagonal);

/* ---- Matrix Market files, beside spgpuMatrixRead ----
 *
 * Each call has finished on return. "-" is standard input or output. What is written reads back to
 * the bit, is compressed if path ends in .gz, and appears under that name only once it is whole. */

/* As a general coordinate file. */
spgpuStatus_t spgpuMatrixWrite(spgpuHandle_t handle, spgpuMatrix_t A, const char* path);

/* Reads any file as a dense, column-major block without gaps, into new memory on the handle's
 * device that spgpuFree releases. rows and cols may be NULL. On failure *values is NULL. */
spgpuStatus_t spgpuArrayRead(spgpuHandle_t handle, void** values, spgpuType_t type, int64_t* rows,
                             int64_t* cols, const char* path);

/* Writes a column-major block, from the host or the device, as an array file. */
spgpuStatus_t spgpuArrayWrite(spgpuHandle_t handle, const void* values, spgpuType_t type,
                              int64_t rows, int64_t cols, int64_t ld, const char* path);

/* ---- Products: y = alpha * op(A) * x + beta * y, for one column or for count of them ----
 *
 * Queued, and the same bits on every run. Once prepared, by spgpuMatrixPrepare or a first call of
 * that shape, a product neither allocates nor waits and can be captured in a CUDA graph.
 * The arrays must be reachable from the handle's device, and must not overlap. beta = 0 never
 * reads y; alpha = 0 reads neither A nor x, which may then be NULL. */

spgpuStatus_t spgpuSspmv(spgpuHandle_t handle, spgpuOperation_t op, float alpha, spgpuMatrix_t A,
                         const float* x, float beta, float* y);
spgpuStatus_t spgpuDspmv(spgpuHandle_t handle, spgpuOperation_t op, double alpha, spgpuMatrix_t A,
                         const double* x, double beta, double* y);
spgpuStatus_t spgpuCspmv(spgpuHandle_t handle, spgpuOperation_t op, cuFloatComplex alpha,
                         spgpuMatrix_t A, const cuFloatComplex* x, cuFloatComplex beta,
                         cuFloatComplex* y);
spgpuStatus_t spgpuZspmv(spgpuHandle_t handle, spgpuOperation_t op, cuDoubleComplex alpha,
                         spgpuMatrix_t A, const cuDoubleComplex* x, cuDoubleComplex beta,
                         cuDoubleComplex* y);

spgpuStatus_t spgpuSspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                         int64_t count, float alpha, spgpuMatrix_t A, const float* X, int64_t ldx,
                         float beta, float* Y, int64_t ldy);
spgpuStatus_t spgpuDspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                         int64_t count, double alpha, spgpuMatrix_t A, const double* X, int64_t ldx,
                         double beta, double* Y, int64_t ldy);
spgpuStatus_t spgpuCspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                         int64_t count, cuFloatComplex alpha, spgpuMatrix_t A,
                         const cuFloatComplex* X, int64_t ldx, cuFloatComplex beta,
                         cuFloatComplex* Y, int64_t ldy);
spgpuStatus_t spgpuZspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                         int64_t count, cuDoubleComplex alpha, spgpuMatrix_t A,
                         const cuDoubleComplex* X, int64_t ldx, cuDoubleComplex beta,
                         cuDoubleComplex* Y, int64_t ldy);

/* ---- Solvers for A * X = B ----
 *
 * options is NULL or a string of key=value words. The first value is the default:
 *   method=gmres|cg|bicgstab|block-cg|block-gmres
 *   preconditioner=none|jacobi|block-jacobi|chebyshev
 *   rtol=1e-8              1e-5 in single precision
 *   atol=0                 a column has converged when |b - A x| <= max(rtol |b|, atol)
 *   max-iterations=10000   for each column
 *   restart=30             the iterations in a cycle of gmres and block-gmres
 *   jacobi-block=4         the rows in a block of block-jacobi, up to 32
 *   chebyshev-degree=4     the products in an application of chebyshev
 *   check-every=256        the most iterations that are queued before the host looks in
 *   graph=auto|no|yes      whether iterations replay as a CUDA graph; auto does without callbacks
 * All norms are Euclidean. */

/* Queues Y = A * X, or a preconditioner's Y = inverse(M) * X, on the handle's current stream. Both
 * are count column-major columns of the solver's type, on its device. The map must be linear and
 * stay the same during a solve, and may be called a few times more than the iterations need. Any
 * status but SPGPU_SUCCESS ends the solve with that status; the two that promise results become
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

/* A must be square. A preconditioner that cannot be built, as from a zero on the diagonal, is an
 * SPGPU_INVALID_ARGUMENT: here, or for an updatable matrix in the solve. On failure *S is NULL. */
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

/* NULL removes it. */
spgpuStatus_t spgpuSolverSetMonitor(spgpuSolver_t S, spgpuSolverMonitor_t monitor, void* data);

/* Solves for count column-major columns on the handle's device. X holds the first guess, and must
 * not overlap B. It has finished on return, gives the same bits on every run, and cannot be
 * captured. After spgpuMatrixSetValues it rebuilds the preconditioner. A column of zeros in B gives
 * zeros. Unless every column has converged, the status is SPGPU_BREAKDOWN if any column calls for
 * it and else SPGPU_NOT_CONVERGED; X then holds the last iterates that were sound. After any other
 * failure in mid-solve it may have been improved. */
spgpuStatus_t spgpuSsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count, const float* B,
                          int64_t ldb, float* X, int64_t ldx);
spgpuStatus_t spgpuDsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count, const double* B,
                          int64_t ldb, double* X, int64_t ldx);
spgpuStatus_t spgpuCsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count,
                          const cuFloatComplex* B, int64_t ldb, cuFloatComplex* X, int64_t ldx);
spgpuStatus_t spgpuZsolve(spgpuHandle_t handle, spgpuSolver_t S, int64_t count,
                          const cuDoubleComplex* B, int64_t ldb, cuDoubleComplex* X, int64_t ldx);

/* Of one column of the last solve whose arguments were accepted. residual is the true |b - A x| of
 * the X that it returned, and relativeResidual is that over |b|. Any output may be NULL. */
spgpuStatus_t spgpuSolverGetResult(spgpuSolver_t S, int64_t column, spgpuSolverStop_t* stop,
                                   int64_t* iterations, double* residual, double* relativeResidual);

/* One word for it: "converged", "iterations", "stagnation", "monitor", "breakdown", "indefinite",
 * "not-finite" or "divergence". */
const char* spgpuSolverStopString(spgpuSolverStop_t stop);

#ifdef __cplusplus
}
#endif

#endif
