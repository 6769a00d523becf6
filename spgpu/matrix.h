/* Sparse matrices, their files and their products. Include <spgpu/spgpu.h> for them. */
#ifndef SPGPU_MATRIX_H
#define SPGPU_MATRIX_H

#include "arrays.h"
#include "dense.h"

typedef int spgpuLayout_t;
#define SPGPU_COL_MAJOR 0 /* Element (i, j) is at i + j * ld. */
#define SPGPU_ROW_MAJOR 1 /* Element (i, j) is at i * ld + j. */

/* A matrix belongs to a device, not to a handle: all handles of that device may use it at once,
 * and it may outlive them. */
typedef struct spgpuMatrixStruct* spgpuMatrix_t;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Matrices ----
 *
 * Creation copies from host or device arrays and has finished on return. Entries may come in any
 * order; every index is checked, duplicates are summed in the order given, and explicit zeros are
 * kept. rows and cols are below 2^31; baseIndex is 0 or 1. On failure *A is NULL.
 *
 * options is NULL or a string of key=value words. The first value is the default:
 *   format=auto|csr|ell|hell|dia|hdia   auto, the default, decides from the structure
 *   hack=32                             the rows in a hack of hell and hdia
 *   updatable=no|yes                    whether spgpuMatrixSetValues may be called
 *   storage=native|fp32                 fp32 keeps the values of a double matrix as floats
 *   symmetry=unknown|symmetric|hermitian  a promise for these values and all later ones; it is
 *                                       checked exactly, and both triangles must be given
 *   compression=auto|none               none keeps symmetric and repeated values as any others
 *   clustering=auto|none                none keeps no second copy for products with many columns */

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

/* Reads a file in Matrix Market, Harwell-Boeing, Rutherford-Boeing, .npy or PETSc's binary form:
 * plain, gzip, or in a .tar.gz of the SuiteSparse collection.
 * A real file may be read as a complex type, but not the reverse. For spgpuMatrixSetValues, the
 * entries are in the order of spgpuMatrixExportCsr. There are two more options, for what a PETSc
 * file does not say. With auto, a file is refused if it shows signs of the other meaning:
 *   petsc-matrix=auto|general|symmetric|hermitian   what an upper triangle stands for
 *   petsc-values=auto|double|complex-float          what values of 8 bytes are */
spgpuStatus_t spgpuMatrixRead(spgpuHandle_t handle, spgpuMatrix_t* A, spgpuType_t type,
                              const char* path, const char* options);

/* NULL is ignored. Work that is queued on the matrix finishes first. */
spgpuStatus_t spgpuMatrixDestroy(spgpuMatrix_t A);

/* New values for the old pattern, as many and in the same order as at creation, from the host or
 * the device. The matrix keeps its addresses, so captured graphs see them. Queued and capturable
 * if the values are on the matrix's GPU and storage is native; otherwise finished on return.
 * Once it has been captured, the matrix builds no transpose or triangle that it does not have yet.
 */
spgpuStatus_t spgpuMatrixSetValues(spgpuHandle_t handle, spgpuMatrix_t A, const void* values);

/* The next four tell solvers and preconditioners about the unknowns, and change no product. Each
 * copies an array from the host or the device, and has finished on return. An empty one takes back
 * the one before. A preconditioner follows them as it follows new values, but with a full set-up.
 */

/* For amg: a row for each node, or for each unknown, with 1 to 3 columns. The unknowns of a node
 * must be neighbouring rows of A, and equally many for all nodes, up to 32. The first two or three
 * are taken for displacements. */
spgpuStatus_t spgpuMatrixSetCoordinates(spgpuHandle_t handle, spgpuMatrix_t A, spgpuLayout_t layout,
                                        int64_t nodes, int64_t dimensions,
                                        const double* coordinates, int64_t ld);

/* Up to 32 vectors x for which A * x is nearly zero away from the boundary, such as the rigid-body
 * modes of a solid. They have A's type and rows, and take the place of those from coordinates. */
spgpuStatus_t spgpuMatrixSetNearNullSpace(spgpuHandle_t handle, spgpuMatrix_t A,
                                          spgpuLayout_t layout, int64_t count, const void* vectors,
                                          int64_t ld);

/* Up to 32 vectors x with A * x = 0, in the same form, for a square A. They need not be orthogonal.
 * A solve adds none of them to X, and has converged when the rest of the residual is small: the
 * solver's fact `inconsistency` says how much of B lay along them. */
spgpuStatus_t spgpuMatrixSetNullSpace(spgpuHandle_t handle, spgpuMatrix_t A, spgpuLayout_t layout,
                                      int64_t count, const void* vectors, int64_t ld);

/* For schur: the rows of a saddle point's second block, such as the pressures, in any order. */
spgpuStatus_t spgpuMatrixSetConstraintRows(spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,
                                           const int* rows, int baseIndex);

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

/* The bytes held for the matrix itself, for the transpose, the triangles and the clustered copies
 * that calls have built, and for what updatable=yes keeps. */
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

/* ---- Files, beside spgpuMatrixRead ----
 *
 * Each call has finished on return. "-" is standard input or output. What is written reads back to
 * the bit, is compressed if path ends in .gz, and appears under that name only once it is whole. */

/* As a general coordinate file of Matrix Market. */
spgpuStatus_t spgpuMatrixWrite(spgpuHandle_t handle, spgpuMatrix_t A, const char* path);

/* Reads a dense, column-major block without gaps, into new memory on the handle's device that
 * spgpuFree releases. It takes the files that spgpuMatrixRead does, and plain numbers or CSV. Of a
 * Harwell-Boeing or PETSc file that holds a sparse matrix, it reads the right-hand sides.
 * rows and cols may be NULL. On failure *values is NULL. */
spgpuStatus_t spgpuArrayRead(spgpuHandle_t handle, void** values, spgpuType_t type, int64_t* rows,
                             int64_t* cols, const char* path);

/* The same, with the two options of spgpuMatrixRead that are about the file. */
spgpuStatus_t spgpuArrayReadAs(spgpuHandle_t handle, void** values, spgpuType_t type, int64_t* rows,
                               int64_t* cols, const char* path, const char* options);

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

#ifdef __cplusplus
}
#endif

#endif
