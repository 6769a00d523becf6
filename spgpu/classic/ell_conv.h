/* Conversion to ELL, on the host, into arrays that the caller allocates. Entries may come in any
 * order, and padding gets the value 0. A call that fails writes nothing, returns -1 if it returns
 * anything, and leaves its status for spgpuGetLastStatus(NULL). */
#ifndef SPGPU_CLASSIC_ELL_CONV_H
#define SPGPU_CLASSIC_ELL_CONV_H

#include <string.h>

#include "ell.h"

#ifdef __cplusplus
extern "C" {
#endif

/* rowsCount, rounded up to a multiple of 32. */
int computeEllAllocPitch(int rowsCount);

/* The number of entries in each row, and the greatest. The name is spelt as spGPU has it. */
void computeEllRowLenghts(int* ellRowLengths, int* ellMaxRowSize, int rowsCount, int nonZerosCount,
                          const int* cooRowIndices, int cooBaseIndex);

/* Each row keeps its entries in the order given, duplicates too. Padding gets the column
 * ellBaseIndex. Pitches are in elements. */
void cooToEll(void* ellValues, int* ellIndices, int ellValuesPitch, int ellIndicesPitch,
              int ellMaxRowSize, int ellBaseIndex, int rowsCount, int nonZerosCount,
              const int* cooRowIndices, const int* cooColsIndices, const void* cooValues,
              int cooBaseIndex, spgpuType_t valuesType);

/* Copies the rows, longest first, and among equals the later first. New row r was row rIdx[r]. */
void ellToOell(int* rIdx, void* dstEllValues, int* dstEllIndices, int* dstRs,
               const void* srcEllValues, const int* srcEllIndices, const int* srcRs,
               int ellValuesPitch, int ellIndicesPitch, int rowsCount, spgpuType_t valuesType);

#ifdef __cplusplus
}
#endif

#endif
