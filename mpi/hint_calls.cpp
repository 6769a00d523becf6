// Entry points that tell a distributed matrix about its unknowns. The rank's own block keeps what
// is said of its rows.
#include "mpi/boundary.hpp"

using namespace spgpu;
using namespace spgpu::mpi;

namespace {

/// set(local, columns) gives the block a hint of so many columns, and 0 takes it back.
template <class Set>
spgpuStatus_t setHint(const char* call, spgpuHandle_t handle, spgpuMpiMatrix_t A, int64_t columns,
                      const Set& set) {
  const auto accept = [&](const DistributedMatrix& /*matrix*/) {
    return text(call, " with ", columns, " column(s)");
  };
  return guardCollective(call, handle, A, accept, [&](DistributedMatrix& matrix) {
    try {
      collectively(&matrix.ranks(), [&] { relay(set(matrix.local(), columns)); });
    } catch (...) {
      set(matrix.local(), 0);  // Or the ranks would differ.
      throw;
    }
  });
}

}  // namespace

spgpuStatus_t spgpuMpiMatrixSetCoordinates(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                           spgpuLayout_t layout, int64_t nodes, int64_t dimensions,
                                           const double* coordinates, int64_t ld) {
  return setHint(__func__, handle, A, dimensions, [&](spgpuMatrix_t local, int64_t columns) {
    if (columns == 0) return spgpuMatrixSetCoordinates(handle, local, SPGPU_COL_MAJOR, 0, 0, {}, 0);
    return spgpuMatrixSetCoordinates(handle, local, layout, nodes, columns, coordinates, ld);
  });
}

spgpuStatus_t spgpuMpiMatrixSetNearNullSpace(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                             spgpuLayout_t layout, int64_t count,
                                             const void* vectors, int64_t ld) {
  return setHint(__func__, handle, A, count, [&](spgpuMatrix_t local, int64_t columns) {
    return spgpuMatrixSetNearNullSpace(handle, local, columns != 0 ? layout : SPGPU_COL_MAJOR,
                                       columns, vectors, ld);
  });
}

spgpuStatus_t spgpuMpiMatrixSetNullSpace(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                         spgpuLayout_t layout, int64_t count, const void* vectors,
                                         int64_t ld) {
  return setHint(__func__, handle, A, count, [&](spgpuMatrix_t local, int64_t columns) {
    return spgpuMatrixSetNullSpace(handle, local, columns != 0 ? layout : SPGPU_COL_MAJOR, columns,
                                   vectors, ld);
  });
}

spgpuStatus_t spgpuMpiMatrixSetConstraintRows(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                              int64_t count, const int* rows, int baseIndex) {
  return setHint(__func__, handle, A, 1, [&](spgpuMatrix_t local, int64_t columns) {
    return spgpuMatrixSetConstraintRows(handle, local, columns * count, rows, baseIndex);
  });
}
