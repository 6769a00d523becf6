#include "spgpu/boundary/boundary.hpp"

#include <climits>
#include <new>

namespace spgpu {

Failure describeFailure() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return {static_cast<spgpuStatus_t>(error.status()), error.what()};
  } catch (const std::bad_alloc&) {
    return {SPGPU_OUTOFMEMORY, "the host is out of memory"};
  } catch (const std::exception& error) {
    return {SPGPU_UNSPECIFIED, error.what()};
  } catch (...) {
    return {SPGPU_UNSPECIFIED, "unknown failure"};
  }
}

void requireSameDevice(const char* name, int device, const Queue& queue) {
  if (device == queue.device) return;
  fail(Status::invalidArgument, name, " lives on ", describeDevice(device),
       ", but the handle runs on ", describeDevice(queue.device));
}

void requireNoCapture(const Queue& queue) {
  require(!queue.isCapturing(),
          "the handle's stream is being captured, and this call cannot be part of a graph");
}

void requireArray(const char* name, const void* array, int64_t count, int alignment) {
  if (count == 0) return;
  require(array != nullptr, name, " is NULL");
  require(reinterpret_cast<uintptr_t>(array) % alignment == 0, name, " is not aligned to ",
          alignment, " bytes");
}

void requireValues(const char* name, const void* values, int64_t count, Type type) {
  const bool byParts = isComplexType(type) && isLocal(Queue{}, values);
  requireArray(name, values, count, sizeOf(type) / (byParts ? 2 : 1));
}

Type checkedType(spgpuType_t type) {
  require(type >= SPGPU_TYPE_FLOAT && type <= SPGPU_TYPE_COMPLEX_DOUBLE, "type is ", type,
          "; use SPGPU_TYPE_FLOAT, _DOUBLE, _COMPLEX_FLOAT or _COMPLEX_DOUBLE");
  return static_cast<Type>(type);
}

bool isWide(const char* name, spgpuIndex_t type) {
  require(type == SPGPU_INDEX_32 || type == SPGPU_INDEX_64, name, " is ", type,
          "; use SPGPU_INDEX_32 or SPGPU_INDEX_64");
  return type == SPGPU_INDEX_64;
}

int atLeast(const char* name, int value, int least) {
  require(value >= least, name, " is ", value, ", but must be at least ", least);
  return value;
}

spgpuOperation_t checkedOperation(const char* name, spgpuOperation_t op) {
  require(op == SPGPU_OP_N || op == SPGPU_OP_T || op == SPGPU_OP_C, name, " is ", op,
          "; use SPGPU_OP_N, SPGPU_OP_T or SPGPU_OP_C");
  return op;
}

int checkedBase(int baseIndex) {
  require(baseIndex == 0 || baseIndex == 1, "baseIndex is ", baseIndex, ", but must be 0 or 1");
  return baseIndex;
}

int64_t checkedSize(const char* name, int64_t size, int64_t most) {
  require(size >= 0 && size <= most, name, " is ", size, ", outside 0 to ", most);
  return size;
}

const char* checkedPath(const char* path) {
  require(path != nullptr, "path is NULL");
  return path;
}

Shape checkedShape(int64_t rows, int64_t cols, int64_t nnz) {
  constexpr int64_t mostEntries = int64_t{1} << 48;  // Beyond any memory, and far from overflow.
  return {static_cast<int>(checkedSize("rows", rows, INT_MAX)),
          static_cast<int>(checkedSize("cols", cols, INT_MAX)),
          checkedSize("nnz", nnz, mostEntries)};
}

Indices checkedIndices(const char* typeName, spgpuIndex_t type, const char* name, const void* array,
                       int64_t count) {
  const bool wide = isWide(typeName, type);
  requireArray(name, array, count, type / CHAR_BIT);
  return {array, wide};
}

InputPattern checkedCsr(int64_t rows, int64_t cols, int64_t nnz, spgpuIndex_t offsetType,
                        const void* rowOffsets, spgpuIndex_t indexType, const void* colIndices,
                        int baseIndex) {
  const Shape shape = checkedShape(rows, cols, nnz);
  const int64_t offsets = rows > 0 || nnz > 0 || rowOffsets != nullptr ? rows + 1 : 0;
  return {shape, true, checkedIndices("offsetType", offsetType, "rowOffsets", rowOffsets, offsets),
          checkedIndices("indexType", indexType, "colIndices", colIndices, nnz),
          checkedBase(baseIndex)};
}

}  // namespace spgpu
