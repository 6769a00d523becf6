/* spGPU's first header: the handle, the calls on vectors, and a few macros. */
#ifndef SPGPU_CLASSIC_CORE_H
#define SPGPU_CLASSIC_CORE_H

#include "../handle.h"

/* Some clients call these with no prototype in scope, which would garble their float scalars. */
#include "vector.h"

#endif

/* These have no prefix, so a program gets them only by including one of spGPU's headers itself. It
 * may do that after spgpu.h, which is why they stand outside the guard. */
#ifndef SPGPU_INSIDE_NEW_HEADER
/* They say on which side a pointer's memory lies, and mean nothing to the compiler. */
#define __host
#define __device

#define cuFloatComplex_isZero(a) ((a).x == 0.0f && (a).y == 0.0f)
#define cuDoubleComplex_isZero(a) ((a).x == 0.0 && (a).y == 0.0)
#define cuFloatComplex_isNotZero(a) (!cuFloatComplex_isZero(a))
#define cuDoubleComplex_isNotZero(a) (!cuDoubleComplex_isZero(a))
#endif
