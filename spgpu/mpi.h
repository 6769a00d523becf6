/* A matrix whose rows are divided among MPI ranks. These calls are in a library of their own,
 * libspgpu_mpi, so that libspgpu needs no MPI.
 *
 * A collective call is made by all ranks, in the same order, on threads that may call MPI. If it
 * fails on any rank, it returns that rank's status on all, and spgpuErrorMessage names the rank and
 * the cause. Only a rank whose A, S, M or comm is null cannot tell the others. No collective call
 * can be captured in a CUDA graph.
 *
 * Ask MPI_Init_thread for at least MPI_THREAD_FUNNELED: the library runs OpenMP threads, but calls
 * MPI only on the thread that called it. */
#ifndef SPGPU_MPI_H
#define SPGPU_MPI_H

#include <mpi.h>
#include <spgpu/spgpu.h>

/* It may outlive its handle and its communicator. One thread at a time uses it and its solvers. */
typedef struct spgpuMpiMatrixStruct* spgpuMpiMatrix_t;

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. A device for spgpuCreate: the ranks of a node take its GPUs in turn. It is
 * SPGPU_DEVICE_HOST on all ranks unless every node has a GPU. */
spgpuStatus_t spgpuMpiChooseDevice(MPI_Comm comm, int* device);

/* Collective. Each rank gives its own rows, which follow those of the rank before it, as CSR with
 * global columns. cols is not the whole matrix's, but the rank's share: the elements of x that it
 * holds. So for a square matrix cols is rows. Either may be 0. The handles are all on GPUs or all
 * on the host. The rest is as for spgpuMatrixCreateCsr, whose format option applies to the rank's
 * own columns. There is one more:
 *   halo=auto|staged|direct   whether a GPU's messages pass through host memory, or MPI gets the
 *                             GPU's buffers; auto is staged, which every MPI can take */
spgpuStatus_t spgpuMpiMatrixCreateCsr(spgpuHandle_t handle, spgpuMpiMatrix_t* A, MPI_Comm comm,
                                      spgpuType_t type, int64_t rows, int64_t cols, int64_t nnz,
                                      spgpuIndex_t offsetType, const void* rowOffsets,
                                      const int64_t* colIndices, const void* values, int baseIndex,
                                      const char* options);

/* Collective, though it may also come after MPI_Finalize. NULL is ignored. */
spgpuStatus_t spgpuMpiMatrixDestroy(spgpuMpiMatrix_t A);

/* Collective, and otherwise as spgpuMatrixSetValues. If a value is too large for storage=fp32, the
 * others may have been taken. */
spgpuStatus_t spgpuMpiMatrixSetValues(spgpuHandle_t handle, spgpuMpiMatrix_t A, const void* values);

/* Collective, and otherwise as the calls without Mpi, for each rank's own rows. All ranks give the
 * same dimensions, or the same count of vectors. Constraint rows are counted within the rank. If an
 * array is refused on any rank, A is left without that kind of information on all. */

spgpuStatus_t spgpuMpiMatrixSetCoordinates(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                           spgpuLayout_t layout, int64_t nodes, int64_t dimensions,
                                           const double* coordinates, int64_t ld);
spgpuStatus_t spgpuMpiMatrixSetNearNullSpace(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                             spgpuLayout_t layout, int64_t count,
                                             const void* vectors, int64_t ld);
spgpuStatus_t spgpuMpiMatrixSetNullSpace(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                         spgpuLayout_t layout, int64_t count, const void* vectors,
                                         int64_t ld);
spgpuStatus_t spgpuMpiMatrixSetConstraintRows(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                              int64_t count, const int* rows, int baseIndex);

/* The next four are not collective, and any output may be NULL. */

/* Of the whole matrix. */
spgpuStatus_t spgpuMpiMatrixGetSize(spgpuMpiMatrix_t A, int64_t* rows, int64_t* cols, int64_t* nnz);

/* This rank's share. firstRow and firstCol count from 0. */
spgpuStatus_t spgpuMpiMatrixGetRange(spgpuMpiMatrix_t A, int64_t* firstRow, int64_t* rows,
                                     int64_t* firstCol, int64_t* cols);

