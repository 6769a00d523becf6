/* Conversion to HDIA, as ell_conv.h describes. Of duplicates, the last wins. hackOffsets has one
 * element more than there are hacks. The last is allocationHeight: the number of hdiaOffsets, and
 * of runs of hackSize values. */
#ifndef SPGPU_CLASSIC_HDIA_CONV_H
#define SPGPU_CLASSIC_HDIA_CONV_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

int getHdiaHacksCount(int hackSize, int rowsCount);

/* From DIA: a hack keeps the diagonals on which one of its values has a bit set. */
void computeHdiaHackOffsets(int* allocationHeight, int* hackOffsets, int hackSize,
                            const void* diaValues, int diaValuesPitch, int diagonals, int rowsCount,
                            spgpuType_t valuesType);
void diaToHdia(void* hdiaValues, int* hdiaOffsets, const int* hackOffsets, int hackSize,
               const void* diaValues, const int* diaOffsets, int diaValuesPitch, int diagonals,
               int rowsCount, spgpuType_t valuesType);

/* From COO: a hack keeps the diagonals on which it has an entry, in ascending order. */
void computeHdiaHackOffsetsFromCoo(int* allocationHeight, int* hackOffsets, int hackSize,
                                   int rowsCount, int columnsCount, int nonZerosCount,
                                   const int* cooRowIndices, const int* cooColsIndices,
                                   int cooBaseIndex);
void cooToHdia(void* hdiaValues, int* hdiaOffsets, const int* hackOffsets, int hackSize,
               int rowsCount, int columnsCount, int nonZerosCount, const int* cooRowIndices,
               const int* cooColsIndices, const void* cooValues, int cooBaseIndex,
               spgpuType_t valuesType);

/* The same, where a value is a block of blockSize elements, and sizes and indices count blocks. */
void bcooToBhdia(void* hdiaValues, int* hdiaOffsets, const int* hackOffsets, int hackSize,
                 int rowsCount, int columnsCount, int nonZerosCount, const int* cooRowIndices,
                 const int* cooColsIndices, const void* cooValues, int cooBaseIndex,
                 spgpuType_t valuesType, int blockSize);

#ifdef __cplusplus
}
#endif

#endif
