// Entry points that make, change and describe a matrix.
#include <climits>

#include "engine/formula.hpp"
#include "io/reader.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

namespace {

static_assert(static_cast<int>(Type::realFloat) == SPGPU_TYPE_FLOAT &&
              static_cast<int>(Type::realDouble) == SPGPU_TYPE_DOUBLE &&
              static_cast<int>(Type::complexFloat) == SPGPU_TYPE_COMPLEX_FLOAT &&
              static_cast<int>(Type::complexDouble) == SPGPU_TYPE_COMPLEX_DOUBLE);

struct ReadOptions {
  MatrixOptions matrix;
  FileOptions file;
};

const OptionTable<ReadOptions>& readOptionTable() {
  static const OptionTable<ReadOptions> table([] {
    std::vector<Option<ReadOptions>> rows;
    nestOptions(rows, &ReadOptions::matrix, matrixOptionTable());
    nestOptions(rows, &ReadOptions::file, fileOptionTable());
    return rows;
  }());
  return table;
}

/// What the ways to create a matrix share. make(queue, type) returns the new one.
template <class Make>
spgpuStatus_t create(const char* call, spgpuHandle_t handle, spgpuMatrix_t* matrix,
                     spgpuType_t type, int64_t entries, const Make& make) {
  deliver<spgpuMatrix_t>(matrix, nullptr);
  return guard(call, handle, [&](Context& context) {
    require(matrix != nullptr, "A is NULL");
    requireNoCapture(context.queue());
    const Pool::Scope scope(context.poolFor(entries), context.queue());
    *matrix = new spgpuMatrixStruct{make(context.queue(), checkedType(type))};
  });
}

}  // namespace

spgpuStatus_t spgpuMatrixCreateCsr(spgpuHandle_t handle, spgpuMatrix_t* A, spgpuType_t type,
                                   int64_t rows, int64_t cols, int64_t nnz, spgpuIndex_t offsetType,
                                   const void* rowOffsets, spgpuIndex_t indexType,
                                   const void* colIndices, const void* values, int baseIndex,
                                   const char* options) {
  const auto make = [&](const Queue& queue, Type valueType) {
    const MatrixOptions parsed = matrixOptionTable().parse(options);
    const InputPattern pattern =
        checkedCsr(rows, cols, nnz, offsetType, rowOffsets, indexType, colIndices, baseIndex);
    requireValues("values", values, nnz, valueType);
    return std::make_shared<Matrix>(queue, pattern, ValuesView{valueType, values}, parsed);
  };
  return create(__func__, handle, A, type, nnz, make);
}

spgpuStatus_t spgpuMatrixCreateCoo(spgpuHandle_t handle, spgpuMatrix_t* A, spgpuType_t type,
                                   int64_t rows, int64_t cols, int64_t nnz, spgpuIndex_t indexType,
                                   const void* rowIndices, const void* colIndices,
                                   const void* values, int baseIndex, const char* options) {
  const auto make = [&](const Queue& queue, Type valueType) {
    const MatrixOptions parsed = matrixOptionTable().parse(options);
    const InputPattern pattern{
        checkedShape(rows, cols, nnz), false,
        checkedIndices("indexType", indexType, "rowIndices", rowIndices, nnz),
        checkedIndices("indexType", indexType, "colIndices", colIndices, nnz),
        checkedBase(baseIndex)};
    requireValues("values", values, nnz, valueType);
    return std::make_shared<Matrix>(queue, pattern, ValuesView{valueType, values}, parsed);
  };
  return create(__func__, handle, A, type, nnz, make);
}

spgpuStatus_t spgpuMatrixRead(spgpuHandle_t handle, spgpuMatrix_t* A, spgpuType_t type,
                              const char* path, const char* options) {
  const auto make = [&](const Queue& queue, Type valueType) {
    const ReadOptions parsed = readOptionTable().parse(options);
    Csr file = readMatrixFile(checkedPath(path), Reading::matrix, parsed.file).matrix;
    if (file.type != valueType) file.values = file.valuesAs({}, valueType);
    file.type = valueType;
    return std::make_shared<Matrix>(queue, moveTo(queue, std::move(file)), parsed.matrix);
  };
  return create(__func__, handle, A, type, 0, make);
}

