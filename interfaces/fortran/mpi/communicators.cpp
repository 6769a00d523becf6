// The two MPI families keep a communicator as a pointer or as an int, so Fortran cannot name its
// type. These take Fortran's own integer.
#include "mpi/running.hpp"
#include "spgpu/mpi.h"

namespace {

MPI_Comm converted(int comm) {
  return spgpu::mpi::isRunning() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL;
}

}  // namespace

extern "C" {

spgpuStatus_t spgpuFortranMpiChooseDevice(int comm, int* device) {
  return spgpuMpiChooseDevice(converted(comm), device);
}

spgpuStatus_t spgpuFortranMpiMatrixCreateCsr(spgpuHandle_t handle, spgpuMpiMatrix_t* A, int comm,
                                             spgpuType_t type, int64_t rows, int64_t cols,
                                             int64_t nnz, spgpuIndex_t offsetType,
                                             const void* rowOffsets, const int64_t* colIndices,
                                             const void* values, int baseIndex,
                                             const char* options) {
  return spgpuMpiMatrixCreateCsr(handle, A, converted(comm), type, rows, cols, nnz, offsetType,
                                 rowOffsets, colIndices, values, baseIndex, options);
}
}
