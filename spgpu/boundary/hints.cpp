// Entry points that tell a matrix about its unknowns.
#include "spgpu/boundary/objects.hpp"
#include "spgpu/boundary/operands.hpp"

using namespace spgpu;

namespace {

/// Fills in the strides of a block whose sizes have been checked.
Hint checkedHint(const Queue& queue, GivenRows given, spgpuLayout_t layout, int64_t ld) {
  const bool byRow = checkedProduct(SPGPU_OP_N, layout, given.cols).order == Order::rowMajor;
  requireNoCapture(queue);
  if (given.cols == 0) return nullptr;
  // A rank without rows must still know that the others have a hint.
  if (given.rows == 0) return std::make_shared<const DenseRows>(DenseRows{0, given.cols});
  const int line = byRow ? given.cols : given.rows;
  require(ld >= line, "ld is ", ld, ", less than the ", line, byRow ? " columns of " : " rows of ",
          given.name);
  checkedSize("ld", ld, mostElements / (byRow ? given.rows : given.cols));
  requireValues(given.name, given.data, 1, given.type);
  given.rowStride = byRow ? ld : 1;
  given.columnStride = byRow ? 1 : ld;
  return importHint(queue, given);
}

spgpuStatus_t setVectors(const char* call, Hint Hints::*which, spgpuHandle_t handle,
                         spgpuMatrix_t A, spgpuLayout_t layout, int64_t count, const void* vectors,
                         int64_t ld) {
  return guard(call, handle, [&](const Context& context) {
    Matrix& matrix = matrixOf(context, A);
    const GivenRows given{"vectors", matrix.shape().rows,
                          static_cast<int>(checkedSize("count", count, mostNearNullVectors)),
                          matrix.type(), vectors};
    require(
        which != &Hints::nullSpace || matrix.shape().rows == matrix.shape().cols,
        "A must be square; least squares finds the solution of least norm without a null space");
    matrix.setHint(which, checkedHint(context.queue(), given, layout, ld));
  });
}

}  // namespace

spgpuStatus_t spgpuMatrixSetCoordinates(spgpuHandle_t handle, spgpuMatrix_t A, spgpuLayout_t layout,
                                        int64_t nodes, int64_t dimensions,
                                        const double* coordinates, int64_t ld) {
  return guard(__func__, handle, [&](const Context& context) {
    Matrix& matrix = matrixOf(context, A);
    const int rows = matrix.shape().rows;
    const GivenRows given{"coordinates", static_cast<int>(checkedSize("nodes", nodes, INT32_MAX)),
                          static_cast<int>(checkedSize("dimensions", dimensions, 3)),
                          Type::realDouble, coordinates};
    const bool fits =
        nodes > 0 ? rows % nodes == 0 && rows / nodes <= mostUnknownsPerNode && rows >= nodes
                  : rows == 0;
    require(dimensions == 0 || fits, "there are coordinates of ", nodes, " nodes, but A has ", rows,
            " rows; every node must have equally many, from 1 to ", mostUnknownsPerNode);
    matrix.setHint(&Hints::coordinates, checkedHint(context.queue(), given, layout, ld));
  });
}

spgpuStatus_t spgpuMatrixSetNearNullSpace(spgpuHandle_t handle, spgpuMatrix_t A,
                                          spgpuLayout_t layout, int64_t count, const void* vectors,
                                          int64_t ld) {
  return setVectors(__func__, &Hints::nearNullSpace, handle, A, layout, count, vectors, ld);
}

spgpuStatus_t spgpuMatrixSetNullSpace(spgpuHandle_t handle, spgpuMatrix_t A, spgpuLayout_t layout,
                                      int64_t count, const void* vectors, int64_t ld) {
  return setVectors(__func__, &Hints::nullSpace, handle, A, layout, count, vectors, ld);
}

spgpuStatus_t spgpuMatrixSetConstraintRows(spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,
                                           const int* rows, int baseIndex) {
  return guard(__func__, handle, [&](const Context& context) {
    Matrix& matrix = matrixOf(context, A);
    const int order = matrix.shape().rows;
    std::vector<int> listed(checkedSize("count", count, INT32_MAX));
    require(rows != nullptr || count == 0, "rows is NULL");
    requireNoCapture(context.queue());
    copyBytes(context.queue(), listed.data(), rows, count * int64_t{sizeof(int)});
    std::vector<double> marks(order);
    for (size_t index = 0; index < listed.size(); ++index) {
      const int64_t row = int64_t{listed[index]} - baseIndex;
      require(row >= 0 && row < order, "rows[", index, "] is ", listed[index], ", but A has ",
              order, " rows, counted from ", baseIndex);
      marks[row] = 1;
    }
    matrix.setHint(&Hints::constraints,
                   importHint(context.queue(), {"rows", order, count > 0 ? 1 : 0, Type::realDouble,
                                                marks.data(), 1, 1}));
  });
}
