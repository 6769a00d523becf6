// Entry points for the classic converters.
#include "formats/classic/converters.hpp"

#include <algorithm>
#include <climits>

#include "formats/ellpack.hpp"
#include "spgpu/boundary/objects.hpp"
#include "spgpu/classic/coo_conv.h"
#include "spgpu/classic/dia_conv.h"
#include "spgpu/classic/ell_conv.h"
#include "spgpu/classic/hdia_conv.h"
#include "spgpu/classic/hell_conv.h"

using namespace spgpu;
using namespace spgpu::classic;

namespace {

template <class Body>
int counted(const char* call, const Body& body) {
  int result = -1;
  guardClassic(call, [&] { result = static_cast<int>(body()); });
  return result;
}

/// As everywhere in the classic calls, a negative size is none.
int sized(int size) {
  return greater(size, 0);
}

template <class T>
T* array(const char* name, T* data, int64_t count) {
  requireArray(name, data, count, 1);
  return data;
}

int64_t valueSize(spgpuType_t type) {
  require(spgpuSizeOf(type) > 0, "valuesType is ", type, ", which is no SPGPU_TYPE_");
  return static_cast<int64_t>(spgpuSizeOf(type));
}

Values valuesIn(const char* name, void* data, int64_t count, int64_t size) {
  return {static_cast<unsigned char*>(array(name, data, count)), size};
}

ConstValues valuesIn(const char* name, const void* data, int64_t count, int64_t size) {
  return {static_cast<const unsigned char*>(array(name, data, count)), size};
}

/// Returns the greatest.
int checkRange(const char* name, const int* numbers, int count, int64_t least, int64_t most) {
  const int* end = array(name, numbers, count) + count;
  const int* outside =
      std::find_if(numbers, end, [=](int number) { return number < least || number > most; });
  if (outside != end) {
    fail(Status::invalidArgument, name, '[', outside - numbers, "] is ", *outside, ", outside ",
         least, " to ", most);
  }
  return count > 0 ? *std::max_element(numbers, end) : 0;
}

/// `slack` admits indices that count from 1 where the base is not known.
Coordinates checked(Coordinates coo, int slack = 0) {
  coo = {sized(coo.rows), sized(coo.cols), coo.rows > 0 ? sized(coo.entries) : 0,
         coo.rowIndices,  coo.colIndices,  coo.base};
  checkRange("cooRowIndices", coo.rowIndices, coo.entries, coo.base,
             coo.rows - 1L + coo.base + slack);
  checkRange("cooColsIndices", coo.colIndices, coo.entries, coo.base,
             coo.cols - 1L + coo.base + slack);
  return coo;
}

template <class Data, class Index>
auto checkedEll(const char* valuesName, Data* data, const char* indicesName, Index* indices,
                int valuesPitch, int indicesPitch, int rows, int width, spgpuType_t type) {
  const auto checkedValues = valuesIn(valuesName, data, width, valueSize(type));
  const int least = width > 0 ? rows : INT_MIN;
  return EllOf<std::remove_const_t<decltype(checkedValues)>, Index>{
      checkedValues, array(indicesName, indices, width),
      atLeast("ellValuesPitch", valuesPitch, least),
      atLeast("ellIndicesPitch", indicesPitch, least)};
}

Dia checkedDia(const void* data, int pitch, int diagonals, int rows, spgpuType_t type) {
  const int kept = rows > 0 ? sized(diagonals) : 0;
  return {valuesIn("diaValues", data, kept, valueSize(type)),
          atLeast("diaValuesPitch", pitch, kept > 0 ? rows : INT_MIN), kept, sized(rows)};
}

void deliverOffsets(const Buffer<int64_t>& offsets, int* allocationHeight, int* hackOffsets) {
  array("hackOffsets", hackOffsets, 1);
  *array("allocationHeight", allocationHeight, 1) = static_cast<int>(offsets[offsets.size() - 1]);
  std::copy_n(offsets.data(), offsets.size(), hackOffsets);
}

/// The arrays were sized by the caller's offsets, so others would overrun them.
void requireOffsets(const Buffer<int64_t>& offsets, const int* hackOffsets) {
  array("hackOffsets", hackOffsets, 1);
  for (int64_t hack = 0; hack < offsets.size(); ++hack) {
    require(hackOffsets[hack] == offsets[hack], "hackOffsets[", hack, "] is ", hackOffsets[hack],
            ", but this matrix and hack size give ", offsets[hack]);
  }
}

int64_t pitchOf(int rows) {
  require(rows <= INT_MAX - INT_MAX % bandRows, "rowsCount is ", rows,
          ", whose pitch no int can hold");
  return rows > 0 ? pitchFor(rows) : 0;
}

void convertToHdia(void* hdiaValues, int* hdiaOffsets, const int* hackOffsets, int hackSize,
                   const Coordinates& given, const void* cooValues, int64_t size) {
  const Coordinates coo = checked(given);
  if (coo.rows == 0) return;
  const Groups groups = groupByDiagonal(coo, atLeast("hackSize", hackSize, 1));
  requireOffsets(groups.pattern.offsets, hackOffsets);
  fillDiagonals(coo, valuesIn("cooValues", cooValues, coo.entries, size), groups, hackSize,
                hackSize, valuesIn("hdiaValues", hdiaValues, coo.entries, size),
                array("hdiaOffsets", hdiaOffsets, coo.entries));
}

Coordinates checkedForBlocks(const int* rows, const int* cols, int nonZeros) {
  return {checkRange("rows", rows, sized(nonZeros), 0, INT_MAX),
          checkRange("cols", cols, sized(nonZeros), 0, INT_MAX),
          sized(nonZeros),
          rows,
          cols,
          0};
}

BlockShape checkedBlock(int blockRows, int blockCols) {
  return {atLeast("blockRows", blockRows, 1), atLeast("blockCols", blockCols, 1)};
}

}  // namespace

