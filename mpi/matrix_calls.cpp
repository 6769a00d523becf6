// Entry points that make, change and describe a distributed matrix.
#include <cuda_runtime_api.h>

#include "mpi/boundary.hpp"

using namespace spgpu;
using namespace spgpu::mpi;

spgpuStatus_t spgpuMpiChooseDevice(MPI_Comm comm, int* device) {
  return guard(__func__, [&] {
    Communicator ranks(comm);
    collectively(&ranks, [&] { require(device != nullptr, "device is NULL"); });
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess) cudaGetLastError();
    const int turn = ranks.rankInNode();
    *device = ranks.any(gpus == 0) ? SPGPU_DEVICE_HOST : turn % greater(gpus, 1);
  });
}

spgpuStatus_t spgpuMpiMatrixCreateCsr(spgpuHandle_t handle, spgpuMpiMatrix_t* A, MPI_Comm comm,
                                      spgpuType_t type, int64_t rows, int64_t cols, int64_t nnz,
                                      spgpuIndex_t offsetType, const void* rowOffsets,
                                      const int64_t* colIndices, const void* values, int baseIndex,
                                      const char* options) {
  deliver<spgpuMpiMatrix_t>(A, nullptr);
  return guard(__func__, [&] {
    const PendingError pendingError(handle);
    auto ranks = std::make_unique<Communicator>(comm);
    const DeviceScope scope(handle != nullptr ? handle->device : hostDevice);
    InputPattern given;
    std::unique_ptr<spgpuMpiMatrixStruct> made;
    collectively(ranks.get(), [&] {
      scope.check();
      pendingError.throwIfAny();
      require(A != nullptr, "A is NULL");
      requireNoCapture(queueOf(handle));
      given = checkedCsr(rows, cols, nnz, offsetType, rowOffsets, SPGPU_INDEX_64, colIndices,
                         baseIndex);
      requireValues("values", values, nnz, checkedType(type));
      made = std::make_unique<spgpuMpiMatrixStruct>();
      // The two back ends round differently, and could disagree on when a solve ends.
      return text("a new matrix of ", nameOf(checkedType(type)),
                  queueOf(handle).onHost() ? " on the host" : " on a GPU");
    });
    made->matrix = std::make_shared<DistributedMatrix>(
        handle, std::move(ranks), given, ValuesView{checkedType(type), values}, options);
    *A = made.release();
  });
}

spgpuStatus_t spgpuMpiMatrixDestroy(spgpuMpiMatrix_t A) {
  delete A;
  return SPGPU_SUCCESS;
}

spgpuStatus_t spgpuMpiMatrixSetValues(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                      const void* values) {
  const auto accept = [&](const DistributedMatrix& matrix) {
    require(matrix.isUpdatable(), "A was created without the option updatable=yes");
    requireValues("values", values, matrix.inputCount(), matrix.type());
    return "new values";
  };
  return guardCollective(__func__, handle, A, accept, [&](DistributedMatrix& matrix) {
    collectively(&matrix.ranks(), [&] { matrix.setValues(handle, values); });
  });
}

spgpuStatus_t spgpuMpiMatrixGetSize(spgpuMpiMatrix_t A, int64_t* rows, int64_t* cols,
                                    int64_t* nnz) {
  return guard(__func__, [&] {
    const DistributedMatrix& matrix = distributedOf(A);
    deliver(rows, matrix.rows().all);
    deliver(cols, matrix.cols().all);
    deliver(nnz, matrix.allEntries());
  });
}

spgpuStatus_t spgpuMpiMatrixGetRange(spgpuMpiMatrix_t A, int64_t* firstRow, int64_t* rows,
                                     int64_t* firstCol, int64_t* cols) {
  return guard(__func__, [&] {
    const DistributedMatrix& matrix = distributedOf(A);
    deliver(firstRow, matrix.rows().first);
    deliver(firstCol, matrix.cols().first);
    relay(spgpuMatrixGetSize(matrix.local(), rows, cols, nullptr));
  });
}

spgpuStatus_t spgpuMpiMatrixGetFormat(spgpuMpiMatrix_t A, const char** name, const char** reason) {
  return guard(__func__,
               [&] { relay(spgpuMatrixGetFormat(distributedOf(A).local(), name, reason)); });
}

spgpuStatus_t spgpuMpiMatrixGetHalo(spgpuMpiMatrix_t A, int64_t* messages, int64_t* values,
                                    int* isStaged) {
  return guard(__func__, [&] {
    const DistributedMatrix& matrix = distributedOf(A);
    deliver(messages, static_cast<int64_t>(matrix.borrowers().size()));
    deliver(values, sizeOfAll(matrix.borrowers()));
    deliver(isStaged, matrix.isStaged() ? 1 : 0);
  });
}
