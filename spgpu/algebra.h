/* Products, sums and transposes of sparse matrices. Include <spgpu/spgpu.h> for them. */
#ifndef SPGPU_ALGEBRA_H
#define SPGPU_ALGEBRA_H

#include "matrix.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The next six make a new matrix C, with the options of spgpuMatrixCreateCsr, and have finished on
 * return. The operands have one type, which is C's. The pattern of C follows from their patterns
 * alone, so entries that cancel stay as zeros. Its values have the same bits on every run. A result
 * that would not fit is an SPGPU_OUTOFMEMORY whose message has its size. On failure *C is NULL. */

/* C = opA(A) * opB(B) */
spgpuStatus_t spgpuMatrixMultiply(spgpuHandle_t handle, spgpuMatrix_t* C, spgpuOperation_t opA,
                                  spgpuMatrix_t A, spgpuOperation_t opB, spgpuMatrix_t B,
                                  const char* options);

/* C = alpha * opA(A) + beta * opB(B). A factor of 0 keeps its matrix's pattern in C, but not a NaN
 * or an infinity in its values. */
spgpuStatus_t spgpuSmatrixAdd(spgpuHandle_t handle, spgpuMatrix_t* C, float alpha,
                              spgpuOperation_t opA, spgpuMatrix_t A, float beta,
                              spgpuOperation_t opB, spgpuMatrix_t B, const char* options);
spgpuStatus_t spgpuDmatrixAdd(spgpuHandle_t handle, spgpuMatrix_t* C, double alpha,
                              spgpuOperation_t opA, spgpuMatrix_t A, double beta,
                              spgpuOperation_t opB, spgpuMatrix_t B, const char* options);
spgpuStatus_t spgpuCmatrixAdd(spgpuHandle_t handle, spgpuMatrix_t* C, cuFloatComplex alpha,
                              spgpuOperation_t opA, spgpuMatrix_t A, cuFloatComplex beta,
                              spgpuOperation_t opB, spgpuMatrix_t B, const char* options);
spgpuStatus_t spgpuZmatrixAdd(spgpuHandle_t handle, spgpuMatrix_t* C, cuDoubleComplex alpha,
                              spgpuOperation_t opA, spgpuMatrix_t A, cuDoubleComplex beta,
                              spgpuOperation_t opB, spgpuMatrix_t B, const char* options);

/* C = op(A). SPGPU_OP_N makes a copy, for example in another format. */
spgpuStatus_t spgpuMatrixTranspose(spgpuHandle_t handle, spgpuMatrix_t* C, spgpuOperation_t op,
                                   spgpuMatrix_t A, const char* options);

/* Computes the values of C again, from the present values of its operands, and has finished on
 * return. C must have been made by one of the calls above with updatable=yes; it then keeps its
 * operands alive. It keeps its addresses, as for spgpuMatrixSetValues. An operand that was itself
 * computed is not recomputed. */
spgpuStatus_t spgpuMatrixRecompute(spgpuHandle_t handle, spgpuMatrix_t C);

#ifdef __cplusplus
}
#endif

#endif