int computeEllAllocPitch(int rowsCount) {
  return counted(__func__, [&] { return pitchOf(rowsCount); });
}

int computeDiaAllocPitch(int rowsCount) {
  return counted(__func__, [&] { return pitchOf(rowsCount); });
}

void computeEllRowLenghts(int* ellRowLengths, int* ellMaxRowSize, int rowsCount, int nonZerosCount,
                          const int* cooRowIndices, int cooBaseIndex) {
  guardClassic(__func__, [&] {
    const Coordinates coo{sized(rowsCount), 0,       rowsCount > 0 ? sized(nonZerosCount) : 0,
                          cooRowIndices,    nullptr, cooBaseIndex};
    checkRange("cooRowIndices", cooRowIndices, coo.entries, coo.base, coo.rows - 1L + coo.base);
    int* longest = array("ellMaxRowSize", ellMaxRowSize, 1);
    *longest = countRowLengths(coo, array("ellRowLengths", ellRowLengths, coo.rows));
  });
}

void cooToEll(void* ellValues, int* ellIndices, int ellValuesPitch, int ellIndicesPitch,
              int ellMaxRowSize, int ellBaseIndex, int rowsCount, int nonZerosCount,
              const int* cooRowIndices, const int* cooColsIndices, const void* cooValues,
              int cooBaseIndex, spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    const Coordinates coo =
        checked({rowsCount, INT_MAX, nonZerosCount, cooRowIndices, cooColsIndices, cooBaseIndex});
    if (coo.rows == 0) return;
    const int width = sized(ellMaxRowSize);
    fillEll(coo, valuesIn("cooValues", cooValues, coo.entries, valueSize(valuesType)),
            checkedEll("ellValues", ellValues, "ellIndices", ellIndices, ellValuesPitch,
                       ellIndicesPitch, coo.rows, width, valuesType),
            width, ellBaseIndex);
  });
}

