// Entry points that tell a matrix about its unknowns.
#include "spgpu/boundary/objects.hpp"
#include "spgpu/boundary/operands.hpp"

using namespace spgpu;

namespace {

/// Fills in the strides of a block whose sizes have been checked.
Hint checkedHint(const Queue& queue, GivenRows given, spgpuLayout_t layout, int64_t ld) {
  const bool byRow = checkedProduct(SPGPU_OP_N, layout, given.cols).order == Order::rowMajor;
  requireNoCapture(queue);
  if (given.rows == 0 || given.cols == 0) return nullptr;
  const int line = byRow ? given.cols : given.rows;
  require(ld >= line, "ld is ", ld, ", less than the ", line, byRow ? " columns of " : " rows of ",
          given.name);
  checkedSize("ld", ld, mostElements / (byRow ? given.rows : given.cols));
  requireValues(given.name, given.data, 1, given.type);
  given.rowStride = byRow ? ld : 1;
  given.columnStride = byRow ? 1 : ld;
  return importHint(queue, given);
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
  return guard(__func__, handle, [&](const Context& context) {
    Matrix& matrix = matrixOf(context, A);
    const GivenRows given{"vectors", matrix.shape().rows,
                          static_cast<int>(checkedSize("count", count, mostNearNullVectors)),
                          matrix.type(), vectors};
    matrix.setHint(&Hints::nearNullSpace, checkedHint(context.queue(), given, layout, ld));
  });
}