/* As spgpuMatrixGetFormat, of the entries in this rank's own columns. */
spgpuStatus_t spgpuMpiMatrixGetFormat(spgpuMpiMatrix_t A, const char** name, const char** reason);

/* In a product with SPGPU_OP_N, this rank sends so many messages, which hold so many values for
 * each column. isStaged is 1 if they pass through pinned host memory, and 0 if MPI gets the
 * device's own buffers. */
spgpuStatus_t spgpuMpiMatrixGetHalo(spgpuMpiMatrix_t A, int64_t* messages, int64_t* values,
                                    int* isStaged);

/* Collective, and otherwise as spgpuXspmv and spgpuXspmm, on each rank's own rows of x and y. All
 * ranks give the same op, count and alpha. On return the halo has travelled, and the rest is
 * queued. The bits are the same on every run with the same division. */

spgpuStatus_t spgpuMpiSspmv(spgpuHandle_t handle, spgpuOperation_t op, float alpha,
                            spgpuMpiMatrix_t A, const float* x, float beta, float* y);
spgpuStatus_t spgpuMpiDspmv(spgpuHandle_t handle, spgpuOperation_t op, double alpha,
                            spgpuMpiMatrix_t A, const double* x, double beta, double* y);
spgpuStatus_t spgpuMpiCspmv(spgpuHandle_t handle, spgpuOperation_t op, cuFloatComplex alpha,
                            spgpuMpiMatrix_t A, const cuFloatComplex* x, cuFloatComplex beta,
                            cuFloatComplex* y);
spgpuStatus_t spgpuMpiZspmv(spgpuHandle_t handle, spgpuOperation_t op, cuDoubleComplex alpha,
                            spgpuMpiMatrix_t A, const cuDoubleComplex* x, cuDoubleComplex beta,
                            cuDoubleComplex* y);

spgpuStatus_t spgpuMpiSspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                            int64_t count, float alpha, spgpuMpiMatrix_t A, const float* X,
                            int64_t ldx, float beta, float* Y, int64_t ldy);
spgpuStatus_t spgpuMpiDspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                            int64_t count, double alpha, spgpuMpiMatrix_t A, const double* X,
                            int64_t ldx, double beta, double* Y, int64_t ldy);
spgpuStatus_t spgpuMpiCspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                            int64_t count, cuFloatComplex alpha, spgpuMpiMatrix_t A,
                            const cuFloatComplex* X, int64_t ldx, cuFloatComplex beta,
                            cuFloatComplex* Y, int64_t ldy);
spgpuStatus_t spgpuMpiZspmm(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                            int64_t count, cuDoubleComplex alpha, spgpuMpiMatrix_t A,
                            const cuDoubleComplex* X, int64_t ldx, cuDoubleComplex beta,
                            cuDoubleComplex* Y, int64_t ldy);

/* Collective. An ordinary solver, for which spgpuXsolve, spgpuSolverRefresh and spgpuSolverDestroy
 * are collective too. B, X and a preconditioner callback or object have the rank's own rows; norms
 * and results are those of the whole system. Options and tolerances are the same on all ranks, and
 * all or none have such a callback or object. Any rank may have a monitor, and may end the solve
 * for all. A must be square on every rank, unless the method is lsqr. */
spgpuStatus_t spgpuMpiSolverCreate(spgpuHandle_t handle, spgpuSolver_t* S, spgpuMpiMatrix_t A,
                                   const char* options);

/* Collective, and otherwise as spgpuPreconditionerCreate. A must be square on every rank.
 * spgpuXprecondition, spgpuPreconditionerRefresh and spgpuPreconditionerDestroy are then collective
 * too, on each rank's own rows, and one thread at a time may call them. M is for a Krylov method of
 * the caller's: spgpuSolverUsePreconditioner refuses one that spans several ranks. */
spgpuStatus_t spgpuMpiPreconditionerCreate(spgpuHandle_t handle, spgpuPreconditioner_t* M,
                                           spgpuMpiMatrix_t A, const char* options);

#ifdef __cplusplus
}
#endif

#endif