void ellToOell(int* rIdx, void* dstEllValues, int* dstEllIndices, int* dstRs,
               const void* srcEllValues, const int* srcEllIndices, const int* srcRs,
               int ellValuesPitch, int ellIndicesPitch, int rowsCount, spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    if (rowsCount <= 0) return;
    const int width = checkRange("srcRs", srcRs, rowsCount, 0, INT_MAX);
    sortEllRows(rowsCount,
                checkedEll("srcEllValues", srcEllValues, "srcEllIndices", srcEllIndices,
                           ellValuesPitch, ellIndicesPitch, rowsCount, width, valuesType),
                srcRs,
                checkedEll("dstEllValues", dstEllValues, "dstEllIndices", dstEllIndices,
                           ellValuesPitch, ellIndicesPitch, rowsCount, width, valuesType),
                array("dstRs", dstRs, rowsCount), array("rIdx", rIdx, rowsCount));
  });
}

void computeHellAllocSize(int* allocationHeight, int hackSize, int rowsCount,
                          const int* ellRowLengths) {
  guardClassic(__func__, [&] {
    checkRange("ellRowLengths", ellRowLengths, sized(rowsCount), 0, INT_MAX);
    const Buffer<int64_t> heights =
        stackHacks(sized(rowsCount), ellRowLengths, atLeast("hackSize", hackSize, 1));
    *array("allocationHeight", allocationHeight, 1) = static_cast<int>(heights[heights.size() - 1]);
  });
}

void ellToHell(void* hellValues, int* hellIndices, int* hackOffsets, int hackSize,
               const void* ellValues, const int* ellIndices, int ellValuesPitch,
               int ellIndicesPitch, int* ellRowLengths, int rowsCount, spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    if (rowsCount <= 0) return;
    const int width = checkRange("ellRowLengths", ellRowLengths, rowsCount, 0, INT_MAX);
    fillHell(rowsCount,
             checkedEll("ellValues", ellValues, "ellIndices", ellIndices, ellValuesPitch,
                        ellIndicesPitch, rowsCount, width, valuesType),
             ellRowLengths, atLeast("hackSize", hackSize, 1),
             valuesIn("hellValues", hellValues, width, valueSize(valuesType)),
             array("hellIndices", hellIndices, width), array("hackOffsets", hackOffsets, 1));
  });
}

int computeDiaDiagonalsCount(int rowsCount, int columnsCount, int nonZerosCount,
                             const int* cooRowIndices, const int* cooColsIndices) {
  return counted(__func__, [&] {
    const Coordinates coo =
        checked({rowsCount, columnsCount, nonZerosCount, cooRowIndices, cooColsIndices, 0}, 1);
    return groupByDiagonal(coo, INT_MAX).count();
  });
}

void coo2dia(void* values, int* offsets, int valuesPitch, int diagonals, int rowsCount,
             int columnsCount, int nonZerosCount, const int* cooRowIndices,
             const int* cooColsIndices, const void* cooValues, int cooBaseIndex,
             spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    const Coordinates coo = checked(
        {rowsCount, columnsCount, nonZerosCount, cooRowIndices, cooColsIndices, cooBaseIndex});
    if (coo.rows == 0) return;
    const Groups groups = groupByDiagonal(coo, INT_MAX);
    if (atLeast("diagonals", sized(diagonals), groups.count()) == 0) return;
    const int64_t size = valueSize(valuesType);
    const Values target = valuesIn("values", values, diagonals, size);
    fillDiagonals(coo, valuesIn("cooValues", cooValues, coo.entries, size), groups,
                  atLeast("valuesPitch", valuesPitch, coo.rows), coo.rows, target,
                  array("offsets", offsets, diagonals));
    for (int64_t spare = groups.count(); spare < diagonals; ++spare) {
      offsets[spare] = coo.cols;  // Outside the matrix, and still ascending.
      target.clear(spare * valuesPitch, coo.rows);
    }
  });
}

int getHdiaHacksCount(int hackSize, int rowsCount) {
  return counted(__func__,
                 [&] { return divideUp(sized(rowsCount), atLeast("hackSize", hackSize, 1)); });
}

