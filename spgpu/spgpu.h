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

#include "algebra.h"
#include "arrays.h"
#include "batch.h"
#include "dense.h"
#include "eigen.h"
#include "handle.h"
#include "matrix.h"
#include "preconditioner.h"
#include "solver.h"
#include "triangular.h"

#define SPGPU_VERSION_MAJOR 1
#define SPGPU_VERSION_MINOR 1
#define SPGPU_VERSION_PATCH 0

#endif
