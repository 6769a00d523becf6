/* Conversion from COO to blocks, as ell_conv.h describes. Indices count from 0. Of duplicates, the
 * last wins. */
#ifndef SPGPU_CLASSIC_COO_CONV_H
#define SPGPU_CLASSIC_COO_CONV_H

#include <string.h>

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The blocks that have an entry. */
int computeBcooSize(int blockRows, int blockCols, const int* rows, const int* cols, int nonZeros);

/* Writes those blocks in the order of their first entries, each column by column. */
void cooToBcoo(int* bRows, int* bCols, void* blockValues, int blockRows, int blockCols,
               const int* rows, const int* cols, const void* values, int nonZeros,
               spgpuType_t valuesType);

#ifdef __cplusplus
}
#endif

#endif
