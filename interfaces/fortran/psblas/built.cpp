// The library's preconditioner behind one of PSBLAS's, and the matrix that it is built from.
#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "mirrors.hpp"
#include "spgpu/mpi.h"
#ifdef SPGPU_HAS_KLU
#include "spgpu/klu.h"
#endif

namespace spgpu::psblas {

/// As in built.f90, like the next. Columns are global, and all count from 1.
struct OwnRows {
  int64_t rows;
  const int64_t* offsets;
  const int64_t* columns;
  const void* values;
  spgpuType_t type;
  MPI_Fint communicator;
};

/// Column-major, without gaps. No columns stand for none.
struct Hint {
  int64_t rows;
  int64_t columns;
  const void* elements;
};

class Built {
 public:
  Built() = default;
  Built(const Built&) = delete;
  Built& operator=(const Built&) = delete;
  ~Built() {
    clear();
    spgpuDestroy(onHost_);
  }

  /// PSBLAS's own, or null before psb_cuda_init.
  spgpuStatus_t useHandle(spgpuHandle_t ofPsblas) {
    if (ofPsblas == nullptr && onHost_ == nullptr) {
      if (const spgpuStatus_t status = spgpuCreate(&onHost_, SPGPU_DEVICE_HOST)) return status;
    }
    if (ofPsblas == nullptr) ofPsblas = onHost_;
    if (ofPsblas != handle_) clear();
    handle_ = ofPsblas;
#ifdef SPGPU_HAS_KLU
    return spgpuEnableKlu(handle_);
#else
    return SPGPU_SUCCESS;
#endif
  }

  spgpuStatus_t buildOn(spgpuMatrix_t mirror, const std::string& options) {
    const int64_t serial = serialOfMirror(mirror);
    if (preconditioner_ != nullptr && serial == mirror_ && options == options_) return refresh();
    clear();
    mirror_ = serial;
    options_ = options;
    return spgpuPreconditionerCreate(handle_, &preconditioner_, mirror, words().c_str());
  }

  /// Collective.
  spgpuStatus_t buildFrom(const OwnRows& own, const Hint& coordinates, const Hint& nearNull,
                          const std::string& options) {
    MPI_Comm communicator = MPI_Comm_f2c(own.communicator);
    const int64_t entries = own.offsets[own.rows] - 1;
    int isSame = static_cast<int>(
        matrix_ != nullptr && preconditioner_ != nullptr && communicator == communicator_ &&
        options == options_ &&
        std::equal(offsets_.begin(), offsets_.end(), own.offsets, own.offsets + own.rows + 1) &&
        std::equal(columns_.begin(), columns_.end(), own.columns));
    MPI_Allreduce(MPI_IN_PLACE, &isSame, 1, MPI_INT, MPI_LAND, communicator);
    if (isSame != 0) {
      const spgpuStatus_t status = spgpuMpiMatrixSetValues(handle_, matrix_, own.values);
      return status == SPGPU_SUCCESS ? refresh() : status;
    }
    clear();
    communicator_ = communicator;
    options_ = options;
    offsets_.assign(own.offsets, own.offsets + own.rows + 1);
    columns_.assign(own.columns, own.columns + entries);
    spgpuStatus_t status = spgpuMpiMatrixCreateCsr(
        handle_, &matrix_, communicator, own.type, own.rows, own.rows, entries, SPGPU_INDEX_64,
        own.offsets, own.columns, own.values, 1, "updatable=yes");
    if (status == SPGPU_SUCCESS && coordinates.columns > 0) {
      status = spgpuMpiMatrixSetCoordinates(
          handle_, matrix_, SPGPU_COL_MAJOR, coordinates.rows, coordinates.columns,
          static_cast<const double*>(coordinates.elements), coordinates.rows);
    }
    if (status == SPGPU_SUCCESS && nearNull.columns > 0) {
      status = spgpuMpiMatrixSetNearNullSpace(handle_, matrix_, SPGPU_COL_MAJOR, nearNull.columns,
                                              nearNull.elements, nearNull.rows);
    }
    if (status != SPGPU_SUCCESS) return status;
    return spgpuMpiPreconditionerCreate(handle_, &preconditioner_, matrix_, words().c_str());
  }

  [[nodiscard]] spgpuHandle_t handle() const {
    return handle_;
  }
  [[nodiscard]] spgpuPreconditioner_t preconditioner() const {
    return preconditioner_;
  }

 private:
  /// As with PSBLAS's own, new values in the matrix change nothing until it is built again.
  [[nodiscard]] std::string words() const {
    return "refresh=manual " + options_;
  }
  spgpuStatus_t refresh() {
    return spgpuPreconditionerRefresh(handle_, preconditioner_);
  }

  void clear() {
    spgpuPreconditionerDestroy(preconditioner_);
    spgpuMpiMatrixDestroy(matrix_);
    preconditioner_ = nullptr;
    matrix_ = nullptr;
    mirror_ = 0;
  }

  spgpuHandle_t onHost_ = nullptr;
  spgpuHandle_t handle_ = nullptr;
  spgpuPreconditioner_t preconditioner_ = nullptr;
  std::string options_;
  int64_t mirror_ = 0;  ///< The serial of the one that it is built on, or else:
  spgpuMpiMatrix_t matrix_ = nullptr;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  std::vector<int64_t> offsets_;
  std::vector<int64_t> columns_;
};

}  // namespace spgpu::psblas

using spgpu::psblas::Built;
using spgpu::psblas::Hint;
using spgpu::psblas::OwnRows;

extern "C" {

Built* spgpuPsblasNewBuilt() noexcept {
  return new (std::nothrow) Built;
}

void spgpuPsblasDeleteBuilt(Built* built) noexcept {
  delete built;
}

spgpuHandle_t spgpuPsblasHandleOf(const Built* built) noexcept {
  return built != nullptr ? built->handle() : nullptr;
}

spgpuPreconditioner_t spgpuPsblasPreconditionerOf(const Built* built) noexcept {
  return built != nullptr ? built->preconditioner() : nullptr;
}

/// On a mirror of the whole matrix, or if that is null from each rank's rows.
spgpuStatus_t spgpuPsblasBuild(Built* built, spgpuHandle_t handle, spgpuMatrix_t mirror,
                               const OwnRows* own, const Hint* coordinates, const Hint* nearNull,
                               const char* options) noexcept try {
  if (built == nullptr) return SPGPU_OUTOFMEMORY;
  if (const spgpuStatus_t status = built->useHandle(handle)) return status;
  if (mirror != nullptr) return built->buildOn(mirror, options);
  return built->buildFrom(*own, *coordinates, *nearNull, options);
} catch (const std::bad_alloc&) {
  return SPGPU_OUTOFMEMORY;
}
}
