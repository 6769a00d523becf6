/* Conversion from ELL to HELL, as ell_conv.h describes. */
#ifndef SPGPU_CLASSIC_HELL_CONV_H
#define SPGPU_CLASSIC_HELL_CONV_H

#include <string.h>

#include "hell.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The values and the columns each need allocationHeight * hackSize elements. */
void computeHellAllocSize(int* allocationHeight, int hackSize, int rowsCount,
                          const int* ellRowLengths);

/* Writes one offset for each hack, and none after the last. Columns keep their base. */
void ellToHell(void* hellValues, int* hellIndices, int* hackOffsets, int hackSize,
               const void* ellValues, const int* ellIndices, int ellValuesPitch,
               int ellIndicesPitch, int* ellRowLengths, int rowsCount, spgpuType_t valuesType);

#ifdef __cplusplus
}
#endif

#endif
