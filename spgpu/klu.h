/* A direct factorisation, by SuiteSparse's KLU. This call is in libspgpu_cholmod, so that libspgpu
 * needs no SuiteSparse. */
#ifndef SPGPU_KLU_H
#define SPGPU_KLU_H

#include <spgpu/spgpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lets the solvers and preconditioners that the handle creates from now on use KLU. They can then
 * have preconditioner=klu. The factors are found on the host, and applied on the handle's device.
 */
spgpuStatus_t spgpuEnableKlu(spgpuHandle_t handle);

#ifdef __cplusplus
}
#endif

#endif