void computeHdiaHackOffsets(int* allocationHeight, int* hackOffsets, int hackSize,
                            const void* diaValues, int diaValuesPitch, int diagonals, int rowsCount,
                            spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    const Dia dia = checkedDia(diaValues, diaValuesPitch, diagonals, rowsCount, valuesType);
    deliverOffsets(stackDiagonals(dia, atLeast("hackSize", hackSize, 1)), allocationHeight,
                   hackOffsets);
  });
}

void diaToHdia(void* hdiaValues, int* hdiaOffsets, const int* hackOffsets, int hackSize,
               const void* diaValues, const int* diaOffsets, int diaValuesPitch, int diagonals,
               int rowsCount, spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    if (rowsCount <= 0) return;
    const Dia dia = checkedDia(diaValues, diaValuesPitch, diagonals, rowsCount, valuesType);
    const Buffer<int64_t> heights = stackDiagonals(dia, atLeast("hackSize", hackSize, 1));
    requireOffsets(heights, hackOffsets);
    const int64_t height = heights[heights.size() - 1];
    fillHdia(dia, array("diaOffsets", diaOffsets, height), hackSize, hackOffsets,
             valuesIn("hdiaValues", hdiaValues, height, dia.values.size),
             array("hdiaOffsets", hdiaOffsets, height));
  });
}

void computeHdiaHackOffsetsFromCoo(int* allocationHeight, int* hackOffsets, int hackSize,
                                   int rowsCount, int columnsCount, int nonZerosCount,
                                   const int* cooRowIndices, const int* cooColsIndices,
                                   int cooBaseIndex) {
  guardClassic(__func__, [&] {
    const Coordinates coo = checked(
        {rowsCount, columnsCount, nonZerosCount, cooRowIndices, cooColsIndices, cooBaseIndex});
    deliverOffsets(groupByDiagonal(coo, atLeast("hackSize", hackSize, 1)).pattern.offsets,
                   allocationHeight, hackOffsets);
  });
}

void cooToHdia(void* hdiaValues, int* hdiaOffsets, const int* hackOffsets, int hackSize,
               int rowsCount, int columnsCount, int nonZerosCount, const int* cooRowIndices,
               const int* cooColsIndices, const void* cooValues, int cooBaseIndex,
               spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    convertToHdia(
        hdiaValues, hdiaOffsets, hackOffsets, hackSize,
        {rowsCount, columnsCount, nonZerosCount, cooRowIndices, cooColsIndices, cooBaseIndex},
        cooValues, valueSize(valuesType));
  });
}

void bcooToBhdia(void* hdiaValues, int* hdiaOffsets, const int* hackOffsets, int hackSize,
                 int rowsCount, int columnsCount, int nonZerosCount, const int* cooRowIndices,
                 const int* cooColsIndices, const void* cooValues, int cooBaseIndex,
                 spgpuType_t valuesType, int blockSize) {
  guardClassic(__func__, [&] {
    convertToHdia(
        hdiaValues, hdiaOffsets, hackOffsets, hackSize,
        {rowsCount, columnsCount, nonZerosCount, cooRowIndices, cooColsIndices, cooBaseIndex},
        cooValues, valueSize(valuesType) * atLeast("blockSize", blockSize, 1));
  });
}

int computeBcooSize(int blockRows, int blockCols, const int* rows, const int* cols, int nonZeros) {
  return counted(__func__, [&] {
    return groupByBlock(checkedForBlocks(rows, cols, nonZeros), checkedBlock(blockRows, blockCols))
        .count();
  });
}

void cooToBcoo(int* bRows, int* bCols, void* blockValues, int blockRows, int blockCols,
               const int* rows, const int* cols, const void* values, int nonZeros,
               spgpuType_t valuesType) {
  guardClassic(__func__, [&] {
    const Coordinates coo = checkedForBlocks(rows, cols, nonZeros);
    const int64_t size = valueSize(valuesType);
    fillBlocks(coo, valuesIn("values", values, coo.entries, size),
               checkedBlock(blockRows, blockCols), array("bRows", bRows, coo.entries),
               array("bCols", bCols, coo.entries),
               valuesIn("blockValues", blockValues, coo.entries, size));
  });
}