spgpuStatus_t spgpuMatrixDestroy(spgpuMatrix_t A) {
  if (A == nullptr) return SPGPU_SUCCESS;
  const Pool::Clearance clearance(A->matrix->device());
  delete A;
  return SPGPU_SUCCESS;
}

spgpuStatus_t spgpuMatrixSetValues(spgpuHandle_t handle, spgpuMatrix_t A, const void* values) {
  return guard(__func__, handle, [&](const Context& context) {
    Matrix& matrix = matrixOf(context, A);
    requireValues("values", values, matrix.inputCount(), matrix.type());
    matrix.setValues(context.queue(), values);
  });
}

spgpuStatus_t spgpuMatrixGetSize(spgpuMatrix_t A, int64_t* rows, int64_t* cols, int64_t* nnz) {
  return guard(__func__, [&] {
    const Shape& shape = matrixOf(A).shape();
    deliver<int64_t>(rows, shape.rows);
    deliver<int64_t>(cols, shape.cols);
    deliver(nnz, shape.entries);
  });
}

spgpuStatus_t spgpuMatrixGetType(spgpuMatrix_t A, spgpuType_t* type) {
  return guard(__func__, [&] { deliver(type, static_cast<spgpuType_t>(matrixOf(A).type())); });
}

spgpuStatus_t spgpuMatrixGetFormat(spgpuMatrix_t A, const char** name, const char** reason) {
  return guard(__func__, [&] {
    const Matrix::Facts facts = matrixOf(A).facts();
    deliver(name, nameOf(facts.format));
    deliver(reason, facts.reason);
  });
}

spgpuStatus_t spgpuMatrixGetBytes(spgpuMatrix_t A, int64_t* matrixBytes, int64_t* transposeBytes,
                                  int64_t* updateBytes) {
  return guard(__func__, [&] {
    const Matrix::Facts facts = matrixOf(A).facts();
    deliver(matrixBytes, facts.bytes);
    deliver(transposeBytes, facts.transposeBytes);
    deliver(updateBytes, facts.updateBytes + (A->formula ? A->formula->bytes() : 0));
  });
}

spgpuStatus_t spgpuMatrixExportCsr(spgpuHandle_t handle, spgpuMatrix_t A, spgpuIndex_t offsetType,
                                   void* rowOffsets, spgpuIndex_t indexType, void* colIndices,
                                   void* values, int baseIndex) {
  return guard(__func__, handle, [&](const Context& context) {
    const Matrix& matrix = matrixOf(context, A);
    const Shape& shape = matrix.shape();
    const Indices offsets =
        checkedIndices("offsetType", offsetType, "rowOffsets", rowOffsets, shape.rows + 1L);
    const Indices columns =
        checkedIndices("indexType", indexType, "colIndices", colIndices, shape.entries);
    checkedBase(baseIndex);
    requireValues("values", values, shape.entries, matrix.type());
    require(offsets.wide || shape.entries + baseIndex <= INT_MAX,
            "offsetType is SPGPU_INDEX_32, which cannot count ", shape.entries, " entries");
    requireNoCapture(context.queue());
    matrix.toCsr(context.queue()).exportTo(context.queue(), offsets, columns, baseIndex, values);
  });
}

spgpuStatus_t spgpuMatrixExportDiagonal(spgpuHandle_t handle, spgpuMatrix_t A, void* diagonal) {
  return guard(__func__, handle, [&](const Context& context) {
    const Matrix& matrix = matrixOf(context, A);
    const Shape& shape = matrix.shape();
    requireValues("diagonal", diagonal, lesser(shape.rows, shape.cols), matrix.type());
    requireNoCapture(context.queue());
    const Queue& queue = context.queue();
    const Bytes values = matrix.valuesAt(queue, matrix.slotsOfDiagonalBlocks(queue, 1));
    copyBytes(queue, diagonal, values.data(), values.bytes());
  });
}
