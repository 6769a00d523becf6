/* Matrices to and from SuiteSparse's CHOLMOD. These calls are in a library of their own,
 * libspgpu_cholmod, so that libspgpu needs no SuiteSparse. All have finished on return. */
#ifndef SPGPU_CHOLMOD_H
#define SPGPU_CHOLMOD_H

#include <cholmod.h>
#include <spgpu/spgpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both take either width of index, and every xtype; a pattern's values are 1. Symmetric storage
 * means what it does to CHOLMOD: a complex matrix is Hermitian, a cholmod_sparse's entries in the
 * other triangle are ignored, and a triplet's move to the stored one, unconjugated. Complex values
 * as a real type are an error. For spgpuMatrixSetValues, the entries are in the order of
 * spgpuMatrixExportCsr. On failure *A is NULL. */
spgpuStatus_t spgpuMatrixCreateCholmodSparse(spgpuHandle_t handle, spgpuMatrix_t* A,
                                             spgpuType_t type, const cholmod_sparse* source,
                                             const char* options);
spgpuStatus_t spgpuMatrixCreateCholmodTriplet(spgpuHandle_t handle, spgpuMatrix_t* A,
                                              spgpuType_t type, const cholmod_triplet* source,
                                              const char* options);

/* Both give a new unsymmetric matrix in double precision, with the index width that common was
 * started for. CHOLMOD frees it. On failure *result is NULL. */
spgpuStatus_t spgpuMatrixExportCholmodSparse(spgpuHandle_t handle, spgpuMatrix_t A,
                                             cholmod_sparse** result, cholmod_common* common);
spgpuStatus_t spgpuMatrixExportCholmodTriplet(spgpuHandle_t handle, spgpuMatrix_t A,
                                              cholmod_triplet** result, cholmod_common* common);

#ifdef __cplusplus
}
#endif

#endif
