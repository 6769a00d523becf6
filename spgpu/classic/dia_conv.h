/* Conversion to DIA, as ell_conv.h describes. Of duplicates, the last wins. */
#ifndef SPGPU_CLASSIC_DIA_CONV_H
#define SPGPU_CLASSIC_DIA_CONV_H

#include <string.h>

#include "dia.h"

#ifdef __cplusplus
extern "C" {
#endif

/* rowsCount, rounded up to a multiple of 32. */
int computeDiaAllocPitch(int rowsCount);

/* The diagonals that have an entry. The indices may count from 0 or 1. */
int computeDiaDiagonalsCount(int rowsCount, int columnsCount, int nonZerosCount,
                             const int* cooRowIndices, const int* cooColsIndices);

/* The offsets ascend. */
void coo2dia(void* values, int* offsets, int valuesPitch, int diagonals, int rowsCount,
             int columnsCount, int nonZerosCount, const int* cooRowIndices,
             const int* cooColsIndices, const void* cooValues, int cooBaseIndex,
             spgpuType_t valuesType);

#ifdef __cplusplus
}
#endif

#endif
